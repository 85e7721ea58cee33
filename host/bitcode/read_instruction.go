package bitcode

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

func (d *decoder) push(v ir.Value) { d.operands = append(d.operands, v) }

// relative returns the number of the value that is a distance before the next result. One that comes later wraps
// around in 32 bits.
func (d *decoder) relative(distance uint64) uint64 {
	return uint64(uint32(len(d.constants)+len(d.locals)) - uint32(distance))
}

// operand pushes a value of type t.
func (d *decoder) operand(t *ir.Type) { d.push(d.absolute(d.relative(d.take()), t)) }

// typedOperand pushes a value, which is followed by its type if it is not defined yet. It returns the type.
func (d *decoder) typedOperand() *ir.Type {
	number := d.relative(d.take())
	v := d.known(number)
	if v == nil {
		v = d.standIn(number, d.typ())
	}
	d.push(v)
	return v.Type()
}

func (d *decoder) block() *ir.Block { return element(d, d.blocks, d.take(), "block") }

func (d *decoder) labels(ops []uint64) {
	for _, op := range ops {
		d.push(element(d, d.blocks, op, "block"))
	}
}

// uint32s returns the rest of the record, until the next call.
func (d *decoder) uint32s() []uint32 {
	for d.indices = d.indices[:0]; d.more(); {
		d.indices = append(d.indices, d.uint32())
	}
	return d.indices
}

// create makes an instruction of the operands that have been pushed.
func (d *decoder) create(op ir.Opcode, result *ir.Type) *ir.Instruction {
	in := d.fn.NewInstruction(op, result, d.operands...)
	if d.usesStandIn {
		d.standInUsers, d.usesStandIn = append(d.standInUsers, in), false
	}
	return in
}

// flagged is like create, for an instruction whose flags come next.
func (d *decoder) flagged(op ir.Opcode, result *ir.Type) *ir.Instruction {
	return d.create(op, result).With(d.flags(op))
}

func (d *decoder) instruction(code uint64) {
	if d.filled == len(d.blocks) {
		d.fail("an instruction is in no block")
	}
	in := d.operation(code)
	if len(d.bundles) > 0 {
		d.fail("an operand bundle belongs to no call")
	}
	d.blocks[d.filled].Append(in)
	d.instructions = append(d.instructions, in)
	if !in.Type().IsVoid() {
		d.locals = append(d.locals, in)
	}
	if in.Op().IsTerminator() {
		d.filled++
	}
}

func (d *decoder) operation(code uint64) *ir.Instruction {
	switch code {
	case funcCall, funcInvoke, funcCallBr:
		return d.call(code)
	case funcLoad, funcAtomicLoad, funcStore, funcAtomicStore:
		return d.loadOrStore(code)
	case funcAlloca:
		return d.alloca()
	case funcFence, funcCmpXchg, funcAtomicRMW:
		return d.atomicOperation(code)
	case funcGEP:
		flags, source := d.flags(ir.GetElementPtr), d.typ()
		for d.typedOperand(); d.more(); {
			d.typedOperand()
		}
		in := d.create(ir.GetElementPtr, ir.GEPResultType(d.operands)).With(flags)
		in.SetSourceType(source)
		return in
	case funcBinary:
		t := d.typedOperand()
		d.operand(t)
		return d.flagged(d.opcode(binaryOps(t)), t)
	case funcCast:
		d.typedOperand()
		t := d.typ()
		return d.flagged(d.opcode(castOps), t)
	case funcUnary:
		t := d.typedOperand()
		d.upTo(0, "unary operation")
		return d.flagged(ir.FNeg, t)
	case funcFreeze:
		return d.create(ir.Freeze, d.typedOperand())
	case funcCompare:
		return d.comparison()
	case funcSelect:
		t := d.typedOperand()
		d.operand(t)
		d.typedOperand()
		d.operands[0], d.operands[1], d.operands[2] = d.operands[2], d.operands[0], d.operands[1]
		return d.flagged(ir.Select, t)
	case funcPhi:
		return d.phi()
	case funcVAArg:
		d.operand(d.typ())
		return d.create(ir.VAArg, d.typ())
	case funcExtractElement, funcInsertElement, funcShuffle:
		return d.vectorOperation(code)
	case funcExtractValue, funcInsertValue:
		return d.memberAccess(code)
	case funcLandingPad, funcCatchSwitch, funcCatchPad, funcCleanupPad:
		return d.pad(code)
	}
	return d.create(d.terminator(code), d.mod.Void())
}

