// Passhost runs passes over LLVM IR, each in a plugin process. Run it with -help for its usage.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/cc"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/plugins/dxil"
	"github.com/passhost/passhost/plugins/generic"
	"github.com/passhost/passhost/plugins/riscv"
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/wire"
)

var bundled = []sdk.Plugin{generic.Plugin, dxil.Plugin, riscv.Plugin}

// A command is what a first argument such as "passes" selects.
type command struct {
	name, arguments, summary string
	run                      func(ctx context.Context, args []string) error
}

func commands() []command {
	return []command{
		{"cc", "clang ...", "compile C or C++ as clang does, through the pipeline", wrapCompiler},
		{"cost", "[file]", "add up what each function costs, under one target or two", printCosts},
		{"passes", "", "list the passes, with their plugins and options", listPasses},
		{"plugins", "", "list the plugins, with their sandbox state and contents", listPlugins},
		{"new", "NAME", "write a plugin with a pass and a test", newPlugin},
		{"config", "", "print the configuration, and where each value came from", printConfig},
	}
}

func main() {
	host.ServeBundled(bundled...)

	run, args := optimize, os.Args[1:]
	for _, c := range commands() {
		if len(os.Args) > 1 && os.Args[1] == c.name {
			run, args = c.run, os.Args[2:]
		}
	}
	exitOnSignal()
	err := run(context.Background(), args)
	if signalled.Load() {
		select {} // The signal may have failed the run, and its handler is still cleaning up.
	}
	if exit, ok := errors.AsType[*cc.ExitError](err); ok {
		os.Exit(exit.Code)
	} else if err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprint(os.Stderr, complaint("passhost", err))
		os.Exit(1)
	}
}

// usualStream is the guess for an input whose size is not known yet.
const usualStream = 1 << 20

// tuneHeap suits the heap to the bytes of text that some inputs are likely to hold.
func tuneHeap(inputs ...string) {
	var sizes []int64
	for _, input := range inputs {
		info, err := os.Stat(input)
		if input == host.Stdin {
			info, err = os.Stdin.Stat()
		}
		switch {
		case err != nil || info.Size() > asm.MaxInputSize:
		case !info.Mode().IsRegular():
			sizes = append(sizes, usualStream)
		case filepath.Ext(input) == ".bc":
			// Debug information expands least. Only a large guess can delay a collection, so only that assumes the least.
			sizes = append(sizes, max(info.Size()*3/2, min(4*info.Size(), 16<<20)))
		default:
			sizes = append(sizes, info.Size())
		}
	}
	wire.TuneHeap(sizes...)
}

var signalled atomic.Bool

// exitOnSignal has every later signal end the process with no temporary file left. Plugins end when the host does.
func exitOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		signalled.Store(true)
		output.AbortAll()
		process.AbortAll()
		cc.AbortAll()
		os.Exit(128 + int(number))
	}()
}

// complaint returns the lines that tell of an error. One that does not say where it is gets the subject put before it.
func complaint(subject string, err error) string {
	_, inInput := errors.AsType[*diag.Diagnostic](err)
	_, inConfig := errors.AsType[*config.Error](err)
	switch {
	case errors.Is(err, manager.ErrReported):
		return ""
	case inInput || inConfig || strings.HasPrefix(err.Error(), subject+":"):
		return terminal.Safe(err.Error()) + "\n"
	}
	return terminal.Safe(subject+": error: "+err.Error()) + "\n"
}
