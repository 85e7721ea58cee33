package bitcode

import (
	"errors"

	"github.com/passhost/passhost/sdk/ir"
)

// valueID returns the number of a value, or the position of a block.
func (e *encoder) valueID(v ir.Value) uint32 {
	switch v := v.(type) {
	case *ir.Instruction:
		return e.numbers[v.ID()]
	case *ir.Constant:
		return uint32(e.constantID(v))
	case *ir.Argument:
		return e.numbers[v.ID()]
	case *ir.Block:
		return uint32(v.ID())
	}
	e.err = errors.New("the format allows metadata as an operand only for a fixed parameter or in a bundle")
	return 0
}

// putValue puts the distance back to a value whose type the reader knows.
func (e *encoder) putValue(v ir.Value) { e.ops = append(e.ops, uint64(e.next-e.valueID(v))) }

// putTyped is like putValue, but adds the type of a value that is not defined yet.
func (e *encoder) putTyped(values ...ir.Value) {
	for _, v := range values {
		number := e.valueID(v)
		if e.ops = append(e.ops, uint64(e.next-number)); number >= e.next {
			e.putType(v.Type())
		}
	}
}

// putAbsolute puts the numbers of values or of blocks.
func (e *encoder) putAbsolute(values ...ir.Value) {
	for _, v := range values {
		e.ops = append(e.ops, uint64(e.valueID(v)))
	}
}

func (e *encoder) putMetadata(v ir.Value) { e.put(uint64(e.next - uint32(e.metadataID(v)))) }

// instructionRecord puts the operands of an instruction's record, and returns its code.
func (e *encoder) instructionRecord(in *ir.Instruction) (code uint64) {
	op, operands := in.Op(), in.Operands()
	switch op {
	case ir.Call, ir.Invoke, ir.CallBr:
		return e.call(in)
	case ir.Load, ir.Store:
		return e.loadOrStore(in)
	case ir.Alloca:
		return e.alloca(in)
	case ir.Fence, ir.CmpXchg, ir.AtomicRMW:
		return e.atomicOperation(in)
	case ir.LandingPad, ir.CatchSwitch, ir.CatchPad, ir.CleanupPad:
		return e.pad(in)
	case ir.Ret, ir.Br, ir.Switch, ir.IndirectBr, ir.Resume, ir.Unreachable, ir.CleanupRet, ir.CatchRet:
		return e.terminator(op, operands)
	case ir.GetElementPtr:
		e.put(encodeFlags(op, in.Flags()), e.typeID(in.SourceType()))
		e.putTyped(operands...)
		return funcGEP
	case ir.ExtractValue, ir.InsertValue:
		e.putTyped(operands...)
		if e.putUint32s(in.Indices()); op == ir.ExtractValue {
			return funcExtractValue
		}
		return funcInsertValue
	case ir.VAArg:
		e.putType(operands[0].Type())
		e.putValue(operands[0])
		e.putType(in.Type())
		return funcVAArg
	case ir.Phi:
		e.putType(in.Type())
		for v, pred := range in.Incoming() {
			e.put(encodeSigned(int64(e.next)-int64(e.valueID(v))), uint64(pred.ID()))
		}
		code = funcPhi
	case ir.Select:
		e.putTyped(operands[1])
		e.putValue(operands[2])
		e.putTyped(operands[0])
		code = funcSelect
	default:
		code = e.plainOperation(in)
	}
	e.putFlags(op, in.Flags())
	return code
}

// plainOperation puts an operation whose operands are in order, up to its flags.
func (e *encoder) plainOperation(in *ir.Instruction) uint64 {
	op, operands := in.Op(), in.Operands()
	switch e.putTyped(operands[0]); {
	case op.IsBinary():
		e.putValue(operands[1])
		e.putOpcode(binaryOps(in.Type()), op)
		return funcBinary
	case op.IsCast():
		e.putType(in.Type())
		e.putOpcode(castOps, op)
		return funcCast
	case op == ir.ICmp || op == ir.FCmp:
		e.putValue(operands[1])
		e.put(uint64(in.Predicate()))
		return funcCompare
	case op == ir.ExtractElement:
		e.putTyped(operands[1])
		return funcExtractElement
	case op == ir.InsertElement || op == ir.ShuffleVector:
		e.putValue(operands[1])
		if e.putTyped(operands[2]); op == ir.InsertElement {
			return funcInsertElement
		}
		return funcShuffle
	case op == ir.FNeg:
		e.put(0)
		return funcUnary
	}
	return funcFreeze
}

func (e *encoder) terminator(op ir.Opcode, operands []ir.Value) uint64 {
	switch op {
	case ir.Ret:
		e.putTyped(operands...)
		return funcRet
	case ir.Resume:
		e.putTyped(operands...)
		return funcResume
	case ir.Unreachable:
		return funcUnreachable
	case ir.Br:
		if len(operands) == 1 {
			e.putAbsolute(operands...)
		} else {
			e.putAbsolute(operands[1:]...)
			e.putValue(operands[0])
		}
		return funcBr
	case ir.Switch, ir.IndirectBr:
		e.putType(operands[0].Type())
	}
	e.putValue(operands[0])
	e.putAbsolute(operands[1:]...)
	switch op {
	case ir.Switch:
		return funcSwitch
	case ir.IndirectBr:
		return funcIndirectBr
	case ir.CleanupRet:
		return funcCleanupRet
	}
	return funcCatchRet
}

