package cost

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// Immediate implements [tti.Provider]: a constant is free if the instruction
// can hold it, and otherwise costs the instructions that build it in registers.
func (m *Model) Immediate(_ tti.Context, q *tti.Query, operand int) tti.Cost {
	value := q.Operands[operand].Int
	if value.IsZero() || q.Op == ir.GetElementPtr || m.encodes(q, operand, value) {
		return tti.Free
	}
	registers := ceilDiv(value.Width(), m.xlen)
	bytes := value.SExt(registers * m.xlen).BigUnsigned().FillBytes(make([]byte, registers*m.xlen/8))
	total := 0
	for word := range slices.Chunk(bytes, m.xlen/8) {
		if m.xlen == 32 {
			total += m.materialize(int64(int32(binary.BigEndian.Uint32(word))))
		} else {
			total += m.materialize(int64(binary.BigEndian.Uint64(word)))
		}
	}
	return tti.Cost(total)
}

// encodes reports whether some form of the operation needs no register for the constant.
func (m *Model) encodes(q *tti.Query, operand int, value apint.Int) bool {
	if operand == 0 && !q.Op.IsCommutative() && q.Op != ir.ICmp {
		return false
	}
	fits := func(x apint.Int) bool { return x.SignificantBits() <= 12 }
	if q.Operands[operand].Type.IsVector() { // the .vi forms
		return value.SignificantBits() <= 5 && q.Op != ir.Mul && !isIntegerDivision(q.Op)
	}
	switch q.Op {
	case ir.Shl, ir.LShr, ir.AShr:
		return true
	case ir.Add, ir.ICmp:
		return fits(value)
	case ir.Sub:
		return fits(value.Neg())
	case ir.Or, ir.Xor:
		return fits(value) || m.has(zbs) && value.IsPowerOfTwo() // bseti, binvi
	case ir.And:
		lowBits := value.TrailingOnes()
		extends := lowBits == value.ActiveBits() && (lowBits == 16 && m.has(zbb) || lowBits == 32 && m.has(zba))
		return fits(value) || extends || m.has(zbs) && value.Not().IsPowerOfTwo() // zext.h, zext.w, bclri
	case ir.Mul: // a shift, and perhaps a negation, an addition or a subtraction
		one := apint.One(value.Width())
		return value.IsPowerOfTwo() || value.Neg().IsPowerOfTwo() || value.Add(one).IsPowerOfTwo() || value.Sub(one).IsPowerOfTwo()
	}
	return false
}

// materialize returns the length of the shortest sequence found that puts v in a register.
func (m *Model) materialize(v int64) int {
	best := m.buildUp(v)
	if best == 1 || m.xlen == 32 {
		return best
	}
	try := func(start int64, more int) { best = min(best, m.buildUp(start)+more) }
	try(v>>bits.TrailingZeros64(uint64(v)), 1) // slli
	if v > 0 {
		best = min(best, m.shiftDown(v))
	} else {
		best = min(best, m.shiftDown(^v)+1) // not
	}
	if v&0x1800 == 0x1000 && v&0xfff != 0 { // two addi carry into bit 12, which leaves more zeros to shift in
		try(v&^0xfff|0x800, 1)
	}
	if m.has(zbs) { // the upper bits are set or cleared one at a time
		const low = 1<<31 - 1
		try(v&low, bits.OnesCount64(uint64(v&^low)))
		try(v|^low, bits.OnesCount64(uint64(^v&^low)))
	}
	if m.has(zba) { // sh1add, sh2add and sh3add multiply by 3, 5 and 9
		offset := signExtend12(v)
		for _, factor := range [...]int64{3, 5, 9} {
			if v%factor == 0 && fitsSigned(v/factor, 32) {
				try(v/factor, 1)
			}
			if (v-offset)%factor == 0 && fitsSigned((v-offset)/factor, 32) {
				try((v-offset)/factor, 2)
			}
		}
	}
	if m.has(zbb) { // li, rori
		for distance := range 64 {
			if start := int64(bits.RotateLeft64(uint64(v), distance)); start < 0 && fitsSigned(start, 12) {
				return 2
			}
		}
	}
	return best
}

// shiftDown returns the length of a sequence that builds a positive v at the top of the register, and ends in srli.
func (m *Model) shiftDown(v int64) int {
	zeros := bits.LeadingZeros64(uint64(v))
	best := min(m.buildUp(v<<zeros), m.buildUp(v<<zeros|(1<<zeros-1)))
	if zeros == 32 && m.has(zba) {
		best = min(best, m.buildUp(int64(int32(v)))) // or in zext.w
	}
	return best + 1
}

// buildUp returns the length of the plain sequence for v: lui and addi, then pairs of slli and addi.
func (m *Model) buildUp(v int64) int {
	offset, add := signExtend12(v), 0
	if offset != 0 {
		add = 1
	}
	switch {
	case v == offset || m.has(zbs) && bits.OnesCount64(uint64(v)) == 1:
		return 1
	case fitsSigned(v, 32):
		return 1 + add
	}
	rest := v - offset
	if fitsSigned(rest, 32) || m.has(zbs) && bits.OnesCount64(uint64(rest)) == 1 {
		return 1 + add
	}
	shift := bits.TrailingZeros64(uint64(rest))
	rest >>= shift
	// The shift is slli, or with Zba slli.uw, which first drops the upper half.
	loadable := func(x int64) bool { return fitsSigned(x, 32) || m.has(zba) && uint64(x)>>32 == 0 }
	switch {
	case shift > 12 && loadable(rest<<12) && fitsSigned(rest, 21):
		return 2 + add // lui supplies twelve of the zeros
	case loadable(rest):
		rest = int64(int32(rest))
	}
	return m.buildUp(rest) + 1 + add
}

func signExtend12(v int64) int64 { return v << 52 >> 52 }

func fitsSigned(v int64, width int) bool { return v<<(64-width)>>(64-width) == v }
