package tti

// A Mask gives the source lane of each lane of a shuffle's result, or -1 where
// it is poison. The second operand's lanes are numbered after the first's.
type Mask []int

// IsBroadcast reports whether m copies lane 0 of one operand, of the given length, to every lane.
func (m Mask) IsBroadcast(lanes int) bool {
	return m.Follows(func(int) int { return 0 }) || m.Follows(func(int) int { return lanes })
}

// IsIdentity reports whether m takes each lane from the same place in one operand of the given length.
func (m Mask) IsIdentity(lanes int) bool {
	return m.Follows(func(i int) int { return i }) || m.Follows(func(i int) int { return lanes + i })
}

// Follows reports whether each lane i of m is either poison or source(i).
func (m Mask) Follows(source func(i int) int) bool {
	for i, lane := range m {
		if lane >= 0 && lane != source(i) {
			return false
		}
	}
	return true
}
