package irce

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/sdk/scev"
	"github.com/passhost/passhost/sdk/transform"
	"github.com/passhost/passhost/tests/llvmtest"
)

var rounds = flag.Int("rounds", 1, "multiply the number of random loops by this")

func TestGolden(t *testing.T) { passtest.Golden(t, "testdata", Pass) }

// TestEveryI8 runs random loops under lli, before and after, with every pair of i8 arguments.
func TestEveryI8(t *testing.T) {
	t.Parallel()
	const functions = 30
	for seed := range *rounds {
		g := &generator{rng: rand.New(rand.NewPCG(uint64(seed), 8)), width: 8, pointers: true}
		var calls strings.Builder
		for i := range functions {
			g.function(fmt.Sprint("f", i), 2)
			fmt.Fprintf(&calls, "  call void @drive(ptr @f%d)\n", i)
		}
		before := strings.Replace(prelude, "declare i1 @tick(i64)", driver, 1) + g.String() + "define i32 @main() {\n" + calls.String() + "  ret i32 0\n}\n"
		after := passtest.Apply(t, before, Pass)
		if constrained := after.Counters["Number of loops constrained"]; constrained < functions/2 {
			t.Errorf("seed %d: only %d loops were constrained", seed, constrained)
		}
		want, got := strings.Fields(llvmtest.Execute(t, before).Stdout), strings.Fields(llvmtest.Execute(t, after.IR).Stdout)
		if len(want) != functions || !slices.Equal(got, want) {
			t.Fatalf("seed %d: the functions' hashes are\n%v\nwant\n%v", seed, got, want)
		}
	}
}

const driver = `
@hash = internal global i64 0
@fuel = internal global i32 0
@format = private constant [6 x i8] c"%llx\0A\00"
declare i32 @printf(ptr, ...)

define internal i1 @tick(i64 %x) {
  %old = load i64, ptr @hash
  %scaled = mul i64 %old, 1000003
  %new = add i64 %scaled, %x
  store i64 %new, ptr @hash
  %fuel = load i32, ptr @fuel
  %less = sub i32 %fuel, 1
  store i32 %less, ptr @fuel
  %more = icmp sgt i32 %less, 0
  ret i1 %more
}

define internal void @drive(ptr %f) {
entry:
  store i64 1, ptr @hash
  br label %loop
loop:
  %pair = phi i16 [ 0, %entry ], [ %next, %loop ]
  %high = lshr i16 %pair, 8
  %a = trunc i16 %high to i8
  %b = trunc i16 %pair to i8
  store i32 600, ptr @fuel
  call void %f(i8 %a, i8 %b)
  %next = add i16 %pair, 1
  %done = icmp eq i16 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  %hash = load i64, ptr @hash
  call i32 (ptr, ...) @printf(ptr @format, i64 %hash)
  ret void
}
`

// TestNothingBecomesUndefined interprets random loops over i4, with arguments that
// may be poison. Wherever the original is defined, the result must do the same.
func TestNothingBecomesUndefined(t *testing.T) {
	t.Parallel()
	const functions = 100
	for seed := range 8 * *rounds {
		g := &generator{rng: rand.New(rand.NewPCG(uint64(seed), 4)), width: 4, flags: true}
		for i := range functions {
			g.function(fmt.Sprint("f", i), 3)
		}
		source := prelude + g.String()
		before, after := parse(t, source), parse(t, passtest.Apply(t, source, Pass).IR)
		defined := 0
		for original := range before.Definitions() {
			f, constrained := original.Open(), after.Global(original.Name()).Open()
			checkLoopForms(t, constrained)
			defined += compareRuns(t, g.rng, f, constrained)
			f.Discard()
			constrained.Discard()
		}
		if defined < functions*runsPerFunction/4 {
			t.Errorf("seed %d: only %d runs were defined", seed, defined)
		}
	}
}

const runsPerFunction = 60

func compareRuns(t *testing.T, rng *rand.Rand, before, after *ir.Function) (defined int) {
	t.Helper()
	original := &interpreter{f: before, rng: rng, observe: checkAnalyses(t, before)}
	for range runsPerFunction {
		var args, sameArgs []ir.Value
		for i, arg := range before.Args() {
			value, otherType := rng.Int64(), after.Args()[i].Type()
			if rng.IntN(8) == 0 && !arg.Attrs().Has(ir.AttrNoUndef) {
				args, sameArgs = append(args, ir.Poison(arg.Type())), append(sameArgs, ir.Poison(otherType))
			} else {
				args, sameArgs = append(args, ir.ConstInt(arg.Type(), value)), append(sameArgs, ir.ConstInt(otherType, value))
			}
		}
		want, err := original.run(args)
		if err != nil {
			continue
		}
		defined++
		got, err := (&interpreter{f: after, rng: rng}).run(sameArgs)
		if err != nil || !slices.EqualFunc(got, want, sameInt) {
			t.Fatalf("with %v: got %v (%v), want %v\n%s\n%s", args, got, err, want, before, after)
		}
	}
	return defined
}

func sameInt(x, y ir.Value) bool { return x.(*ir.Constant).Bits() == y.(*ir.Constant).Bits() }

// checkAnalyses returns an observer that holds each value against its range and its known bits.
// A run that is undefined later on is no excuse: the analyses rely only on what has happened.
func checkAnalyses(t *testing.T, f *ir.Function) func(*ir.Instruction, apint.Int) {
	se := scev.New(f, analysis.Loops(f))
	bits := map[*ir.Instruction]analysis.KnownBits{}
	return func(in *ir.Instruction, value apint.Int) {
		if values := se.FactsAt(in.Block()).Range(se.Of(in)); !values.Contains(value) {
			t.Fatalf("%s is %s, which is not in %s\n%s", in, value, values, f)
		}
		known, ok := bits[in]
		if !ok {
			known = analysis.KnownBitsOf(in)
			bits[in] = known
		}
		if !value.And(known.Zero).Or(value.Not().And(known.One)).IsZero() {
			t.Fatalf("%s is %s, against the known bits %+v\n%s", in, value, known, f)
		}
	}
}

// checkLoopForms requires each loop with a counter or a suffix of the constrainer to be simplified and closed.
func checkLoopForms(t *testing.T, f *ir.Function) {
	t.Helper()
	for _, l := range analysis.Loops(f).All() {
		if !strings.HasSuffix(l.Header.Name(), "loop") && !strings.Contains(l.Header.First().Name(), ".iteration") {
			continue
		}
		if !transform.IsSimplified(l) && (l.Parent == nil || !strings.HasSuffix(l.Parent.Header.Name(), "loop")) {
			t.Fatalf("loop %%%s is not simplified\n%s", l.Header.Name(), f)
		}
		for _, b := range l.Blocks() {
			for in := range b.Instructions() {
				for use := range in.Uses() {
					if !l.Contains(use.Block()) {
						t.Fatalf("%s escapes from its loop\n%s", in, f)
					}
				}
			}
		}
	}
}

func parse(t *testing.T, source string) *ir.Module {
	t.Helper()
	m, err := asm.Parse("generated.ll", []byte(source), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return m
}
