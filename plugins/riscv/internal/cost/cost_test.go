package cost_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/plugins/riscv/internal/cost"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/tests/llvmtest"
)

var (
	seed      = flag.Uint64("seed", 1, "the seed of the generated instructions")
	functions = flag.Int("functions", 100, "how many functions to generate for each subtarget")
)

const (
	rv32 = "target datalayout = \"e-m:e-p:32:32-i64:64-n32-S128\"\ntarget triple = \"riscv32\"\n"
	rv64 = "target datalayout = \"e-m:e-p:64:64-i64:64-i128:128-n32:64-S128\"\ntarget triple = \"riscv64\"\n"
)

// A priced is an instruction and its costs: throughput, size, latency, and size and latency, as opt orders them.
type priced struct{ instruction, costs string }

// ourCosts prices every instruction of a module but its returns. A module without a target gets the generic model.
func ourCosts(t *testing.T, module string) []priced {
	t.Helper()
	m, err := asm.Parse("input.ll", []byte(module), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var all []priced
	for fn := range m.Definitions() {
		c := tti.Context{Provider: tti.Generic{}, Layout: m.Layout()}
		if m.Triple != "" {
			c.Provider = cost.New(tti.SubtargetOf(fn, "", ""))
		}
		f := fn.Open()
		var printer ir.Printer
		for in := range f.Instructions() {
			if in.Op() == ir.Ret {
				continue
			}
			// The query takes the way that it would to a plugin.
			q, err := tti.DecodeQuery(ir.NewModule(), tti.Describe(in).Append(nil))
			if err != nil {
				t.Fatalf("%s: %v", in, err)
			}
			k := c.Costs(q)
			costs := fmt.Sprintf("%v %v %v %v", k[tti.Throughput], k[tti.CodeSize], k[tti.Latency], k[tti.SizeAndLatency])
			all = append(all, priced{printer.Instruction(in), costs})
		}
		f.Discard()
	}
	return all
}

var (
	optLine   = regexp.MustCompile(`Found costs of (.*) for: +(\w*)`)
	kindLabel = regexp.MustCompile(`\w+:`)
)

// optCosts returns opt's costs of the instructions that ourCosts prices.
func optCosts(t *testing.T, module string) []string {
	t.Helper()
	result := llvmtest.Exec(t, module, llvmtest.Tool(t, "opt"), "-passes=print<cost-model>", "-cost-kind=all", "-disable-output")
	if result.ExitCode != 0 {
		t.Fatalf("opt failed:\n%s", result.Stderr[max(0, len(result.Stderr)-2000):])
	}
	var all []string
	for _, line := range optLine.FindAllStringSubmatch(result.Stderr, -1) {
		costs := kindLabel.ReplaceAllString(line[1], "")
		if !strings.Contains(costs, " ") {
			costs = strings.TrimSpace(strings.Repeat(costs+" ", int(tti.NumKinds)))
		}
		if line[2] != "ret" {
			all = append(all, costs)
		}
	}
	return all
}

// differences describes each instruction whose costs are not the wanted ones.
func differences(t *testing.T, got []priced, want []string) []string {
	t.Helper()
	if len(got) != len(want) || len(want) == 0 {
		t.Fatalf("priced %d instructions, want %d", len(got), len(want))
	}
	var lines []string
	for i, p := range got {
		if p.costs != want[i] {
			lines = append(lines, fmt.Sprintf("%.200s: got %s, want %s", strings.TrimSpace(p.instruction), p.costs, want[i]))
		}
	}
	return lines
}

var expectation = regexp.MustCompile(`(?m); costs (.*)$`)

// TestGolden checks the files whose instructions end in their costs, and that those are opt's.
func TestGolden(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.ll")
	if err != nil || len(paths) == 0 {
		t.Fatal("no test files", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var want []string
			for _, match := range expectation.FindAllStringSubmatch(string(text), -1) {
				want = append(want, match[1])
			}
			got := ourCosts(t, string(text))
			for _, line := range differences(t, got, want) {
				t.Error(line)
			}
			t.Run("opt", func(t *testing.T) {
				for _, line := range differences(t, got, optCosts(t, string(text))) {
					t.Error(line)
				}
			})
		})
	}
}

