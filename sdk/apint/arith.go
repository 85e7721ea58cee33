package apint

import (
	"math/big"
	"math/bits"
)

// bigOp is a big.Int method that sets z to x op y.
type bigOp func(z, x, y *big.Int) *big.Int

func (x Int) unsignedOp(op bigOp, y Int) Int {
	v := x.BigUnsigned()
	return FromBig(x.width, op(v, v, y.BigUnsigned()))
}

func (x Int) signedOp(op bigOp, y Int) Int {
	v := x.BigSigned()
	return FromBig(x.width, op(v, v, y.BigSigned()))
}

// Add returns x + y, wrapping.
func (x Int) Add(y Int) Int {
	if x.narrow() {
		return New(x.width, x.low+y.low)
	}
	return x.unsignedOp((*big.Int).Add, y)
}

// Sub returns x - y, wrapping.
func (x Int) Sub(y Int) Int {
	if x.narrow() {
		return New(x.width, x.low-y.low)
	}
	return x.unsignedOp((*big.Int).Sub, y)
}

// Mul returns x * y, wrapping.
func (x Int) Mul(y Int) Int {
	if x.narrow() {
		return New(x.width, x.low*y.low)
	}
	return x.unsignedOp((*big.Int).Mul, y)
}

// Neg returns -x, wrapping.
func (x Int) Neg() Int { return Zero(x.width).Sub(x) }

// Abs returns the magnitude of x's signed value, which always fits as an unsigned one.
func (x Int) Abs() Int {
	if x.IsNegative() {
		return x.Neg()
	}
	return x
}

// UDiv returns the unsigned quotient. Like all divisions, it panics if y is 0.
func (x Int) UDiv(y Int) Int {
	if x.narrow() {
		return New(x.width, x.low/y.low)
	}
	return x.unsignedOp((*big.Int).Quo, y)
}

// URem returns the unsigned remainder.
func (x Int) URem(y Int) Int {
	if x.narrow() {
		return New(x.width, x.low%y.low)
	}
	return x.unsignedOp((*big.Int).Rem, y)
}

// SDiv returns the signed quotient, rounded toward zero. The least value divided by -1 wraps.
func (x Int) SDiv(y Int) Int {
	if x.narrow() {
		return FromInt64(x.width, x.Int64()/y.Int64())
	}
	return x.signedOp((*big.Int).Quo, y)
}

// SRem returns the signed remainder, which has the sign of x.
func (x Int) SRem(y Int) Int {
	if x.narrow() {
		return FromInt64(x.width, x.Int64()%y.Int64())
	}
	return x.signedOp((*big.Int).Rem, y)
}

// Inverse returns the y for which x*y wraps to 1. Only odd numbers have one.
func (x Int) Inverse() (y Int, ok bool) {
	if !x.Bit(0) {
		return Int{}, false
	}
	// An odd number is its own inverse modulo 8, and each Newton step doubles the correct bits.
	y = x
	for correct := 3; correct < x.width; correct *= 2 {
		y = y.Mul(New(x.width, 2).Sub(x.Mul(y)))
	}
	return y, true
}

// UAddOverflow returns x + y and whether the unsigned sum wrapped.
func (x Int) UAddOverflow(y Int) (Int, bool) {
	sum := x.Add(y)
	return sum, sum.ULT(x)
}

// SAddOverflow returns x + y and whether the signed sum wrapped.
func (x Int) SAddOverflow(y Int) (Int, bool) {
	sum := x.Add(y)
	return sum, x.IsNegative() == y.IsNegative() && sum.IsNegative() != x.IsNegative()
}

// USubOverflow returns x - y and whether the unsigned difference wrapped.
func (x Int) USubOverflow(y Int) (Int, bool) { return x.Sub(y), x.ULT(y) }

// SSubOverflow returns x - y and whether the signed difference wrapped.
func (x Int) SSubOverflow(y Int) (Int, bool) {
	diff := x.Sub(y)
	return diff, x.IsNegative() != y.IsNegative() && diff.IsNegative() != x.IsNegative()
}

// UMulOverflow returns x * y and whether the unsigned product wrapped.
func (x Int) UMulOverflow(y Int) (Int, bool) {
	if x.narrow() {
		high, low := bits.Mul64(x.low, y.low)
		return New(x.width, low), high != 0 || bits.Len64(low) > x.width
	}
	v := x.BigUnsigned()
	v.Mul(v, y.BigUnsigned())
	return FromBig(x.width, v), v.BitLen() > x.width
}

// SMulOverflow returns x * y and whether the signed product wrapped.
func (x Int) SMulOverflow(y Int) (Int, bool) {
	magnitude, overflow := x.Abs().UMulOverflow(y.Abs())
	if x.IsNegative() == y.IsNegative() {
		return magnitude, overflow || magnitude.IsNegative()
	}
	return magnitude.Neg(), overflow || magnitude.UGT(MinSigned(x.width))
}

// UShlOverflow returns x << n and whether a set bit was lost, or n is the width or more.
func (x Int) UShlOverflow(n int) (Int, bool) {
	return x.Shl(n), n >= x.width || n > x.LeadingZeros()
}

// SShlOverflow returns x << n and whether the signed value wrapped, or n is the width or more.
func (x Int) SShlOverflow(n int) (Int, bool) { return x.Shl(n), n >= x.SignBits() }
