package strength

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// operands returns the variable and the constant of a mul, div or rem by a constant.
func operands(in *ir.Instruction) (x ir.Value, c *ir.Constant, ok bool) {
	switch in.Op() {
	case ir.Mul:
		if c, ok := in.Operand(0).(*ir.Constant); ok {
			return in.Operand(1), c, true
		}
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
	default:
		return nil, nil, false
	}
	c, ok = in.Operand(1).(*ir.Constant)
	return in.Operand(0), c, ok
}

// reduce returns a sequence that computes what in does from x and c, or nil if it knows of none.
func reduce(in *ir.Instruction, x ir.Value, c *ir.Constant, maxTerms int) *sequence {
	s := &sequence{fn: in.Function(), constant: c, variable: slices.Index(in.Operands(), x)}
	value, uniform := ir.AsInt(c)
	switch op := in.Op(); {
	case !uniform:
		s.result = s.byLanes(op, in.Flags(), x, c)
	case op == ir.Mul:
		s.result = s.multiply(x, value, in.Flags(), maxTerms)
	case value.IsZero(): // left to trap
	case op == ir.URem || op == ir.SRem:
		s.result = s.remainder(x, value, op == ir.SRem)
	case in.Has(ir.Exact):
		s.result = s.divideExact(x, value, op == ir.SDiv)
	case op == ir.UDiv:
		s.result = s.divideUnsigned(x, value)
	default:
		s.result = s.divideSigned(x, value)
	}
	if s.result == nil {
		return nil
	}
	s.freezeIfShared(x)
	return s
}
