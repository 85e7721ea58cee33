package verify

import "github.com/passhost/passhost/sdk/ir"

func (c *checker) instruction(in *ir.Instruction) {
	op, result, operands := in.Op(), in.Type(), in.Operands()
	c.typ(result)
	if result.IsVoid() {
		c.require(in.Name() == "", "an instruction without a result cannot have a name")
	} else {
		c.require(isValueType(result) && !result.IsOpaque(), "an instruction cannot have a result of this type")
		c.name(in.Name())
	}
	if flags := in.Flags(); flags != 0 {
		c.flags(op, flags, result)
	}
	c.source(op, in.SourceType())
	c.operands(in)
	c.modifiers(in)

	switch {
	case op.IsCall():
		c.call(in)
	case in.Attrs() != nil || in.HasBundles():
		c.fail("only a call can have attributes or operand bundles")
	case op.IsDebug():
		c.record(in)
	case op.IsPad():
		c.pad(in)
	case op.IsTerminator():
		c.terminator(in, operands)
	default:
		c.plain(in, operands)
	}
	if in.Loc() != nil {
		c.hasMetadata = true
	}
	if attachments := in.Attachments(); len(attachments) > 0 {
		c.hasMetadata = true
		c.attachments(in, attachments)
	}
}

// modifiers checks that in has nothing that belongs to other opcodes.
func (c *checker) modifiers(in *ir.Instruction) {
	op := in.Op()
	if in.Align() != 0 {
		c.require(isAccess(op) || op == ir.Alloca, "this instruction cannot have an alignment")
		c.require(in.Align() <= maxAlign, "the alignment is too large")
	}
	if in.Ordering() != ir.NotAtomic {
		c.require(isAccess(op) || op == ir.Fence, "this instruction cannot be atomic")
	} else {
		c.require(in.SyncScope() == "", "only an atomic instruction has a syncscope")
	}
	c.require(in.FailureOrdering() == ir.NotAtomic || op == ir.CmpXchg, "only a cmpxchg has an ordering for failure")
	c.require(len(in.Indices()) == 0 || op == ir.ExtractValue || op == ir.InsertValue, "this instruction cannot have indices")
}

func isAccess(op ir.Opcode) bool {
	return op == ir.Load || op == ir.Store || op == ir.CmpXchg || op == ir.AtomicRMW
}

func (c *checker) noResult(in *ir.Instruction) { c.expect("the instruction", in.Type(), c.mod.Void()) }

func (c *checker) plain(in *ir.Instruction, operands []ir.Value) {
	switch op, result := in.Op(), in.Type(); op {
	case ir.Load:
		c.arity(op, operands, 1)
		c.access(in, result, operands[0], ir.Release)
	case ir.Store:
		c.arity(op, operands, 2)
		c.noResult(in)
		c.access(in, operands[0].Type(), operands[1], ir.Acquire)
	case ir.Alloca:
		c.alloca(in, operands)
	case ir.Phi:
		c.phi(in)
	case ir.ICmp, ir.FCmp:
		c.compare(in, operands)
	case ir.Select:
		c.selection(result, operands)
	case ir.GetElementPtr:
		c.gep(result, in.SourceType(), operands)
		c.requireSized(in.SourceType(), "index into")
		c.require(!in.SourceType().IsStruct() || !c.is(in.SourceType(), holdsScalable),
			"cannot index into a struct of scalable vectors")
	case ir.FNeg, ir.Freeze:
		c.arity(op, operands, 1)
		c.expect("the operand", operands[0].Type(), result)
		c.require(op == ir.Freeze || isFloats(result), "fneg takes a floating-point value")
	case ir.ExtractValue:
		c.arity(op, operands, 1)
		c.expect("the result", result, c.memberAt(operands[0].Type(), in.Indices()))
	case ir.InsertValue:
		c.arity(op, operands, 2)
		c.expect("the aggregate", operands[0].Type(), result)
		c.expect("the inserted value", operands[1].Type(), c.memberAt(result, in.Indices()))
	case ir.VAArg:
		c.arity(op, operands, 1)
		c.require(!result.IsVoid() && isValueType(operands[0].Type()), "va_arg takes a list and yields a value")
	case ir.Fence:
		c.arity(op, operands, 0)
		c.noResult(in)
		c.require(ir.Acquire <= in.Ordering() && in.Ordering() <= ir.SeqCst,
			"a fence must be acquire, release, acq_rel or seq_cst")
	case ir.CmpXchg:
		c.cmpXchg(in, operands)
	case ir.AtomicRMW:
		c.atomicRMW(in, operands)
	default:
		c.require(op.Info().Name != "", "unknown opcode")
		c.operation(op, result, nil, operands)
	}
}

