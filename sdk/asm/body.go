package asm

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// bodyState is what a parser needs to read a function.
type bodyState struct {
	fn      *ir.Function
	block   *ir.Block
	locals  localTable
	numbers numbering

	valuePos []int32 // by ID: where the value is defined or, for a stand-in, its index in forwards
	blockPos []int32 // by ID: where the block is defined or, until then, first used

	forwards      []forwardValue
	forwardBlocks []*ir.Block
	standInUsers  []*ir.Instruction

	// The instruction being read.
	start       int
	operands    []ir.Value
	usesStandIn bool
	afterComma  bool // the comma before the attachments has been read

	paramAttrs []*ir.AttrSet
	paramNames []localName
	nameStore  alloc.Store[localName]
}

// unread marks a function as a definition until all bodies are read, so that no worker sees another's work.
var unread = new(ir.Body)

func (r *reader) readBodies() {
	r.inParallel(entityGlobal, func(p *parser, i int) { p.functionBody(&r.globals[i]) })

	// Rarely, a function takes the address of a block in another that was read before it.
	if len(r.addressed) > 0 {
		r.inOrder(entityGlobal, func(p *parser, i int) {
			if def := &r.globals[i]; r.addressed[def.global].hasUnmarked() {
				p.functionBody(def)
			}
		})
	}
	for i := range r.globals {
		if def := &r.globals[i]; def.bodyPos != 0 {
			def.global.SetBody(def.body)
		}
	}
}

func (p *parser) functionBody(def *globalDef) {
	if def.bodyPos == 0 {
		return
	}
	p.seek(def.bodyPos)
	p.enterFunction(def)
	for p.basicBlock(); p.tok != '}' && !p.isWord("uselistorder"); {
		p.basicBlock()
	}
	p.resolveForwards()
	for p.isWord("uselistorder") {
		p.useListOrder()
	}
	p.expect('}')
	p.expectEnd()
	p.markAddressedBlocks()
	p.checkOrderedBlocks()

	if !p.incomplete {
		p.fn.TrustNames()
		p.upgradeCalls()
	}
	if p.verifying && !p.incomplete {
		p.finishFunction(def)
	}
	p.leaveFunction()
}

func (p *parser) enterFunction(def *globalDef) {
	const leastValueText = 4
	p.fn, p.numbers = def.global.Define(), numbering{}
	p.locals.reset(len(def.params) + (len(p.src)-def.bodyPos)/leastValueText)
	p.valuePos, p.blockPos = p.valuePos[:0], p.blockPos[:0]
	p.forwards, p.forwardBlocks, p.standInUsers = p.forwards[:0], p.forwardBlocks[:0], p.standInUsers[:0]
	p.outdatedCalls = p.outdatedCalls[:0]
	for i, arg := range p.fn.Args() {
		p.valuePos = append(p.valuePos, int32(def.params[i].pos))
		p.defineValue(arg, def.params[i])
	}
}

func (p *parser) leaveFunction() {
	if p.fn != nil {
		p.fn.Discard()
		p.fn = nil
	}
}

func (p *parser) basicBlock() {
	name := localName{anonymous, p.pos}
	if p.tok == tokLabel || p.tok == tokLabelID {
		name.symbol = p.symbol()
		p.next()
	}
	p.block = p.defineBlock(name)
	for {
		p.start, p.operands, p.usesStandIn, p.afterComma = p.pos, p.operands[:0], false, false
		if p.tok == tokRecord {
			p.debugRecord()
		} else if p.statement().Op().IsTerminator() {
			return
		}
	}
}

