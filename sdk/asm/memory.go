package asm

import (
	"math/bits"

	"github.com/passhost/passhost/sdk/ir"
)

func (p *parser) alloca() *ir.Instruction {
	t := p.typ()
	var align uint64
	var space uint32
	more := p.more()
	if more && !p.isWord("align") && !p.isWord("addrspace") {
		p.typedOperand()
		more = p.more()
	} else {
		p.operands = append(p.operands, ir.ConstInt(p.mod.Int(32), 1))
	}
	if more && p.acceptWord("align") {
		align, more = p.alignment(), p.more()
	}
	if more {
		if !p.isWord("addrspace") {
			p.expected("'align', 'addrspace' or a metadata attachment")
		}
		space = p.addrSpace(0)
	}

	in := p.emit(ir.Alloca, p.mod.Pointer(space))
	in.SetSourceType(t)
	if align == 0 && p.canAlign(t) {
		align = p.layout.PreferredAlign(t)
	}
	in.SetAlign(align)
	return in
}

// canAlign reports whether the data layout can supply an alignment for t.
func (p *parser) canAlign(t *ir.Type) bool { return p.hasLayout && p.layout.IsSized(t) }

// accessAlign reads an optional ", align N".
func (p *parser) accessAlign() uint64 {
	if !p.more() {
		return 0
	}
	if !p.acceptWord("align") {
		p.expected("'align' or a metadata attachment")
	}
	return p.alignment()
}

func (p *parser) loadOrStore(op ir.Opcode, atomic bool) *ir.Instruction {
	result := p.mod.Void()
	if op == ir.Load {
		result = p.typ()
	} else {
		p.typedOperand()
	}
	p.expect(',')
	p.typedOperand()
	in := p.emit(op, result)
	if atomic {
		p.atomicity(in)
	}

	align := p.accessAlign()
	switch {
	case align != 0:
	case atomic:
		p.failAt(p.start, "an atomic %s needs an explicit alignment", op)
	case p.canAlign(in.AccessType()):
		align = p.layout.ABIAlign(in.AccessType())
	}
	in.SetAlign(align)
	return in
}

// atomicity reads an optional scope and an ordering.
func (p *parser) atomicity(in *ir.Instruction) {
	if p.acceptWord("syncscope") {
		p.expect('(')
		in.SetSyncScope(p.stringLiteral())
		p.expect(')')
	}
	in.SetOrdering(p.ordering())
}

func (p *parser) ordering() ir.Ordering {
	return expectOneOf(p, ir.LookupOrdering, "an atomic ordering")
}

// atomicOperation reads a fence, a cmpxchg or an atomicrmw.
func (p *parser) atomicOperation(op ir.Opcode) *ir.Instruction {
	var in *ir.Instruction
	switch op {
	case ir.Fence:
		in = p.emit(op, p.mod.Void())
		p.atomicity(in)
		return in
	case ir.CmpXchg:
		p.typedOperands(3)
		in = p.emit(op, p.mod.Struct([]*ir.Type{p.operands[1].Type(), p.mod.Int(1)}, false))
		p.atomicity(in)
		in.SetFailureOrdering(p.ordering())
	default:
		operation := expectOneOf(p, ir.LookupRMWOp, "an operation of atomicrmw")
		p.typedOperands(2)
		in = p.emit(op, p.operands[1].Type())
		in.SetRMWOp(operation)
		p.atomicity(in)
	}

	align := p.accessAlign()
	if t := in.AccessType(); align == 0 && p.canAlign(t) {
		if size := p.layout.StoreSize(t).Min; bits.OnesCount64(size) == 1 {
			align = size
		}
	}
	in.SetAlign(align)
	return in
}

func (p *parser) getElementPtr() *ir.Instruction {
	source := p.typ()
	p.expect(',')
	for p.typedOperand(); p.more(); {
		p.typedOperand()
	}
	in := p.emit(ir.GetElementPtr, ir.GEPResultType(p.operands))
	in.SetSourceType(source)
	return in
}
