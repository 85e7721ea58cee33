package fold

import (
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// maxWidth bounds the integers that are computed: a short instruction could otherwise give a megabyte of digits.
const maxWidth = 4096

// Binary folds an arithmetic or bitwise operation.
func Binary(op ir.Opcode, x, y ir.Value) ir.Value {
	t := x.Type()
	if isPoison(x) || isPoison(y) {
		return ir.Poison(t)
	}
	if v := lanewise(t, func(lanes []ir.Value) ir.Value { return Binary(op, lanes[0], lanes[1]) }, x, y); v != nil {
		return v
	}
	identity := intIdentity
	if t.Scalar().IsFloat() {
		identity = floatIdentity
		if v := floatBinary(op, x, y); v != nil {
			return v
		}
	} else if v := intBinary(op, x, y); v != nil {
		return v
	}
	if v := identity(op, x, y); v != nil || !op.IsCommutative() {
		return v
	}
	return identity(op, y, x)
}

var intOps = map[ir.Opcode]func(x, y apint.Int) apint.Int{
	ir.Add: apint.Int.Add, ir.Sub: apint.Int.Sub, ir.Mul: apint.Int.Mul,
	ir.UDiv: apint.Int.UDiv, ir.SDiv: apint.Int.SDiv, ir.URem: apint.Int.URem, ir.SRem: apint.Int.SRem,
	ir.And: apint.Int.And, ir.Or: apint.Int.Or, ir.Xor: apint.Int.Xor,
	ir.Shl:  func(x, y apint.Int) apint.Int { return x.Shl(int(y.Uint64())) },
	ir.LShr: func(x, y apint.Int) apint.Int { return x.LShr(int(y.Uint64())) },
	ir.AShr: func(x, y apint.Int) apint.Int { return x.AShr(int(y.Uint64())) },
}

// intBinary folds two integers, and the right operands that leave any left one without a result.
func intBinary(op ir.Opcode, x, y ir.Value) ir.Value {
	right, ok := ir.AsInt(y)
	if !ok {
		return nil
	}
	left, isInt := ir.AsInt(x)
	undefined := false
	switch op {
	case ir.UDiv, ir.URem:
		undefined = right.IsZero()
	case ir.SDiv, ir.SRem:
		undefined = right.IsZero() || isInt && left.IsMinSigned() && right.IsAllOnes()
	case ir.Shl, ir.LShr, ir.AShr:
		undefined = !right.IsUint64() || right.Uint64() >= uint64(right.Width())
	}
	if undefined {
		return ir.Poison(x.Type())
	}
	if isInt && intOps[op] != nil && left.Width() <= maxWidth {
		return ir.ConstBits(x.Type(), intOps[op](left, right))
	}
	return nil
}

// intIdentity tries the rules for one order of the operands.
func intIdentity(op ir.Opcode, x, y ir.Value) ir.Value {
	switch op {
	case ir.Add, ir.Sub, ir.Xor:
		return additiveIdentity(op, x, y)
	case ir.And, ir.Or:
		return logicalIdentity(op, x, y)
	case ir.Mul:
		switch {
		case isOne(y):
			return x
		case isZero(y), isUndef(y):
			return ir.Zero(x.Type())
		}
	case ir.UDiv, ir.SDiv:
		switch {
		case isOne(y), isZero(x):
			return x
		case x == y:
			return ir.ConstInt(x.Type(), 1)
		}
	case ir.URem, ir.SRem:
		if isOne(y) || isZero(x) || x == y || op == ir.SRem && isAllOnes(y) {
			return ir.Zero(x.Type())
		}
	case ir.Shl, ir.LShr, ir.AShr:
		if isZero(y) || isZero(x) || op == ir.AShr && isAllOnes(x) {
			return x
		}
	}
	return nil
}

// additiveIdentity covers the operations that can be undone.
func additiveIdentity(op ir.Opcode, x, y ir.Value) ir.Value {
	switch {
	case isZero(y):
		return x
	case x == y && op != ir.Add:
		return ir.Zero(x.Type())
	case isUndef(x), isUndef(y):
		return ir.Undef(x.Type())
	case op == ir.Xor: // (a ^ y) ^ y
		return otherOperand(ir.AsOp(x, ir.Xor), y)
	case op == ir.Add: // (a - y) + y
		if sub := ir.AsOp(x, ir.Sub); sub != nil && sub.Operand(1) == y {
			return sub.Operand(0)
		}
		return nil
	}
	if sub := ir.AsOp(y, ir.Sub); sub != nil && sub.Operand(0) == x { // x - (x - a)
		return sub.Operand(1)
	}
	return otherOperand(ir.AsOp(x, ir.Add), y) // (a + y) - y
}

// logicalIdentity covers and and or, which mirror each other.
func logicalIdentity(op ir.Opcode, x, y ir.Value) ir.Value {
	dual, neutral, absorbing, absorbed := ir.Or, isAllOnes, isZero, int64(0)
	if op == ir.Or {
		dual, neutral, absorbing, absorbed = ir.And, isZero, isAllOnes, -1
	}
	switch {
	case absorbing(y), isUndef(y), isAllOnes(otherOperand(ir.AsOp(x, ir.Xor), y)): // ~y & y
		return ir.ConstInt(x.Type(), absorbed)
	case neutral(y), x == y, otherOperand(ir.AsOp(x, op), y) != nil: // (a & y) & y
		return x
	case otherOperand(ir.AsOp(x, dual), y) != nil: // (a | y) & y
		return y
	}
	if mask, ok := ir.AsInt(y); ok && op == ir.And && mask.TrailingOnes() >= unsignedMax(x, mask.Width()).ActiveBits() {
		return x
	}
	return nil
}

// unsignedMax returns a bound on an integer that its own instruction shows.
func unsignedMax(v ir.Value, width int) apint.Int {
	unknown := apint.AllOnes(width)
	in, ok := v.(*ir.Instruction)
	if ok && in.Op() == ir.ZExt {
		return apint.LowBits(width, in.Operand(0).Type().Scalar().Width())
	}
	if !ok || !in.Op().IsBinary() {
		return unknown
	}
	switch n, ok := ir.AsInt(in.Operand(1)); {
	case !ok || n.IsZero():
	case in.Op() == ir.And:
		return n
	case in.Op() == ir.URem:
		return n.Sub(apint.One(width))
	case in.Op() == ir.UDiv:
		return unknown.UDiv(n)
	case in.Op() == ir.LShr && n.ActiveBits() < 32:
		return unknown.LShr(int(n.Uint64()))
	}
	return unknown
}

// Compare folds an icmp or an fcmp.
func Compare(p ir.Predicate, x, y ir.Value) ir.Value {
	if isPoison(x) || isPoison(y) {
		return ir.Poison(boolLike(x))
	}
	if p.IsFloat() {
		if v := floatCompare(p, x, y); v != nil {
			return v
		}
	} else if v := intCompare(p, x, y); v != nil {
		return v
	} else if v := intCompare(p.Swapped(), y, x); v != nil {
		return v
	}
	if !x.Type().IsVector() {
		return nil
	}
	return lanewise(boolLike(x), func(lanes []ir.Value) ir.Value { return Compare(p, lanes[0], lanes[1]) }, x, y)
}

// boolLike returns the type of a comparison of v.
func boolLike(v ir.Value) *ir.Type { return v.Type().WithScalar(v.Type().Module().Int(1)) }

// verdict returns the result of a comparison of v that is the same in every lane.
func verdict(v ir.Value, holds bool) ir.Value {
	return ir.ConstBits(boolLike(v), apint.FromBool(holds))
}

func intCompare(p ir.Predicate, x, y ir.Value) ir.Value {
	if x == y || isUndef(y) { // undef may be x
		return verdict(x, p != ir.NE && !p.IsStrict())
	}
	if p.IsEquality() && isZero(y) && isNonNullGlobal(x) {
		return verdict(x, p == ir.NE)
	}
	n, ok := ir.AsInt(y)
	if !ok {
		return nil
	}
	if left, ok := ir.AsInt(x); ok {
		return verdict(x, p.Holds(left, n))
	}

	least, most := apint.Zero(n.Width()), unsignedMax(x, n.Width())
	if p.IsSigned() && most.IsNegative() {
		least, most = apint.MinSigned(n.Width()), apint.MaxSigned(n.Width())
	}
	switch {
	case p.IsEquality() && n.UGT(most), !p.IsEquality() && p.Holds(least, n) == p.Holds(most, n):
		return verdict(x, p.Holds(least, n))
	case p == ir.NE && n.IsZero(), p == ir.EQ && n.IsOne():
		if zext := ir.AsOp(x, ir.ZExt); zext != nil {
			x = zext.Operand(0)
		}
		if x.Type().Scalar().IsBool() {
			return x
		}
	}
	return nil
}

func isNonNullGlobal(v ir.Value) bool {
	g := ir.AsGlobal(v)
	return g != nil && (g.IsFunction() || g.Kind() == ir.GlobalVariable) && g.AddrSpace() == 0 &&
		g.Linkage != ir.ExternWeakLinkage && g.Metadata("absolute_symbol") == nil
}

// Intrinsic folds a call to an integer intrinsic, named without its types as in "llvm.smin".
func Intrinsic(name string, args ...ir.Value) ir.Value {
	switch name {
	case "llvm.smin":
		return minMax(ir.SLE, args[0], args[1])
	case "llvm.smax":
		return minMax(ir.SGE, args[0], args[1])
	case "llvm.umin":
		return minMax(ir.ULE, args[0], args[1])
	case "llvm.umax":
		return minMax(ir.UGE, args[0], args[1])
	case "llvm.ctpop":
		return countBits(apint.Int.OnesCount, args[0])
	case "llvm.ctlz":
		return countBits(apint.Int.LeadingZeros, args[0])
	case "llvm.cttz":
		return countBits(apint.Int.TrailingZeros, args[0])
	case "llvm.abs":
		if n, ok := ir.AsInt(args[0]); ok {
			return ir.ConstBits(args[0].Type(), n.Abs())
		}
	}
	return nil
}

// minMax folds the choice of x if "x p y" holds, and otherwise y.
func minMax(p ir.Predicate, x, y ir.Value) ir.Value {
	switch {
	case isUndef(y):
		return x
	case isUndef(x):
		return y
	case isAllOnes(Compare(p, x, y)):
		return x
	case isAllOnes(Compare(p, y, x)):
		return y
	}
	return nil
}

func countBits(count func(apint.Int) int, x ir.Value) ir.Value {
	if n, ok := ir.AsInt(x); ok {
		return ir.ConstInt(x.Type(), int64(count(n)))
	}
	return nil
}
