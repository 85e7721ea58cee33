package strength

import (
	"fmt"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/tests/llvmtest"
)

// slowUnits is a machine with a slow multiplier, a slower divider, and immediates of 12 bits.
type slowUnits struct{ tti.Generic }

func (u slowUnits) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	switch cost := u.Generic.Arithmetic(c, q); {
	case c.Kind == tti.CodeSize:
		return cost
	case q.Op == ir.Mul:
		return 8
	case cost == tti.Expensive:
		return 40
	default:
		return cost
	}
}

func (slowUnits) Immediate(_ tti.Context, q *tti.Query, operand int) tti.Cost {
	if q.Operands[operand].Int.Abs().ActiveBits() < 12 {
		return tti.Free
	}
	return 2
}

var onSlowUnits = passtest.WithCostModel(sdk.CostModel{Name: "slow", For: func(tti.Subtarget) tti.Provider { return slowUnits{} }})

func TestGolden(t *testing.T) {
	passtest.Golden(t, "testdata/generic", Pass)
	onSlowUnits.Golden(t, "testdata/slow-multiplier", Pass)
}

// noArithmetic can compile none, though a division would take the longest.
type noArithmetic struct{ tti.Generic }

func (n noArithmetic) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	return tti.Invalid.Plus(n.Generic.Arithmetic(c, q))
}

func TestInvalidReplacementIsNeverCheaper(t *testing.T) {
	model := sdk.CostModel{Name: "none", For: func(tti.Subtarget) tti.Provider { return noArithmetic{} }}
	const source = "define i8 @f(i8 %x) {\n  %q = udiv i8 %x, 2\n  ret i8 %q\n}\n"
	if got := passtest.WithCostModel(model).Apply(t, source, Pass).IR; got != source {
		t.Errorf("got\n%s", got)
	}
}

// TestVectorsKeepTheirValues runs what the evaluator of the other tests does not: vectors, and each result feeding the next.
func TestVectorsKeepTheirValues(t *testing.T) {
	var source strings.Builder
	source.WriteString("@format = constant [4 x i8] c\"%x\\0A\\00\"\ndeclare i32 @printf(ptr, ...)\ndefine void @f(<4 x i32> %x) {\n")
	constants := []string{"splat (i32 1)", "splat (i32 -8)", "splat (i32 7)", "splat (i32 -2147483648)", "<i32 1, i32 2, i32 64, i32 -2147483648>"}
	for i, constant := range constants {
		for _, op := range []string{"mul", "udiv", "sdiv", "urem", "srem"} {
			name := fmt.Sprint("%", op, i)
			fmt.Fprintf(&source, "  %s = %s <4 x i32> %%x, %s\n  %[1]s.3 = mul <4 x i32> %[1]s, splat (i32 3)\n", name, op, constant)
			fmt.Fprintf(&source, "  %s.all = call i32 @llvm.vector.reduce.xor.v4i32(<4 x i32> %[1]s.3)\n", name)
			fmt.Fprintf(&source, "  call i32 (ptr, ...) @printf(ptr @format, i32 %s.all)\n", name)
		}
	}
	source.WriteString(`  ret void
}
define i32 @main() {
  call void @f(<4 x i32> <i32 -2147483648, i32 -1, i32 2147483647, i32 -2147483648>)
  call void @f(<4 x i32> <i32 -49, i32 48, i32 -9, i32 1000003>)
  ret i32 0
}`)
	result := onSlowUnits.Apply(t, source.String(), Pass)
	if got := result.Counters["Number of operations reduced"]; got != 48 {
		t.Errorf("%d operations were reduced, want all but the two signed ones by different lanes", got)
	}
	if got, want := llvmtest.Execute(t, result.IR), llvmtest.Execute(t, source.String()); got != want {
		t.Errorf("the program prints %q, and printed %q", got.Stdout, want.Stdout)
	}
}
