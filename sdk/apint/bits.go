package apint

import (
	"math/big"
	"math/bits"
)

// And returns x & y.
func (x Int) And(y Int) Int {
	if x.narrow() {
		return Int{width: x.width, low: x.low & y.low}
	}
	return x.unsignedOp((*big.Int).And, y)
}

// Or returns x | y.
func (x Int) Or(y Int) Int {
	if x.narrow() {
		return Int{width: x.width, low: x.low | y.low}
	}
	return x.unsignedOp((*big.Int).Or, y)
}

// Xor returns x ^ y.
func (x Int) Xor(y Int) Int {
	if x.narrow() {
		return Int{width: x.width, low: x.low ^ y.low}
	}
	return x.unsignedOp((*big.Int).Xor, y)
}

// Not returns x with every bit flipped.
func (x Int) Not() Int { return x.Xor(AllOnes(x.width)) }

// Shl returns x shifted left; 0 if n is the width or more.
func (x Int) Shl(n int) Int {
	if x.narrow() {
		return New(x.width, x.low<<uint(n))
	}
	v := x.BigUnsigned()
	return FromBig(x.width, v.Lsh(v, min(uint(n), uint(x.width))))
}

// LShr returns x shifted right, filling with zeros.
func (x Int) LShr(n int) Int {
	if x.narrow() {
		return Int{width: x.width, low: x.low >> uint(n)}
	}
	v := x.BigUnsigned()
	return FromBig(x.width, v.Rsh(v, uint(n)))
}

// AShr returns x shifted right, filling with the sign bit.
func (x Int) AShr(n int) Int {
	if x.narrow() {
		return FromInt64(x.width, x.Int64()>>uint(n))
	}
	v := x.BigSigned()
	return FromBig(x.width, v.Rsh(v, uint(n)))
}

// Bit reports whether bit n is set; bit 0 is the least significant.
func (x Int) Bit(n int) bool {
	if n < wordBits {
		return x.low>>uint(n)&1 != 0
	}
	n -= wordBits
	return n/8 < len(x.high) && x.high[n/8]>>(n%8)&1 != 0
}

// ActiveBits returns the least width that holds x's unsigned value.
func (x Int) ActiveBits() int {
	if x.high == "" {
		return bits.Len64(x.low)
	}
	last := len(x.high) - 1
	return wordBits + 8*last + bits.Len8(x.high[last])
}

// SignificantBits returns the least width that holds x's signed value.
func (x Int) SignificantBits() int { return x.width - x.SignBits() + 1 }

// SignBits returns the number of leading bits that equal the sign bit.
func (x Int) SignBits() int {
	if x.IsNegative() {
		return x.LeadingOnes()
	}
	return x.LeadingZeros()
}

// LeadingZeros returns the number of clear bits above the highest set bit.
func (x Int) LeadingZeros() int { return x.width - x.ActiveBits() }

// LeadingOnes returns the number of set bits above the highest clear bit.
func (x Int) LeadingOnes() int { return x.Not().LeadingZeros() }

// TrailingZeros returns the number of clear bits below the lowest set bit; the width for 0.
func (x Int) TrailingZeros() int {
	if x.low != 0 {
		return bits.TrailingZeros64(x.low)
	}
	for i := range len(x.high) {
		if x.high[i] != 0 {
			return wordBits + 8*i + bits.TrailingZeros8(x.high[i])
		}
	}
	return x.width
}

// TrailingOnes returns the number of set bits below the lowest clear bit.
func (x Int) TrailingOnes() int { return x.Not().TrailingZeros() }

// OnesCount returns the number of set bits.
func (x Int) OnesCount() int {
	n := bits.OnesCount64(x.low)
	for i := range len(x.high) {
		n += bits.OnesCount8(x.high[i])
	}
	return n
}

// IsPowerOfTwo reports whether exactly one bit is set. [Int.TrailingZeros] is then the logarithm.
func (x Int) IsPowerOfTwo() bool { return x.OnesCount() == 1 }
