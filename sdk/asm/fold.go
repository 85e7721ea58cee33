package asm

import "github.com/passhost/passhost/sdk/ir"

// fold returns the constant that LLVM reads e as, in the cases where that is no expression at all and the
// difference matters: a switch case or an immediate has to be a literal, and passes expect to see a plain global.
// Other expressions, and ill-typed ones, stay as they are written. (Package fold would not do:
// it needs verified operands, and may give a result that is more defined.)
func fold(e ir.Expr) *ir.Constant {
	var folded *ir.Constant
	switch {
	case e.Op.IsCast():
		folded = foldCast(e.Op, e.Operands[0], e.Type)
	case e.Op.IsBinary():
		folded = foldBinary(e.Op, e.Operands[0], e.Operands[1])
	case e.Op == ir.GetElementPtr:
		folded = foldGEP(e)
	}
	if folded == nil {
		return ir.ConstExpr(e)
	}
	return folded
}

func isNumber(c *ir.Constant) bool { return c.Kind() == ir.IntConst || c.Kind() == ir.FloatConst }

func foldCast(op ir.Opcode, x *ir.Constant, to *ir.Type) *ir.Constant {
	from := x.Type()
	switch {
	case op == ir.BitCast && from == to && !to.IsAggregate():
		return x
	case op == ir.BitCast && isNumber(x) && from.Width() == to.Width() && to.Width() <= 64:
		return ir.ConstBits(to, x.Bits())
	case op == ir.Trunc && x.Kind() == ir.IntConst && to.IsInt() && to.Width() < from.Width():
		return ir.ConstBits(to, x.Bits().Trunc(to.Width()))
	case op == ir.IntToPtr && x.IsZero() && from.IsInt() && to.IsPointer(),
		op == ir.PtrToInt && x.IsZero() && from.IsPointer() && to.IsInt():
		return ir.Zero(to)
	}
	return nil
}

func foldBinary(op ir.Opcode, x, y *ir.Constant) *ir.Constant {
	t := x.Type()
	switch {
	case x.Kind() != ir.IntConst || y.Kind() != ir.IntConst || y.Type() != t || t.Width() > maxCheapWidth:
		return nil
	case op == ir.Add:
		return ir.ConstBits(t, x.Bits().Add(y.Bits()))
	case op == ir.Sub:
		return ir.ConstBits(t, x.Bits().Sub(y.Bits()))
	}
	return ir.ConstBits(t, x.Bits().Xor(y.Bits()))
}

// foldGEP folds a getelementptr whose indices are all zero.
func foldGEP(e ir.Expr) *ir.Constant {
	if !e.Type.IsPointer() || e.InRange[0] != nil {
		return nil
	}
	t := e.Source
	for i, index := range e.Operands[1:] {
		if index.Kind() != ir.IntConst || !index.IsZero() {
			return nil
		}
		if i > 0 {
			if t = t.Member(0); t == nil {
				return nil
			}
		}
	}
	return e.Operands[0]
}
