package ir

// A Builder makes instructions at one place in a function. It does not fold them.
//
//	b := ir.Before(in)
//	sum := b.Binary(ir.Add, x, y).With(ir.NSW).Named("sum")
type Builder struct {
	// Loc is the debug location that new instructions get.
	Loc *Metadata

	block *Block
	next  *Instruction // nil for the end of the block
}

// Before returns a builder that inserts before in, with in's debug location.
func Before(in *Instruction) *Builder { return &Builder{in.loc, in.block, in} }

// After returns a builder that inserts after in, with in's debug location. After
// a phi means after all of the block's phis and its pad. In must not be a terminator.
func After(in *Instruction) *Builder {
	b := &Builder{in.loc, in.block, in.next}
	if in.op == Phi {
		b.next = AtStart(in.block).next
	}
	return b
}

// AtStart returns a builder that inserts after the phis and the pad of block, and before its debug records.
func AtStart(block *Block) *Builder {
	next := block.first
	for next != nil && (next.op == Phi || next.op.IsPad()) {
		next = next.next
	}
	return &Builder{block: block, next: next}
}

// AtEnd returns a builder that inserts at the end of block: before its terminator, if it has one.
func AtEnd(block *Block) *Builder {
	if term := block.Terminator(); term != nil {
		return Before(term)
	}
	return &Builder{block: block}
}

// Block returns the block that b inserts into.
func (b *Builder) Block() *Block {
	if b.next != nil {
		return b.next.block // which changes if the block is split
	}
	return b.block
}

// Module returns the module that b builds in.
func (b *Builder) Module() *Module { return b.block.fn.mod }

// Insert moves an existing instruction to b's place, and returns it.
func (b *Builder) Insert(in *Instruction) *Instruction {
	for b.next != nil && b.next.erased {
		b.next = b.next.next
	}
	b.block = b.Block()
	b.block.insert(in, b.next)
	return in
}

// New inserts any instruction.
func (b *Builder) New(op Opcode, result *Type, operands ...Value) *Instruction {
	in := b.block.fn.NewInstruction(op, result, operands...)
	in.loc = b.Loc
	return b.Insert(in)
}

// Binary inserts an arithmetic or bitwise operation.
func (b *Builder) Binary(op Opcode, x, y Value) *Instruction { return b.New(op, x.Type(), x, y) }

// Not inserts an xor with all ones.
func (b *Builder) Not(x Value) *Instruction { return b.Binary(Xor, x, ConstInt(x.Type(), -1)) }

// Neg inserts a subtraction from zero.
func (b *Builder) Neg(x Value) *Instruction { return b.Binary(Sub, Zero(x.Type()), x) }

// Cast inserts a conversion.
func (b *Builder) Cast(op Opcode, x Value, to *Type) *Instruction { return b.New(op, to, x) }

// Resize truncates or extends an integer to another type. It returns x itself if that is its type.
func (b *Builder) Resize(x Value, to *Type, signed bool) Value {
	switch from := x.Type(); {
	case from == to:
		return x
	case from.Scalar().Width() > to.Scalar().Width():
		return b.Cast(Trunc, x, to)
	case signed:
		return b.Cast(SExt, x, to)
	}
	return b.Cast(ZExt, x, to)
}

// Cmp inserts an icmp or an fcmp, whichever p belongs to.
func (b *Builder) Cmp(p Predicate, x, y Value) *Instruction {
	op := ICmp
	if p.IsFloat() {
		op = FCmp
	}
	in := b.New(op, x.Type().WithScalar(b.Module().Int(1)), x, y)
	in.SetPredicate(p)
	return in
}

// Select inserts a select.
func (b *Builder) Select(cond, then, otherwise Value) *Instruction {
	return b.New(Select, then.Type(), cond, then, otherwise)
}

// Freeze inserts a freeze.
func (b *Builder) Freeze(x Value) *Instruction { return b.New(Freeze, x.Type(), x) }

// Phi inserts a phi with no entries at the start of b's block.
func (b *Builder) Phi(t *Type) *Instruction {
	block := b.Block()
	phi := block.fn.NewInstruction(Phi, t)
	block.Prepend(phi)
	return phi
}

// Alloca inserts the allocation of one t in the given address space.
func (b *Builder) Alloca(t *Type, align uint64, addrSpace uint32) *Instruction {
	m := b.Module()
	in := b.New(Alloca, m.Pointer(addrSpace), ConstInt(m.Int(32), 1))
	in.source = t
	in.SetAlign(align)
	return in
}

