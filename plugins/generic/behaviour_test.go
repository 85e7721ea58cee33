package generic

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/tests/llvmtest"
)

const graphSlots = 3

// A graphWriter writes functions with arbitrary control flow over a few allocas: irreducible
// loops, repeated edges, empty and unreachable blocks. Each backward edge burns fuel, so they end.
type graphWriter struct {
	strings.Builder
	rng    *rand.Rand
	values int
}

func (w *graphWriter) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *graphWriter) value(format string, args ...any) string {
	w.values++
	w.line("  %%v%d = %s", w.values, fmt.Sprintf(format, args...))
	return fmt.Sprintf("%%v%d", w.values)
}

func (w *graphWriter) operand() string {
	if w.rng.IntN(3) == 0 {
		return fmt.Sprint(w.rng.IntN(3))
	}
	return w.value("load i32, ptr %%s%d", w.rng.IntN(graphSlots))
}

func (w *graphWriter) function(name string, blocks int) {
	w.line("define i32 @%s(i32 %%x) {\n  %%fuel = alloca i32\n  store i32 20, ptr %%fuel", name)
	for s := range graphSlots {
		w.line("  %%s%d = alloca i32\n  store i32 %s, ptr %%s%d", s, []string{"%x", "1"}[s%2], s)
	}
	w.line("  br label %%b0")
	for b := range blocks {
		w.line("b%d:", b)
		w.body()
		w.terminator(b, blocks)
	}
	w.line("b%d:", blocks)
	sum := "0"
	for s := range graphSlots {
		sum = w.value("add i32 %s, %s", w.value("mul i32 %s, 31", sum), w.value("load i32, ptr %%s%d", s))
	}
	w.line("  ret i32 %s\n}", sum)
}

func (w *graphWriter) body() {
	for range w.rng.IntN(3) {
		v := w.operand()
		if w.rng.IntN(3) == 0 {
			v = w.value("%s i32 %s, %s", []string{"add", "sub", "xor"}[w.rng.IntN(3)], v, w.operand())
		}
		w.line("  store i32 %s, ptr %%s%d", v, w.rng.IntN(graphSlots))
	}
}

func (w *graphWriter) terminator(b, blocks int) {
	ahead := func() string { return fmt.Sprintf("label %%b%d", min(b+1+w.rng.IntN(3), blocks)) }
	switch w.rng.IntN(6) {
	case 0:
		fuel := w.value("sub i32 %s, 1", w.value("load i32, ptr %%fuel"))
		w.line("  store i32 %s, ptr %%fuel", fuel)
		w.line("  br i1 %s, label %%b%d, %s", w.value("icmp sgt i32 %s, 0", fuel), w.rng.IntN(b+1), ahead())
	case 1:
		w.line("  br i1 %s, %s, %s", w.value("icmp slt i32 %s, %s", w.operand(), w.operand()), ahead(), ahead())
	case 2:
		w.line("  switch i32 %s, %s [ i32 0, %s i32 1, %s ]", w.operand(), ahead(), ahead(), ahead())
	default:
		w.line("  br %s", ahead())
	}
}

// randomGraphs returns a program that prints the results of many such functions.
func randomGraphs(seed uint64) string {
	const functions = 150
	w := graphWriter{rng: rand.New(rand.NewPCG(seed, 0))}
	for f := range functions {
		w.function(fmt.Sprint("f", f), 2+w.rng.IntN(20))
	}
	w.line(`@format = constant [4 x i8] c"%%d\0A\00"`)
	w.line("declare i32 @printf(ptr, ...)\ndefine i32 @main() {")
	for f := range functions {
		for x := range 4 {
			w.value("call i32 (ptr, ...) @printf(ptr @format, i32 %s)", w.value("call i32 @f%d(i32 %d)", f, x-1))
		}
	}
	w.line("  ret i32 0\n}")
	return w.String()
}

func TestRandomGraphsKeepTheirBehaviour(t *testing.T) {
	source := randomGraphs(1)
	pipelines := map[string][]sdk.AnyPass{
		"mem2reg":     {mem2reg},
		"simplifycfg": {simplifycfg},
		"lcssa":       {mem2reg, lcssa},
		"loops":       {mem2reg, loopSimplify, lcssa},
		"all":         {mem2reg, simplifycfg, instsimplify, simplifycfg, dce},
	}
	outputs := map[string]string{}
	for name, passes := range pipelines {
		outputs[name] = passtest.Apply(t, source, passes...).IR // which verifies it, even without LLVM
	}
	want := llvmtest.Execute(t, source)
	for name, output := range outputs {
		if llvmtest.Execute(t, output) != want {
			t.Errorf("the program prints something else after %s", name)
		}
	}
}

func TestMem2RegNeedsNoMorePhisThanLLVM(t *testing.T) {
	source := randomGraphs(2)
	ours, theirs := passtest.Apply(t, source, mem2reg).IR, llvmtest.Run(t, source, "opt", "-passes=mem2reg", "-S")
	if got, want := strings.Count(ours, " = phi "), strings.Count(theirs, " = phi "); got > want || strings.Contains(ours, "alloca") {
		t.Errorf("%d phis and %d allocas are left; LLVM leaves %d phis", got, strings.Count(ours, "alloca"), want)
	}
}

func TestLoopsAndTheirFormsAreLLVMs(t *testing.T) {
	source := passtest.Apply(t, randomGraphs(3), mem2reg).IR
	sorted := func(text string) []string { // the order of sibling loops means nothing
		return slices.Sorted(strings.Lines(text))
	}
	theirs := llvmtest.Exec(t, source, llvmtest.Tool(t, "opt"), "-passes=print<loops>", "-disable-output").Stderr
	if ours := passtest.Apply(t, source, printLoops).Output; !strings.Contains(ours, "depth 3") || !slices.Equal(sorted(ours), sorted(theirs)) {
		t.Errorf("the loops are\n%.2000s\nand LLVM's are\n%.2000s", ours, theirs)
	}
	// LLVM's passes add nothing to what is in form already. Its loop-simplify also removes, so only the new names count.
	formed := passtest.Apply(t, source, instnamer, loopSimplify, lcssa).IR
	again := llvmtest.Run(t, formed, "opt", "-passes=lcssa,loop-simplify", "-S")
	for _, suffix := range []string{".lcssa", ".preheader", ".backedge", ".loopexit"} {
		definition := regexp.MustCompile(`(?m)^ *\S*\` + suffix + `\d*(:| =)`)
		if before, after := len(definition.FindAllString(formed, -1)), len(definition.FindAllString(again, -1)); before == 0 || after > before {
			t.Errorf("%d names end in %s, and %d after LLVM's passes", before, suffix, after)
		}
	}
}

func TestExpandedConstantsKeepTheirValues(t *testing.T) {
	for _, name := range []string{"aggregates", "phis", "vectors"} {
		source, err := os.ReadFile("testdata/expand-constexpr/" + name + ".ll")
		if err != nil {
			t.Fatal(err)
		}
		expanded := passtest.Apply(t, string(source), expandConstexpr).IR
		if got, want := llvmtest.Execute(t, expanded), llvmtest.Execute(t, string(source)); got != want {
			t.Errorf("%s prints %q, and printed %q", name, got.Stdout, want.Stdout)
		}
	}
}
