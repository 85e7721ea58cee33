// Package cc wraps clang, so that a build system compiles through the target's pipeline.
//
// It does not parse clang's flags. It asks the driver, with -###, which jobs it
// would run, and runs those itself. A job that generates code from C, C++ or IR
// is cut in two, where ThinLTO cuts it:
//
//	front: parse, instrument, simplify -> the pipeline -> back: optimize, vectorize, generate code
//
// So the pipeline sees inlined functions and canonical loops, and the vectorizer
// sees what it made of them. A call with no such job is left to clang.
package cc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/internal/cleanup"
)

// release is the one whose IR passhost writes.
const release = "22"

// An ExitError is the failure of the compiler, which has said why.
type ExitError struct{ Code int }

func (e *ExitError) Error() string { return fmt.Sprintf("the compiler exited with %d", e.Code) }

// A call is one command line of the compiler, in the course of being carried out.
type call struct {
	ctx      context.Context
	cancel   context.CancelFunc
	compiler string
	args     []string
	scratch  string // the folder of all temporary files
	host     *host.Host
}

// Run does what command, which is clang and its arguments, would do with this
// process's standard streams, but with a host's pipeline in each compilation.
func Run(ctx context.Context, options host.Options, command []string) error {
	c := &call{compiler: command[0], args: command[1:]}
	c.ctx, c.cancel = context.WithCancel(ctx)
	defer c.cancel()
	if err := running.Begin(c, c.makeScratch, c.discard); err != nil {
		return err
	}
	defer running.Undo(c)

	plan, err := c.askDriver()
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(plan.jobs, job.generatesCode) {
		return c.run(command, os.Stdin, os.Stderr)
	}
	if plan.release != release {
		return fmt.Errorf("%s is clang %s, and passhost cc needs clang %s", c.compiler, plan.release, release)
	}
	options.ExpectOptNone = true // as all functions are at -O0
	if c.host, err = host.New(ctx, options); err != nil {
		return err
	}
	defer c.host.Close()
	if triple := c.host.Config().Triple; triple != "" {
		return fmt.Errorf("the configuration sets the triple to %s, but under passhost cc only clang's --target can", triple)
	}
	if _, err := io.WriteString(os.Stderr, plan.messages); err != nil {
		return err
	}
	return c.runJobs(plan)
}

// runJobs goes on after a failure, as the driver does, with the jobs that do not need what is missing.
func (c *call) runJobs(plan *plan) error {
	var first *ExitError
	var missing []string
	for _, job := range plan.jobs {
		if slices.ContainsFunc(missing, job.reads) {
			missing = append(missing, job.output())
			continue
		}
		if plan.verbose {
			fmt.Fprintln(os.Stderr, job)
		}
		err := c.runJob(job)
		if err == nil {
			continue
		}
		removeResult(job.output())
		exit, ok := errors.AsType[*ExitError](err)
		if !ok {
			return err
		}
		first, missing = cmp.Or(first, exit), append(missing, job.output())
	}
	if first != nil {
		return first
	}
	return nil
}

func (c *call) runJob(j job) error {
	if j.generatesCode() {
		if hasSteps, err := c.host.PrepareFor(j.value("-triple")); err != nil {
			return err
		} else if hasSteps {
			return c.compile(j)
		}
	}
	err := c.run(j, os.Stdin, os.Stderr)
	if exit, ok := errors.AsType[*ExitError](err); ok && !j.isClang() {
		fmt.Fprintf(os.Stderr, "%s: error: %s command failed with exit code %d (use -v to see invocation)\n",
			filepath.Base(c.compiler), j.tool(), exit.Code)
		return &ExitError{1}
	}
	return err
}

// run runs a program. If it fails, the error is an [*ExitError].
func (c *call) run(command []string, stdin io.Reader, stderr io.Writer) error {
	cmd := exec.CommandContext(c.ctx, command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, os.Stdout, stderr
	err := cmd.Run()
	exit, ok := errors.AsType[*exec.ExitError](err)
	switch {
	case !ok:
		return err
	case exit.Exited():
		return &ExitError{exit.ExitCode()}
	}
	fmt.Fprintf(stderr, "passhost: error: %s: %v\n", command[0], err)
	return &ExitError{1}
}

// removeResult keeps a build system from taking a stale or partial file for the result of a job that failed.
func removeResult(path string) {
	if path != "-" && isRegular(path) {
		_ = os.Remove(path)
	}
}

// isRegular is false for a pipe, a device or a link, such as /dev/stdout.
func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}

// running holds the calls that have a scratch folder.
var running cleanup.List[*call]

func (c *call) makeScratch() (err error) {
	c.scratch, err = os.MkdirTemp("", "passhost-cc-")
	return err
}

// discard kills the call's programs and removes its scratch folder.
func (c *call) discard() {
	c.cancel()
	_ = os.RemoveAll(c.scratch)
}

// AbortAll ends every [Run] and refuses new ones. It is for a signal handler that is about to exit.
func AbortAll() { running.Abort() }
