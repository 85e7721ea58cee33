package tti

// A Mask gives the source lane of each lane of a shuffle's result, or -1 where
// it is poison. The second operand's lanes are numbered after the first's.
type Mask []int

// IsBroadcast reports whether m copies lane 0 of one operand, of the given length, to every lane.
func (m Mask) IsBroadcast(lanes int) bool {
	return m.Follows(func(int) int { return 0 }) || m.Follows(func(int) int { return lanes })
}

// IsIdentity reports whether m leaves one operand, of the given length, as it is, or only adds poison lanes to it.
func (m Mask) IsIdentity(lanes int) bool {
	start, ok := m.Run()
	return ok && (start == 0 || start == lanes) && len(m) >= lanes && m[lanes:].IsPoison()
}

// IsPoison reports whether every lane of m is poison.
func (m Mask) IsPoison() bool { return m.Follows(func(int) int { return -1 }) }

// Run returns the lane that m starts from, if it takes consecutive lanes.
func (m Mask) Run() (start int, ok bool) {
	for i, lane := range m {
		if lane >= 0 {
			start = lane - i
			return start, start >= 0 && m.Follows(func(i int) int { return start + i })
		}
	}
	return 0, false
}

// Extracts returns the lane that m starts from, if it cuts a shorter vector out of one operand of the given length.
func (m Mask) Extracts(lanes int) (start int, ok bool) {
	start, ok = m.Run()
	start %= lanes
	return start, ok && len(m) < lanes && start+len(m) <= lanes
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
