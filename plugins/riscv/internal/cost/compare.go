package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// Compare implements [tti.Provider].
func (m *Model) Compare(c tti.Context, q *tti.Query) tti.Cost {
	p := m.pricer(c)
	t := p.typeOf(q.Operands[0].Type)
	fused := m.has(shortForwardBranch) || m.has(moveFusion) && m.has(zca)
	if fused && p.throughput() && q.Hints&tti.FeedsSelects != 0 && t.isInt() && !t.pointer {
		return tti.Free // the comparison becomes the branch of a conditional move
	}
	return p.compare(q.Predicate, t, q.Operands...)
}

// Select implements [tti.Provider].
func (m *Model) Select(c tti.Context, q *tti.Query) tti.Cost {
	p := m.pricer(c)
	return p.choose(p.typeOf(q.Type), q.Operands[0].Type.IsVector(), q.Operands[1:]...)
}

func (p pricer) compare(predicate ir.Predicate, t valueType, operands ...tti.Operand) tti.Cost {
	op := "icmp"
	if t.isFloat() {
		op = "fcmp"
	}
	if !p.throughput() || !p.onVectorUnit(t) {
		return p.loweredChoice(op, t)
	}
	constants := p.laneConstants(t, operands)
	if predicate == ir.FTrue || predicate == ir.FFalse {
		_, legal := p.legalize(t)
		return constants.Plus(p.vectorCost(legal, single))
	}
	if t.isFloat() && (t.bits == 16 && !p.has(zvfh) || t.bits > 16 && !p.legalLane(t)) {
		return p.loweredChoice(op, t)
	}
	switch predicate {
	case ir.FONE, ir.FORD, ir.FUEQ, ir.FUNO: // two comparisons, combined
		return constants.Plus(p.eachPart(t, lanewise, lanewise, single))
	case ir.FUGT, ir.FUGE, ir.FULT, ir.FULE: // the ordered inverse, negated
		return constants.Plus(p.eachPart(t, lanewise, single))
	}
	return constants.Plus(p.eachPart(t, lanewise))
}

// choose prices a select between values of type t, by a mask or by one condition.
func (p pricer) choose(t valueType, byMask bool, arms ...tti.Operand) tti.Cost {
	if !p.throughput() || !p.onVectorUnit(t) {
		if byMask {
			return p.loweredChoice("vselect", t)
		}
		return p.loweredChoice("select", t)
	}
	parts, legal := p.legalize(t)
	merge := p.vectorCost(legal, lanewise)
	if t.isMask() {
		merge, legal = p.vectorCost(legal, single, single, single), legal.ofInt(8) // vmandn, vmand, vmor
	}
	if !byMask {
		merge = merge.Plus(p.vectorCost(legal, lanewise, lanewise)) // vmv.v.x and vmsne make the mask
	}
	return parts.Times(merge).Plus(p.laneConstants(t, arms))
}

// laneConstants returns the cost of loading those operands that differ from lane to lane.
func (p pricer) laneConstants(t valueType, operands []tti.Operand) tti.Cost {
	total := tti.Free
	for _, operand := range operands {
		if operand.Info.Kind == tti.NonUniformConstant {
			total = total.Plus(p.constantPoolLoad(t))
		}
	}
	return total
}

// loweredChoice prices a comparison or a select as one instruction for each register, or else for each lane.
func (p pricer) loweredChoice(op string, t valueType) tti.Cost {
	parts, legal := p.legalize(t)
	switch {
	case !t.isVector() || legal.isVector() && p.lower(op, legal) != expanded:
		return parts
	case t.scalable:
		return tti.Invalid
	}
	perLane, _ := p.legalize(t.scalar())
	return perLane.Times(tti.Cost(t.lanes)).Plus(p.pack(t))
}
