package ir

// continuation starts a further line of an instruction.
const continuation = "\n          "

// operandAt returns operand i, or nil if a malformed instruction lacks it.
func operandAt(in *Instruction, i int) Value {
	if i >= len(in.operands) {
		return nil
	}
	return in.operands[i]
}

// operandsFrom returns the operands from i on, if there are any.
func operandsFrom(in *Instruction, i int) []Value { return in.operands[min(i, len(in.operands)):] }

func (p *printer) instruction(in *Instruction) {
	if in.op.IsDebug() {
		p.debugRecord(in)
		return
	}
	if !in.typ.IsVoid() {
		p.operand(in)
		p.text(" = ")
	}
	p.mnemonic(in)
	p.operands(in)
	if in.mode != 0 {
		p.atomicity(in)
		p.align(", align ", in.Align())
	}
	if in.op == Alloca && in.typ.IsPointer() && in.typ.size != 0 {
		p.char(',')
		p.addrSpace(in.typ.AddrSpace())
	}
	if in.loc != nil {
		p.text(", !dbg ")
		p.metadata(in.loc)
	}
	p.attachments(", ", in.attachments)
}

// mnemonic appends the opcode and the keywords around it.
func (p *printer) mnemonic(in *Instruction) {
	const tailKinds = Tail | MustTail | NoTail
	if in.flags&tailKinds != 0 {
		p.textIf(in.Has(Tail), "tail ")
		p.textIf(in.Has(MustTail), "musttail ")
		p.textIf(in.Has(NoTail), "notail ")
	}
	p.text(in.op.String())
	p.textIf((in.op == Load || in.op == Store) && in.Ordering() != NotAtomic, " atomic")
	if flags := in.flags &^ (tailKinds | Cleanup); flags != 0 {
		p.buf = flags.appendTo(p.buf)
	}
	switch in.op {
	case ICmp, FCmp:
		p.char(' ')
		p.text(in.Predicate().String())
	case AtomicRMW:
		p.char(' ')
		p.text(in.RMWOp().String())
	}
}

func (p *printer) operands(in *Instruction) {
	switch in.op {
	case Call, Invoke, CallBr:
		p.call(in)
	case Load:
		p.typeAndOperands(in.typ, in.operands)
	case GetElementPtr:
		p.typeAndOperands(in.source, in.operands)
	case Alloca:
		p.alloca(in)
	case Phi:
		p.phi(in)
	case Switch:
		p.switchTable(in)
	case IndirectBr:
		p.char(' ')
		p.typed(operandAt(in, 0))
		p.char(',')
		p.bracketed(operandsFrom(in, 1))
	case LandingPad:
		p.landingPad(in)
	case CatchSwitch, CatchPad, CleanupPad, CatchRet, CleanupRet:
		p.funclet(in)
	default:
		p.plainOperands(in)
	}
}

// plainOperands appends the operands of an instruction that just lists them.
func (p *printer) plainOperands(in *Instruction) {
	ops := in.operands
	if len(ops) == 0 {
		p.textIf(in.op == Ret, " void")
		return
	}
	p.char(' ')
	switch mask, isConstant := ops[len(ops)-1].(*Constant); {
	case (in.op.IsBinary() || in.op == ICmp || in.op == FCmp) && isPairOfOneType(ops):
		p.typed(ops[0])
		p.text(", ")
		p.operand(ops[1])
	case in.op == ShuffleVector && isConstant:
		p.typedList(ops[:len(ops)-1])
		p.text(", ")
		p.mask(mask)
	default:
		p.typedList(ops)
	}
	switch {
	case in.op.IsCast():
		p.text(" to ")
		p.typ(in.typ)
	case in.op == VAArg:
		p.text(", ")
		p.typ(in.typ)
	default:
		p.indices(in.Indices())
	}
}

func isPairOfOneType(values []Value) bool {
	return len(values) == 2 && values[0] != nil && values[1] != nil && values[0].Type() == values[1].Type()
}

func (p *printer) typeAndOperands(t *Type, operands []Value) {
	p.char(' ')
	p.typ(t)
	for _, v := range operands {
		p.text(", ")
		p.typed(v)
	}
}

func (p *printer) bracketed(values []Value) {
	p.text(" [")
	p.typedList(values)
	p.char(']')
}

func (p *printer) atomicity(in *Instruction) {
	if in.Ordering() == NotAtomic {
		return
	}
	if scope := in.SyncScope(); scope != "" {
		p.text(" syncscope(")
		p.quoted(scope)
		p.char(')')
	}
	p.char(' ')
	p.text(in.Ordering().String())
	if in.op == CmpXchg {
		p.char(' ')
		p.text(in.FailureOrdering().String())
	}
}

// alloca leaves out the usual count, i32 1.
func (p *printer) alloca(in *Instruction) {
	count := in.operands
	if c, ok := operandAt(in, 0).(*Constant); ok && c.kind == IntConst && c.bits == 1 && c.typ.size == 32 {
		count = count[1:]
	}
	p.typeAndOperands(in.source, count)
}

func (p *printer) phi(in *Instruction) {
	p.char(' ')
	p.typ(in.typ)
	p.char(' ')
	for i := 0; i < len(in.operands); i += 2 {
		p.comma(i)
		p.text("[ ")
		p.operand(in.operands[i])
		p.text(", ")
		p.operand(operandAt(in, i+1))
		p.text(" ]")
	}
}