func (c *checker) memberAt(t *ir.Type, path []uint32) *ir.Type {
	c.require(len(path) > 0, "an index is needed")
	for _, i := range path {
		t = c.member(t, uint64(i))
	}
	return t
}

func (c *checker) compare(in *ir.Instruction, operands []ir.Value) {
	op := in.Op()
	c.arity(op, operands, 2)
	t := operands[0].Type()
	c.expect("the second operand", operands[1].Type(), t)
	if op == ir.ICmp {
		c.require(isInts(t) || isPointers(t), "icmp compares integers or pointers")
		c.require(in.Predicate().IsInt(), "icmp needs an integer predicate")
	} else {
		c.require(isFloats(t), "fcmp compares floating-point values")
		c.require(in.Predicate().IsFloat(), "fcmp needs a floating-point predicate")
	}
	c.require(in.Type().Scalar().IsBool() && sameShape(in.Type(), t), "a comparison yields an i1 for each lane")
}

func (c *checker) selection(result *ir.Type, operands []ir.Value) {
	c.arity(ir.Select, operands, 3)
	condition := operands[0].Type()
	c.require(condition.IsBool() || condition.Scalar().IsBool() && sameShape(condition, result),
		"the condition of a select must be one i1, or one for each lane")
	c.expect("the first choice", operands[1].Type(), result)
	c.expect("the second choice", operands[2].Type(), result)
	c.require(!isToken(result), "cannot select between tokens")
}

func (c *checker) alloca(in *ir.Instruction, operands []ir.Value) {
	c.arity(ir.Alloca, operands, 1)
	t := in.SourceType()
	c.require(in.Type().IsPointer(), "alloca yields a pointer")
	c.require(operands[0].Type().IsInt(), "the count of an alloca must be an integer")
	c.requireSized(t, "allocate")
	c.require(!c.is(t, notForAllocas) && t.Kind() != ir.AMXType, "this type cannot be on the stack")
	if in.Has(ir.SwiftError) {
		c.require(t.IsPointer() && isLiteralInt(operands[0]) && literal(operands[0]) == 1,
			"a swifterror alloca holds one pointer")
		c.swiftErrorUses(in)
	}
}

func (c *checker) address(pointer ir.Value) {
	c.require(pointer.Type().IsPointer(), "the address must be a pointer")
}

// access checks a load or a store of a t, which cannot have the given ordering.
func (c *checker) access(in *ir.Instruction, t *ir.Type, pointer ir.Value, forbidden ir.Ordering) {
	c.address(pointer)
	c.requireSized(t, "load or store")
	ordering := in.Ordering()
	if ordering == ir.NotAtomic {
		return
	}
	if ordering == forbidden || ordering == ir.AcqRel || ordering > ir.SeqCst {
		c.fail("a %s cannot be %s", in.Op(), ordering)
	}
	c.require(in.Align() != 0, "an atomic load or store must state its alignment")
	c.atomicType(t, isInts(t) || isFloats(t) || isPointers(t))
}

