package ir

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// float appends a floating-point constant. Only float and double have a decimal spelling.
func (p *printer) float(c *Constant) {
	switch c.typ.kind {
	case FloatType:
		p.double(widenFloat(uint32(c.bits)))
	case DoubleType:
		p.double(c.bits)
	case HalfType:
		p.text("0xH")
		p.hex(c.bits, 4)
	case BFloatType:
		p.text("0xR")
		p.hex(c.bits, 4)
	case FP80Type:
		p.text("0xK")
		p.hex(c.Bits().LShr(64).Uint64(), 4)
		p.hex(c.bits, 16)
	default:
		if c.typ.kind == FP128Type {
			p.text("0xL")
		} else {
			p.text("0xM")
		}
		p.hex(c.bits, 16)
		p.hex(c.Bits().LShr(64).Uint64(), 16)
	}
}

// widenFloat returns the double that equals a float. Unlike a conversion, it leaves a signalling NaN signalling.
func widenFloat(encoding uint32) uint64 {
	if v := float64(math.Float32frombits(encoding)); !math.IsNaN(v) {
		return math.Float64bits(v)
	}
	return uint64(encoding>>31)<<63 | 0x7ff<<52 | uint64(encoding&(1<<23-1))<<29
}

func (p *printer) double(encoding uint64) {
	v := math.Float64frombits(encoding)
	digits, exponent, ok := sixDigits(math.Abs(v))
	if !ok {
		p.text("0x")
		p.hex(encoding, (bits.Len64(encoding)+3)/4)
		return
	}
	p.textIf(math.Signbit(v), "-")
	text := strconv.FormatUint(digits, 10)
	p.char(text[0])
	p.char('.')
	p.text(text[1:])
	p.text("000000"[len(text)-1:])
	if exponent += len(text) - 1; exponent < 0 {
		p.text("e-")
		exponent = -exponent
	} else {
		p.text("e+")
	}
	p.textIf(exponent < 10, "0")
	p.unsigned(uint64(exponent))
}

// sixDigits rounds v, which is not negative, to digits * 10^exponent as LLVM
// does, and reports whether that reads back as v. Only then is v written in decimal.
func sixDigits(v float64) (digits uint64, exponent int, ok bool) {
	if v < 1e6 && v == math.Trunc(v) {
		return uint64(v), 0, true
	}
	if math.IsInf(v, 0) || math.IsNaN(v) {
		return 0, 0, false
	}
	const smallestNormal = 0x1p-1022
	var scratch [32]byte
	shortest := strconv.AppendFloat(scratch[:0], v, 'e', -1, 64)
	if v >= smallestNormal && bytes.IndexByte(shortest, 'e') > len("1.23456") {
		return 0, 0, false // spares most numbers the exact arithmetic
	}
	digits, exponent = leadingDigits(v)
	for digits >= 1e7 {
		digits, exponent = digits/10, exponent+1
	}
	if digits >= 1e6 {
		digits, exponent = (digits+5)/10, exponent+1
	}
	back, err := strconv.ParseFloat(strconv.FormatUint(digits, 10)+"e"+strconv.Itoa(exponent), 64)
	return digits, exponent, err == nil && back == v
}

// leadingDigits returns v as about digits * 10^exponent, cut off where LLVM
// cuts before it rounds. That can leave just six digits and so nothing to round
// by, which is why 0.7 (0.69999...) is written in hexadecimal and 0.3 is not.
func leadingDigits(v float64) (digits uint64, exponent int) {
	const keptBits = 20
	power := func(base int64, n int) *big.Int {
		return new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(n)), nil)
	}

	// The denominator is 2^places, so v is numerator * 5^places / 10^places.
	fraction := new(big.Rat).SetFloat64(v)
	places := fraction.Denom().BitLen() - 1
	exact := new(big.Int).Mul(fraction.Num(), power(5, places))

	cut := max(exact.BitLen()-keptBits, 0) * 59 / 196 // just under log10(2)
	return exact.Quo(exact, power(10, cut)).Uint64(), cut - places
}
