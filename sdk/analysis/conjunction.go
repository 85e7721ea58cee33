package analysis

import "github.com/passhost/passhost/sdk/ir"

// Conjunction reports whether the i1 v has a value exactly when two others both have it:
// true for an and, false for an or, each also as a select. It returns the
// instruction and the indices of those two operands, or nil.
func Conjunction(v ir.Value, value bool) (in *ir.Instruction, operands [2]int) {
	in, ok := v.(*ir.Instruction)
	if !ok {
		return nil, operands
	}
	op, kept, other := ir.Or, 2, 1 // select a, true, b
	if value {
		op, kept, other = ir.And, 1, 2 // select a, b, false
	}
	switch {
	case in.Op() == op:
		return in, [2]int{0, 1}
	case in.Op() == ir.Select && in.Operand(other) == in.Type().Module().Bool(!value):
		return in, [2]int{0, kept}
	}
	return nil, operands
}
