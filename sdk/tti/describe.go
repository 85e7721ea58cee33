package tti

import (
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// Describe returns the query for an instruction.
func Describe(in *ir.Instruction) *Query {
	q := new(Query)
	q.Describe(in)
	return q
}

// Describe makes q the query for an instruction. It reuses q's storage, for a caller that describes many.
func (q *Query) Describe(in *ir.Instruction) {
	*q = Query{Op: in.Op(), Type: in.Type(), Flags: in.Flags(), Operands: q.Operands[:0]}
	switch op := in.Op(); {
	case op.IsCall():
		q.describeCall(in)
		return
	case op.IsTerminator() || op.IsPad() || op.IsDebug() || op == ir.Phi:
		return
	}
	q.describeOperands(in.Operands())
	switch in.Op() {
	case ir.ICmp, ir.FCmp:
		q.Predicate = in.Predicate()
		if feedsSelects(in) {
			q.Hints |= FeedsSelects
		}
	case ir.Load:
		q.Align = in.Align()
		if user := onlyUser(in); user != nil && user.Op() == ir.Trunc {
			q.Access = user.Type()
		}
	case ir.Store, ir.CmpXchg, ir.AtomicRMW:
		q.Align = in.Align()
	case ir.Alloca:
		if q.Operands[0].Int.Width() > 0 && in.Block() != nil && in.Block().Prev() == nil && !in.Has(ir.InAlloca) {
			q.Hints |= StaticAlloca
		}
	case ir.GetElementPtr:
		var target *ir.Type
		q.Address, target = addressOf(in)
		if user := onlyUser(in); user != nil {
			q.Access = accessType(user)
		}
		if q.Access == nil && target.IsVector() {
			q.Access = target
		}
	case ir.ShuffleVector:
		q.Mask, q.Operands = in.Mask(), q.Operands[:2]
		if ir.AsOp(in.Operand(0), ir.InsertElement) != nil {
			q.Operands[0].Origin = FromInsert
		}
	case ir.ZExt, ir.SExt, ir.FPExt:
		if ir.AsOp(in.Operand(0), ir.Load) != nil {
			q.Operands[0].Origin = FromLoad
		}
	}
}

func (q *Query) describeOperands(values []ir.Value) {
	const searched = 4 // for a repeat: no cost depends on one among more operands
	for i, v := range values {
		operand := OperandOf(v)
		operand.Repeats = 1 + slices.Index(values[:min(i, searched)], v)
		q.Operands = append(q.Operands, operand)
	}
}

func (q *Query) describeCall(in *ir.Instruction) {
	args, callee := in.Args(), in.CalledFunction()
	if callee != nil {
		args = args[:len(callee.ValueType.Params())] // LLVM counts no variadic arguments of a direct call
	}
	q.describeOperands(args)
	switch {
	case callee == nil:
	case callee.IsIntrinsic():
		if q.Intrinsic = in.IntrinsicName(); q.Intrinsic == "" {
			q.Intrinsic = callee.Name()
		}
		if q.Intrinsic == "llvm.vp.icmp" || q.Intrinsic == "llvm.vp.fcmp" {
			q.Predicate = vpPredicate(in)
		}
		for i := range q.Operands {
			if align, ok := in.Attrs().Param(i).Get(ir.AttrAlign); ok {
				q.Align = align.Int
				break
			}
		}
	case !callee.Linkage.IsLocal() && becomesInstruction(callee.Name()):
		q.Hints |= InlineCall
	}
}

// vpPredicate returns the test of a vector-predicated comparison, which names it in metadata.
func vpPredicate(call *ir.Instruction) ir.Predicate {
	op := ir.ICmp
	if call.Arg(0).Type().Scalar().IsFloat() {
		op = ir.FCmp
	}
	var predicate ir.Predicate
	if name, ok := call.Arg(2).(*ir.Metadata); ok && name.Kind() == ir.MDString {
		predicate, _ = ir.LookupPredicate(op, name.Text())
	}
	return predicate
}

// becomesInstruction reports whether code generators usually avoid calling the C library function of this name.
func becomesInstruction(name string) bool {
	switch name {
	case "abs", "labs", "llabs", "ffs", "ffsl", "floor", "floorf", "ceil", "round":
		return true
	}
	if last := len(name) - 1; last > 0 && (name[last] == 'f' || name[last] == 'l') {
		name = name[:last]
	}
	switch name {
	case "copysign", "fabs", "fmin", "fmax", "sqrt", "pow", "exp2", "exp10",
		"sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh":
		return true
	}
	return false
}

func onlyUser(in *ir.Instruction) *ir.Instruction {
	var only *ir.Instruction
	for user := range in.Users() {
		if only != nil && user != only {
			return nil
		}
		only = user
	}
	return only
}

// accessType returns the type that in moves to or from memory, or nil.
func accessType(in *ir.Instruction) *ir.Type {
	switch in.IntrinsicName() {
	case "llvm.masked.load", "llvm.masked.gather", "llvm.masked.expandload",
		"llvm.vp.load", "llvm.vp.gather", "llvm.experimental.vp.strided.load":
		return in.Type()
	case "llvm.masked.store", "llvm.masked.scatter", "llvm.masked.compressstore",
		"llvm.vp.store", "llvm.vp.scatter", "llvm.experimental.vp.strided.store":
		return in.Arg(0).Type()
	}
	return in.AccessType()
}

func feedsSelects(cmp *ir.Instruction) bool {
	for user := range cmp.Users() {
		if user.Op() != ir.Select || user.Condition() != cmp || !user.Type().IsInt() {
			return false
		}
		for _, arm := range user.Operands()[1:] {
			if _, constant := arm.(*ir.Constant); constant {
				return false
			}
		}
	}
	return cmp.HasUses()
}

// addressOf returns what a getelementptr computes, and the type that it points to.
func addressOf(gep *ir.Instruction) (Address, *ir.Type) {
	t := gep.SourceType()
	layout := t.Module().Layout()
	address := Address{Global: isGlobal(gep.Pointer())}
	for i, index := range gep.Operands()[1:] {
		value, constant := ir.AsInt(index)
		if i > 0 && t.IsStruct() {
			address.Offset += int64(layout.FieldOffsets(t)[value.Uint64()])
			t = t.Member(value.Uint64())
			continue
		}
		stride := layout.AllocSize(t)
		if i > 0 {
			stride, t = layout.ElementStride(t), t.Elem()
		}
		switch {
		case stride.Scalable || !constant && address.Scale != 0:
			address.Complex = true
		case constant:
			address.Offset += int64(stride.Min) * toInt64(value)
		default:
			address.Scale = int64(stride.Min)
		}
	}
	width := layout.PointerWidth(gep.Type().Scalar().AddrSpace())
	address.Offset = toInt64(apint.FromInt64(width, address.Offset))
	return address, t
}

// isGlobal reports whether a pointer is the address of a global, in any address space.
func isGlobal(pointer ir.Value) bool {
	c, ok := pointer.(*ir.Constant)
	for ok && c.Op() == ir.AddrSpaceCast {
		c = c.Operands()[0]
	}
	return ok && c.Global() != nil
}

func toInt64(x apint.Int) int64 {
	if x.Width() > 64 {
		x = x.Trunc(64)
	}
	return x.Int64()
}
