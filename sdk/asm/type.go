package asm

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// A namedType is a definition "%name = type ...".
type namedType struct {
	entity
	name     ir.StructName
	typ      *ir.Type // nil until it is resolved, and if its text is faulty
	started  bool
	finished bool
	weight   int // of an alias: the length of its text with the aliases in it spelled out
}

// typeState is what a parser needs to resolve named types.
type typeState struct {
	awaited     []*namedType // those that the text so far needs, and that are not finished
	aliasWeight int
}

// readTypes resolves each named type after those that it contains. A definition is read once to find them, and once
// more if there were any.
func (r *reader) readTypes() {
	var stack []*namedType
	r.inOrder(entityType, func(p *parser, i int) {
		name := p.symbol()
		if r.namedTypes[name] != nil {
			p.fail("redefinition of type '%s'", p.spelling())
		}
		def := &namedType{entity: r.entities[entityType][i], name: ir.StructName{Name: name.name, Number: uint64(name.id)}}
		r.namedTypes[name] = def
		stack = append(stack, def)
	})
	slices.Reverse(stack)

	for len(stack) > 0 {
		def := stack[len(stack)-1]
		if def.finished {
			stack = stack[:len(stack)-1]
			continue
		}
		var awaited []*namedType
		def.started = true
		r.parsers[0].run(def.entity, 0, func(p *parser, _ int) { awaited = p.typeDefinition(def) })
		def.finished = len(awaited) == 0
		stack = append(stack, awaited...)
	}
}

// typeDefinition resolves def, or else returns the types that have to be resolved first.
func (p *parser) typeDefinition(def *namedType) []*namedType {
	start, name := p.pos, p.spelling()
	p.next()
	p.expect('=')
	p.expectWord("type")
	p.awaited, p.aliasWeight = p.awaited[:0], 0

	var t *ir.Type
	switch {
	case p.acceptWord("opaque"):
		t = p.mod.OpaqueStruct(def.name)
	case p.tok == '{' || p.tok == '<' && p.peek().tok == '{':
		packed := p.accept('<')
		t = p.mod.NamedStruct(def.name, p.structBody(packed), packed)
	default:
		t = p.typeOrVoid()
		def.weight = p.pos - start + p.aliasWeight
	}
	p.expectEnd()

	switch {
	case slices.ContainsFunc(p.awaited, func(t *namedType) bool { return t.started }):
		p.failAt(start, "type '%s' contains itself", name)
	case len(p.awaited) > 0:
		return p.awaited
	case t.Depth() > ir.MaxDepth:
		p.tooDeep(start)
	case def.weight > 0 && p.aliasWeight > maxAliasText:
		p.failAt(start, "type '%s' is too large (the limit for an alias is %d bytes of text)", name, maxAliasText)
	}
	def.typ = t
	return nil
}

func (p *parser) typeReference() *ir.Type {
	def := p.namedTypes[p.symbol()]
	switch {
	case def == nil:
		p.unresolved(p.pos, "use of undefined type '%s'", p.spelling())
		panic(bailout{})
	case !def.finished:
		p.awaited = append(p.awaited, def)
		p.next()
		return p.mod.Int(8) // any type will do in a text that is read again
	case def.typ == nil:
		panic(bailout{})
	}
	p.aliasWeight += def.weight
	p.next()
	return def.typ
}

// typ reads a type other than void.
func (p *parser) typ() *ir.Type {
	pos := p.pos
	t := p.typeOrVoid()
	if t.IsVoid() {
		p.failAt(pos, "only the result of a function can be void")
	}
	return t
}

func (p *parser) typeOrVoid() *ir.Type {
	var t *ir.Type
	start, awaited := p.pos, len(p.awaited)
	switch p.tok {
	case tokIntType:
		if p.num == 0 || p.num > ir.MaxIntWidth {
			p.fail("the width of an integer is out of range (the limits are 1 and %d)", ir.MaxIntWidth)
		}
		t = p.mod.Int(int(p.num))
		p.next()
	case tokWord:
		t = p.wordType()
	case tokLocal, tokLocalID:
		t = p.typeReference()
	case '{':
		t = p.mod.Struct(p.structBody(false), false)
	case '[':
		t = p.arrayType()
	case '<':
		t = p.angledType()
	default:
		p.expected("a type")
	}

	for {
		switch {
		case t.Depth() > ir.MaxDepth:
			p.tooDeep(start)
		case p.tok == '(':
			t = p.functionType(t)
		case p.tok == '*' || p.isWord("addrspace"):
			t = p.typedPointer(t)
			p.awaited = p.awaited[:awaited] // what is pointed to does not matter
		default:
			return t
		}
	}
}

