package analysis

import (
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// KnownBits holds the bits of an integer that are always clear and those that are always set.
type KnownBits struct{ Zero, One apint.Int }

const (
	maxBitsDepth = 5    // how many instructions deep KnownBitsOf looks
	maxBitsWidth = 4096 // of the instructions that it looks through
)

// KnownBitsOf returns what is known of the bits of a scalar integer.
func KnownBitsOf(v ir.Value) KnownBits { return knownBits(v, maxBitsDepth) }

// HaveNoCommonBits reports whether no bit can be set in both x and y, so that their or is their sum.
func HaveNoCommonBits(x, y ir.Value) bool {
	return KnownBitsOf(x).Zero.Or(KnownBitsOf(y).Zero).IsAllOnes()
}

// Range returns the values that agree with k.
func (k KnownBits) Range() Range { return Between(k.One, k.Zero.Not()) }

func knownBits(v ir.Value, depth int) KnownBits {
	if c, ok := ir.AsInt(v); ok {
		return KnownBits{c.Not(), c}
	}
	if in, ok := v.(*ir.Instruction); ok && depth > 0 && in.Type().Width() <= maxBitsWidth {
		if k, ok := computedBits(in, depth-1); ok {
			return k
		}
	}
	return zerosAtEnds(v.Type().Width(), declaredRange(v).Max(false).LeadingZeros(), 0)
}

func zerosAtEnds(width, leading, trailing int) KnownBits {
	return KnownBits{apint.HighBits(width, leading).Or(apint.LowBits(width, min(trailing, width))), apint.Zero(width)}
}

func computedBits(in *ir.Instruction, depth int) (KnownBits, bool) {
	width := in.Type().Width()
	operand := func(i int) KnownBits { return knownBits(in.Operand(i), depth) }
	switch op := in.Op(); {
	case op.IsBinary():
		return binaryBits(op, operand(0), operand(1))
	case op == ir.Trunc || op == ir.ZExt:
		x := operand(0)
		return KnownBits{x.Zero.Not().ZExt(width).Not(), x.One.ZExt(width)}, true
	case op == ir.SExt:
		x := operand(0)
		return KnownBits{x.Zero.SExt(width), x.One.SExt(width)}, true
	case op == ir.Select:
		return operand(1).either(operand(2)), true
	case op == ir.Phi && in.NumIncoming() == 2:
		return phiBits(in, depth), true
	}
	return KnownBits{}, false
}

func (k KnownBits) either(other KnownBits) KnownBits {
	return KnownBits{k.Zero.And(other.Zero), k.One.And(other.One)}
}

// phiBits knows that a counter keeps the low zeros that its start and its step share.
func phiBits(phi *ir.Instruction, depth int) KnownBits {
	for i := range 2 {
		if next := ir.AsOp(phi.IncomingValue(i), ir.Add); next != nil && next.Operand(0) == phi {
			shared := knownBits(phi.IncomingValue(1-i), depth).either(knownBits(next.Operand(1), depth))
			return zerosAtEnds(phi.Type().Width(), 0, shared.Zero.TrailingOnes())
		}
	}
	return knownBits(phi.IncomingValue(0), depth/2).either(knownBits(phi.IncomingValue(1), depth/2))
}

func binaryBits(op ir.Opcode, x, y KnownBits) (KnownBits, bool) {
	width := x.Zero.Width()
	switch op {
	case ir.And:
		return KnownBits{x.Zero.Or(y.Zero), x.One.And(y.One)}, true
	case ir.Or:
		return KnownBits{x.Zero.And(y.Zero), x.One.Or(y.One)}, true
	case ir.Xor:
		return KnownBits{x.Zero.And(y.Zero).Or(x.One.And(y.One)), x.Zero.And(y.One).Or(x.One.And(y.Zero))}, true
	case ir.Add:
		return sumBits(x, y, apint.Zero(width)), true
	case ir.Sub:
		return sumBits(x, KnownBits{y.One, y.Zero}, apint.One(width)), true
	case ir.Mul:
		leading := max(x.Zero.LeadingOnes()+y.Zero.LeadingOnes()-width, 0)
		return zerosAtEnds(width, leading, x.Zero.TrailingOnes()+y.Zero.TrailingOnes()), true
	case ir.UDiv:
		return zerosAtEnds(width, x.Zero.LeadingOnes(), 0), true
	case ir.URem:
		return zerosAtEnds(width, max(x.Zero.LeadingOnes(), y.Zero.LeadingOnes()), 0), true
	case ir.Shl, ir.LShr, ir.AShr:
		if y.Zero.Or(y.One).IsAllOnes() && y.One.IsUint64() && y.One.Uint64() < uint64(width) {
			return shiftedBits(op, x, int(y.One.Uint64())), true
		}
	}
	return KnownBits{}, false
}

// sumBits adds the least and the greatest operands. Where both sums have the same carry into a bit, every sum has.
func sumBits(x, y KnownBits, carry apint.Int) KnownBits {
	least, greatest := x.One.Add(y.One).Add(carry), x.Zero.Not().Add(y.Zero.Not()).Add(carry)
	known := x.Zero.Or(x.One).And(y.Zero.Or(y.One)).And(least.Xor(greatest).Not())
	return KnownBits{least.Not().And(known), least.And(known)}
}

func shiftedBits(op ir.Opcode, x KnownBits, by int) KnownBits {
	switch op {
	case ir.Shl:
		return KnownBits{x.Zero.Not().Shl(by).Not(), x.One.Shl(by)}
	case ir.LShr:
		return KnownBits{x.Zero.Not().LShr(by).Not(), x.One.LShr(by)}
	default:
		return KnownBits{x.Zero.AShr(by), x.One.AShr(by)}
	}
}
