package bitcode

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/tests/llvmtest"
)

var incidental = regexp.MustCompile(`(?m)^; ModuleID.*\n| +; preds = .*$`)

// canonical returns LLVM's own text for a module in either format.
func canonical(t *testing.T, module string) string {
	t.Helper()
	return incidental.ReplaceAllString(llvmtest.Run(t, module, "opt", "-S"), "")
}

// compareWithLLVM reads bitcode from another producer, and checks that both of our formats then mean what it does.
// It returns the warnings.
func compareWithLLVM(t *testing.T, data string) string {
	t.Helper()
	m, warnings := read(t, []byte(data))
	want := canonical(t, data)
	if diff := cmp.Diff(want, canonical(t, string(write(t, m)))); diff != "" {
		t.Errorf("as bitcode (-LLVM +ours):\n%s", diff)
	}
	// Only LLVM's reader of bitcode upgrades a data layout, so the text goes through that too.
	if diff := cmp.Diff(canonical(t, want), canonical(t, llvmtest.Run(t, m.String(), "llvm-as"))); diff != "" {
		t.Errorf("as text (-LLVM +ours):\n%s", diff)
	}
	return warnings
}

func TestBitcodeFromLLVM22(t *testing.T) {
	texts := samples(t)
	texts["many functions"] = manyFunctions()
	for path, text := range texts {
		t.Run(path, func(t *testing.T) {
			if warnings := compareWithLLVM(t, llvmtest.Run(t, text, "llvm-as")); warnings != "" {
				t.Error(warnings)
			}
		})
	}
}

func TestLLVMReadsTextWrittenAsBitcode(t *testing.T) {
	for path, text := range samples(t) {
		m := parse(t, text)
		want := llvmtest.Run(t, llvmtest.Run(t, m.String(), "llvm-as"), "llvm-dis")
		got := llvmtest.Run(t, string(write(t, m)), "llvm-dis")
		if diff := cmp.Diff(canonical(t, want), canonical(t, got)); diff != "" {
			t.Errorf("%s (-llvm-as +ours):\n%s", path, diff)
		}
	}
}

func compile(t *testing.T, command string) string {
	t.Helper()
	words := strings.Fields(command)
	if _, err := exec.LookPath(words[0]); err != nil {
		if words[0] == "rustc" { // Debian's is too old, so CI does not install one
			t.Skip(err)
		}
		llvmtest.Missing(t, err)
	}
	result := llvmtest.Exec(t, "", words[0], words[1:]...)
	if result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
	return result.Stdout
}

func TestBitcodeFromClang19(t *testing.T) {
	for flags, warning := range map[string]string{
		"-O0 -g": "",
		"-O2 -g": "",
		"-O2 -g -mllvm -write-experimental-debuginfo-iterators-to-bitcode=false": "", // calls to llvm.dbg.*
		"-O1 -target arm64-apple-macos":                                          "", // in a wrapper
		"-O2 -flto":                                                              "",
		"-O2 -flto=thin":                                                         "the ThinLTO summary is not kept",
	} {
		t.Run(flags, func(t *testing.T) {
			got := compareWithLLVM(t, compile(t, "clang-19 -ffreestanding -c -emit-llvm -o - testdata/sample.c "+flags))
			if !strings.Contains(got, warning) || (got == "") != (warning == "") {
				t.Errorf("got the warnings %q, want %q", got, warning)
			}
		})
	}
}

func TestBitcodeFromRustc(t *testing.T) {
	if version := compile(t, "rustc -vV"); !regexp.MustCompile(`LLVM version: (19|2[0-2])\.`).MatchString(version) {
		t.Skipf("rustc is not built on LLVM 19 to 22:\n%s", version)
	}
	compareWithLLVM(t, compile(t, "rustc -g --crate-type=lib --emit=llvm-bc=- testdata/sample.rs"))
}
