package asm

import (
	"math"
	"strings"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// An attrPlace is where attributes are being read.
type attrPlace uint8

const (
	onValue    attrPlace = iota // a parameter or a result
	onFunction                  // a function, a call or a variable
	inGroup                     // attributes #0 = { ... }
)

func (p *parser) groupDefinition() {
	p.next()
	id := uint32(p.num)
	if !p.accept(tokGroupID) {
		p.expected("an attribute group such as #0")
	}
	p.expect('=')
	p.expect('{')
	if p.tok == '}' {
		p.expected("an attribute")
	}
	p.attrs = p.attrs[:0]
	p.attrList(inGroup)
	p.groups[id] = p.mod.AttrSet(p.attrs...)
	p.expect('}')
	p.expectEnd()
}

// valueAttrs reads the attributes of a parameter or a result.
func (p *parser) valueAttrs() *ir.AttrSet {
	if p.tok != tokWord && p.tok != tokString {
		return nil
	}
	start := p.pos
	p.attrs = p.attrs[:0]
	if p.attrList(onValue); len(p.attrs) == 0 {
		return nil
	}
	// A module spells few sets, many times each, and looking up the text is cheaper than sorting and interning.
	text := p.src[start:p.pos]
	set := p.attrSets[text]
	if set == nil {
		set = p.mod.AttrSet(p.attrs...)
		p.attrSets[text] = set
	}
	return set
}

// functionAttrs reads attributes and groups of them. As in LLVM, a group that is not defined is empty.
func (p *parser) functionAttrs() *ir.AttrSet {
	groups := make([]*ir.AttrSet, 0, 2)
	p.attrs = p.attrs[:0]
	for p.attrList(onFunction); p.tok == tokGroupID; p.attrList(onFunction) {
		groups = append(groups, p.groups[uint32(p.num)])
		p.next()
	}
	if len(p.attrs) == 0 && len(groups) == 1 {
		return groups[0]
	}
	for _, group := range groups {
		p.attrs = append(p.attrs, group.All()...)
		p.limitAttrs()
	}
	return p.mod.AttrSet(p.attrs...)
}

func (p *parser) limitAttrs() {
	if len(p.attrs) > maxAttrs {
		p.fail("too many attributes (the limit is %d)", maxAttrs)
	}
}

// attrList appends to p.attrs as many attributes as there are.
func (p *parser) attrList(place attrPlace) {
	memory := ir.MemoryReadWrite
	for {
		p.limitAttrs()
		if place != onValue && p.tok == tokWord {
			if effects, ok := oldMemoryAttr(p.text); ok {
				memory &= effects
				p.next()
				continue
			}
		}
		switch kind := p.keyword().attr; {
		case kind != ir.AttrString:
			p.attrs = append(p.attrs, ir.Attr{Kind: kind})
			p.next()
			p.attrArgument(&p.attrs[len(p.attrs)-1], place)
		case p.tok == tokString:
			a := ir.Attr{Key: p.stringLiteral()}
			if p.accept('=') {
				a.Value = p.stringLiteral()
			}
			p.attrs = append(p.attrs, a)
		case place == onValue && p.acceptWord("nocapture"):
			p.attrs = append(p.attrs, ir.Attr{Kind: ir.AttrCaptures})
		default:
			if memory != ir.MemoryReadWrite {
				p.attrs = append(p.attrs, ir.Attr{Kind: ir.AttrMemory, Int: uint64(memory)})
			}
			return
		}
	}
}

// oldMemoryAttr returns the effects that a function attribute from before memory(...) allows.
func oldMemoryAttr(word string) (ir.MemoryEffects, bool) {
	args := ir.MemoryNone.With(ir.ArgMem, ir.AccessReadWrite)
	inaccessible := ir.MemoryNone.With(ir.InaccessibleMem, ir.AccessReadWrite)
	switch word {
	case "readnone":
		return ir.MemoryNone, true
	case "readonly":
		return ir.MemoryRead, true
	case "writeonly":
		return ir.MemoryWrite, true
	case "argmemonly":
		return args, true
	case "inaccessiblememonly":
		return inaccessible, true
	case "inaccessiblemem_or_argmemonly":
		return args | inaccessible, true
	}
	return 0, false
}

// attrArgument reads what follows the keyword of a.
func (p *parser) attrArgument(a *ir.Attr, place attrPlace) {
	form := a.Kind.Form()
	switch {
	case form == ir.AttrFormFlag:
	case place == inGroup && (form == ir.AttrFormAlign || form == ir.AttrFormAlignStack):
		p.expect('=')
		a.Int = p.alignment()
	case form == ir.AttrFormAlign && p.tok != '(':
		a.Int = p.alignment()
	case form == ir.AttrFormUWTable && p.tok != '(':
		a.Int, _ = form.Keywords().Lookup("async")
	default:
		p.expect('(')
		p.bracketedArgument(a, form)
		p.expect(')')
	}
}

func (p *parser) bracketedArgument(a *ir.Attr, form ir.AttrForm) {
	switch pos := p.pos; form {
	case ir.AttrFormType:
		a.Type = p.typ()
	case ir.AttrFormInt:
		if a.Int = p.uint64(); a.Int == 0 {
			p.failAt(pos, "the argument of '%s' cannot be zero", a.Kind)
		}
	case ir.AttrFormAlign, ir.AttrFormAlignStack:
		a.Int = p.alignment()
	case ir.AttrFormAllocKind:
		for word := range strings.SplitSeq(p.stringLiteral(), ",") {
			bit, ok := form.Keywords().Lookup(word)
			if !ok {
				p.failAt(pos, "unknown allocation kind '%s'", word)
			}
			a.Int |= bit
		}
	case ir.AttrFormAllocSize, ir.AttrFormVScaleRange:
		first, second := p.uint32(), uint32(math.MaxUint32)
		if p.accept(',') {
			second = p.uint32()
		} else if form == ir.AttrFormVScaleRange {
			second = first
		}
		a.Int = uint64(first)<<32 | uint64(second)
	case ir.AttrFormCaptures:
		a.Int = p.captures()
	case ir.AttrFormMemory:
		a.Int = uint64(p.memoryEffects())
	case ir.AttrFormFPClass:
		a.Int = p.fpClasses()
	case ir.AttrFormUWTable:
		a.Int = p.oneOf(form.Keywords())
	case ir.AttrFormRange:
		a.Bounds = p.rangeBounds()
	case ir.AttrFormRangeList:
		for more := true; more; more = p.accept(',') {
			p.expect('(')
			lower := p.integer(64)
			p.expect(',')
			a.Bounds = append(a.Bounds, lower, p.integer(64))
			p.expect(')')
		}
	}
}

// oneOf reads one of the words of a table.
func (p *parser) oneOf(words *ir.Keywords) uint64 {
	value, ok := acceptOneOf(p, words.Lookup)
	if !ok {
		p.expected("a valid " + words.String())
	}
	return value
}

func (p *parser) captures() uint64 {
	var components [2]uint64 // other than by the result, and by it
	location, seen, none := 0, false, false
	for more := true; more; more = p.accept(',') {
		if location == 0 && p.startsField("ret") {
			p.fieldName()
			location, seen, none = 1, false, false
		}
		pos := p.pos
		component := p.oneOf(ir.AttrFormCaptures.Keywords())
		if none = none || component == 0; none && seen {
			p.failAt(pos, "'none' cannot be combined with another component")
		}
		components[location] |= component
		seen = true
	}
	return components[0]<<4 | components[location]
}

func (p *parser) startsField(name string) bool {
	return p.text == name && (p.tok == tokLabel || p.tok == tokWord)
}

func (p *parser) memoryEffects() (effects ir.MemoryEffects) {
	access := func() ir.MemoryAccess { return ir.MemoryAccess(p.oneOf(ir.AttrFormMemory.Keywords())) }
	located := false
	for more := true; more; more = p.accept(',') {
		location, ok := ir.LookupMemoryLocation(p.text)
		switch {
		case ok && p.startsField(p.text):
			p.fieldName()
			effects, located = effects.With(location, access()), true
		case located:
			p.expected("a memory location (the default access comes first)")
		default:
			effects = access().Everywhere()
		}
	}
	return effects
}

func (p *parser) fpClasses() (classes uint64) {
	words := ir.AttrFormFPClass.Keywords()
	if p.tok == tokInt && p.num != 0 {
		all, _ := words.Lookup("all")
		return p.unsigned(all)
	}
	for classes == 0 || p.tok != ')' {
		classes |= p.oneOf(words)
	}
	return classes
}

func (p *parser) rangeBounds() []apint.Int {
	pos := p.pos
	t := p.typ()
	if !t.IsInt() {
		p.failAt(pos, "a range needs an integer type")
	}
	lower := p.rangeBound(t)
	p.expect(',')
	upper := p.rangeBound(t)
	if lower == upper && !lower.IsZero() {
		p.failAt(pos, "an empty range is written with the bounds 0, 0")
	}
	return []apint.Int{lower, upper}
}

func (p *parser) rangeBound(t *ir.Type) apint.Int {
	width := t.Width()
	if p.tok == tokInt && width < 64 && (p.num>>width != 0 || p.text[0] == '-' && p.num > 1<<(width-1)) {
		p.fail("integer is too large for '%s'", t)
	}
	return p.integer(width)
}
