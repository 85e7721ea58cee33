// Package llvmtest gives tests their oracle, LLVM 22's own tools, and a
// passhost binary to compare with it. A test whose tool is missing is skipped,
// so that the tests pass with only Go installed; where CI is set, it fails.
package llvmtest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// timeout stops a tool, or a miscompiled program, that never ends.
const timeout = time.Minute

// Find returns the path of the LLVM 22 tool with the given plain name, such as "opt" or "FileCheck".
func Find(name string) (string, error) {
	if path, err := exec.LookPath(name + "-22"); err == nil {
		return path, nil
	}
	if path, err := exec.LookPath(name); err == nil {
		if version, _ := exec.Command(path, "--version").Output(); bytes.Contains(version, []byte("version 22.")) {
			return path, nil
		}
	}
	return "", fmt.Errorf("LLVM 22's %s is not installed", name)
}

// InCI reports whether every tool must be there.
func InCI() bool { return os.Getenv("CI") != "" }

// Missing skips the test for want of something that CI installs, or fails it under CI.
func Missing(tb testing.TB, err error) {
	tb.Helper()
	if InCI() {
		tb.Fatal(err)
	}
	tb.Skip(err)
}

// Need ends the test by [Missing] unless each program is on PATH.
func Need(tb testing.TB, programs ...string) {
	tb.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			Missing(tb, err)
		}
	}
}

// Tool is like [Find], but ends the test by [Missing] if the tool is not there.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := Find(name)
	if err != nil {
		Missing(tb, err)
	}
	return path
}

// Result is what a program did.
type Result struct {
	Stdout, Stderr string
	ExitCode       int // -1 if a signal ended it
}

// Exec runs a program with the given input. The test fails if the program
// cannot start or does not end, but not for its exit code.
func Exec(tb testing.TB, stdin, program string, args ...string) Result {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), timeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), &stdout, &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		tb.Fatalf("%v: %v", cmd, errors.Join(err, ctx.Err()))
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

// Run runs an LLVM tool, which must succeed, and returns its output.
func Run(tb testing.TB, stdin, tool string, args ...string) string {
	tb.Helper()
	result := Exec(tb, stdin, Tool(tb, tool), args...)
	if result.ExitCode != 0 {
		tb.Fatalf("%s %s: exit code %d\n%s", tool, strings.Join(args, " "), result.ExitCode, result.Stderr)
	}
	return result.Stdout
}

// lliFailure tells lli's own errors from a program that exits with 1.
var lliFailure = regexp.MustCompile(`(?m)^(\S*lli\S*: |JIT session error)`)

// Execute runs a module's main function under lli. The test fails if lli
// refuses the module or the program crashes, so two such runs never agree by
// failing alike.
func Execute(tb testing.TB, module string) Result {
	tb.Helper()
	result := Exec(tb, module, Tool(tb, "lli"))
	if result.ExitCode < 0 || lliFailure.MatchString(result.Stderr) {
		tb.Fatalf("lli: exit code %d\n%s", result.ExitCode, result.Stderr)
	}
	return result
}
