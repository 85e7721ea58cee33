package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passhost/passhost/host/sandbox"
	"github.com/passhost/passhost/tests/llvmtest"
)

func TestMain(m *testing.M) {
	sandbox.Shim()
	os.Exit(m.Run())
}

func run(t *testing.T, policy sandbox.Policy, cmd *exec.Cmd) (string, error) {
	t.Helper()
	if err := sandbox.Available(); err != nil {
		t.Skip(err)
	}
	if err := policy.Confine(cmd); err != nil {
		t.Fatal(err)
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// The rules are tested one by one on a plugin, in the tests folder. These are the needs of other programs.
func TestOpt(t *testing.T) {
	opt, err := llvmtest.Find("opt")
	if err != nil && !llvmtest.InCI() {
		t.Skip(err)
	}
	dir := t.TempDir()
	file := filepath.Join(dir, "out.ll")
	optimize := func(policy sandbox.Policy, output string) (string, error) {
		cmd := exec.Command(opt, "-O2", "-S", "-o", output)
		cmd.Stdin = strings.NewReader("define i8 @f() {\n  %x = add i8 1, 2\n  ret i8 %x\n}\n")
		return run(t, policy, cmd)
	}
	if output, err := optimize(sandbox.Policy{Memory: 1 << 30}, "-"); err != nil || !strings.Contains(output, "ret i8 3") {
		t.Errorf("through pipes: %v\n%s", err, output)
	}
	if output, err := optimize(sandbox.Policy{Read: []string{dir}}, file); err == nil || !strings.Contains(output, "Permission denied") {
		t.Errorf("to a folder that it may only read: %v\n%s", err, output)
	}
	if output, err := optimize(sandbox.Policy{Write: []string{dir}}, file); err != nil {
		t.Errorf("to a folder that it may write: %v\n%s", err, output)
	}
}

func TestMissingProgram(t *testing.T) {
	output, err := run(t, sandbox.Policy{}, exec.Command(filepath.Join(t.TempDir(), "absent")))
	if err == nil || !strings.Contains(output, "absent: no such file") {
		t.Errorf("got %v and %q, want the reason", err, output)
	}
}
