package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// Memory implements [tti.Provider].
func (m *Model) Memory(c tti.Context, q *tti.Query) tti.Cost {
	p := m.pricer(c)
	switch {
	case q.Op == ir.Store:
		value := q.Operands[0]
		t := p.typeOf(value.Type)
		if t.isVector() && value.Info.Kind == tti.UniformConstant {
			return p.store(t).Plus(tti.Basic) // vmv.v.x
		}
		return p.store(t).Plus(p.laneConstants(t, q.Operands[:1]))
	case q.Op != ir.Load || c.Kind == tti.Latency:
		return m.Generic.Memory(c, q)
	case c.Kind == tti.CodeSize && q.Access != nil && !q.Type.IsVector():
		return p.load(p.typeOf(q.Access)) // only the part that is kept is loaded
	}
	return p.load(p.typeOf(q.Type))
}

// Address implements [tti.Provider]: a scalar access adds a 12-bit offset to its base, and a vector access nothing.
func (m *Model) Address(_ tti.Context, q *tti.Query) tti.Cost {
	a := q.Address
	fits := fitsSigned(a.Offset, 12)
	if m.elen > 0 && q.Access != nil && q.Access.IsVector() {
		fits = a.Offset == 0
	}
	if fits && !a.Global && !a.Complex && a.Scale == 0 {
		return tti.Free
	}
	return tti.Basic
}

func (p pricer) load(t valueType) tti.Cost  { return p.access(t, p.pack) }
func (p pricer) store(t valueType) tti.Cost { return p.access(t, p.unpack) }

// access prices a load or a store. If the lanes of t are widened to scalar registers, moveLanes is added.
func (p pricer) access(t valueType, moveLanes func(valueType) tti.Cost) tti.Cost {
	if t.bits == 0 {
		return tti.Expensive
	}
	parts, legal := p.legalize(t)
	switch {
	case legal.isVector() && p.context.Kind != tti.CodeSize:
		return parts.Times(tti.Cost(p.passes(legal)))
	case t.isFixed() && !legal.isVector() && p.throughput() && t.size() <= legal.size()-8:
		return parts.Plus(moveLanes(t))
	}
	return parts
}

// constantPoolLoad prices an auipc and an addi that form an address, and a load from it.
func (p pricer) constantPoolLoad(t valueType) tti.Cost {
	if p.has(addressFusion) && (p.throughput() || p.context.Kind == tti.Latency) {
		return p.load(t).Plus(1)
	}
	return p.load(t).Plus(2)
}

// A maskedAccess is a load or store of some lanes of a vector.
type maskedAccess struct {
	data         valueType
	store        bool
	align        uint64 // 0 if unknown
	variableMask bool
}

func (p pricer) whole(a maskedAccess, t valueType) tti.Cost {
	if a.store {
		return p.store(t)
	}
	return p.load(t)
}

// onLanes reports whether the vector unit can do a masked access.
func (m *Model) onLanes(a maskedAccess) bool {
	aligned := m.has(unalignedVectors) || max(a.align, 1)*8 >= uint64(a.data.bits)
	return aligned && m.onVectorUnit(a.data) && m.legalLane(a.data) && !a.data.isMask()
}

// contiguous prices llvm.masked.load and llvm.masked.store.
func (p pricer) contiguous(a maskedAccess) tti.Cost {
	if p.throughput() && p.onLanes(a) {
		return p.whole(a, a.data)
	}
	a.variableMask = true
	return p.laneByLane(a)
}

// indexed prices a gather or a scatter, which accesses each lane on its own.
func (p pricer) indexed(a maskedAccess) tti.Cost {
	if p.throughput() && p.onLanes(a) && (p.xlen <= p.elen || !a.data.scalable) {
		return tti.Cost(p.expectedLanes(a.data))
	}
	return p.pointerByPointer(a)
}

func (p pricer) strided(a maskedAccess) tti.Cost {
	switch {
	case !p.onLanes(a):
		return p.pointerByPointer(a)
	case p.context.Kind == tti.CodeSize:
		return tti.Basic
	}
	return p.whole(a, a.data.scalar()).Times(tti.Cost(p.expectedLanes(a.data)))
}

// compressed prices llvm.masked.expandload and llvm.masked.compressstore.
func (p pricer) compressed(a maskedAccess) tti.Cost {

	// To expand more than 256 bytes takes 16-bit indices, in a group twice as large.
	noIndices := !a.store && a.data.bits == 8 && a.data.lanes > 256 && a.data.size() >= maxLMUL*p.minVLen
	if !p.throughput() || !p.onLanes(a) || a.data.scalable || noIndices {
		return p.pointerByPointer(a)
	}
	ops := []vectorOp{lanewise, lanewise, lanewise, gather} // two vsetvli, viota, vrgather
	if a.store {
		ops = []vectorOp{lanewise, lanewise} // vsetvli, vcompress
	}
	if a.variableMask {
		ops = append(ops, single) // vcpop
	}
	return p.whole(a, a.data).Plus(p.eachPart(a.data, ops...))
}

// pointerByPointer is laneByLane for an access whose addresses come from a vector.
func (p pricer) pointerByPointer(a maskedAccess) tti.Cost {
	return p.laneByLane(a).Plus(p.unpack(a.data.ofInt(p.xlen)))
}

// laneByLane prices a masked access as scalar accesses, each behind a branch if the mask is unknown.
func (p pricer) laneByLane(a maskedAccess) tti.Cost {
	if a.data.scalable {
		return tti.Invalid
	}
	lanes := tti.Cost(a.data.lanes)
	total := p.whole(a, a.data.scalar()).Times(lanes)
	if a.variableMask {
		total = total.Plus(p.unpack(a.data.of(i1)), p.branch().Times(lanes))
	}
	if a.store {
		return total.Plus(p.unpack(a.data))
	}
	return total.Plus(p.pack(a.data))
}
