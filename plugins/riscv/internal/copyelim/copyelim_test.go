package copyelim_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/passhost/passhost/plugins/riscv/internal/copyelim"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/tests/llvmtest"
)

func TestGolden(t *testing.T) { passtest.Golden(t, "testdata", copyelim.Pass) }

// TestCountsAndLiveness checks the count that each file states, and has LLVM verify the kill flags and live-ins.
func TestCountsAndLiveness(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.mir")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			result := passtest.Apply(t, string(source), copyelim.Pass)
			want := string(regexp.MustCompile(`# expect-removed: (\d+)`).FindSubmatch(source)[1])
			if got := strconv.Itoa(result.Counters["Number of copies removed"]); got != want {
				t.Errorf("removed %s, want %s", got, want)
			}
			llvmtest.Run(t, result.IR, "llc", "-x", "mir", "-run-pass=none", "-verify-machineinstrs", "-emit-call-site-info")
		})
	}
}