// statement reads an instruction with its name and attachments.
func (p *parser) statement() *ir.Instruction {
	name := p.optionalLocalName()
	if name.pos != p.pos {
		p.expect('=')
	}
	in := p.instruction()
	for more := p.afterComma || p.accept(','); more; more = p.accept(',') {
		if len(in.Attachments()) == ir.MaxAttachments {
			p.fail("too many attachments (the limit is %d)", ir.MaxAttachments)
		}
		a := p.attachment()
		if a.Kind == "tbaa" {
			a.Node = upgrade.TBAA(a.Node)
		}
		in.SetMetadata(a.Kind, a.Node)
	}
	if !in.Type().IsVoid() {
		p.defineValue(in, name)
	} else if name.symbol != anonymous {
		p.failAt(name.pos, "an instruction without a result cannot have a name")
	}
	return in
}

// emit appends the instruction whose operands have been read.
func (p *parser) emit(op ir.Opcode, result *ir.Type) *ir.Instruction {
	in := p.fn.NewInstruction(op, result, p.operands...)
	p.valuePos = alloc.Append(p.valuePos, int32(p.start))
	if p.usesStandIn {
		p.standInUsers = append(p.standInUsers, in)
	}
	p.block.Append(in)
	return in
}

// more reads a comma, if there is one, and reports whether the instruction goes on after it.
func (p *parser) more() bool {
	if p.afterComma || !p.accept(',') {
		return false
	}
	p.afterComma = p.tok == tokMetadataName
	return !p.afterComma
}

// value reads a value of type t.
func (p *parser) value(t *ir.Type) ir.Value {
	if p.tok == tokLocal || p.tok == tokLocalID {
		return p.localValue(t)
	}
	return p.constant(t)
}

// operand reads a value of type t as the next operand.
func (p *parser) operand(t *ir.Type) { p.operands = alloc.Append(p.operands, p.value(t)) }

// typedOperand reads a type and a value as the next operand, and returns the type.
func (p *parser) typedOperand() *ir.Type {
	t := p.typ()
	p.operand(t)
	return t
}

// typedOperands reads count operands, separated by commas.
func (p *parser) typedOperands(count int) {
	for p.typedOperand(); count > 1; count-- {
		p.expect(',')
		p.typedOperand()
	}
}

// label reads "label %block" as the next operand.
func (p *parser) label() {
	p.expectWord("label")
	p.operand(p.mod.Primitive(ir.LabelType))
}

// labels reads "[label %a, label %b]" as the next operands.
func (p *parser) labels() {
	p.expect('[')
	p.list(']', p.label)
}

// debugRecord reads a record such as #dbg_value(location, variable, expression, source location).
func (p *parser) debugRecord() {
	op, ok := ir.LookupOpcode(p.spelling())
	if !ok {
		p.fail("unknown debug record '%s'", p.spelling())
	}
	p.next()
	p.expect('(')
	field := func() {
		p.operands = append(p.operands, p.node())
		p.expect(',')
	}

	var flags ir.Flags
	if op == ir.DbgLabel {
		field()
	} else {
		flags = p.locations()
		locations := len(p.operands)
		p.expect(',')
		field()
		field()
		if op == ir.DbgAssign {
			field()
			address := p.location()
			p.expect(',')
			field()
			p.operands = append(p.operands, address)
		}
		// The locations are written first and kept last.
		p.operands = append(p.operands, p.operands[:locations]...)
		p.operands = append(p.operands[:0], p.operands[locations:]...)
	}
	loc := p.node()
	p.expect(')')
	in := p.emit(op, p.mod.Void())
	in.SetFlags(flags)
	in.SetLoc(loc)
}

func (p *parser) startsArgList() bool { return p.tok == tokMetadataName && p.text == "DIArgList" }

// locations reads one location or a !DIArgList of them as the next operands.
func (p *parser) locations() ir.Flags {
	if !p.startsArgList() {
		p.operands = append(p.operands, p.location())
		return 0
	}
	p.next()
	p.expect('(')
	p.list(')', func() { p.operand(p.wrappedType()) })
	return ir.ArgList
}

// location reads metadata or a typed value.
func (p *parser) location() ir.Value {
	if p.startsMetadata() {
		return p.metadata()
	}
	return p.value(p.wrappedType())
}
