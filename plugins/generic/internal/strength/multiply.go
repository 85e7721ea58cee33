package strength

import (
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A term is plus or minus 2^shift.
type term struct {
	shift    int
	negative bool
}

// signedDigits returns c as the fewest terms that sum to it, which is its non-adjacent
// form, or nil if that takes more than limit. A positive term, if there is one, comes first.
func signedDigits(c apint.Int, limit int) (terms []term) {
	for width := c.Width(); !c.IsZero(); {
		if len(terms) == limit {
			return nil
		}
		low := c.TrailingZeros()
		if low+1 < width && c.Bit(low+1) { // a run of ones is cheaper to subtract
			terms, c = append(terms, term{low, true}), c.Add(apint.OneBit(width, low))
		} else {
			terms, c = append([]term{{low, false}}, terms...), c.Sub(apint.OneBit(width, low))
		}
	}
	return terms
}

// multiply builds x * c from at most maxTerms shifts of x, or returns nil.
func (s *sequence) multiply(x ir.Value, c apint.Int, flags ir.Flags, maxTerms int) ir.Value {
	switch {
	case c.IsZero():
		return ir.Zero(x.Type())
	case c.IsMinSigned(): // as a signed factor it is negative, which a shift is not
		return s.shift(ir.Shl, x, c.TrailingZeros(), flags&ir.NUW)
	case c.IsPowerOfTwo():
		return s.shift(ir.Shl, x, c.TrailingZeros(), flags)
	}
	var sum ir.Value
	for _, t := range signedDigits(c, maxTerms) {
		switch shifted := s.shift(ir.Shl, x, t.shift, 0); {
		case sum == nil:
			sum = s.negateIf(t.negative, shifted)
		case t.negative:
			sum = s.binary(ir.Sub, sum, shifted)
		default:
			sum = s.binary(ir.Add, sum, shifted)
		}
	}
	return sum
}

// byLanes builds a mul, udiv or urem by a vector of different powers of two, or returns nil.
func (s *sequence) byLanes(op ir.Opcode, flags ir.Flags, x ir.Value, c *ir.Constant) ir.Value {
	if c.Kind() != ir.AggregateConst || op == ir.SDiv || op == ir.SRem {
		return nil
	}
	lanes := make([]*ir.Constant, c.Type().Len())
	for i, lane := range c.Operands() {
		power, ok := ir.AsInt(lane)
		switch {
		case !ok || !power.IsPowerOfTwo():
			return nil
		case op == ir.URem:
			lanes[i] = ir.ConstBits(lane.Type(), apint.LowBits(power.Width(), power.TrailingZeros()))
		default:
			lanes[i] = ir.ConstInt(lane.Type(), int64(power.TrailingZeros()))
		}
	}
	cheaper := map[ir.Opcode]ir.Opcode{ir.Mul: ir.Shl, ir.UDiv: ir.LShr, ir.URem: ir.And}[op]
	return s.binary(cheaper, x, ir.Aggregate(c.Type(), lanes)).With(flags &^ ir.NSW)
}
