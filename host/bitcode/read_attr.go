package bitcode

import (
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
)

// A group is a set of attributes and its place in a list: 0 for the function, 1 for the result, then the parameters.
type group struct {
	place uint32
	set   *ir.AttrSet
}

// attrs returns the attribute list that the next operand numbers.
func (d *decoder) attrs() *ir.AttrList { return optionalElement(d, d.attrLists, "attribute list") }

func (d *decoder) groupTable(b bitstream.Block) {
	var attrs []ir.Attr
	for code := range d.records(b) {
		if code != attrGroup {
			d.refuse("unknown record %d among the attribute groups", code)
		}
		number, place := d.take(), d.uint32()-functionSlot
		for attrs = attrs[:0]; d.more(); {
			attrs = append(attrs, d.attr())
		}
		d.groups[number] = group{place, d.mod.AttrSet(attrs...)}
	}
}

func (d *decoder) attrListTable(b bitstream.Block) {
	var sets []*ir.AttrSet
	for code := range d.records(b) {
		if code != attrList {
			d.refuse("unknown record %d among the attribute lists", code)
		}
		sets = append(sets[:0], nil, nil)
		for _, number := range d.rest() {
			g, ok := d.groups[number]
			if !ok {
				d.fail("attribute group %d is not defined", number)
			}
			if missing := int(g.place) + 1 - len(sets); missing > 0 {
				d.spend(missing)
				sets = append(sets, make([]*ir.AttrSet, missing)...)
			}
			if sets[g.place] != nil {
				d.fail("an attribute list has two groups for one place")
			}
			sets[g.place] = g.set
		}
		d.attrLists = append(d.attrLists, d.mod.AttrList(sets[0], sets[1], sets[2:]...))
	}
}

func (d *decoder) attr() (a ir.Attr) {
	form := d.take()
	if form == attrKey || form == attrKeyValue {
		if a.Key = d.terminated(); form == attrKeyValue {
			a.Value = d.terminated()
		}
		return a
	}
	code := d.take()
	if code == attrNoCapture && form == attrFlag {
		return ir.Attr{Kind: ir.AttrCaptures}
	}
	if a.Kind = ir.AttrKind(code); uint64(a.Kind) != code || a.Kind.String() == "" || form != formOf(a) {
		d.refuse("unknown attribute %d of form %d", code, form)
	}
	switch form {
	case attrInt:
		if a.Int = d.take(); a.Kind == ir.AttrMemory {
			a.Int = uint64(d.memoryEffects(a.Int))
		}
	case attrType:
		a.Type = d.typ()
	case attrRange, attrRangeList:
		count := uint64(1)
		if form == attrRangeList {
			count = d.take()
		}
		for width := d.width(d.take()); count > 0; count-- {
			lower, upper := d.bounds(width)
			a.Bounds = append(a.Bounds, lower, upper)
		}
	}
	return a
}

// formOf returns the form in which bitcode holds an attribute.
func formOf(a ir.Attr) uint64 {
	switch a.Kind.Form() {
	case ir.AttrFormFlag:
		return attrFlag
	case ir.AttrFormString:
		return attrKey + boolean(a.Value != "")
	case ir.AttrFormType:
		return attrType
	case ir.AttrFormRange:
		return attrRange
	case ir.AttrFormRangeList:
		return attrRangeList
	}
	return attrInt
}

// terminated returns the string that goes up to the next zero.
func (d *decoder) terminated() string {
	text := d.spell(d.run(uint64(slices.Index(d.ops, 0))))
	d.take()
	return text
}

func (d *decoder) memoryEffects(word uint64) ir.MemoryEffects {
	if word < memoryVersion { // before LLVM 21, errno was part of the other memory, which stood in its place
		effects := ir.MemoryEffects(word)
		return effects.With(ir.OtherMem, effects.Access(ir.ErrnoMem))
	}
	if word-memoryVersion > uint64(ir.MemoryReadWrite) {
		d.refuse("unknown memory effects %#x", word)
	}
	return ir.MemoryEffects(word - memoryVersion)
}