func (d *decoder) comparison() *ir.Instruction {
	t := d.typedOperand()
	d.operand(t)
	op, predicate := ir.ICmp, ir.Predicate(d.upTo(uint64(ir.SLE), "predicate"))
	if predicate.IsFloat() {
		op = ir.FCmp
	}
	in := d.flagged(op, t.WithScalar(d.mod.Int(1)))
	in.SetPredicate(predicate)
	return in
}

func (d *decoder) phi() *ir.Instruction {
	t := d.typ()
	for len(d.ops) >= 2 {
		d.push(d.absolute(d.relative(uint64(decodeSigned(d.take()))), t))
		d.push(d.block())
	}
	return d.flagged(ir.Phi, t)
}

func (d *decoder) vectorOperation(code uint64) *ir.Instruction {
	op, vector := ir.ExtractElement, d.typedOperand()
	switch code {
	case funcInsertElement:
		op = ir.InsertElement
		d.operand(vector.Scalar())
	case funcShuffle:
		op = ir.ShuffleVector
		d.operand(vector)
	}
	d.typedOperand()
	return d.create(op, ir.ResultType(op, d.operands))
}

func (d *decoder) memberAccess(code uint64) *ir.Instruction {
	op, result := ir.ExtractValue, d.typedOperand()
	if code == funcInsertValue {
		op = ir.InsertValue
		d.typedOperand()
	}
	indices := d.uint32s()
	for i := 0; op == ir.ExtractValue && i < len(indices); i++ {
		member := result.Member(uint64(indices[i]))
		if member == nil {
			d.fail("'%s' has no member %d", result, indices[i])
		}
		result = member
	}
	in := d.create(op, result)
	in.SetIndices(indices...)
	return in
}

// terminator pushes the operands of a terminator that has no result, and returns its opcode.
func (d *decoder) terminator(code uint64) ir.Opcode {
	switch token := d.mod.Primitive(ir.TokenType); code {
	case funcRet:
		if d.more() {
			d.typedOperand()
		}
		return ir.Ret
	case funcBr:
		dests := d.run(uint64(min(len(d.ops), 2)))
		if len(dests) == 2 {
			d.operand(d.mod.Int(1))
		}
		d.labels(dests)
		return ir.Br
	case funcSwitch:
		t := d.typ()
		d.operand(t)
		for d.push(d.block()); d.more(); d.push(d.block()) {
			d.push(d.absolute(d.take(), t))
		}
		return ir.Switch
	case funcIndirectBr:
		d.operand(d.typ())
		d.labels(d.rest())
		return ir.IndirectBr
	case funcResume:
		d.typedOperand()
		return ir.Resume
	case funcCleanupRet:
		d.operand(token)
		d.labels(d.rest())
		return ir.CleanupRet
	case funcCatchRet:
		d.operand(token)
		d.push(d.block())
		return ir.CatchRet
	case funcUnreachable:
	default:
		d.refuse("unknown instruction %d", code)
	}
	return ir.Unreachable
}

func (d *decoder) pad(code uint64) *ir.Instruction {
	if code == funcLandingPad {
		t, flags := d.typ(), bitIf(d.flag(), ir.Cleanup)
		for range d.take() {
			if isFilter := d.flag(); d.typedOperand().IsArray() != isFilter {
				d.fail("a filter clause takes an array, and a catch clause does not")
			}
		}
		return d.create(ir.LandingPad, t).With(flags)
	}
	token := d.mod.Primitive(ir.TokenType)
	d.operand(token)
	if code == funcCatchSwitch {
		d.labels(d.run(d.take()))
		unwinds := d.more()
		if unwinds {
			d.push(d.block())
		}
		return d.create(ir.CatchSwitch, token).With(bitIf(unwinds, ir.HasUnwindDest))
	}
	for range d.take() {
		d.typedOperand()
	}
	if code == funcCatchPad {
		return d.create(ir.CatchPad, token)
	}
	return d.create(ir.CleanupPad, token)
}

func (d *decoder) alloca() *ir.Instruction {
	allocated, countType := d.typ(), d.typ()
	d.push(d.absolute(d.take(), countType))
	word, space := d.take(), d.layout.AllocaAddrSpace()
	if d.more() {
		space = d.uint32()
	}
	in := d.create(ir.Alloca, d.mod.Pointer(space))
	in.SetSourceType(allocated)
	in.SetAlign(d.alignment(word&allocaAlignLow | word>>allocaAlignShift&^allocaAlignLow))
	return in.With(bitIf(word&allocaInAlloca != 0, ir.InAlloca) | bitIf(word&allocaSwiftError != 0, ir.SwiftError))
}