// Load inserts a load.
func (b *Builder) Load(t *Type, pointer Value, align uint64) *Instruction {
	in := b.New(Load, t, pointer)
	in.SetAlign(align)
	return in
}

// Store inserts a store.
func (b *Builder) Store(v, pointer Value, align uint64) *Instruction {
	in := b.New(Store, b.Module().Void(), v, pointer)
	in.SetAlign(align)
	return in
}

// GEP inserts a getelementptr.
func (b *Builder) GEP(source *Type, pointer Value, indices ...Value) *Instruction {
	operands := append(append(make([]Value, 0, 8), pointer), indices...)
	in := b.New(GetElementPtr, GEPResultType(operands), operands...)
	in.source = source
	return in
}

// GEPResultType returns the type of a getelementptr: that of its pointer, as a vector if any operand is one.
func GEPResultType[V Value](operands []V) *Type {
	pointer := operands[0].Type()
	for _, v := range operands {
		if t := v.Type(); t.IsVector() {
			return t.WithScalar(pointer.Scalar())
		}
	}
	return pointer
}

// ResultType returns the type of a select, an operation on lanes or a unary operation. It returns some type even if
// the operands are of the wrong ones, which is for the verifier to find.
func ResultType[V Value](op Opcode, operands []V) *Type {
	switch op {
	case Select:
		return operands[1].Type()
	case ExtractElement:
		return operands[0].Type().Scalar()
	case ShuffleVector:
		return operands[2].Type().WithScalar(operands[0].Type().Scalar())
	}
	return operands[0].Type()
}

// ExtractElement inserts an extractelement.
func (b *Builder) ExtractElement(vector, index Value) *Instruction {
	return b.New(ExtractElement, vector.Type().Elem(), vector, index)
}

// InsertElement inserts an insertelement.
func (b *Builder) InsertElement(vector, lane, index Value) *Instruction {
	return b.New(InsertElement, vector.Type(), vector, lane, index)
}

// Shuffle inserts a shufflevector of fixed vectors. A negative lane in mask is poison.
func (b *Builder) Shuffle(x, y Value, mask []int) *Instruction {
	i32 := b.Module().Int(32)
	lanes := make([]*Constant, len(mask))
	for i, lane := range mask {
		if lane < 0 {
			lanes[i] = Poison(i32)
		} else {
			lanes[i] = ConstInt(i32, int64(lane))
		}
	}
	count := uint64(len(mask))
	return b.New(ShuffleVector, VectorOf(count, x.Type().Elem()), x, y, Aggregate(VectorOf(count, i32), lanes))
}

// ExtractValue inserts an extractvalue.
func (b *Builder) ExtractValue(aggregate Value, indices ...uint32) *Instruction {
	t := aggregate.Type()
	for _, i := range indices {
		t = t.Member(uint64(i))
	}
	in := b.New(ExtractValue, t, aggregate)
	in.SetIndices(indices...)
	return in
}

// InsertValue inserts an insertvalue.
func (b *Builder) InsertValue(aggregate, member Value, indices ...uint32) *Instruction {
	in := b.New(InsertValue, aggregate.Type(), aggregate, member)
	in.SetIndices(indices...)
	return in
}

// Call inserts a direct call.
func (b *Builder) Call(callee *Global, args ...Value) *Instruction {
	in := b.CallIndirect(callee.ValueType, callee.addr, args...)
	in.SetCallConv(callee.CallConv)
	return in
}

// CallIndirect inserts a call through a pointer.
func (b *Builder) CallIndirect(signature *Type, callee Value, args ...Value) *Instruction {
	in := b.New(Call, signature.Result(), append(append(make([]Value, 0, 8), callee), args...)...)
	in.source = signature
	return in
}

// Br inserts a branch.
func (b *Builder) Br(dest *Block) *Instruction { return b.New(Br, b.Module().Void(), dest) }

// CondBr inserts a conditional branch.
func (b *Builder) CondBr(cond Value, then, otherwise *Block) *Instruction {
	return b.New(Br, b.Module().Void(), cond, then, otherwise)
}

// Ret inserts a return of no value or of one.
func (b *Builder) Ret(value ...Value) *Instruction { return b.New(Ret, b.Module().Void(), value...) }

// Unreachable inserts an unreachable.
func (b *Builder) Unreachable() *Instruction { return b.New(Unreachable, b.Module().Void()) }

// DbgValue inserts a record that variable has the value of expression applied to v.
func (b *Builder) DbgValue(v Value, variable, expression *Metadata) *Instruction {
	return b.New(DbgValue, b.Module().Void(), variable, expression, v)
}
