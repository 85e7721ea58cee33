package transform

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// Beyond these limits, which are LLVM's, a variable is given up.
const (
	maxExpressionElements = 128
	maxLocations          = 16
)

// SalvageDebugRecords rewrites the debug records that mention in, which is about to
// be erased, to compute it from its operands. Where DWARF cannot, they get poison.
//
//	%y = add i32 %x, 4
//	#dbg_value(i32 %y, !v, !DIExpression())
//	=> #dbg_value(i32 %x, !v, !DIExpression(DW_OP_plus_uconst, 4, DW_OP_stack_value))
func SalvageDebugRecords(in *ir.Instruction) {
	for _, record := range slices.Collect(in.DebugUsers()) {
		for i := range record.NumOperands() {
			if record.Operand(i) == in && !salvageOperand(record, i, in) {
				record.SetOperand(i, ir.Poison(in.Type()))
			}
		}
	}
}

// A recipe computes an instruction's value in DWARF, with its first operand on the stack.
type recipe struct {
	ops     []uint64
	extra   []ir.Value // further locations
	nextArg int        // the number of the first of them
}

func salvageOperand(record *ir.Instruction, i int, in *ir.Instruction) bool {
	r := recipe{nextArg: len(record.Locations())}
	if in.Type().IsVector() || !r.compute(in) {
		return false
	}
	if len(r.extra) > 0 && (record.Op() != ir.DbgValue || r.nextArg+len(r.extra) > maxLocations) {
		return false
	}
	arg, at, isValue := i-record.FirstLocation(), expressionOperand, record.Op() != ir.DbgDeclare
	if arg < 0 { // the address of a #dbg_assign
		arg, at, isValue = 0, addressExpressionOperand, false
	}
	elements := r.spliceInto(record.Operand(at).(*ir.Metadata).Numbers(), arg, isValue)
	if len(elements) > maxExpressionElements || !ir.ValidExpression(elements) {
		return false
	}
	record.SetOperand(at, in.Type().Module().Node(ir.DIExpression, nil, elements))
	record.SetOperand(i, in.Operand(0))
	if len(r.extra) > 0 {
		record.With(ir.ArgList).AddOperands(r.extra...)
	}
	return true
}

// spliceInto returns an expression that applies r to location arg before it does what old did.
func (r *recipe) spliceInto(old []uint64, arg int, isValue bool) (elements []uint64) {
	if findOperation(old, dwOpArg) == nil {
		if len(r.extra) > 0 {
			elements = append(elements, dwOpArg, 0)
		}
		elements = append(elements, r.ops...)
	}
	needsStackValue := isValue && len(r.ops) > 0 && findOperation(old, dwOpStackValue) == nil
	for operation := range operations(old) {
		if needsStackValue && operation[0] == dwOpFragment {
			elements, needsStackValue = append(elements, dwOpStackValue), false
		}
		elements = append(elements, operation...)
		if slices.Equal(operation, []uint64{dwOpArg, uint64(arg)}) {
			elements = append(elements, r.ops...)
		}
	}
	if needsStackValue {
		elements = append(elements, dwOpStackValue)
	}
	return elements
}

// DWARF's division and comparisons are signed, so their unsigned forms are missing here.
var (
	dwarfBinary = map[ir.Opcode]string{
		ir.Add: "DW_OP_plus", ir.Sub: "DW_OP_minus", ir.Mul: "DW_OP_mul", ir.SDiv: "DW_OP_div", ir.SRem: "DW_OP_mod",
		ir.And: "DW_OP_and", ir.Or: "DW_OP_or", ir.Xor: "DW_OP_xor",
		ir.Shl: "DW_OP_shl", ir.LShr: "DW_OP_shr", ir.AShr: "DW_OP_shra",
	}
	dwarfCompare = map[ir.Predicate]string{
		ir.EQ: "DW_OP_eq", ir.NE: "DW_OP_ne", ir.SGT: "DW_OP_gt", ir.SGE: "DW_OP_ge", ir.SLT: "DW_OP_lt", ir.SLE: "DW_OP_le",
	}
)

func (r *recipe) compute(in *ir.Instruction) bool {
	switch op := in.Op(); {
	case op == ir.GetElementPtr:
		return r.address(in)
	case op.IsCast():
		return r.cast(in)
	case op == ir.ICmp:
		return r.binary(dwarfCompare[in.Predicate()], in.Operand(1), in.Predicate().IsSigned())
	case op == ir.Add || op == ir.Sub:
		if n, ok := ir.AsInt(in.Operand(1)); ok && n.Width() <= 64 {
			if op == ir.Sub {
				r.offset(-n.Int64())
			} else {
				r.offset(n.Int64())
			}
			return true
		}
	}
	return in.Op().IsBinary() && r.binary(dwarfBinary[in.Op()], in.Operand(1), false)
}

func (r *recipe) offset(n int64) {
	if n > 0 {
		r.ops = append(r.ops, dwOpPlusUconst, uint64(n))
	} else if n < 0 {
		r.ops = append(r.ops, dwOpConstu, uint64(-n), dwOpMinus)
	}
}

// push puts another location on the stack.
func (r *recipe) push(v ir.Value) {
	r.ops = append(r.ops, dwOpArg, uint64(r.nextArg+len(r.extra)))
	r.extra = append(r.extra, v)
}

func (r *recipe) binary(word string, right ir.Value, signed bool) bool {
	op, ok := ir.LookupExpressionWord(word)
	if !ok || right.Type().Width() > 64 {
		return false
	}
	switch n, isInt := ir.AsInt(right); {
	case !isInt:
		r.push(right)
	case signed:
		r.ops = append(r.ops, dwOpConsts, uint64(n.Int64()))
	default:
		r.ops = append(r.ops, dwOpConstu, uint64(n.Int64()))
	}
	r.ops = append(r.ops, op)
	return true
}

func (r *recipe) cast(in *ir.Instruction) bool {
	encoding, _ := ir.LookupExpressionWord("DW_ATE_unsigned")
	switch in.Op() {
	case ir.SExt:
		encoding, _ = ir.LookupExpressionWord("DW_ATE_signed")
	case ir.BitCast, ir.ZExt, ir.Trunc, ir.PtrToInt, ir.IntToPtr:
	default:
		return false
	}
	layout := in.Type().Module().Layout()
	if from, to := layout.SizeInBits(in.Operand(0).Type()).Min, layout.SizeInBits(in.Type()).Min; from != to {
		r.ops = append(r.ops, dwOpConvert, from, encoding, dwOpConvert, to, encoding)
	}
	return true
}

// address adds each variable index times its stride, and then the offset of all the constant ones.
func (r *recipe) address(gep *ir.Instruction) bool {
	layout, t := gep.Type().Module().Layout(), gep.SourceType()
	constant := slices.Clone(gep.Operands())
	for i, index := range gep.Operands()[1:] {
		n, isInt := ir.AsInt(index)
		stride := layout.AllocSize(t)
		if i > 0 && t.IsStruct() {
			t = t.Member(n.Uint64())
		} else if i > 0 {
			stride, t = layout.ElementStride(t), t.Elem()
		}
		if isInt {
			continue
		}
		if stride.Scalable {
			return false
		}
		r.push(index)
		r.ops = append(r.ops, dwOpConstu, stride.Min, dwOpMul, dwOpPlus)
		constant[i+1] = ir.Zero(index.Type())
	}
	offset, ok := ir.GEPOffset(gep.SourceType(), constant)
	r.offset(offset.Int64())
	return ok && offset.IsInt64()
}
