package cost_test

import (
	"fmt"
	"math/bits"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/passhost/passhost/plugins/riscv/internal/cost"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/tests/llvmtest"
)

// immediateCost returns the cost of the constant in `op x, value`.
func immediateCost(triple, features string, op ir.Opcode, value int64) tti.Cost {
	m := ir.NewModule()
	i64 := m.Int(64)
	c := tti.Context{Provider: cost.New(tti.Subtarget{Triple: triple, Features: features}), Layout: m.Layout()}
	return c.Cost(tti.ImmediateOf(tti.NewQuery(op, i64, tti.Unknown(i64), tti.OperandOf(ir.ConstInt(i64, value))), 1))
}

func TestImmediate(t *testing.T) {
	for _, test := range []struct {
		triple, features string
		op               ir.Opcode
		value            int64
		want             tti.Cost
	}{
		{"riscv64", "", ir.Add, 2047, 0},
		{"riscv64", "", ir.Add, 2048, 2},
		{"riscv64", "", ir.Sub, 2048, 0},
		{"riscv64", "", ir.Add, 4096, 1},
		{"riscv64", "", ir.Shl, 63, 0},
		{"riscv64", "", ir.Mul, 4097, 0},
		{"riscv64", "", ir.Mul, 11, 1},
		{"riscv64", "", ir.UDiv, 0x12345678, 2},
		{"riscv64", "", ir.And, 0xffff, 2},
		{"riscv64", "+zbb", ir.And, 0xffff, 0},
		{"riscv64", "", ir.And, 0xffffffff, 2},
		{"riscv64", "+zba", ir.And, 0xffffffff, 0},
		{"riscv64", "", ir.Or, 1 << 40, 2},
		{"riscv64", "+zbs", ir.Or, 1 << 40, 0},
		{"riscv64", "+zbs", ir.Add, 1 << 40, 1},
		{"riscv64", "", ir.Add, 0x123456789abcdef1, 8},
		{"riscv32", "", ir.Add, 0x123456789abcdef1, 4},
	} {
		if got := immediateCost(test.triple, test.features, test.op, test.value); got != test.want {
			t.Errorf("%s %s: %s with %#x costs %v, want %v", test.triple, test.features, test.op, test.value, got, test.want)
		}
	}
}

// TestImmediateAgainstAssembler compares with the length of what LLVM's assembler makes of li.
func TestImmediateAgainstAssembler(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	values := make([]int64, 5**functions)
	var source strings.Builder
	for i := range values {
		// A run of random bits anywhere among zeros or ones.
		values[i] = int64(bits.RotateLeft64(random.Uint64()>>random.IntN(64)|1, random.IntN(64))) ^ -int64(random.IntN(2))
		fmt.Fprintf(&source, "li a0, %d\nebreak\n", values[i])
	}
	for _, features := range []string{"+m", "+zba", "+zbb", "+zbs", "+zba,+zbb,+zbs"} {
		sequences := strings.Split(llvmtest.Run(t, source.String(), "llvm-mc", "-triple=riscv64", "-mattr="+features), "ebreak")
		for i, value := range values {
			got, want := immediateCost("riscv64", features, ir.UDiv, value), tti.Cost(strings.Count(sequences[i], "\ta0"))
			if got != want {
				t.Errorf("%s: %#x costs %v, want %v:%s", features, uint64(value), got, want, sequences[i])
			}
		}
	}
}
