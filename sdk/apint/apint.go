// Package apint provides integers of any fixed bit width, as LLVM IR has them:
// two's complement, wrapping, with signedness in the operation and not the value.
//
// An [Int] is immutable and comparable, so it works with == and as a map key.
// Up to 64 bits nothing allocates; wider arithmetic goes through math/big.
// Both operands of a binary operation must have the same width.
package apint

import (
	"bytes"
	"encoding/binary"
	"math/big"
	"slices"
	"strconv"
)

// wordBits is the greatest width that fits in Int.low alone.
const wordBits = 64

// Int is an integer of a fixed width. The zero Int has width 0.
type Int struct {
	width int
	low   uint64 // bits at and above width are zero
	high  string // further little-endian bytes, without trailing zeros
}

// New returns v, zero-extended or truncated to width bits.
func New(width int, v uint64) Int {
	if width < wordBits {
		v &= 1<<uint(width) - 1
	}
	return Int{width: width, low: v}
}

// FromInt64 returns v, sign-extended or truncated to width bits.
func FromInt64(width int, v int64) Int {
	if width > wordBits && v < 0 {
		return FromBig(width, big.NewInt(v))
	}
	return New(width, uint64(v))
}

// FromBool returns the 1-bit integer for b.
func FromBool(b bool) Int {
	if b {
		return One(1)
	}
	return Zero(1)
}

// FromParts is the inverse of [Int.Parts]. Bits beyond width are dropped.
func FromParts(width int, low uint64, high string) Int {
	x := New(width, low)
	if width <= wordBits || high == "" {
		return x
	}
	x.high = high
	if high[len(high)-1] != 0 && x.ActiveBits() <= width {
		return x
	}
	return FromBig(width, x.BigUnsigned())
}

// FromBig returns v modulo 2^width.
func FromBig(width int, v *big.Int) Int {
	if v.IsUint64() {
		return New(width, v.Uint64())
	}
	if v.Sign() < 0 || v.BitLen() > width {
		mask := powerOfTwo(width)
		v = mask.And(v, mask.Sub(mask, big.NewInt(1)))
	}
	buf := v.FillBytes(make([]byte, max(8, (v.BitLen()+7)/8)))
	slices.Reverse(buf)
	return Int{width, binary.LittleEndian.Uint64(buf), string(bytes.TrimRight(buf[8:], "\x00"))}
}

// Zero returns 0.
func Zero(width int) Int { return Int{width: width} }

// One returns 1.
func One(width int) Int { return New(width, 1) }

// AllOnes returns -1, which is also the greatest unsigned value.
func AllOnes(width int) Int { return FromInt64(width, -1) }

// MinSigned returns the least signed value: only the sign bit is set.
func MinSigned(width int) Int { return OneBit(width, width-1) }

// MaxSigned returns the greatest signed value.
func MaxSigned(width int) Int { return LowBits(width, width-1) }

// OneBit returns 1 << n.
func OneBit(width, n int) Int { return One(width).Shl(n) }

// LowBits returns the value whose n lowest bits are set.
func LowBits(width, n int) Int { return AllOnes(width).LShr(width - min(n, width)) }

// HighBits returns the value whose n highest bits are set.
func HighBits(width, n int) Int { return AllOnes(width).Shl(width - min(n, width)) }

// Width returns the number of bits.
func (x Int) Width() int { return x.width }

// Parts returns the low 64 bits and the further little-endian bytes, without trailing zeros.
func (x Int) Parts() (low uint64, high string) { return x.low, x.high }

// Uint64 returns x zero-extended or truncated to 64 bits.
func (x Int) Uint64() uint64 { return x.low }

// Int64 returns x sign-extended or truncated to 64 bits.
func (x Int) Int64() int64 {
	unused := uint(max(0, wordBits-x.width))
	return int64(x.low<<unused) >> unused
}

// IsUint64 reports whether [Int.Uint64] is x's unsigned value.
func (x Int) IsUint64() bool { return x.high == "" }

// IsInt64 reports whether [Int.Int64] is x's signed value.
func (x Int) IsInt64() bool { return x.narrow() || x.SignificantBits() <= wordBits }

// BigUnsigned returns x's unsigned value in a new big.Int.
func (x Int) BigUnsigned() *big.Int {
	buf := binary.LittleEndian.AppendUint64(make([]byte, 0, 8+len(x.high)), x.low)
	buf = append(buf, x.high...)
	slices.Reverse(buf)
	return new(big.Int).SetBytes(buf)
}

// BigSigned returns x's signed value in a new big.Int.
func (x Int) BigSigned() *big.Int {
	v := x.BigUnsigned()
	if x.IsNegative() {
		v.Sub(v, powerOfTwo(x.width))
	}
	return v
}

// AppendSigned appends x's signed value in decimal.
func (x Int) AppendSigned(buf []byte) []byte {
	if x.narrow() {
		return strconv.AppendInt(buf, x.Int64(), 10)
	}
	return x.BigSigned().Append(buf, 10)
}

// AppendUnsigned appends x's unsigned value in decimal.
func (x Int) AppendUnsigned(buf []byte) []byte {
	if x.IsUint64() {
		return strconv.AppendUint(buf, x.low, 10)
	}
	return x.BigUnsigned().Append(buf, 10)
}

// String returns x's signed value in decimal, as IR spells it.
func (x Int) String() string { return string(x.AppendSigned(nil)) }

// ZExt returns x zero-extended to width bits, or truncated if that is narrower.
func (x Int) ZExt(width int) Int { return FromParts(width, x.low, x.high) }

// SExt returns x sign-extended to width bits, or truncated if that is narrower.
func (x Int) SExt(width int) Int {
	if x.narrow() || width <= wordBits {
		return FromInt64(width, x.Int64())
	}
	return FromBig(width, x.BigSigned())
}

// Trunc returns the low width bits of x.
func (x Int) Trunc(width int) Int { return x.ZExt(width) }

func (x Int) narrow() bool { return x.width <= wordBits }

func powerOfTwo(n int) *big.Int { return new(big.Int).SetBit(new(big.Int), n, 1) }
