package main

import (
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/passhost/passhost/host/cc"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/wire"
)

// wrapCompiler takes the flags before the compiler's name. All that follows is the compiler's.
func wrapCompiler(ctx context.Context, args []string) error {
	reporter := &remark.Reporter{Stderr: os.Stderr}
	f := newFlags("Usage: passhost cc [flags] clang [arguments]\n\nCompiles as clang does, through the target's pipeline.")
	f.addRemarkFlags(reporter)
	debugging := f.addDebugFlags()
	if err := f.Parse(args); err != nil {
		return f.explain(err)
	}
	if f.NArg() == 0 {
		return errors.New("name the compiler, as in: passhost cc clang -c main.c")
	}
	wire.TuneHeap(usualStream) // the front end's output
	f.host.Observers = debugging.observers("")
	options, err := f.hostOptions(reporter)
	if err != nil {
		return err
	}
	err = withRemarksFile(options.Config, reporter, func() error { return cc.Run(ctx, options, f.Args()) })
	return cmp.Or(err, debugging.finish(reporter))
}
