package asm

import (
	"github.com/passhost/passhost/sdk/ir"
)

const tailFlags = ir.Tail | ir.MustTail | ir.NoTail

// instruction reads an instruction from its first word up to its attachments.
func (p *parser) instruction() *ir.Instruction {
	first := p.keyword()
	op, flags := first.op, first.flags&tailFlags
	if op == 0 && flags == 0 {
		p.expected("an instruction")
	}
	if p.next(); flags != 0 {
		p.expectWord("call")
		op = ir.Call
	}
	atomic := (op == ir.Load || op == ir.Store) && p.acceptWord("atomic")
	flags |= p.flags(op.Info().Flags &^ (tailFlags | ir.Cleanup))

	var in *ir.Instruction
	switch op {
	case ir.Call, ir.Invoke, ir.CallBr:
		in = p.call(op, flags)
	case ir.Load, ir.Store:
		in = p.loadOrStore(op, atomic)
	case ir.Alloca:
		in = p.alloca()
	case ir.GetElementPtr:
		in = p.getElementPtr()
	case ir.CmpXchg, ir.AtomicRMW, ir.Fence:
		in = p.atomicOperation(op)
	case ir.ICmp, ir.FCmp:
		in = p.comparison(op)
	case ir.Phi:
		in = p.phi()
	case ir.ExtractValue, ir.InsertValue:
		in = p.memberAccess(op)
	case ir.Ret, ir.Br, ir.Switch, ir.IndirectBr, ir.Resume, ir.Unreachable, ir.CleanupRet, ir.CatchRet:
		p.terminatorOperands(op)
		in = p.emit(op, p.mod.Void())
	case ir.CatchSwitch:
		in = p.catchSwitch()
	case ir.CatchPad, ir.CleanupPad:
		in = p.funcletPad(op)
	case ir.LandingPad:
		in = p.landingPad()
	default:
		in = p.emit(op, p.plainOperands(op))
	}
	if flags != 0 {
		in.With(flags)
	}
	return in
}

// plainOperands reads an instruction that has nothing but operands and types, and returns the type of its result.
func (p *parser) plainOperands(op ir.Opcode) *ir.Type {
	switch {
	case op.IsBinary():
		return p.twoOperands()
	case op.IsCast():
		p.typedOperand()
		p.expectWord("to")
		return p.typ()
	case op == ir.VAArg:
		p.typedOperand()
		p.expect(',')
		return p.typ()
	}
	p.typedOperands(fixedOperands(op))
	return ir.ResultType(op, p.operands)
}

// twoOperands reads "type x, y" and returns the type.
func (p *parser) twoOperands() *ir.Type {
	t := p.typedOperand()
	p.expect(',')
	p.operand(t)
	return t
}

func fixedOperands(op ir.Opcode) int {
	switch op {
	case ir.Select, ir.InsertElement, ir.ShuffleVector:
		return 3
	case ir.ExtractElement:
		return 2
	}
	return 1
}

func (p *parser) comparison(op ir.Opcode) *ir.Instruction {
	lookup := func(word string) (ir.Predicate, bool) { return ir.LookupPredicate(op, word) }
	predicate := expectOneOf(p, lookup, "a predicate")
	in := p.emit(op, p.twoOperands().WithScalar(p.mod.Int(1)))
	in.SetPredicate(predicate)
	return in
}

func (p *parser) phi() *ir.Instruction {
	t := p.typ()
	for more := p.tok == '['; more; more = p.more() {
		p.expect('[')
		p.operand(t)
		p.expect(',')
		p.operand(p.mod.Primitive(ir.LabelType))
		p.expect(']')
	}
	return p.emit(ir.Phi, t)
}

func (p *parser) memberAccess(op ir.Opcode) *ir.Instruction {
	aggregate := p.typedOperand()
	if op == ir.InsertValue {
		p.expect(',')
		p.typedOperand()
	}
	p.expect(',')
	member, indices := aggregate, make([]uint32, 0, 4)
	for more := true; more; more = p.more() {
		pos := p.pos
		index := p.uint32()
		if !member.IsAggregate() || member.Member(uint64(index)) == nil {
			p.failAt(pos, "'%s' has no member %d", member, index)
		}
		member, indices = member.Member(uint64(index)), append(indices, index)
	}
	if op == ir.InsertValue {
		member = aggregate
	}
	in := p.emit(op, member)
	in.SetIndices(indices...)
	return in
}

func (p *parser) terminatorOperands(op ir.Opcode) {
	switch op {
	case ir.Ret:
		if t := p.typeOrVoid(); !t.IsVoid() {
			p.operand(t)
		}
	case ir.Br:
		if p.typedOperand().Kind() != ir.LabelType {
			p.expect(',')
			p.label()
			p.expect(',')
			p.label()
		}
	case ir.Switch:
		p.switchCase()
		for p.expect('['); !p.accept(']'); {
			p.switchCase()
		}
	case ir.IndirectBr:
		p.typedOperand()
		p.expect(',')
		p.labels()
	case ir.Resume:
		p.typedOperand()
	case ir.CleanupRet:
		p.padOperand("from")
		p.unwindDest()
	case ir.CatchRet:
		p.padOperand("from")
		p.expectWord("to")
		p.label()
	}
}

func (p *parser) switchCase() {
	p.typedOperand()
	p.expect(',')
	p.label()
}

// padOperand reads a word and then a token without its type.
func (p *parser) padOperand(word string) {
	p.expectWord(word)
	p.operand(p.mod.Primitive(ir.TokenType))
}

// unwindDest reads "unwind to caller" or "unwind label %block", and reports whether it was a block.
func (p *parser) unwindDest() bool {
	p.expectWord("unwind")
	if p.acceptWord("to") {
		p.expectWord("caller")
		return false
	}
	p.label()
	return true
}

func (p *parser) catchSwitch() *ir.Instruction {
	p.padOperand("within")
	p.labels()
	var flags ir.Flags
	if p.unwindDest() {
		flags = ir.HasUnwindDest
	}
	return p.emit(ir.CatchSwitch, p.mod.Primitive(ir.TokenType)).With(flags)
}

func (p *parser) funcletPad(op ir.Opcode) *ir.Instruction {
	p.padOperand("within")
	p.expect('[')
	p.list(']', p.bundleInput)
	return p.emit(op, p.mod.Primitive(ir.TokenType))
}

func (p *parser) landingPad() *ir.Instruction {
	t, flags := p.typ(), p.flags(ir.Cleanup)
	for p.isWord("catch") || p.isWord("filter") {
		pos, isFilter := p.pos, p.text == "filter"
		if p.next(); p.typedOperand().IsArray() != isFilter {
			p.failAt(pos, "a filter clause takes an array, and a catch clause does not")
		}
	}
	return p.emit(ir.LandingPad, t).With(flags)
}
