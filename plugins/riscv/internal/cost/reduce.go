package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// reduce prices llvm.vector.reduce.NAME of a vector of type t.
func (p pricer) reduce(name string, t valueType, flags ir.Flags) tti.Cost {
	ordered := (name == "fadd" || name == "fmul") && flags&ir.Reassoc == 0
	parts, legal := p.legalize(t)
	if !p.onVectorUnit(t) || name == "mul" || name == "fmul" || name == "fadd" && p.convertOnly(legal) {
		return p.expandReduction(name, t, ordered)
	}
	if t.isMask() {
		return p.reduceMask(name, t)
	}
	// The parts are first combined lane by lane. The last instruction moves the result to a scalar register.
	combine := tti.Free
	if parts > 1 {
		combine = p.vectorCost(legal, lanewise).Times(allButOne(parts))
	}
	switch name {
	case "add", "xor", "fadd": // these need a start value
		if ordered {
			return p.vectorCost(legal, single, single).Plus(p.eachPart(t, orderedSum))
		}
		return combine.Plus(p.vectorCost(legal, single, treeSum, single))
	case "fmaximum", "fminimum":
		if !parts.IsValid() {
			return tti.Invalid
		}
		if flags&ir.NNaN != 0 {
			return p.vectorCost(legal, treeSum, single)
		}
		// vmfne and vcpop look for a NaN, and a branch leads to where one is made.
		nan := tti.Basic.Plus(p.cast(ir.UIToFP, t.scalar(), integer(t.bits)), p.branch())
		return nan.Plus(p.vectorCost(legal, lanewise, single, treeSum, single))
	}
	return combine.Plus(p.vectorCost(legal, treeSum, single))
}

// reduceMask prices a reduction of i1 lanes: vcpop counts them, and a scalar instruction tests the count.
func (p pricer) reduceMask(name string, t valueType) tti.Cost {
	parts, legal := p.legalize(t)
	maskOp := p.vectorCost(legal, single)
	switch {
	case legal.isFixed() && legal.lanes == 1:
		return maskOp.Plus(tti.Basic)
	case name == "and" || name == "smax" || name == "umin":
		parts = max(parts, 2) // the last vmand is a vmnand, which one part needs too
	}
	return maskOp.Times(parts).Plus(tti.Basic)
}

// expandReduction prices a reduction that has no instruction.
func (p pricer) expandReduction(name string, t valueType, ordered bool) tti.Cost {
	step := func(t valueType) tti.Cost {
		if op, ok := ir.LookupOpcode(name); ok {
			return p.arithmetic(op, t)
		}
		return p.loweredIntrinsic(typedCall(extremumOf(name), t, t, t))
	}
	switch {
	case t.scalable:
		return tti.Invalid
	case ordered:
		return p.unpack(t).Plus(step(t.scalar()).Times(tti.Cost(t.lanes)))
	case t.isMask() && t.lanes > 1 && (name == "and" || name == "or"):
		return p.cast(ir.BitCast, integer(t.lanes), t).Plus(p.compare(ir.EQ, integer(t.lanes)))
	}
	// The vector is halved until it fits a group, and is then folded onto itself.
	_, legal := p.legalize(t)
	total, levels := tti.Free, log2(t.lanes)
	for ; t.lanes > max(1, legal.lanes); levels-- {
		halved := t.withLanes(t.lanes / 2)
		total = total.Plus(p.shuffle(shuffle{shape: extractRun, source: t, run: halved, start: halved.lanes}), step(halved))
		t = halved
	}
	fold := p.shuffle(shuffle{shape: permuteOne, source: t}).Plus(step(t))
	return total.Plus(fold.Times(tti.Cost(levels)), p.moveLane(ir.ExtractElement, t, 0))
}

// extremumOf returns the intrinsic that a minimum or maximum reduction applies to each pair.
func extremumOf(reduction string) string {
	switch reduction {
	case "fmin", "fmax":
		return reduction[1:] + "num"
	case "fminimum", "fmaximum":
		return reduction[1:]
	}
	return reduction
}