func (e *encoder) pad(in *ir.Instruction) uint64 {
	operands := in.Operands()
	if in.Op() == ir.LandingPad {
		e.put(e.typeID(in.Type()), boolean(in.Has(ir.Cleanup)), uint64(len(operands)))
		for _, clause := range operands {
			e.put(boolean(clause.Type().IsArray()))
			e.putTyped(clause)
		}
		return funcLandingPad
	}
	e.putValue(operands[0])
	e.put(uint64(len(operands)-1) - boolean(in.Has(ir.HasUnwindDest)))
	if in.Op() == ir.CatchSwitch {
		e.putAbsolute(operands[1:]...)
		return funcCatchSwitch
	}
	if e.putTyped(operands[1:]...); in.Op() == ir.CatchPad {
		return funcCatchPad
	}
	return funcCleanupPad
}

func (e *encoder) alloca(in *ir.Instruction) uint64 {
	count, align := in.Operand(0), encodeAlign(in.Align())
	word := align&allocaAlignLow | align&^allocaAlignLow<<allocaAlignShift | allocaExplicitType |
		bitIf[uint64](in.Has(ir.InAlloca), allocaInAlloca) | bitIf[uint64](in.Has(ir.SwiftError), allocaSwiftError)
	e.put(e.typeID(in.SourceType()), e.typeID(count.Type()), uint64(e.valueID(count)), word, uint64(in.Type().AddrSpace()))
	return funcAlloca
}

func (e *encoder) loadOrStore(in *ir.Instruction) uint64 {
	plain, atomic := uint64(funcLoad), uint64(funcAtomicLoad)
	if e.putTyped(in.Pointer()); in.Op() == ir.Load {
		e.putType(in.Type())
	} else {
		e.putTyped(in.Operand(0))
		plain, atomic = funcStore, funcAtomicStore
	}
	if e.put(encodeAlign(in.Align()), boolean(in.Has(ir.Volatile))); in.Ordering() == ir.NotAtomic {
		return plain
	}
	e.putAtomicity(in)
	return atomic
}

func (e *encoder) putAtomicity(in *ir.Instruction) {
	e.put(uint64(in.Ordering()), e.syncScopes.numberOf(in.SyncScope(), &e.novel.syncScopes))
}

func (e *encoder) atomicOperation(in *ir.Instruction) uint64 {
	if in.Op() == ir.Fence {
		e.putAtomicity(in)
		return funcFence
	}
	e.putTyped(in.Operands()[:2]...)
	align, volatile := encodeAlign(in.Align()), boolean(in.Has(ir.Volatile))
	if in.Op() == ir.AtomicRMW {
		e.put(uint64(in.RMWOp()), volatile)
		e.putAtomicity(in)
		e.put(align)
		return funcAtomicRMW
	}
	e.putValue(in.Operand(2))
	e.put(volatile)
	e.putAtomicity(in)
	e.put(uint64(in.FailureOrdering()), boolean(in.Has(ir.Weak)), align)
	return funcCmpXchg
}

func (e *encoder) call(in *ir.Instruction) (code uint64) {
	for _, bundle := range in.Bundles() {
		e.bundle(bundle)
	}
	e.put(e.attrsID(in.Attrs()))
	convention, dests := uint64(in.CallConv()), in.Operands()[in.NumOperands()-in.NumSuccs():]
	switch in.Op() {
	case ir.Invoke:
		e.put(convention | invokeExplicitType)
		e.putAbsolute(dests...)
		code = funcInvoke
	case ir.CallBr:
		e.put(convention<<1|callExplicitType, uint64(e.valueID(dests[0])), uint64(len(dests)-1))
		e.putAbsolute(dests[1:]...)
		code = funcCallBr
	default:
		flags := in.Flags()
		e.put(convention<<1 | callExplicitType | bitIf[uint64](flags&(ir.Tail|ir.MustTail) != 0, callTail) |
			bitIf[uint64](flags&ir.MustTail != 0, callMustTail) | bitIf[uint64](flags&ir.NoTail != 0, callNoTail) |
			bitIf[uint64](flags&ir.FastMath != 0, callFastMath))
		e.putFlags(ir.Call, flags&ir.FastMath)
		code = funcCall
	}
	e.putType(in.SourceType())
	e.putTyped(in.Callee())
	args, params := in.Args(), in.SourceType().Params()
	for i, t := range params {
		if t.Kind() == ir.MetadataType {
			e.putMetadata(args[i])
		} else {
			e.putValue(args[i])
		}
	}
	e.putTyped(args[len(params):]...)
	return code
}

func (e *encoder) bundle(bundle ir.Bundle) {
	e.put(e.bundleTags.numberOf(bundle.Tag, &e.novel.bundleTags))
	for _, input := range bundle.Inputs {
		if input.Type().Kind() == ir.MetadataType {
			e.put(bundleMetadata)
			e.putMetadata(input)
		} else {
			e.putTyped(input)
		}
	}
	e.emit(funcBundle)
}
