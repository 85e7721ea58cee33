package manager

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/sdk/wire"
)

// A Failure is a pass that did not do its work: it returned an error or invalid
// IR, or its plugin crashed, hung or broke the protocol.
type Failure struct {
	Plugin, Pass string
	// CostModel is set if what failed is a cost model that the pass asked. Plugin is then its provider.
	CostModel string
	// Function is the function that it failed on, with its "@", or "" for a module pass.
	Function string
	Err      error
	// Reproducer says how to make it fail again, or why that could not be saved.
	Reproducer string
}

func (f *Failure) headline() string {
	text := fmt.Sprintf("plugin %s failed in pass %s", f.Plugin, f.Pass)
	if f.CostModel != "" {
		text = fmt.Sprintf("plugin %s failed in cost model %s, asked by pass %s", f.Plugin, f.CostModel, f.Pass)
	}
	if f.Function != "" {
		text += " on function " + f.Function
	}
	return text
}

func (f *Failure) Error() string {
	return fmt.Sprintf("%s: %v\n%s", f.headline(), withStack(f.Err), f.Reproducer)
}

func (f *Failure) Unwrap() error { return f.Err }

func withStack(err error) error {
	if failure, ok := errors.AsType[*wire.PassError](err); ok && failure.Stack != "" {
		return fmt.Errorf("%w\n%s", err, strings.TrimSpace(failure.Stack))
	}
	return err
}

// maySkip reports whether the run goes on when a step fails. Code that lacks a required pass is no use to anyone.
func (r *run) maySkip(step Step) bool { return r.SkipFailures && !step.Pass.GetRequired() }

// fail handles the failure of a step on f, or on the whole module if f is nil. It returns nil if the run goes on.
func (r *run) fail(step Step, f function, err error) error {
	failure := &Failure{Plugin: step.Pass.Plugin.Name(), Pass: step.Pass.GetName(), Err: err}
	if cost, ok := errors.AsType[*registry.CostError](err); ok {
		failure.Plugin, failure.CostModel, failure.Err = cost.Model.Plugin.Name(), cost.Model.GetName(), cost.Err
	}
	if f != nil {
		failure.Function = "@" + f.Name()
	}
	repeated := slices.ContainsFunc(r.skipped, func(old *Failure) bool { return old.Plugin == failure.Plugin && old.Pass == failure.Pass })
	if repeated { // one stack and one reproducer for each pass are enough
		cause, _, _ := strings.Cut(failure.Err.Error(), "\n")
		r.Reporter.Warnf(r.code.file(), "skipped: %s: %s", failure.headline(), cause)
	} else {
		failure.Reproducer = r.reproduce(step, f)
		if !r.maySkip(step) {
			return failure
		}
		r.Reporter.Warnf(r.code.file(), "skipped: %v", failure)
	}
	r.skipped = append(r.skipped, failure)
	return nil
}
