package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// A vectorOp is a class of vector instructions whose time grows alike with the size of the group.
type vectorOp uint8

const (
	lanewise   vectorOp = iota // one pass over the group: vadd, vmerge, vslideup and most others
	single                     // one register at most: mask logic, vcpop, vfirst, moves of lane 0
	gather                     // vrgather.vv: each register of the result reads the whole source
	treeSum                    // an unordered reduction
	orderedSum                 // vfredosum, which adds one lane at a time
)

// vectorCost returns the cost of a sequence of instructions on the legal type t.
func (p pricer) vectorCost(t valueType, ops ...vectorOp) tti.Cost {
	switch {
	case !t.isVector():
		return tti.Invalid
	case p.context.Kind == tti.CodeSize:
		return tti.Cost(len(ops))
	case p.context.Kind == tti.SizeAndLatency:
		return tti.Cost(len(ops) * p.passes(t))
	}
	total := 0
	for _, op := range ops {
		total += p.cycles(op, t)
	}
	return tti.Cost(total)
}

// eachPart returns the cost of a sequence of instructions on each group that t is split into.
func (p pricer) eachPart(t valueType, ops ...vectorOp) tti.Cost {
	parts, legal := p.legalize(t)
	return parts.Times(p.vectorCost(legal, ops...))
}

func (m *Model) cycles(op vectorOp, t valueType) int {
	passes := m.passes(t)
	switch op {
	case single:
		return 1
	case gather:
		if m.has(logGather) && passes > 1 {
			return passes * log2(passes)
		}
		return passes * passes
	case treeSum:
		return ceilLog2(m.expectedLanes(t))
	case orderedSum:
		return m.expectedLanes(t)
	}
	return passes
}

// passes returns how many times the datapath is filled by a vector of type t: its LMUL, if that is a register wide.
func (m *Model) passes(t valueType) int {
	size, datapath := t.size(), max(m.minVLen, 32)
	if t.scalable {
		size, datapath = t.lanes*max(t.bits, 8), blockBits
	}
	if m.has(halfDatapath) {
		datapath /= 2
	}
	return ceilDiv(size, datapath)
}

// expectedLanes returns the lanes that t has on the smallest machine that the subtarget allows.
func (m *Model) expectedLanes(t valueType) int {
	if t.scalable {
		return t.lanes * max(1, m.minVLen/blockBits)
	}
	return t.lanes
}

// container returns the scalable type whose registers hold the legal vector t.
func (m *Model) container(t valueType) valueType {
	if t.isFixed() {
		t.lanes, t.scalable = max(t.lanes*blockBits/m.minVLen, blockBits/m.elen), true
	}
	return t
}

// onVectorUnit reports whether t is a vector whose lanes are no wider than the vector unit's.
func (m *Model) onVectorUnit(t valueType) bool {
	if t.scalable {
		return t.bits <= max(m.elen, 32) || t.pointer // with no vector unit, it then fails to legalize
	}
	return t.isFixed() && m.minVLen >= blockBits && m.elen > 0 && (t.bits <= m.elen || t.pointer)
}

// convertOnly reports whether t has 16-bit float lanes that the vector unit can convert, but not compute with.
func (m *Model) convertOnly(t valueType) bool {
	return t.isFloat() && t.bits == 16 && (t.kind != ir.HalfType || !m.has(zvfh))
}
