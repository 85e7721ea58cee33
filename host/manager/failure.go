package manager

import (
	"errors"
	"fmt"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
)

// A Failure is a plugin that did not do its work.
type Failure struct {
	Plugin string
	// Passes and Functions are those that it may have been working on: one of each, when that is known.
	// A module pass has no functions.
	Passes    []string
	Functions []string
	Err       error
}

func newFailure(s stage, functions []*ir.Global, err error) *Failure {
	f := &Failure{Plugin: s.plugin().Name(), Err: err}
	for _, step := range s {
		f.Passes = append(f.Passes, step.Pass.GetName())
	}
	for _, g := range functions {
		f.Functions = append(f.Functions, g.Name())
	}
	return f
}

func (f *Failure) Error() string {
	text := fmt.Sprintf("plugin %s failed in pass %s", f.Plugin, strings.Join(f.Passes, " or "))
	if len(f.Functions) > 0 {
		text += " on function @" + f.Functions[0]
	}
	if len(f.Functions) > 1 {
		text += fmt.Sprintf(" or one of the next %d", len(f.Functions)-1)
	}
	text += ": " + f.Err.Error()
	if failure, ok := errors.AsType[*wire.PassError](f.Err); ok && failure.Stack != "" {
		text += "\n" + strings.TrimSpace(failure.Stack)
	}
	return text
}

func (f *Failure) Unwrap() error { return f.Err }