func (p *printer) switchTable(in *Instruction) {
	p.char(' ')
	p.switchPair(in, 0)
	p.text(" [")
	for i := 2; i < len(in.operands); i += 2 {
		p.text("\n    ")
		p.switchPair(in, i)
	}
	p.text("\n  ]")
}

func (p *printer) switchPair(in *Instruction, i int) {
	p.typed(operandAt(in, i))
	p.text(", ")
	p.typed(operandAt(in, i+1))
}

func (p *printer) landingPad(in *Instruction) {
	p.char(' ')
	p.typ(in.typ)
	p.textIf(in.Has(Cleanup), continuation+"cleanup")
	for _, clause := range in.operands {
		if clause != nil && clause.Type().IsArray() {
			p.text(continuation + "filter ")
		} else {
			p.text(continuation + "catch ")
		}
		p.typed(clause)
	}
}

// funclet appends the operands of an instruction of Windows exception handling. The first is a pad.
func (p *printer) funclet(in *Instruction) {
	if in.op.IsPad() {
		p.text(" within ")
	} else {
		p.text(" from ")
	}
	p.operand(operandAt(in, 0))
	switch rest := operandsFrom(in, 1); in.op {
	case CatchRet:
		p.text(" to ")
		p.typedList(rest)
	case CleanupRet:
		p.unwindDest(rest)
	case CatchSwitch:
		handlers := len(rest)
		if in.Has(HasUnwindDest) && handlers > 0 {
			handlers--
		}
		p.bracketed(rest[:handlers])
		p.unwindDest(rest[handlers:])
	default:
		p.bracketed(rest)
	}
}

// unwindDest appends where an exception goes: to one block or, if there is none, to the caller.
func (p *printer) unwindDest(dest []Value) {
	p.text(" unwind ")
	p.textIf(len(dest) == 0, "to caller")
	p.typedList(dest)
}

func (p *printer) call(in *Instruction) {
	signature := in.source
	inputs := 0
	for _, bundle := range bundlesOf(in) {
		inputs += bundle.size
	}
	firstSucc := len(in.operands) - in.NumSuccs()
	if signature == nil || signature.kind != FunctionType || firstSucc-inputs < 1 {
		p.plainOperands(in)
		return
	}

	if cc := in.CallConv(); cc != CallConvC {
		p.char(' ')
		p.text(cc.String())
	}
	p.spacedAttrs(in.attrs.Result())
	callee := in.operands[0]
	if callee != nil && in.op != CallBr {
		p.codeAddrSpace(callee.Type())
	}
	p.char(' ')
	if signature.IsVariadic() {
		p.typ(signature)
	} else {
		p.typ(signature.Result())
	}
	p.char(' ')
	p.operand(callee)
	p.arguments(in, in.operands[1:firstSucc-inputs])
	p.groupRef(in.attrs.Function())
	p.bundles(bundlesOf(in), in.operands[firstSucc-inputs:firstSucc])

	if succs := in.operands[firstSucc:]; len(succs) > 0 {
		p.text(continuation + "to ")
		p.typed(succs[0])
		if in.op == Invoke {
			p.unwindDest(succs[1:])
		} else {
			p.bracketed(succs[1:])
		}
	}
}

func bundlesOf(in *Instruction) []bundleInfo {
	if in.extra == nil {
		return nil
	}
	return in.extra.bundles
}

func (p *printer) arguments(in *Instruction, args []Value) {
	params := in.source.Params()
	p.char('(')
	for i, arg := range args {
		p.comma(i)
		switch {
		case arg == nil:
			p.operand(nil)
		case i < len(params) && params[i].kind == MetadataType:
			p.text("metadata ")
			p.asMetadata(arg)
		default:
			p.typ(arg.Type())
			p.spacedAttrs(in.attrs.Param(i))
			p.char(' ')
			p.operand(arg)
		}
	}
	if in.Has(MustTail) {
		p.ellipsis(in.fn.ValueType, len(args))
	}
	p.char(')')
}

// asMetadata appends metadata, or a value that stands where metadata is expected.
func (p *printer) asMetadata(v Value) {
	if n, ok := v.(*Metadata); ok {
		p.metadata(n)
	} else {
		p.typed(v)
	}
}

func (p *printer) bundles(bundles []bundleInfo, inputs []Value) {
	if len(bundles) == 0 {
		return
	}
	p.text(" [ ")
	for i, bundle := range bundles {
		p.comma(i)
		p.quoted(bundle.tag)
		p.char('(')
		p.typedList(inputs[:bundle.size])
		p.char(')')
		inputs = inputs[bundle.size:]
	}
	p.text(" ]")
}

// recordFields gives the operands of a debug record that follow its locations, in the order they are written.
func recordFields(op Opcode) []int {
	switch op {
	case DbgLabel:
		return []int{0}
	case DbgAssign:
		return []int{0, 1, 2, 4, 3}
	}
	return []int{0, 1}
}

func (p *printer) debugRecord(in *Instruction) {
	p.text(in.op.String())
	p.char('(')
	if in.op != DbgLabel {
		p.textIf(in.Has(ArgList), "!DIArgList(")
		for i, location := range operandsFrom(in, in.FirstLocation()) {
			p.comma(i)
			p.asMetadata(location)
		}
		p.textIf(in.Has(ArgList), ")")
		p.text(", ")
	}
	for _, i := range recordFields(in.op) {
		p.asMetadata(operandAt(in, i))
		p.text(", ")
	}
	p.metadata(in.loc)
	p.char(')')
}
