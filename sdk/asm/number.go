package asm

import (
	"math"
	"math/big"
	"strconv"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// integer reads an integer literal. As in LLVM, one that is too large for the width wraps round.
func (p *parser) integer(width int) apint.Int {
	if p.tok != tokInt || p.num > math.MaxInt64 || width > maxCheapWidth {
		value := p.bigInteger()
		if value.Sign() < 0 && width > maxCheapWidth && p.wideBytes.Add(int64(width/8)) > maxWideBytes {
			// No one constant is to blame, and which of them comes last depends on timing.
			p.failAt(0, "the module's wide negative constants take too much memory (the limit is %d MiB)", maxWideBytes>>20)
		}
		return apint.FromBig(width, value)
	}
	value := int64(p.num)
	if p.text[0] == '-' {
		value = -value
	}
	p.next()
	return apint.FromInt64(width, value)
}

func (p *parser) bigInteger() *big.Int {
	if p.tok != tokInt && p.tok != tokHexInt {
		p.expected("an integer")
	}
	if len(p.text) > maxDigits {
		p.fail("integer is too long (the limit is %d digits)", maxDigits)
	}
	value := new(big.Int)
	if p.tok == tokInt {
		value.SetString(p.text, 10)
	} else if value.SetString(p.text[len("u0x"):], 16); p.text[0] == 's' && value.Sign() != 0 {
		// LLVM takes the highest bit that is set as the sign.
		value.Sub(value, new(big.Int).Lsh(big.NewInt(1), uint(value.BitLen())))
	}
	p.next()
	return value
}

// hexFloatTypes gives the type whose bits follow each letter after "0x".
var hexFloatTypes = [256]ir.TypeKind{
	'H': ir.HalfType, 'R': ir.BFloatType, 'K': ir.FP80Type, 'L': ir.FP128Type, 'M': ir.PPCFP128Type,
}

// float reads a floating-point literal, and returns its encoding as a t.
func (p *parser) float(t *ir.Type) apint.Int {
	var bits apint.Int
	switch kind := hexFloatTypes[at(p.text, 2)]; {
	case kind == t.Kind():
		bits = p.hexFloat(t, p.text[len("0xH"):])
	case kind != 0 || t.Width() > 64:
		p.fail("floating-point constant is not in the format of '%s'", t)
	default:
		encoding, exact := narrow(p.double(), t.Kind())
		if !exact {
			p.fail("floating-point constant is not exact as a '%s'", t)
		}
		bits = apint.New(t.Width(), encoding)
	}
	p.next()
	return bits
}

// double returns the bits of the current token, a literal in the format of double.
func (p *parser) double() uint64 {
	if at(p.text, 1) == 'x' {
		return p.hexWord(p.text[len("0x"):], 64)
	}
	value, _ := strconv.ParseFloat(p.text, 64) // overflow gives infinity, as in LLVM
	return math.Float64bits(value)
}

func (p *parser) hexWord(digits string, width int) uint64 {
	word, err := strconv.ParseUint(digits, 16, width)
	if err != nil {
		p.fail("malformed hexadecimal constant")
	}
	return word
}

// hexFloat decodes the digits of a type's own format. Those of a 128-bit type give the low word first.
func (p *parser) hexFloat(t *ir.Type, digits string) apint.Int {
	var low, high uint64
	switch width := t.Width(); {
	case width == 16:
		low = p.hexWord(digits, 16)
	case width == 80:
		split := min(4, len(digits))
		high, low = p.hexWord(digits[:split], 16), p.hexWord("0"+digits[split:], 64)
	case len(digits) < 16:
		high = p.hexWord(digits, 64)
	default:
		low, high = p.hexWord(digits[:16], 64), p.hexWord("0"+digits[16:], 64)
	}
	bits := apint.New(t.Width(), low)
	if high != 0 {
		bits = bits.Or(apint.New(t.Width(), high).Shl(64))
	}
	return bits
}

// narrow converts the bits of a double to a format that is no wider, and reports whether nothing was lost.
// It works on the bits because the processor would quieten a signalling NaN.
func narrow(double uint64, to ir.TypeKind) (encoding uint64, exact bool) {
	const doubleFraction, doubleBias, doubleInfinite = 52, 1023, 0x7ff
	var exponentBits, fractionBits int
	switch to {
	case ir.HalfType:
		exponentBits, fractionBits = 5, 10
	case ir.BFloatType:
		exponentBits, fractionBits = 8, 7
	case ir.FloatType:
		exponentBits, fractionBits = 8, 23
	default:
		return double, true
	}
	infinite := 1<<exponentBits - 1
	exponent, fraction := int(double>>doubleFraction&doubleInfinite), double&(1<<doubleFraction-1)
	shift := doubleFraction - fractionBits

	switch rebiased := exponent - doubleBias + infinite/2; {
	case exponent == doubleInfinite:
		exponent = infinite
	case exponent == 0 && fraction == 0:
	case rebiased >= infinite:
		return 0, false
	case rebiased > 0:
		exponent = rebiased
	default: // subnormal, so the leading one is stored
		exponent, fraction, shift = 0, fraction|1<<doubleFraction, shift+1-rebiased
	}
	sign := double >> 63 << (exponentBits + fractionBits)
	return sign | uint64(exponent)<<fractionBits | fraction>>shift, fraction>>shift<<shift == fraction
}
