package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// anyLane is the index of a lane that is chosen at run time.
const anyLane = -1

// Element implements [tti.Provider].
func (m *Model) Element(c tti.Context, q *tti.Query) tti.Cost {
	if q.Op != ir.InsertElement && q.Op != ir.ExtractElement {
		return m.Generic.Element(c, q)
	}
	p := m.pricer(c)
	lane, known := q.Operands[len(q.Operands)-1].Index()
	if !known {
		lane = anyLane
	}
	return p.moveLane(q.Op, p.typeOf(q.Operands[0].Type), lane)
}

// moveLane prices an insertelement or an extractelement.
func (p pricer) moveLane(op ir.Opcode, t valueType, lane int) tti.Cost {
	insert := op == ir.InsertElement
	parts, legal := p.legalize(t)
	switch {
	case !legal.isVector():
		return p.moveScalarizedLane(insert, t, lane)
	case !parts.IsValid():
		return tti.Invalid
	case t.isMask():
		bytes := t.ofInt(8)
		total := p.cast(ir.ZExt, bytes, t).Plus(p.moveLane(op, bytes, lane))
		if insert {
			total = total.Plus(p.cast(ir.Trunc, t, bytes))
		}
		return total
	}

	// A known lane is found within its part, and within its register if the size of those is known.
	if lane != anyLane && legal.isFixed() {
		lane %= legal.lanes
	}
	if lane != anyLane && p.exact {
		lane %= p.minVLen / legal.bits
	}
	if parts > 1 && (lane == anyLane || lane >= legal.lanes) {
		return p.moveLaneOnStack(insert, t, lane)
	}

	move, slide := tti.Basic, tti.Basic
	switch {
	case lane == 0 || lane > 0 && lane < 32 && t.isInt() && !t.pointer && p.has(laneMoves):
		slide = tti.Free
	case lane == anyLane && insert:
		slide = 2 // an addition gives the length for vslideup
	}
	if t.isInt() && t.bits > p.xlen { // the halves move one at a time
		move = 4
		if insert {
			move = 3
		}
	}
	return move + slide
}

// moveLaneOnStack prices a move where the part that holds the lane is not known.
func (p pricer) moveLaneOnStack(insert bool, t valueType, lane int) tti.Cost {
	total := p.store(t).Plus(p.load(t.scalar()))
	if lane == anyLane {
		total = total.Plus(tti.Basic) // to add the index to the address
	}
	if insert {
		total = total.Plus(p.load(t))
	}
	return total
}

// moveScalarizedLane prices a move where each lane has a scalar register: free, unless it must be looked up on the stack.
func (p pricer) moveScalarizedLane(insert bool, t valueType, lane int) tti.Cost {
	if lane != anyLane {
		return tti.Free
	}
	accesses := t.lanes + 1
	if insert {
		accesses += t.lanes
	}
	return p.load(t.scalar()).Times(tti.Cost(accesses))
}

// moveLanes prices the moves of count lanes of t, from first on.
func (p pricer) moveLanes(op ir.Opcode, t valueType, first, count int) tti.Cost {
	// The parts of a fixed vector all cost the same.
	period := count
	if _, legal := p.legalize(t); !t.scalable {
		period = min(count, max(1, legal.lanes))
	}
	total := tti.Free
	for i := range period {
		total = total.Plus(p.moveLane(op, t, first+i).Times(tti.Cost(ceilDiv(count-i, period))))
	}
	return total
}

// unpack returns the cost of moving every lane of t to a scalar register.
func (p pricer) unpack(t valueType) tti.Cost {
	if t.scalable {
		return tti.Invalid
	}
	return p.moveLanes(ir.ExtractElement, t, 0, t.lanes)
}

// pack returns the cost of building a t from scalars.
func (p pricer) pack(t valueType) tti.Cost {
	if t.scalable {
		return tti.Invalid
	}
	return p.build(t, func(t valueType) tti.Cost { return p.moveLanes(ir.InsertElement, t, 0, t.lanes) })
}

// repack returns the cost of moving each lane of t to a scalar register and back.
func (p pricer) repack(t valueType) tti.Cost {
	if t.scalable {
		return tti.Invalid
	}
	return p.unpack(t).Plus(p.moveLanes(ir.InsertElement, t, 0, t.lanes))
}

// build returns the cost of building the fixed vector t, given what inserting its lanes would cost.
func (p pricer) build(t valueType, inserts func(valueType) tti.Cost) tti.Cost {
	_, legal := p.legalize(t)
	switch {
	case !legal.isVector():
		return tti.Free
	case t.isMask():
		return p.build(t.ofInt(8), inserts).Plus(p.cast(ir.Trunc, t, t.ofInt(8)))
	case p.container(legal).size() <= blockBits:
		return min(inserts(t), p.vectorCost(legal, lanewise).Times(tti.Cost(t.lanes))) // one vslide1down for each lane
	}
	return inserts(t)
}

// unpackOperands is unpack for each distinct operand that is not a constant.
func (p pricer) unpackOperands(operands []tti.Operand) tti.Cost {
	total := tti.Free
	for _, operand := range operands {
		if !operand.Origin.IsConstant() && operand.Repeats == 0 {
			total = total.Plus(p.unpack(p.typeOf(operand.Type)))
		}
	}
	return total
}