// TestAgainstOpt compares random instructions. A few odd ones differ; docs/cost-models.md says which.
func TestAgainstOpt(t *testing.T) {
	const leastShare = 0.995
	equal, total := 0, 0
	for i, s := range []struct{ target, features, vscale string }{
		{rv32, "+c", ""},
		{rv32, "+m,+d,+zfh,+zbb,+zbs", ""},
		{rv32, "+m,+zve32x,+zvl128b", ""},
		{rv32, "+m,+zve64d,+zfh", ""},
		{rv32, "+m,+v,+zfh,+zvfh", ""},
		{rv32, "+m,+v,+zvl256b,+zvfhmin,+zbb", "vscale_range(4,4)"},
		{rv64, "+m,+d,+c", ""},
		{rv64, "+m,+f,+zfhmin,+zfbfmin,+zbb,+zicond", ""},
		{rv64, "+m,+zdinx,+zhinx,+zbkb", ""},
		{rv64, "+m,+zve32f,+zvl128b,+d,+zvfh", ""},
		{rv64, "+m,+zve64x,+zvl128b", ""},
		{rv64, "+m,+v", ""},
		{rv64, "+m,+v,+zvfh,+zvl512b,-zve64d", ""},
		{rv64, "+m,+v,+zvfh", "vscale_range(2,2)"},
		{rv64, "+v,+zfhmin,+zvfhmin,+zvfbfmin", ""},
		{rv64, "+m,+v,+zfh,+zvfh,+zfbfmin,+zvfbfmin", ""},
		{rv64, "+m,+v,+zfh,+zvfh,+zvbb,+zba,+zbb,+zbs,+zicond", ""},
		{rv64, "+m,+v,+zvl1024b,+zvfh", "vscale_range(16,1024)"},
		{rv64, "+m,+v,+zvfh,+zvl512b,+dlen-factor-2,+short-forward-branch-ialu", ""},
		{rv64, "+rva23u64,+zfh,+log-vrgather,+unaligned-vector-mem,+conditional-cmv-fusion", ""},
	} {
		attrs := fmt.Sprintf(`"target-features"=%q %s`, s.features, s.vscale)
		module := s.target + generate(*seed<<8+uint64(i), *functions, attrs)
		want := optCosts(t, module)
		lines := differences(t, ourCosts(t, module), want)
		for _, line := range lines {
			t.Log(attrs, line)
		}
		equal, total = equal+len(want)-len(lines), total+len(want)
	}
	t.Logf("%d of %d instructions have opt's costs in all four kinds", equal, total)
	if float64(equal) < leastShare*float64(total) {
		t.Errorf("want at least %.1f%%", 100*leastShare)
	}
}

// TestGenericAgainstOpt is here for the generator: the generic model is opt's for a module without a target.
func TestGenericAgainstOpt(t *testing.T) {
	module := "target datalayout = \"n32:64\"\n" + generate(*seed, 5**functions, "")
	for _, line := range differences(t, ourCosts(t, module), optCosts(t, module)) {
		t.Error(line)
	}
}

// processorProbe has an instruction for each feature that a processor may have.
const processorProbe = `(i32 %a, i32 %b, <vscale x 4 x ptr> %p, <32 x i32> %v) "target-cpu"=%q {
  %less = icmp slt i32 %a, %b
  %least = select i1 %less, i32 %a, i32 %b
  %zbb = call i32 @llvm.ctpop(i32 %a)
  %zbkb = call i32 @llvm.bitreverse(i32 %a)
  %f = call float @llvm.minnum(float poison, float poison)
  %d = call double @llvm.minnum(double poison, double poison)
  %zfa = call float @llvm.floor(float poison)
  %zfh = call half @llvm.floor(half poison)
  %zfbfmin = frem bfloat poison, poison
  %vlen = add <32 x i32> %v, %v
  %zvbb = call <32 x i32> @llvm.ctpop(<32 x i32> %v)
  %zvfh = fadd <8 x half> poison, poison
  %zvfbfmin = fadd <8 x bfloat> poison, poison
  %unaligned = call <vscale x 4 x i32> @llvm.vp.gather(<vscale x 4 x ptr> %p, <vscale x 4 x i1> poison, i32 %a)
  %gather = shufflevector <32 x i32> %v, <32 x i32> poison, <4 x i32> <i32 9, i32 2, i32 30, i32 2>
  ret void
}
`

// TestProcessors checks each processor that LLVM knows.
func TestProcessors(t *testing.T) {
	help := llvmtest.Exec(t, "", llvmtest.Tool(t, "llc"), "-mtriple=riscv64", "-mcpu=help").Stderr
	is32 := regexp.MustCompile(`rv32|sifive-e|andes-[an]\d|scr1|hazard3`)
	tuneOnly := regexp.MustCompile(`series$|^rocket$|^generic(-ooo)?$`)
	modules := map[string]string{rv32: rv32, rv64: rv64}
	for i, match := range regexp.MustCompile(`Select the (\S+) processor`).FindAllStringSubmatch(help, -1) {
		target, cpu := rv64, match[1]
		if is32.MatchString(cpu) {
			target = rv32
		}
		if !tuneOnly.MatchString(cpu) {
			// The values are named for the processor, so that a difference names it.
			body := strings.NewReplacer("%q", `"`+cpu+`"`, "%", "%"+cpu+".").Replace(processorProbe)
			modules[target] += fmt.Sprintf("define void @f%d%s", i, body)
		}
	}
	for _, module := range modules {
		for _, line := range differences(t, ourCosts(t, module), optCosts(t, module)) {
			t.Error(line)
		}
	}
}

// TestDamagedQueries checks that any query that decodes gets an answer, as one from another plugin must.
func TestDamagedQueries(t *testing.T) {
	m, err := asm.Parse("input.ll", []byte(rv64+generate(*seed, 5**functions, "")), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(*seed, 0))
	for fn := range m.Definitions() {
		features := []string{"", "+v", "+zve32x", "+zve64x,+dlen-factor-2"}[random.IntN(4)]
		model := cost.New(tti.Subtarget{Triple: m.Triple, Features: features, MaxVScale: random.Uint32N(3)})
		c := tti.Context{Provider: model, Layout: m.Layout()}
		f := fn.Open()
		key := tti.Describe(f.Entry().Terminator().Prev()).Append(nil)
		f.Discard()
		for range 10 {
			damaged := slices.Clone(key)
			damaged[random.IntN(len(key))] = byte(random.IntN(70))
			if q, err := tti.DecodeQuery(m, damaged); err == nil {
				func() {
					defer func() {
						if r := recover(); r != nil {
							t.Fatalf("%q: %+v: %v\n%s", features, q, r, debug.Stack())
						}
					}()
					c.Costs(q)
				}()
			}
		}
	}
}
