package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// floatFactor is how much less throughput floating point has than integers.
const floatFactor = 2

// Arithmetic implements [tti.Provider].
func (m *Model) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	p := m.pricer(c)
	return p.arithmetic(q.Op, p.typeOf(q.Type), q.Operands...)
}

// arithmetic prices op on the type t. The operands may be left out, as in an expansion.
func (p pricer) arithmetic(op ir.Opcode, t valueType, operands ...tti.Operand) tti.Cost {
	if !p.throughput() {
		return p.Generic.Arithmetic(p.context, &tti.Query{Op: op}) // which does not look at types
	}
	parts, legal := p.legalize(t)
	if !p.onVectorUnit(t) || !legal.isVector() {
		return p.loweredArithmetic(op, t, operands)
	}

	setup := tti.Free
	for i, operand := range operands {
		if operand.Info.IsConstant() && (!operand.Info.IsUniform() || !takesScalar(op, i)) {
			setup = setup.Plus(p.constantPoolLoad(t))
		}
	}
	if legal.isFloat() && p.lower(op.String(), legal) == promoted {
		wide := legal.of(f32)
		conversions := p.cast(ir.FPExt, wide, legal).Times(tti.Cost(len(operands))).Plus(p.cast(ir.FPTrunc, legal, wide))
		setup, legal = setup.Plus(parts.Times(conversions)), wide
	}
	switch {
	case op == ir.FRem:
		return setup.Plus(p.loweredArithmetic(op, t, operands))
	case t.isMask() && (op == ir.And || op == ir.Or || op == ir.Xor):
		return setup.Plus(parts)
	case t.isFloat():
		parts = parts.Times(floatFactor)
	}
	return setup.Plus(parts.Times(p.vectorCost(legal, lanewise)))
}

func isIntegerDivision(op ir.Opcode) bool {
	return op == ir.SDiv || op == ir.UDiv || op == ir.SRem || op == ir.URem
}

// takesScalar reports whether op has a .vx or .vf form for operand i.
func takesScalar(op ir.Opcode, i int) bool {
	switch op {
	case ir.Shl, ir.LShr, ir.AShr, ir.SDiv, ir.UDiv, ir.SRem, ir.URem:
		return i == 1
	}
	return op != ir.FNeg && op != ir.FRem
}

// loweredArithmetic returns the throughput of an operation by how it is lowered, with no regard to LMUL.
func (p pricer) loweredArithmetic(op ir.Opcode, t valueType, operands []tti.Operand) tti.Cost {
	unit := tti.Basic
	if t.isFloat() {
		unit = floatFactor
	}
	parts, legal := p.legalize(t)
	switch how := p.lower(op.String(), legal); {
	case how.isInstruction():
		return parts.Times(unit)
	case how != expanded:
		return parts.Times(2 * unit)
	case !t.isVector():
		return unit
	case t.scalable:
		return tti.Invalid
	}
	unpack := p.unpackOperands(operands)
	if len(operands) == 0 {
		unpack = p.unpack(t)
	}
	return p.arithmetic(op, t.scalar()).Times(tti.Cost(t.lanes)).Plus(unpack, p.pack(t))
}
