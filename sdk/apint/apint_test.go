package apint

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"
)

var widths = []int{1, 2, 7, 8, 31, 32, 63, 64, 65, 72, 127, 128, 200}

// sample draws a value, favouring those at the edges of the range.
func sample(rng *rand.Rand, width int) Int {
	v := new(big.Int)
	if rng.IntN(2) == 0 {
		v = powerOfTwo([]int{0, width - 1, width, rng.IntN(width)}[rng.IntN(4)])
		return FromBig(width, v.Add(v, big.NewInt(rng.Int64N(5)-2)))
	}
	for i := range rng.IntN(width + 1) {
		v.SetBit(v, i, rng.UintN(2))
	}
	if rng.IntN(2) == 0 {
		v.Neg(v)
	}
	return FromBig(width, v)
}

func forPairs(check func(x, y Int)) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, width := range widths {
		for range 400 {
			check(sample(rng, width), sample(rng, width))
		}
	}
}

func wraps(got Int, exact *big.Int) bool {
	want := new(big.Int).Mod(exact, powerOfTwo(got.Width()))
	return got.BigUnsigned().Cmp(want) == 0 && got == FromBig(got.Width(), want)
}

func TestArithmeticMatchesBig(t *testing.T) {
	exact := func(op func(x, y Int) Int) func(x, y Int) (Int, bool) {
		return func(x, y Int) (Int, bool) { return op(x, y), false }
	}
	ops := []struct {
		name    string
		op      func(x, y Int) (Int, bool)
		value   func(Int) *big.Int
		want    bigOp
		divides bool
	}{
		{"uadd", Int.UAddOverflow, Int.BigUnsigned, (*big.Int).Add, false},
		{"sadd", Int.SAddOverflow, Int.BigSigned, (*big.Int).Add, false},
		{"usub", Int.USubOverflow, Int.BigUnsigned, (*big.Int).Sub, false},
		{"ssub", Int.SSubOverflow, Int.BigSigned, (*big.Int).Sub, false},
		{"umul", Int.UMulOverflow, Int.BigUnsigned, (*big.Int).Mul, false},
		{"smul", Int.SMulOverflow, Int.BigSigned, (*big.Int).Mul, false},
		{"udiv", exact(Int.UDiv), Int.BigUnsigned, (*big.Int).Quo, true},
		{"sdiv", func(x, y Int) (Int, bool) { return x.SDiv(y), x.IsMinSigned() && y.IsAllOnes() }, Int.BigSigned, (*big.Int).Quo, true},
		{"urem", exact(Int.URem), Int.BigUnsigned, (*big.Int).Rem, true},
		{"srem", exact(Int.SRem), Int.BigSigned, (*big.Int).Rem, true},
		{"and", exact(Int.And), Int.BigSigned, (*big.Int).And, false},
		{"or", exact(Int.Or), Int.BigSigned, (*big.Int).Or, false},
		{"xor", exact(Int.Xor), Int.BigSigned, (*big.Int).Xor, false},
	}
	forPairs(func(x, y Int) {
		for _, op := range ops {
			if op.divides && y.IsZero() {
				continue
			}
			got, overflow := op.op(x, y)
			want := op.want(new(big.Int), op.value(x), op.value(y))
			if !wraps(got, want) || overflow != (op.value(got).Cmp(want) != 0) {
				t.Fatalf("%s i%d %v, %v = %v, %v; the exact result is %v", op.name, x.Width(), x, y, got, overflow, want)
			}
		}
	})
}

func TestQueriesMatchBig(t *testing.T) {
	forPairs(func(x, y Int) {
		width, unsigned, signed := x.Width(), x.BigUnsigned(), x.BigSigned()
		n := int(y.Uint64() % uint64(width))
		digits := strings.Repeat("0", width) + unsigned.Text(2)
		digits = digits[len(digits)-width:]
		inverse, odd := x.Inverse()
		shifted, unsignedWrap := x.UShlOverflow(n)
		_, signedWrap := x.SShlOverflow(n)
		for name, ok := range map[string]bool{
			"Mul":           wraps(x.Mul(y), new(big.Int).Mul(signed, y.BigSigned())),
			"UCmp":          x.UCmp(y) == unsigned.Cmp(y.BigUnsigned()),
			"SCmp":          x.SCmp(y) == signed.Cmp(y.BigSigned()),
			"Shl":           wraps(shifted, new(big.Int).Lsh(unsigned, uint(n))),
			"LShr":          wraps(x.LShr(n), new(big.Int).Rsh(unsigned, uint(n))),
			"AShr":          wraps(x.AShr(n), new(big.Int).Rsh(signed, uint(n))),
			"UShlOverflow":  unsignedWrap == (shifted.LShr(n) != x),
			"SShlOverflow":  signedWrap == (shifted.AShr(n) != x),
			"ZExt":          wraps(x.ZExt(width+n), unsigned),
			"SExt":          wraps(x.SExt(width+n), signed),
			"Trunc":         wraps(x.Trunc(n+1), signed),
			"LeadingZeros":  x.LeadingZeros() == width-len(strings.TrimLeft(digits, "0")),
			"LeadingOnes":   x.LeadingOnes() == width-len(strings.TrimLeft(digits, "1")),
			"TrailingZeros": x.TrailingZeros() == width-len(strings.TrimRight(digits, "0")),
			"TrailingOnes":  x.TrailingOnes() == width-len(strings.TrimRight(digits, "1")),
			"OnesCount":     x.OnesCount() == strings.Count(digits, "1"),
			"IsMinSigned":   x.IsMinSigned() == (x == MinSigned(width)),
			"IsAllOnes":     x.IsAllOnes() == !strings.Contains(digits, "0"),
			"IsInt64":       x.IsInt64() == signed.IsInt64(),
			"String":        x.String() == signed.String(),
			"Unsigned":      string(x.AppendUnsigned(nil)) == unsigned.String(),
			"Inverse":       odd == x.Bit(0) && (!odd || x.Mul(inverse).IsOne()),
		} {
			if !ok {
				t.Fatalf("%s is wrong for i%d %v, %v (n = %d)", name, width, x, y, n)
			}
		}
	})
}

func TestFromPartsNormalizes(t *testing.T) {
	if got := FromParts(72, 1, "\x00\xff\x00"); got != One(72) {
		t.Errorf("got %v, want 1", got)
	}
}

func TestNarrowArithmeticDoesNotAllocate(t *testing.T) {
	x := FromInt64(64, -7)
	if n := testing.AllocsPerRun(10, func() { x, _ = x.Not().SExt(64).SMulOverflow(x.AShr(1)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
