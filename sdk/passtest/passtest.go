// Package passtest tests passes inside the test's own process, so that a
// debugger works, and yet through the same codec and verifier as the host.
//
//	func TestFold(t *testing.T) { passtest.Golden(t, "testdata", fold) }
package passtest

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/tti"
)

var update = flag.Bool("update", false, "rewrite the golden files of passtest.Golden")

// Golden runs the passes on each NAME.ll in dir (NAME.mir for machine passes), as [Apply] does, and compares the
// [Result] with NAME.golden. Running the test with -update writes those files.
func Golden(t *testing.T, dir string, passes ...sdk.AnyPass) {
	t.Helper()
	withGenericCosts().Golden(t, dir, passes...)
}

// A Runner runs passes under a cost model. The package's functions use [tti.Generic].
type Runner struct{ costModel sdk.CostModel }

// WithCostModel returns a runner whose passes get their costs from model.
func WithCostModel(model sdk.CostModel) Runner { return Runner{model} }

func withGenericCosts() Runner {
	return WithCostModel(sdk.CostModel{Name: "generic", For: func(tti.Subtarget) tti.Provider { return tti.Generic{} }})
}

// Golden is the package's [Golden], under the runner's cost model.
func (r Runner) Golden(t *testing.T, dir string, passes ...sdk.AnyPass) {
	t.Helper()
	pattern := "*.ll"
	if isMachine(passes) {
		pattern = "*.mir"
	}
	inputs, err := filepath.Glob(filepath.Join(dir, pattern))
	if err != nil || len(inputs) == 0 {
		t.Fatalf("no %s files in %s", pattern, dir)
	}
	for _, input := range inputs {
		t.Run(filepath.Base(input), func(t *testing.T) {
			source, err := os.ReadFile(input)
			if err != nil {
				t.Fatal(err)
			}
			result := r.apply(t, filepath.Base(input), source, passes)
			compare(t, strings.TrimSuffix(input, filepath.Ext(input))+".golden", result.String())
		})
	}
}

func compare(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
		return
	}
	want, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		t.Fatalf("%s does not exist; run the test with -update to write it", path)
	} else if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("the result differs from %s (-want +got); run with -update to accept it:\n%s", path, diff)
	}
}

// A Result is what passes made of a module, and all that they said.
type Result struct {
	// IR is the module's text, without the lines that name its file.
	IR string
	// Notes holds a line for each remark, warning and error, such as "missed @f: Name: the reason".
	Notes []string
	// Output is what printing passes wrote.
	Output string
	// Counters holds the counters by name.
	Counters map[string]int
}

// String returns the form in a golden file: the IR, and then the notes and output as comments.
func (r Result) String() string {
	var text strings.Builder
	text.WriteString(r.IR)
	if len(r.Notes) > 0 || r.Output != "" {
		text.WriteString("\n")
	}
	for _, note := range r.Notes {
		fmt.Fprintf(&text, "; %s\n", note)
	}
	for line := range strings.Lines(r.Output) {
		fmt.Fprintln(&text, strings.TrimSpace("; "+line))
	}
	return text.String()
}

// Apply runs the passes in turn on a module's text. The test fails if the text is
// invalid, or a pass returns an error, panics, leaves invalid IR or keeps a pointer
// into a function, or if a function pass edits a global.
//
// A line such as "; options: limit=2;no-verbose" in the text sets options of the first pass.
// In machine IR it starts with "#".
func Apply(t testing.TB, source string, passes ...sdk.AnyPass) Result {
	t.Helper()
	return withGenericCosts().Apply(t, source, passes...)
}

// Apply is the package's [Apply], under the runner's cost model.
func (r Runner) Apply(t testing.TB, source string, passes ...sdk.AnyPass) Result {
	t.Helper()
	return r.apply(t, "input.ll", []byte(source), passes)
}

// Run is [Apply] for where there is no test to fail, as in an example.
func Run(source string, passes ...sdk.AnyPass) (Result, error) {
	return withGenericCosts().run(os.Stderr, "input.ll", []byte(source), passes)
}
