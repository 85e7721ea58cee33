package fold

import (
	"math"
	"math/big"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// Cast folds a conversion.
func Cast(op ir.Opcode, x ir.Value, to *ir.Type) ir.Value {
	if x.Type() == to {
		return x
	}
	if inner, ok := x.(*ir.Instruction); ok && inner.Op().IsCast() && inner.Operand(0).Type() == to && undoes(op, inner) {
		return inner.Operand(0)
	}
	c, ok := x.(*ir.Constant)
	switch {
	case !ok || to.Kind() == ir.AMXType:
		return nil
	case isPoison(c):
		return ir.Poison(to)
	case op == ir.AddrSpaceCast: // even null may change
		return nil
	case isUndef(c) && (op == ir.Trunc || op == ir.BitCast):
		return ir.Undef(to)
	case c.IsZero(), isUndef(c):
		return ir.Zero(to)
	case op == ir.BitCast && c.Type().Len() != to.Len():
		return nil
	case to.IsVector():
		return lanewise(to, func(lanes []ir.Value) ir.Value { return Cast(op, lanes[0], to.Elem()) }, c)
	case c.Kind() == ir.IntConst && to.Width() <= maxWidth:
		return castInt(op, c.Bits(), to)
	case c.Kind() == ir.FloatConst:
		return castFloat(op, c, to)
	}
	return nil
}

// undoes reports whether op gives back the operand of the cast inner. A pointer
// made from an integer may have a new provenance, so inttoptr undoes nothing.
func undoes(op ir.Opcode, inner *ir.Instruction) bool {
	switch op {
	case ir.Trunc:
		return inner.Op() == ir.ZExt || inner.Op() == ir.SExt
	case ir.ZExt:
		return inner.Op() == ir.Trunc && inner.Has(ir.NUW)
	case ir.SExt:
		return inner.Op() == ir.Trunc && inner.Has(ir.NSW)
	case ir.BitCast:
		return inner.Op() == ir.BitCast
	case ir.PtrToInt:
		layout, space := inner.Type().Module().Layout(), inner.Type().AddrSpace()
		return inner.Op() == ir.IntToPtr && !layout.IsNonIntegral(space) &&
			inner.Operand(0).Type().Scalar().Width() <= layout.PointerWidth(space)
	}
	return false
}

func castInt(op ir.Opcode, n apint.Int, to *ir.Type) ir.Value {
	switch op {
	case ir.Trunc, ir.ZExt:
		return ir.ConstBits(to, n.ZExt(to.Width()))
	case ir.SExt:
		return ir.ConstBits(to, n.SExt(to.Width()))
	case ir.BitCast:
		if to.Width() <= 64 || to.Kind() == ir.FP128Type {
			return ir.ConstBits(to, n)
		}
	case ir.UIToFP:
		return nearestFloat(n.BigUnsigned(), to)
	case ir.SIToFP:
		return nearestFloat(n.BigSigned(), to)
	}
	return nil
}

// nearestFloat rounds once, straight to the precision of the type.
func nearestFloat(n *big.Int, to *ir.Type) ir.Value {
	exact := new(big.Float).SetInt(n)
	if to.Kind() == ir.FloatType {
		value, _ := exact.Float32()
		return rounded(to, float64(value))
	}
	value, _ := exact.Float64()
	return rounded(to, value)
}

func castFloat(op ir.Opcode, c *ir.Constant, to *ir.Type) ir.Value {
	if op == ir.BitCast {
		if c.Type().Kind() == ir.PPCFP128Type { // the order of its halves depends on the target
			return nil
		}
		return castInt(op, c.Bits(), to)
	}
	value, ok := asFloat(c)
	switch {
	case !ok:
		return nil
	case op == ir.FPExt || op == ir.FPTrunc:
		return rounded(to, value)
	case math.IsNaN(value) || math.IsInf(value, 0):
		return ir.Poison(to)
	}
	whole, _ := big.NewFloat(value).Int(nil)
	n := apint.FromBig(to.Width(), whole)
	if op == ir.FPToUI && n.BigUnsigned().Cmp(whole) != 0 || op == ir.FPToSI && n.BigSigned().Cmp(whole) != 0 {
		return ir.Poison(to)
	}
	return ir.ConstBits(to, n)
}
