//go:build unix

package tests

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/passhost/passhost/tests/llvmtest"
)

// TestSignalLeavesNothingBehind interrupts runs at moments spread over a whole run.
func TestSignalLeavesNothingBehind(t *testing.T) {
	passhost := llvmtest.Passhost(t)
	dir, err := os.MkdirTemp("/tmp", "signal") //nolint:usetesting // t.TempDir can be too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)

	var module strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&module, "define void @f%d() {\n  %%slot = alloca i32\n  ret void\n}\n", i)
	}
	const old = "precious"
	out := filepath.Join(dir, "out.ll")
	run := func(interrupt func(*os.Process)) string {
		cmd := exec.CommandContext(t.Context(), passhost, "-S", "-passes=mem2reg", "-o", out)
		cmd.Stdin, cmd.Env = strings.NewReader(module.String()), []string{"TMPDIR=" + dir}
		if err := errors.Join(os.WriteFile(out, []byte(old), 0o666), cmd.Start()); err != nil {
			t.Fatal(err)
		}
		interrupt(cmd.Process)
		failure := cmd.Wait()
		text, err := os.ReadFile(out)
		if err != nil || failure == nil && string(text) == old {
			t.Fatalf("no output: %v", err)
		}
		return string(text)
	}

	start := time.Now()
	complete := run(func(*os.Process) {})
	duration := time.Since(start)

	const moments = 40
	signals := []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP}
	for i := range moments {
		text := run(func(p *os.Process) {
			time.Sleep(duration * time.Duration(i) / moments)
			_ = p.Signal(signals[i%len(signals)]) // It may have finished.
		})
		if text != old && text != complete {
			t.Fatalf("the output is damaged: it has %d bytes of %d", len(text), len(complete))
		}
		if files, err := os.ReadDir(dir); err != nil || len(files) != 1 {
			t.Fatalf("the folder holds %v (%v), want only the output", files, err)
		}
	}
}

func TestHangUpUnderNohup(t *testing.T) {
	t.Parallel()
	fifo := filepath.Join(t.TempDir(), "in.ll")
	if err := syscall.Mkfifo(fifo, 0o666); err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	cmd := exec.CommandContext(t.Context(), "nohup", llvmtest.Passhost(t), "-S", "-passes=verify", fifo)
	cmd.Stdout = &out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	input, err := os.OpenFile(fifo, os.O_WRONLY, 0) // which waits until passhost reads
	if err != nil {
		t.Fatal(err)
	}
	const module = "declare void @survivor()\n"
	hangUp := cmd.Process.Signal(syscall.SIGHUP)
	_, err = input.WriteString(module)
	if err := errors.Join(hangUp, err, input.Close(), cmd.Wait()); err != nil || !strings.Contains(out.String(), module) {
		t.Errorf("got %q and %v", out.String(), err)
	}
}
