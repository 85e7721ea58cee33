package tests

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		llvmtest.Missing(t, err)
	}
	return path
}

// TestCopyEliminationKeepsBehaviour runs random programs under QEMU, with and without the pass.
func TestCopyEliminationKeepsBehaviour(t *testing.T) {
	csmith, qemu := program(t, "csmith"), program(t, "qemu-riscv64")
	passhost := llvmtest.Passhost(t)
	t.Chdir(t.TempDir()) // csmith leaves a file where it runs
	const features = "-mattr=+m,+a,+f,+d,+c"
	run := func(mir string) llvmtest.Result {
		llvmtest.Run(t, mir, "llc", "-x", "mir", features, "-start-after=riscv-copyelim", "-verify-machineinstrs", "-filetype=obj", "-o", "a.o")
		llvmtest.Run(t, "", "clang", "--target=riscv64-linux-gnu", "-static", "-fuse-ld=lld", "a.o", "-o", "a.out")
		return llvmtest.Exec(t, "", qemu, filepath.Join(".", "a.out"))
	}
	changed := 0
	for _, seed := range []int{1, 2, 3} {
		source := llvmtest.Exec(t, "", csmith, "--seed", strconv.Itoa(seed), "--no-argc", "--max-funcs", "5").Stdout
		module := llvmtest.Run(t, source, "clang", strings.Fields("--target=riscv64-linux-gnu -O1 -w -S -emit-llvm -I/usr/include/csmith -xc - -o -")...)
		before := llvmtest.Run(t, module, "llc", features, "-stop-before=riscv-copyelim")
		after := llvmtest.Exec(t, before, passhost, "-x", "mir").Stdout
		if after != before {
			changed++
		}
		if got, want := run(after), run(before); got != want || !strings.HasPrefix(got.Stdout, "checksum") {
			t.Errorf("seed %d: got %+v, want %+v", seed, got, want)
		}
	}
	if changed == 0 {
		t.Error("the pass changed none of the programs")
	}
}
