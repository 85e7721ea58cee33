// Package tests holds the end-to-end tests, which use passhost as its users do.
package tests

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/passhost/passhost/tests/llvmtest"
)

// TestScripts runs each file in testdata/script, with passhost on PATH and
// none of the user's configuration. Besides testscript's commands there are:
//
//	fails ARG...      run passhost, which must exit with 1 and print no Go stack
//	llvm TOOL ARG...  run one of LLVM 22's tools
//
// The condition [llvm:TOOL] holds if that tool is installed; under CI it must be.
func TestScripts(t *testing.T) {
	bin := filepath.Dir(llvmtest.Passhost(t))
	testscript.Run(t, testscript.Params{
		Dir:                filepath.Join("testdata", "script"),
		RequireUniqueNames: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
			// The search for a project's file stops at the top of a repository.
			return os.Mkdir(filepath.Join(env.WorkDir, ".git"), 0o777)
		},
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"fails": fails, "llvm": llvm},
		Condition: condition,
	})
}

func fails(ts *testscript.TestScript, negated bool, args []string) {
	if negated {
		ts.Fatalf("use exec instead of ! fails")
	}
	err := ts.Exec("passhost", args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
		ts.Fatalf("got %v, want exit status 1", err)
	}
	if strings.Contains(ts.ReadFile("stderr"), "goroutine ") {
		ts.Fatalf("passhost printed a Go stack")
	}
}

func llvm(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) == 0 {
		ts.Fatalf("usage: llvm TOOL ARG...")
	}
	tool, err := llvmtest.Find(args[0])
	ts.Check(err)
	if err := ts.Exec(tool, args[1:]...); (err != nil) != negated {
		ts.Fatalf("unexpected result: %v", err)
	}
}

func condition(name string) (bool, error) {
	tool, ok := strings.CutPrefix(name, "llvm:")
	if !ok {
		return false, fmt.Errorf("unknown condition %q", name)
	}
	_, err := llvmtest.Find(tool)
	if err != nil && llvmtest.InCI() {
		return false, err
	}
	return err == nil, nil
}
