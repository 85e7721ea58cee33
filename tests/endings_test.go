//go:build linux

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

// TestEndsCleanly checks what is said, and that nothing is left behind, when input or output gives out.
func TestEndsCleanly(t *testing.T) {
	llvmtest.Need(t, "sh")
	const full = "passhost: error: cannot write to standard output: no space left on device\nstatus 1\n"
	for name, test := range map[string]struct{ script, want string }{
		"full disk, text":    {"run -S in.ll >/dev/full", full},
		"full disk, bitcode": {"run in.ll >/dev/full", full},
		"quota": {
			"echo old >out.ll; (ulimit -f 8; run in.ll -o out.ll); cat out.ll; rm out.ll",
			"passhost: error: cannot write out.ll: file too large\nstatus 1\nold\n",
		},
		"closed pipe": {"run -S in.ll | true", "status 141\n"},
		"large file": {
			"truncate -s 3G large.ll; run large.ll; rm large.ll",
			"passhost: error: large.ll is too large (the limit is 2 GiB)\nstatus 1\n",
		},
		"long pipe": {
			"{ yes '; filler' | head -c 36000000; cat in.ll; } | run -passes=verify -S | grep -c 'call void'",
			"status 0\n20000\n",
		},
		"endless input": {
			"run </dev/zero",
			"passhost: error: <stdin> is too large (the limit is 256 MiB for a pipe, and 2 GiB for a file)\nstatus 1\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			module := "define void @f() {\n  %slot = alloca i32\n" + strings.Repeat("  call void @f()\n", 20_000) + "  ret void\n}\n"
			if err := os.WriteFile(filepath.Join(dir, "in.ll"), []byte(module), 0o666); err != nil {
				t.Fatal(err)
			}
			const prelude = `ulimit -d 2000000; run() { "$0" "$@"; echo status $? >&2; }; `
			cmd := exec.CommandContext(t.Context(), "sh", "-c", prelude+test.script+"; ls -A", llvmtest.Passhost(t))
			cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + dir}
			got, err := cmd.CombinedOutput()
			if want := test.want + "in.ll\n"; err != nil || string(got) != want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		})
	}
}
