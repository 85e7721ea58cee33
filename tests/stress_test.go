package tests

import (
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

var stressModules = flag.Int("stress", 6, "the number of llvm-stress modules")

var (
	listedPass = regexp.MustCompile(`(?m)^(\S+) \(plugin \w+, (?:function|module) pass`)
	// refusal matches what the DXIL passes say of code that they cannot legalize, and the count of such files.
	refusal = regexp.MustCompile(`(?m)^(.*: error: dxil-(data-scalarization: cannot scalarize|verify:) .*|passhost: .* files.*)\n`)
)

// TestStress runs every bundled pass on LLVM's random modules, and has LLVM verify the results.
func TestStress(t *testing.T) {
	passhost, dir := llvmtest.Passhost(t), t.TempDir()
	var inputs []string
	for seed := range *stressModules {
		path := filepath.Join(dir, fmt.Sprint(seed, ".ll"))
		llvmtest.Run(t, "", "llvm-stress", fmt.Sprint("-seed=", seed), fmt.Sprint("-size=", 50+seed%10*30), "-o", path)
		inputs = append(inputs, path)
	}

	pipelines := []string{"scalarizer<load-store>", "scalarizer<load-store;min-bits=32>"}
	var generic []string
	for _, match := range listedPass.FindAllStringSubmatch(llvmtest.Exec(t, "", passhost, "passes").Stdout, -1) {
		pipelines = append(pipelines, match[1])
		if !strings.HasPrefix(match[1], "dxil-") && !strings.HasPrefix(match[1], "print<") {
			generic = append(generic, match[1])
		}
	}
	slices.Reverse(generic) // so that mem2reg comes before the passes that it makes work for
	pipelines = append(pipelines, strings.Join(generic, ","))

	for _, pipeline := range pipelines {
		t.Run(pipeline, func(t *testing.T) {
			accepted := 0
			for batch := range slices.Chunk(inputs, 100) {
				accepted += runAndVerify(t, pipeline, batch)
			}
			t.Logf("%d of %d modules were accepted", accepted, len(inputs))
		})
	}
}

// runAndVerify returns the number of inputs that the pipeline did not refuse.
func runAndVerify(t *testing.T, pipeline string, inputs []string) int {
	out := t.TempDir()
	flags := []string{"-passes=" + pipeline, "-mtriple=riscv64", "-mattr=+m,+v", "-output-dir=" + out}
	result := llvmtest.Exec(t, "", llvmtest.Passhost(t), append(flags, inputs...)...)
	if result.ExitCode != 0 && (result.ExitCode != 1 || refusal.ReplaceAllString(result.Stderr, "") != "") {
		t.Fatalf("exit code %d\n%s", result.ExitCode, result.Stderr)
	}
	outputs, _ := filepath.Glob(filepath.Join(out, "*"))
	if len(outputs) > 0 { // linking them is far quicker than a process for each
		llvmtest.Run(t, llvmtest.Run(t, "", "llvm-link", outputs...), "opt", "-passes=verify", "-disable-output")
	}
	return len(outputs)
}
