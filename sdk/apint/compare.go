package apint

import "cmp"

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.low == 0 && x.high == "" }

// IsOne reports whether x is 1.
func (x Int) IsOne() bool { return x.low == 1 && x.high == "" }

// IsAllOnes reports whether x is -1.
func (x Int) IsAllOnes() bool { return x.OnesCount() == x.width }

// IsNegative reports whether the sign bit is set.
func (x Int) IsNegative() bool { return x.Bit(x.width - 1) }

// IsMinSigned reports whether x is the least signed value.
func (x Int) IsMinSigned() bool { return x.TrailingZeros() == x.width-1 }

// UCmp compares unsigned values, giving -1, 0 or +1.
func (x Int) UCmp(y Int) int {
	if len(x.high) != len(y.high) {
		return cmp.Compare(len(x.high), len(y.high))
	}
	for i := len(x.high) - 1; i >= 0; i-- {
		if x.high[i] != y.high[i] {
			return cmp.Compare(x.high[i], y.high[i])
		}
	}
	return cmp.Compare(x.low, y.low)
}

// SCmp compares signed values, giving -1, 0 or +1.
func (x Int) SCmp(y Int) int {
	switch {
	case x.IsNegative() == y.IsNegative():
		return x.UCmp(y)
	case x.IsNegative():
		return -1
	}
	return +1
}

// ULT reports whether x < y, unsigned.
func (x Int) ULT(y Int) bool { return x.UCmp(y) < 0 }

// ULE reports whether x <= y, unsigned.
func (x Int) ULE(y Int) bool { return x.UCmp(y) <= 0 }

// UGT reports whether x > y, unsigned.
func (x Int) UGT(y Int) bool { return x.UCmp(y) > 0 }

// UGE reports whether x >= y, unsigned.
func (x Int) UGE(y Int) bool { return x.UCmp(y) >= 0 }

// SLT reports whether x < y, signed.
func (x Int) SLT(y Int) bool { return x.SCmp(y) < 0 }

// SLE reports whether x <= y, signed.
func (x Int) SLE(y Int) bool { return x.SCmp(y) <= 0 }

// SGT reports whether x > y, signed.
func (x Int) SGT(y Int) bool { return x.SCmp(y) > 0 }

// SGE reports whether x >= y, signed.
func (x Int) SGE(y Int) bool { return x.SCmp(y) >= 0 }

// UMin returns the lesser of x and y, unsigned.
func (x Int) UMin(y Int) Int { return pick(x.ULT(y), x, y) }

// UMax returns the greater of x and y, unsigned.
func (x Int) UMax(y Int) Int { return pick(x.UGT(y), x, y) }

// SMin returns the lesser of x and y, signed.
func (x Int) SMin(y Int) Int { return pick(x.SLT(y), x, y) }

// SMax returns the greater of x and y, signed.
func (x Int) SMax(y Int) Int { return pick(x.SGT(y), x, y) }

func pick(first bool, x, y Int) Int {
	if first {
		return x
	}
	return y
}
