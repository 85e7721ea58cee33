package cost

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// Cast implements [tti.Provider].
func (m *Model) Cast(c tti.Context, q *tti.Query) tti.Cost {
	p := m.pricer(c)
	p.extendsLoad = q.Operands[0].Origin == tti.FromLoad
	return p.cast(q.Op, p.typeOf(q.Type), p.typeOf(q.Operands[0].Type))
}

func (p pricer) cast(op ir.Opcode, to, from valueType) tti.Cost {
	if p.elen == 0 || !p.onVectorUnit(to) || !p.onVectorUnit(from) {
		return p.loweredCast(op, to, from)
	}
	toParts, legalTo := p.legalize(to)
	fromParts, legalFrom := p.legalize(from)
	switch {
	case from.isMask() && (op == ir.ZExt || op == ir.SExt):
		// One vmv.v.i serves all parts; each has a vmerge, and each but the first a slide of the mask.
		return p.vectorCost(legalTo, lanewise).Plus(p.eachPart(to, lanewise), allButOne(toParts))
	case to.isMask() && op == ir.Trunc:
		return p.eachPart(from, lanewise, lanewise).Plus(allButOne(fromParts)) // vand, vmsne
	case toParts != 1 || fromParts != 1 || !legalTo.isVector() || !legalFrom.isVector():
		return p.loweredCast(op, to, from)
	}
	switch op {
	case ir.ZExt, ir.SExt:
		if legalTo.bits > legalFrom.bits {
			return p.vectorCost(legalTo, lanewise)
		}
	case ir.Trunc, ir.FPExt, ir.FPTrunc:
		return p.resize(legalTo, legalFrom.bits)
	case ir.FPToSI, ir.FPToUI:
		return p.floatToInt(op, to, from)
	case ir.SIToFP, ir.UIToFP:
		return p.intToFloat(op, to, from)
	}
	return p.loweredCast(op, to, from)
}

func allButOne(parts tti.Cost) tti.Cost {
	if !parts.IsValid() {
		return parts
	}
	return parts - 1
}

// resize prices a chain of instructions that each double or halve the lanes' width, and end in the legal type t.
func (p pricer) resize(t valueType, fromBits int) tti.Cost {
	total := tti.Free
	for t.bits != fromBits {
		total = total.Plus(p.vectorCost(t, lanewise))
		if t.bits > fromBits {
			t.bits /= 2
		} else {
			t.bits *= 2
		}
	}
	return total
}

// floatToInt prices a conversion. One instruction can keep, double or halve the width.
func (p pricer) floatToInt(op ir.Opcode, to, from valueType) tti.Cost {
	if from.bits == 16 && (!p.has(zvfh) || to.bits > 32) {
		return p.eachPart(from.of(f32), lanewise).Plus(p.cast(op, to, from.of(f32)))
	}
	_, legal := p.legalize(to)
	if to.bits >= from.bits {
		return p.vectorCost(legal, lanewise)
	}
	halved := from.bits / 2
	total := p.vectorCost(legal.ofInt(halved), lanewise)
	if to.bits < halved {
		total = total.Plus(p.cast(ir.Trunc, to, legal.ofInt(halved)))
	}
	return total
}

// intToFloat is the reverse of floatToInt.
func (p pricer) intToFloat(op ir.Opcode, to, from valueType) tti.Cost {
	_, legal := p.legalize(to)
	convert := p.vectorCost(legal, lanewise)
	if to.bits == 16 && (!p.has(zvfh) || from.bits > 32) {
		parts, _ := p.legalize(to.of(f32))
		return p.cast(op, to.of(f32), from).Plus(parts.Times(convert))
	}
	if halved := to.bits / 2; from.bits < halved {
		return p.cast(ir.ZExt, to.ofInt(halved), from).Plus(convert)
	}
	return convert
}

// loweredCast prices a cast of scalars, or of vectors that do not each fit one group.
func (p pricer) loweredCast(op ir.Opcode, to, from valueType) tti.Cost {
	if p.castIsFree(op, to, from) {
		return tti.Free
	}
	toParts, legalTo := p.legalize(to)
	fromParts, legalFrom := p.legalize(from)
	name := op.String()
	if op == ir.Trunc {
		name = "truncate" // "trunc" is the intrinsic
	}
	how := p.lower(name, legalTo)
	switch {
	case toParts == fromParts && how.isInstruction():
		return toParts
	case !to.isVector() && !from.isVector():
		if how == expanded {
			return tti.Expensive
		}
		return tti.Basic
	case !to.isVector():
		return p.unpack(from)
	case !from.isVector():
		return p.pack(to)
	}
	if toParts == fromParts && sameSize(legalTo, legalFrom) {
		if op == ir.SExt {
			return toParts.Times(2) // a pair of shifts
		}
		if op == ir.ZExt || how != expanded {
			return toParts
		}
	}
	if splitTo, splitFrom := p.splits(to), p.splits(from); (splitTo || splitFrom) && to.lanes%2 == 0 && from.lanes%2 == 0 {
		halves := p.cast(op, to.withLanes(to.lanes/2), from.withLanes(from.lanes/2)).Times(2)
		if splitTo != splitFrom {
			return halves.Plus(tti.Basic) // to split or join the other side
		}
		return halves
	}
	if to.scalable {
		return tti.Invalid
	}
	return p.cast(op, to.scalar(), from.scalar()).Times(tti.Cost(to.lanes)).Plus(p.repack(to))
}

// castIsFree reports whether the result of a cast is in the same registers as its operand.
func (p pricer) castIsFree(op ir.Opcode, to, from valueType) bool {
	layout := p.context.Layout
	toParts, legalTo := p.legalize(to)
	fromParts, legalFrom := p.legalize(from)
	isGPR := func(t valueType) bool { return t.isInt() && !t.isVector() }
	sameRegisters := toParts == fromParts && isGPR(to) == isGPR(from) && sameSize(legalTo, legalFrom)
	switch op {
	case ir.IntToPtr:
		return layout.IsNativeWidth(from.bits) && from.bits <= to.bits
	case ir.PtrToInt, ir.PtrToAddr:
		return layout.IsNativeWidth(to.bits) && to.bits >= from.bits
	case ir.Trunc:
		return sameRegisters || !to.scalable && layout.IsNativeWidth(to.size())
	case ir.BitCast:
		return sameRegisters
	case ir.ZExt, ir.SExt: // scalar loads such as lbu and lw extend; vector loads do not
		loadable := isPowerOf2(from.bits) && isPowerOf2(to.bits) && toParts == fromParts
		if to.isVector() {
			return p.extendsLoad && loadable && !p.isLegal(to) && isPowerOf2(to.lanes) && (to.bits <= 64 || to.lanes == 1)
		}
		return p.extendsLoad && loadable && (from.bits > 1 || to.bits < 32)
	}
	return op == ir.AddrSpaceCast
}

func sameSize(x, y valueType) bool { return x.size() == y.size() && x.scalable == y.scalable }
