package ir

// This file says what running an instruction may do besides computing its result.

// Memory returns the memory that a call may access, by its own attributes and those of its callee.
func (in *Instruction) Memory() MemoryEffects {
	effects := declaredMemory(in.attrs)
	if g := in.CalledFunction(); g != nil {
		callee := declaredMemory(g.Attrs)
		if x := g.Intrinsic(); x != nil {
			callee &= x.Memory()
		}
		effects &= callee | in.bundleMemory()
	}
	return effects
}

func declaredMemory(attrs *AttrList) MemoryEffects {
	if attr, ok := attrs.Function().Get(AttrMemory); ok {
		return MemoryEffects(attr.Int)
	}
	return MemoryReadWrite
}

// bundleMemory returns the access that a call's operand bundles add to its callee's.
func (in *Instruction) bundleMemory() (effects MemoryEffects) {
	if !in.HasBundles() || in.IntrinsicName() == "llvm.assume" {
		return MemoryNone
	}
	for _, bundle := range in.extra.bundles {
		switch bundle.tag {
		case "ptrauth", "kcfi", "convergencectrl":
		case "deopt", "funclet":
			effects |= MemoryRead
		default:
			return MemoryReadWrite
		}
	}
	return effects
}

// isOrdered reports whether a load or store takes part in synchronization, and so counts as both.
func (in *Instruction) isOrdered() bool { return in.Has(Volatile) || in.Ordering() > Unordered }

// MayReadMemory reports whether in may read memory.
func (in *Instruction) MayReadMemory() bool {
	if in.op.IsCall() {
		return in.Memory().Reads()
	}
	return in.op.Is(TraitReads) || in.op == Store && in.isOrdered()
}

// MayWriteMemory reports whether in may write memory.
func (in *Instruction) MayWriteMemory() bool {
	if in.op.IsCall() {
		return in.Memory().Writes()
	}
	return in.op.Is(TraitWrites) || in.op == Load && in.isOrdered()
}

// MayThrow reports whether in may unwind out of the function. An invoke unwinds to its own handler.
func (in *Instruction) MayThrow() bool {
	switch in.op {
	case Call:
		return !in.HasAttr(AttrNoUnwind)
	case CleanupRet:
		return in.NumSuccs() == 0
	case CatchSwitch:
		return !in.Has(HasUnwindDest)
	}
	return in.op == Resume
}

// WillReturn reports whether in is sure to end, by completing or by unwinding. A volatile write may trap.
func (in *Instruction) WillReturn() bool {
	if in.op.IsCall() {
		return in.HasAttr(AttrWillReturn)
	}
	return in.op == Load || !in.Has(Volatile)
}

// HasSideEffects reports whether in may write memory, unwind or never end. So may an
// opcode from a newer host, unless it is pure. Undefined behaviour is no side effect.
func (in *Instruction) HasSideEffects() bool {
	if in.op.Is(TraitPure) {
		return false
	}
	return in.op >= numOpcodes || in.MayWriteMemory() || in.MayThrow() || !in.WillReturn()
}

// IsSpeculatable reports whether in may run where it would not have: wherever its operands
// are available, it has no effect and no undefined behaviour. Its result may be poison there.
func (in *Instruction) IsSpeculatable() bool {
	switch in.op {
	case UDiv, URem:
		divisor, ok := AsInt(in.operands[1])
		return ok && !divisor.IsZero()
	case SDiv, SRem:
		divisor, ok := AsInt(in.operands[1])
		if ok && divisor.IsAllOnes() {
			dividend, known := AsInt(in.operands[0])
			return known && !dividend.IsMinSigned()
		}
		return ok && !divisor.IsZero()
	case Call:
		g := in.CalledFunction()
		return g != nil && g.HasAttr(AttrSpeculatable) && !in.HasAttr(AttrConvergent) && !in.HasBundles() &&
			!in.attrs.promisesDefinedValues()
	}
	return in.op == Freeze || in.op < numOpcodes && in.op.Is(TraitPure)
}

// promisesDefinedValues reports whether a poison argument or result would be undefined behaviour.
func (l *AttrList) promisesDefinedValues() bool {
	if l == nil {
		return false
	}
	for _, s := range l.sets {
		if s.Has(AttrNoUndef) || s.Has(AttrDereferenceable) || s.Has(AttrDereferenceableOrNull) {
			return true
		}
	}
	return false
}
