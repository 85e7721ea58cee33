package upgrade

import "github.com/passhost/passhost/sdk/ir"

// TBAA returns the access tag for a !tbaa attachment, which in the old format is a scalar type instead.
func TBAA(n *ir.Metadata) *ir.Metadata {
	operands := n.Operands()
	if n.Kind() != ir.MDTuple || len(operands) == 0 || len(operands) >= 3 && operands[0].IsNode() {
		return n
	}
	m := n.Type().Module()
	offset := ir.Zero(m.Int(64)).Metadata()
	if len(operands) != 3 {
		return m.Tuple(n, n, offset)
	}
	scalar, isConstant := m.Tuple(operands[:2]...), operands[2]
	return m.Tuple(scalar, scalar, offset, isConstant)
}
