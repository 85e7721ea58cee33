// Package opt hands a module to LLVM's own opt, for the llvm<PIPELINE> step. It
// is the way to the passes that no plugin offers.
package opt

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/bitcode"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/host/sandbox"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
)

// release is the one whose IR passhost writes.
const release = "22"

// A Tool is the opt of a configuration. It is looked for only when it is needed.
type Tool struct {
	ctx    context.Context
	config *config.Config
}

// New returns the opt that c names, or else the one on PATH. It is killed when ctx is done.
func New(ctx context.Context, c *config.Config) Tool { return Tool{ctx, c} }

func (t Tool) find() (string, error) {
	if t.config.Opt.Value != "" {
		path, err := exec.LookPath(t.config.Opt.Value)
		if err != nil {
			return "", fmt.Errorf("cannot run the opt of %v: %w", t.config.Opt.Origin, err)
		}
		return path, nil
	}
	for _, name := range []string{"opt-" + release, "opt"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("neither opt-%s nor opt is on PATH; install LLVM %[1]s, or name the program with -opt", release)
}

// HasPass reports whether opt is installed and lists a pass of that name.
func (t Tool) HasPass(name string) bool {
	path, err := t.find()
	if err != nil {
		return false
	}
	list, _ := exec.CommandContext(t.ctx, path, "--print-passes").Output()
	inPasses := false
	for line := range strings.Lines(string(list)) {
		entry, indented := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "  ")
		if !indented {
			inPasses = strings.Contains(line, "passes") && !strings.HasPrefix(line, "Machine")
		} else if listed, _, _ := strings.Cut(entry, "<"); inPasses && listed == name {
			return true
		}
	}
	return false
}

// A Step is a pipeline for opt to run.
type Step struct {
	Tool
	// Pipeline is in opt's syntax.
	Pipeline string

	path     string
	confined bool
}

// Step returns the step that runs a pipeline. Some of opt's passes write files, so
// one that the user did not write runs in the sandbox, within the limits of a plugin.
func (t Tool) Step(pipeline string, origin config.Origin) (*Step, error) {
	path, err := t.find()
	if err != nil {
		return nil, err
	}
	step := &Step{Tool: t, Pipeline: pipeline, path: path, confined: !origin.Trusted() && t.config.Sandbox.Value != "off"}
	if step.confined {
		if err := sandbox.Available(); err != nil {
			return nil, fmt.Errorf("%w; if you trust this pipeline, give it with -passes, or use -sandbox=off", err)
		}
	}
	return step, nil
}

// Run returns the module that opt makes of m, which stays as it is. What opt prints goes to the reporter.
func (s *Step) Run(m *ir.Module, reporter *remark.Reporter) (*ir.Module, error) {
	var input bytes.Buffer
	if err := bitcode.Write(&input, m); err != nil {
		return nil, err
	}
	output, messages, err := s.exec(&input, s.flags(reporter))
	if err != nil {
		return nil, s.explain(err, messages)
	}
	reporter.Show(messages)
	result, err := bitcode.Read("<output of opt>", output, asm.Options{
		Warn: func(warning *diag.Diagnostic) { reporter.Show(warning.Error() + "\n") },
	})
	if err != nil {
		return nil, s.explain(errors.New("its output cannot be read"), err.Error())
	}
	result.ID, result.SourceFilename = m.ID, m.SourceFilename
	return result, nil
}

func (s *Step) flags(reporter *remark.Reporter) []string {
	flags := []string{"-passes=" + s.Pipeline}
	add := func(name, value string) {
		if value != "" {
			flags = append(flags, name+"="+value)
		}
	}
	add("-mcpu", s.config.CPU)
	add("-mattr", s.config.Features)
	if reporter.Passed != nil {
		add("-pass-remarks", cmp.Or(reporter.Passed.String(), "."))
	}
	if reporter.Missed != nil {
		add("-pass-remarks-missed", cmp.Or(reporter.Missed.String(), "."))
	}
	if s.config.VerifyEach {
		flags = append(flags, "-verify-each")
	}
	return flags
}

func (s *Step) exec(input *bytes.Buffer, flags []string) (output []byte, messages string, err error) {
	ctx, stop := context.WithCancelCause(s.ctx)
	defer stop(nil)
	stdout, stderr := &capture{stop: stop}, &capture{stop: stop}
	if limit := s.config.PluginTimeout; s.confined && limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("it took more than %v (-plugin-timeout sets the limit)", limit))
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, s.path, flags...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, stdout, stderr
	if s.confined {
		stdout.limit, stderr.limit = s.config.PluginOutput<<20, s.config.PluginOutput<<20
		if err := s.policy().Confine(cmd); err != nil {
			return nil, "", err
		}
	}
	err = cmd.Run()
	return stdout.text, string(stderr.text), cmp.Or(context.Cause(ctx), err)
}

// policy lets opt read the libraries of its own installation.
func (s *Step) policy() sandbox.Policy {
	policy := sandbox.Policy{Memory: int64(s.config.PluginMemory) << 20}
	if program, err := filepath.EvalSymlinks(s.path); err == nil {
		policy.Read = []string{filepath.Join(filepath.Dir(program), "..", "lib")}
	}
	return policy
}

// explain adds to a failure what opt said and, if it is of another release, that likely cause.
func (s *Step) explain(err error, messages string) error {
	cause := ""
	banner, _ := exec.CommandContext(s.ctx, s.path, "--version").Output()
	if version := regexp.MustCompile(`LLVM version (\d+)`).FindSubmatch(banner); version != nil && string(version[1]) != release {
		cause = fmt.Sprintf("; it is from LLVM %s, so name LLVM %s's with -opt", version[1], release)
	}
	return fmt.Errorf("%s failed in llvm<%s>: %w%s%s", s.path, s.Pipeline, err, cause, strings.TrimRight("\n"+messages, "\n"))
}

// A capture keeps what a program prints, and stops the program at a limit, if it has one.
type capture struct {
	text  []byte
	limit int
	stop  context.CancelCauseFunc
}

func (c *capture) Write(data []byte) (int, error) {
	if c.limit > 0 && len(c.text)+len(data) > c.limit {
		err := fmt.Errorf("it printed more than %d MiB (-plugin-output sets the limit)", c.limit>>20)
		c.text = nil
		c.stop(err)
		return 0, err
	}
	c.text = append(c.text, data...)
	return len(data), nil
}