func (c *checker) atomicType(t *ir.Type, allowed bool) {
	if !allowed {
		c.fail("this atomic operation does not work on %s", t)
	}
	bits := c.mod.Layout().SizeInBits(t).Min
	c.require(bits >= 8 && isPowerOfTwo(bits), "the size of an atomic access must be a power of two, and a byte at least")
}

func isOrdered(o ir.Ordering) bool { return ir.Monotonic <= o && o <= ir.SeqCst }

func (c *checker) cmpXchg(in *ir.Instruction, operands []ir.Value) {
	c.arity(ir.CmpXchg, operands, 3)
	c.address(operands[0])
	t, failure := operands[1].Type(), in.FailureOrdering()
	c.expect("the new value", operands[2].Type(), t)
	c.atomicType(t, t.IsInt() || t.IsPointer())
	c.expect("the result", in.Type(), c.mod.Struct([]*ir.Type{t, c.mod.Int(1)}, false))
	c.require(isOrdered(in.Ordering()) && isOrdered(failure), "a cmpxchg must be monotonic at least")
	c.require(failure != ir.Release && failure != ir.AcqRel, "a cmpxchg that fails cannot release")
}

func (c *checker) atomicRMW(in *ir.Instruction, operands []ir.Value) {
	c.arity(ir.AtomicRMW, operands, 2)
	c.address(operands[0])
	t := operands[1].Type()
	c.expect("the result", in.Type(), t)
	c.require(isOrdered(in.Ordering()), "an atomicrmw must be monotonic at least")
	switch in.RMWOp() {
	case ir.RMWXchg:
		c.atomicType(t, t.IsInt() || t.IsFloat() || t.IsPointer())
	case ir.RMWFAdd, ir.RMWFSub, ir.RMWFMax, ir.RMWFMin, ir.RMWFMaximum, ir.RMWFMinimum:
		c.atomicType(t, isFloats(t) && !t.IsScalable())
	default:
		_, known := ir.LookupRMWOp(in.RMWOp().String())
		c.require(known, "unknown atomicrmw operation")
		c.atomicType(t, t.IsInt())
	}
}

func (c *checker) terminator(in *ir.Instruction, operands []ir.Value) {
	c.noResult(in)
	switch op := in.Op(); op {
	case ir.Ret:
		returned := c.mod.Void()
		if len(operands) > 0 {
			c.arity(op, operands, 1)
			returned = operands[0].Type()
		}
		c.expect("the returned value", returned, c.fn.ValueType.Result())
	case ir.Br:
		if len(operands) != 1 {
			c.arity(op, operands, 3)
			c.expect("the condition", operands[0].Type(), c.mod.Int(1))
			operands = operands[1:]
		}
		c.labels(operands)
	case ir.Switch:
		c.cases(operands)
	case ir.IndirectBr:
		c.require(len(operands) > 0 && operands[0].Type().IsPointer(), "indirectbr takes a pointer")
		c.labels(operands[1:])
	case ir.Unreachable:
		c.arity(op, operands, 0)
	case ir.Resume, ir.CleanupRet, ir.CatchRet:
		c.handlerExit(in, operands)
	}
}

func (c *checker) labels(operands []ir.Value) {
	for _, operand := range operands {
		c.label(operand)
	}
}

func (c *checker) cases(operands []ir.Value) {
	c.require(len(operands) >= 2 && len(operands)%2 == 0, "a switch takes a value, a default, and pairs of a case and a block")
	t := operands[0].Type()
	c.require(t.IsInt(), "a switch tests an integer")
	c.label(operands[1])
	for i := 2; i < len(operands); i += 2 {
		value := constantOf(operands[i], ir.IntConst)
		c.require(value != nil, "a case must be an integer constant")
		c.expect("a case", value.Type(), t)
		if c.seen.Get(value) {
			c.fail("the switch has two cases for %s", value.Bits())
		}
		c.seen.Set(value, true)
		c.label(operands[i+1])
	}
	for i := 2; i < len(operands); i += 2 {
		c.seen.Set(operands[i].(*ir.Constant), false)
	}
}