func (p *parser) wordType() *ir.Type {
	if p.text == "ptr" {
		p.next()
		t := p.mod.Pointer(p.addrSpace(0))
		if p.tok == '*' {
			p.fail("ptr* is invalid; use ptr instead")
		}
		return t
	}
	if kind := p.keyword().typ; kind != 0 {
		p.next()
		return p.mod.Primitive(kind)
	}
	if !p.acceptWord("target") {
		p.expected("a type")
	}
	return p.targetType()
}

// typedPointer reads the rest of an old pointer type such as i8*.
func (p *parser) typedPointer(pointee *ir.Type) *ir.Type {
	if kind := pointee.Kind(); kind == ir.VoidType || kind == ir.LabelType || kind == ir.MetadataType || kind == ir.TokenType {
		p.fail("a pointer to %s is invalid; use ptr instead", pointee)
	}
	t := p.mod.Pointer(p.addrSpace(0))
	p.expect('*')
	return t
}

// structBody reads "{ fields }", and the '>' after those of a packed struct.
func (p *parser) structBody(packed bool) []*ir.Type {
	base := len(p.types)
	p.nest()
	p.expect('{')
	p.list('}', func() { p.pushType(p.typ()) })
	p.unnest()
	if packed {
		p.expect('>')
	}
	return pop(&p.types, base)
}

func (p *parser) pushType(t *ir.Type) { p.types = append(p.types, t) }

func (p *parser) arrayType() *ir.Type {
	p.next()
	length := p.uint64()
	return ir.ArrayOf(length, p.elementType(']'))
}

// angledType reads a vector or a packed struct. Vector code spells the same few types in nearly every instruction, so
// they are remembered by their text.
func (p *parser) angledType() *ir.Type {
	const longest = 40
	text := p.src[p.pos:min(p.pos+longest, len(p.src))]
	text = text[:strings.IndexByte(text, '>')+1]
	if t := p.vectors[text]; t != nil {
		p.seek(p.pos + len(text))
		return t
	}
	if p.next(); p.tok == '{' {
		return p.mod.Struct(p.structBody(true), true)
	}
	t := p.vectorType()
	if text != "" && !strings.ContainsAny(text[1:], `<%";/`) { // so it is the whole type, and means the same anywhere
		p.vectors[text] = t
	}
	return t
}

// vectorType reads what follows the '<'.
func (p *parser) vectorType() *ir.Type {
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	pos := p.pos
	lanes := p.unsigned(ir.MaxLanes)
	if lanes == 0 {
		p.failAt(pos, "a vector needs at least one lane")
	}
	if scalable {
		return ir.ScalableVectorOf(lanes, p.elementType('>'))
	}
	return ir.VectorOf(lanes, p.elementType('>'))
}

// elementType reads "x type" and the closing bracket.
func (p *parser) elementType(closing token) *ir.Type {
	p.expectWord("x")
	p.nest()
	elem := p.typ()
	p.unnest()
	p.expect(closing)
	return elem
}

func (p *parser) functionType(result *ir.Type) *ir.Type {
	base := len(p.types)
	p.nest()
	variadic := p.parameters(func() { p.pushType(p.typ()) })
	p.unnest()
	return ir.FunctionOf(result, pop(&p.types, base), variadic)
}

// parameters reads a list in parentheses, and reports whether it ends in "...".
func (p *parser) parameters(item func()) (variadic bool) {
	p.expect('(')
	p.list(')', func() {
		if variadic = p.accept(tokEllipsis); !variadic {
			item()
		} else if p.tok != ')' {
			p.expected("')'")
		}
	})
	return variadic
}

// targetType reads what follows the word "target".
func (p *parser) targetType() *ir.Type {
	p.expect('(')
	name, base := p.stringLiteral(), len(p.types)
	var ints []uint32
	p.nest()
	for p.accept(',') {
		if p.tok == tokInt || len(ints) > 0 {
			ints = append(ints, p.uint32())
		} else {
			p.pushType(p.typeOrVoid())
		}
	}
	p.unnest()
	p.expect(')')
	return p.mod.Target(name, pop(&p.types, base), ints)
}
