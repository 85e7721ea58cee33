package dxil

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/tests/llvmtest"
)

var seeds = flag.Uint64("seeds", 2, "how many programs to generate for each layout")

func TestGolden(t *testing.T) {
	for _, pass := range []*sdk.ModulePass{dataScalarization, flattenArrays, verify} {
		t.Run(pass.Name, func(t *testing.T) { passtest.Golden(t, filepath.Join("testdata", pass.Name), pass) })
	}
}

// Both layouts have 64-bit pointers, so that lli can run them. The second is DXIL's in all else.
var testLayouts = map[string]string{
	"padded": "e-i64:64-n8:16:32:64-S128",
	"dxil":   "e-i1:32-i64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64-S128",
}

// execute runs a module under its own layout, which lli's default engine refuses to do.
func execute(t *testing.T, module string) []string {
	t.Helper()
	return strings.Fields(llvmtest.Run(t, module, "lli", "-jit-kind=mcjit", "-O0"))
}

// compare runs passhost on a program as if it were for DXIL, and then both versions under lli.
func compare(t *testing.T, source string, flags ...string) {
	t.Helper()
	const triple = "target triple = \"dxil-pc-shadermodel6.3-library\"\n"
	want := execute(t, source)
	result := llvmtest.Exec(t, triple+source, llvmtest.Passhost(t), append(flags, "-S")...)
	if result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
	got := execute(t, strings.Replace(result.Stdout, triple, "", 1))
	if len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("the program prints\n%s\nand printed\n%s", got, want)
	}
}

func TestRandomProgramsKeepTheirBehaviour(t *testing.T) {
	for name, layout := range testLayouts {
		for seed := range *seeds {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				t.Parallel()
				compare(t, randomProgram(seed, layout, 20))
			})
		}
	}
}

func TestPassesAloneKeepBehaviour(t *testing.T) {
	pipelines := []string{"dxil-data-scalarization", "dxil-flatten-arrays", "required(scalarizer)", "required(scalarizer<load-store;min-bits=32>)"}
	for i, pipeline := range pipelines {
		t.Run(pipeline, func(t *testing.T) {
			t.Parallel()
			compare(t, randomProgram(*seeds+uint64(i), testLayouts["padded"], 20), "-passes="+pipeline)
		})
	}
}

func TestMovedDataKeepsItsValues(t *testing.T) {
	source, err := os.ReadFile("testdata/dxil-data-scalarization/moved.ll")
	if err != nil {
		t.Fatal(err)
	}
	compare(t, string(source))
}
