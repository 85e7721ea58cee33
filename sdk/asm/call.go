package asm

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// call reads a call, an invoke or a callbr, from after its flags.
func (p *parser) call(op ir.Opcode, flags ir.Flags) *ir.Instruction {
	cc := p.callConv()
	resultAttrs := p.valueAttrs()
	pointer := p.mod.Pointer(p.addrSpace(p.layout.ProgramAddrSpace()))
	written := p.typeOrVoid()

	// Inline assembly and intrinsics have to wait for the signature.
	var asm ir.InlineAsm
	var intrinsic string
	calleePos, isAsm := p.pos, p.isWord("asm")
	switch {
	case isAsm:
		asm = p.inlineAsm()
		p.operands = append(p.operands, nil)
	case p.tok == tokGlobal && strings.HasPrefix(p.text, "llvm."):
		intrinsic = p.text
		p.next()
		p.operands = append(p.operands, nil)
	default:
		p.operand(pointer)
	}

	signature, argList := p.arguments(written, flags)
	attrs := p.mod.AttrList(p.functionAttrs(), resultAttrs, p.paramAttrs...)
	bundles := p.bundles()
	p.callDests(op)

	var callee *intrinsicCallee
	switch {
	case isAsm:
		asm.Signature = signature
		p.operands[0] = ir.ConstAsm(asm)
	case intrinsic != "":
		callee = p.intrinsicCallee(intrinsicKey{intrinsic, signature}, calleePos)
		p.operands[0] = callee.addr
	}
	if argList != 0 && (callee == nil || !callee.replacement.MakesRecord()) {
		p.failAt(calleePos, "a !DIArgList can only be the location of a debug record")
	}

	in := p.emit(op, signature.Result())
	if len(bundles) > 0 {
		in.SetBundles(bundles...)
	}
	in.SetSourceType(signature)
	in.SetCallConv(cc)
	in.SetAttrs(attrs)
	if callee != nil {
		p.noteIntrinsicCall(in.With(argList), callee, calleePos)
	}
	return in
}

// arguments reads the arguments as the next operands, and their attributes into p.paramAttrs. It returns the
// signature, given the type that is written before the callee. If the first argument is a !DIArgList, its values
// follow the other arguments, and argList is set.
func (p *parser) arguments(written *ir.Type, flags ir.Flags) (signature *ir.Type, argList ir.Flags) {
	start, base := p.pos, len(p.types)
	var listed []ir.Value
	p.paramAttrs = p.paramAttrs[:0]
	forwardsRest := p.parameters(func() {
		t := p.typ()
		p.pushType(t)
		switch {
		case t.Kind() != ir.MetadataType:
			p.paramAttrs = append(p.paramAttrs, p.valueAttrs())
			p.operand(t)
			return
		case p.startsArgList() && len(p.operands) == 1:
			argList = p.locations()
			listed = slices.Clone(p.operands[1:])
			p.operands = append(p.operands[:1], p.mod.Tuple())
		default:
			p.operands = append(p.operands, p.metadataArgument())
		}
		p.paramAttrs = append(p.paramAttrs, nil)
	})
	p.operands = append(p.operands, listed...)
	if forwardsRest != (flags&ir.MustTail != 0 && p.fn.ValueType.IsVariadic()) {
		p.failAt(start, "the arguments end in '...' exactly when a variadic function makes a musttail call")
	}
	return p.signature(written, pop(&p.types, base), start), argList
}

// signature returns the function type of a call whose arguments, at pos, have the given types.
func (p *parser) signature(written *ir.Type, args []*ir.Type, pos int) *ir.Type {
	if written.Kind() != ir.FunctionType {
		// Most calls are direct and agree with their callee, which saves interning.
		if g := ir.AsGlobal(p.operands[0]); g != nil && g.IsFunction() {
			if t := g.ValueType; t.Result() == written && !t.IsVariadic() && slices.Equal(t.Params(), args) {
				return t
			}
		}
		return ir.FunctionOf(written, args, false)
	}
	params := written.Params()
	for i, arg := range args {
		if i < len(params) && arg != params[i] {
			p.failAt(pos, "argument %d has type '%s' but '%s' is expected", i+1, arg, params[i])
		}
		if i >= len(params) && arg.Kind() == ir.MetadataType && p.operands[1+i].Type() != arg {
			p.failAt(pos, "a local value cannot be passed as metadata to '...'")
		}
	}
	return written
}

// metadataArgument reads what follows the type "metadata". A local value stands for itself.
func (p *parser) metadataArgument() ir.Value {
	v := p.location()
	if c, ok := v.(*ir.Constant); ok {
		return c.Metadata()
	}
	return v
}

// bundleInput reads an input of a bundle, or an argument of a pad, as the next operand.
func (p *parser) bundleInput() {
	if p.acceptWord("metadata") {
		p.operands = append(p.operands, p.metadata())
	} else {
		p.typedOperand()
	}
}

// bundles reads optional operand bundles.
func (p *parser) bundles() (bundles []ir.Bundle) {
	if !p.accept('[') {
		return nil
	}
	if p.tok == ']' {
		p.expected("an operand bundle")
	}
	p.list(']', func() {
		tag, base := p.stringLiteral(), len(p.operands)
		p.expect('(')
		p.list(')', p.bundleInput)
		bundles = append(bundles, ir.Bundle{Tag: tag, Inputs: slices.Clone(pop(&p.operands, base))})
	})
	return bundles
}

// callDests reads the blocks that an invoke or a callbr goes on to.
func (p *parser) callDests(op ir.Opcode) {
	if op == ir.Call {
		return
	}
	p.expectWord("to")
	p.label()
	if op == ir.Invoke {
		p.expectWord("unwind")
		p.label()
	} else {
		p.labels()
	}
}