func (d *decoder) loadOrStore(code uint64) (in *ir.Instruction) {
	d.typedOperand()
	if code == funcLoad || code == funcAtomicLoad {
		in = d.create(ir.Load, d.typ())
	} else {
		d.typedOperand()
		slices.Reverse(d.operands)
		in = d.create(ir.Store, d.mod.Void())
	}
	in.SetAlign(d.alignment(d.take()))
	d.volatility(in)
	if code == funcAtomicLoad || code == funcAtomicStore {
		d.atomicity(in)
	}
	return in
}

func (d *decoder) volatility(in *ir.Instruction) { in.With(bitIf(d.flag(), ir.Volatile)) }

func (d *decoder) ordering() ir.Ordering { return ir.Ordering(d.upTo(uint64(ir.SeqCst), "ordering")) }

func (d *decoder) atomicity(in *ir.Instruction) {
	in.SetOrdering(d.ordering())
	in.SetSyncScope(d.repeat(element(d, d.syncScopes, d.take(), "sync scope")))
}

func (d *decoder) atomicOperation(code uint64) (in *ir.Instruction) {
	if code == funcFence {
		in = d.create(ir.Fence, d.mod.Void())
		d.atomicity(in)
		return in
	}
	d.typedOperand()
	if t := d.typedOperand(); code == funcCmpXchg {
		d.operand(t)
		in = d.create(ir.CmpXchg, d.mod.Struct([]*ir.Type{t, d.mod.Int(1)}, false))
	} else {
		in = d.create(ir.AtomicRMW, t)
		in.SetRMWOp(ir.RMWOp(d.upTo(uint64(ir.RMWFMinimum), "operation of atomicrmw")))
	}
	d.volatility(in)
	d.atomicity(in)
	if code == funcCmpXchg {
		in.SetFailureOrdering(d.ordering())
		in.With(bitIf(d.flag(), ir.Weak))
	}
	in.SetAlign(d.alignment(d.take()))
	return in
}

// bundle reads an operand bundle, which comes before its call.
func (d *decoder) bundle() {
	tag := d.repeat(element(d, d.bundleTags, d.take(), "bundle tag"))
	for d.more() {
		if d.ops[0] == bundleMetadata {
			d.take()
			d.push(d.metadataAt(d.relative(d.take())))
		} else {
			d.typedOperand()
		}
	}
	d.bundles = append(d.bundles, ir.Bundle{Tag: tag, Inputs: slices.Clone(d.operands)})
}

func (d *decoder) call(code uint64) *ir.Instruction {
	attrs, word := d.attrs(), d.take()
	op, convention := ir.Call, word>>1
	var flags ir.Flags
	var dests []uint64
	switch code {
	case funcInvoke:
		op, convention, dests = ir.Invoke, word, d.run(2)
	case funcCallBr:
		first := d.take()
		op, dests = ir.CallBr, append([]uint64{first}, d.run(d.take())...)
	default:
		flags = bitIf(word&callTail != 0, ir.Tail) | bitIf(word&callNoTail != 0, ir.NoTail)
		if word&callMustTail != 0 {
			flags = ir.MustTail
		}
		if word&callFastMath != 0 {
			flags |= d.flags(op)
		}
	}
	signature := d.typ()
	if signature.Kind() != ir.FunctionType {
		d.fail("a call cannot have the signature '%s'", signature)
	}
	d.typedOperand()
	callee := ir.AsGlobal(d.operands[0])
	replacement := d.retired[callee]
	flags |= d.arguments(signature, replacement.MakesRecord())
	d.labels(dests)

	in := d.create(op, signature.Result()).With(flags)
	if len(d.bundles) > 0 {
		in.SetBundles(d.bundles...)
		d.bundles = nil
	}
	in.SetSourceType(signature)
	in.SetCallConv(ir.CallConv(convention & callConvMask))
	in.SetAttrs(attrs)
	if replacement != nil {
		if signature != callee.ValueType {
			d.fail("the call does not match the signature of '@%s'", callee.Name())
		}
		d.outdated = append(d.outdated, in)
	}
	return in
}

// arguments pushes the arguments of a call. One that will become a debug record may start with a !DIArgList, whose
// values then follow the other arguments.
func (d *decoder) arguments(signature *ir.Type, makesRecord bool) ir.Flags {
	var list uint64
	hasList := false
	for i, t := range signature.Params() {
		if t.Kind() != ir.MetadataType {
			d.operand(t)
			continue
		}
		number := d.relative(d.take())
		if w := d.wrappedAt(number); i == 0 && makesRecord && w != nil && w.typ == nil {
			list, hasList = number, true
			d.push(d.mod.Tuple())
		} else {
			d.push(d.asOperand(number))
		}
	}
	for signature.IsVariadic() && d.more() {
		d.typedOperand()
	}
	if hasList {
		return d.locations(list)
	}
	return 0
}
