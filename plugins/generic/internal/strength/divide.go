package strength

import (
	"math/big"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// maxMultiplyHigh is the widest division that becomes a multiplication of twice its width.
const maxMultiplyHigh = 64

// reciprocal returns the least shift, and the multiplier, for which x / d is
// x * multiplier >> (width + shift) for every x below 2^precision (Granlund and Montgomery, 1994).
// The multiplier may need one bit more than the width; carry is that bit.
func reciprocal(d apint.Int, precision int) (multiplier apint.Int, carry bool, shift int) {
	width, divisor, one := d.Width(), d.BigUnsigned(), big.NewInt(1)
	for ; ; shift++ {
		m, remainder := new(big.Int).QuoRem(new(big.Int).Lsh(one, uint(width+shift)), divisor, new(big.Int))
		excess := remainder.Sub(divisor, remainder) // of (m+1) * d over the power of two
		if excess.Cmp(new(big.Int).Lsh(one, uint(width+shift-precision))) <= 0 {
			m.Add(m, one)
			return apint.FromBig(width, m), m.BitLen() > width, shift
		}
	}
}

// divideExact builds x / d for an x that d divides: the odd part of d has an inverse.
func (s *sequence) divideExact(x ir.Value, d apint.Int, signed bool) ir.Value {
	zeros := d.TrailingZeros()
	op, odd := ir.LShr, d.LShr(zeros)
	if signed {
		op, odd = ir.AShr, d.AShr(zeros)
	}
	x = s.shift(op, x, zeros, ir.Exact)
	if odd.IsOne() || odd.IsAllOnes() {
		return s.negateIf(!odd.IsOne(), x)
	}
	inverse, _ := odd.Inverse()
	return s.withConstant(ir.Mul, x, inverse)
}

// divideUnsigned builds x / d, or returns nil.
func (s *sequence) divideUnsigned(x ir.Value, d apint.Int) ir.Value {
	width, zeros := d.Width(), d.TrailingZeros()
	switch {
	case d.IsPowerOfTwo():
		return s.shift(ir.LShr, x, zeros, 0)
	case d.IsNegative(): // the quotient is 0 or 1
		reaches := s.add(ir.ICmp, x.Type().WithScalar(x.Type().Module().Int(1)), x, ir.ConstBits(x.Type(), d))
		reaches.SetPredicate(ir.UGE)
		return s.add(ir.ZExt, x.Type(), reaches)
	case width > maxMultiplyHigh:
		return nil
	}
	multiplier, carry, shift := reciprocal(d, width)
	if carry && zeros > 0 { // a narrower dividend needs a smaller multiplier
		x = s.shift(ir.LShr, x, zeros, 0)
		multiplier, carry, shift = reciprocal(d.LShr(zeros), width-zeros)
	}
	if !carry {
		return s.multiplyHigh(x, multiplier, ir.ZExt, shift)
	}
	// The carry adds x to the product; halving first keeps the sum from overflowing.
	high := s.multiplyHigh(x, multiplier, ir.ZExt, 0)
	half := s.shift(ir.LShr, s.binary(ir.Sub, x, high), 1, 0)
	return s.shift(ir.LShr, s.binary(ir.Add, half, high), shift-1, 0)
}

// divideSigned builds x / d, or returns nil.
func (s *sequence) divideSigned(x ir.Value, d apint.Int) ir.Value {
	width, size := d.Width(), d.Abs()
	if size.IsPowerOfTwo() {
		bits := size.TrailingZeros()
		return s.negateIf(d.IsNegative(), s.shift(ir.AShr, s.towardZero(x, bits), bits, 0))
	}
	if width > maxMultiplyHigh {
		return nil
	}
	multiplier, _, shift := reciprocal(size, width-1)
	high := s.multiplyHigh(x, multiplier, ir.SExt, 0)
	if multiplier.IsNegative() { // it was taken for 2^width less than it is
		high = s.binary(ir.Add, high, x)
	}
	floor := s.shift(ir.AShr, high, shift, 0)
	return s.negateIf(d.IsNegative(), s.binary(ir.Add, floor, s.shift(ir.LShr, floor, width-1, 0)))
}

// towardZero adds 2^bits - 1 to a negative x, so that dropping that many bits rounds toward zero.
func (s *sequence) towardZero(x ir.Value, bits int) ir.Value {
	if bits == 0 {
		return x
	}
	width := x.Type().Scalar().Width()
	return s.binary(ir.Add, x, s.shift(ir.LShr, s.shift(ir.AShr, x, bits-1, 0), width-bits, 0))
}

// remainder builds x % d, or returns nil.
func (s *sequence) remainder(x ir.Value, d apint.Int, signed bool) ir.Value {
	divide := s.divideUnsigned
	if signed {
		d, divide = d.Abs(), s.divideSigned // the divisor's sign does not matter
	}
	switch width, bits := d.Width(), d.TrailingZeros(); {
	case d.IsOne():
		return ir.Zero(x.Type())
	case d.IsPowerOfTwo() && signed:
		return s.binary(ir.Sub, x, s.withConstant(ir.And, s.towardZero(x, bits), apint.HighBits(width, width-bits)))
	case d.IsPowerOfTwo():
		return s.withConstant(ir.And, x, apint.LowBits(width, bits))
	}
	quotient := divide(x, d)
	if quotient == nil {
		return nil
	}
	return s.binary(ir.Sub, x, s.withConstant(ir.Mul, quotient, d))
}
