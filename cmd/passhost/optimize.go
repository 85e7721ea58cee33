package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/wire"
)

// A job is the main command: read a module, run a pipeline on it, and write it.
type job struct {
	input, output string
	language      string
	text          bool
	noOutput      bool
	stats         bool
	reporter      remark.Reporter
}

func optimize(ctx context.Context, args []string) error {
	j := job{input: host.Stdin, reporter: remark.Reporter{Stderr: os.Stderr}}
	f := newFlags(mainUsage())
	f.StringVar(&j.output, "o", output.Stdout, "write to `file` instead of standard output")
	f.StringVar(&j.language, "x", "", "the `language` of the input, ir or mir; by default, mir if its name ends in .mir")
	f.BoolVar(&j.text, "S", false, "write text; by default, only a terminal or a file named *.ll gets text, and any other bitcode")
	f.BoolVar(&j.noOutput, "disable-output", false, "write no module")
	f.BoolVar(&j.stats, "stats", false, "show the counters of the passes")
	f.pattern(&j.reporter.Passed, "pass-remarks", "show what the passes that match `regexp` did")
	f.pattern(&j.reporter.Missed, "pass-remarks-missed", "show what the passes that match `regexp` left alone, and why")
	showVersion := f.Bool("version", false, "print the version")

	inputs, err := f.parse(args)
	switch {
	case err != nil:
		return err
	case *showVersion:
		return printVersion()
	case len(inputs) > 1:
		return fmt.Errorf("more than one input: %s and %s", inputs[0], inputs[1])
	case len(inputs) == 1:
		j.input = inputs[0]
	}
	h, cfg, err := f.newHost(ctx, &j.reporter)
	if err != nil {
		return err
	}
	defer h.Close()
	if err := h.Prepare(); err != nil {
		return err
	}
	if cfg.RemarksOutput == "" {
		return j.run(h)
	}
	return output.Write(cfg.RemarksOutput, func(file *output.File) error {
		remarks := bufio.NewWriter(file)
		j.reporter.YAML = remarks
		return cmp.Or(j.run(h), remarks.Flush())
	})
}

func (j *job) run(h *host.Host) error {
	m, err := j.transform(h)
	if err := cmp.Or(err, j.reporter.Err()); err != nil {
		return err
	}
	if j.stats {
		j.reporter.ShowStats()
	}
	if j.noOutput {
		return nil
	}
	format := host.Automatic
	if j.text {
		format = host.Text
	}
	return host.WriteFile(j.output, m, format)
}

// transform reads the input and runs its pipeline.
func (j *job) transform(h *host.Host) (io.WriterTo, error) {
	switch {
	case j.language == "mir", j.language == "" && filepath.Ext(j.input) == ".mir":
		file, err := h.ReadMachineFile(j.input)
		if err != nil {
			return nil, err
		}
		return file, h.RunMachine(file)
	case j.language == "ir", j.language == "":
		m, err := h.ReadFile(j.input)
		if err != nil {
			return nil, err
		}
		return m, h.Run(m)
	}
	return nil, fmt.Errorf("-x must be ir or mir, not %q", j.language)
}

func mainUsage() string {
	var usage strings.Builder
	usage.WriteString("Usage: passhost [flags] [file]\n\n" +
		"Runs a pipeline of passes over LLVM 22 IR, from a file or standard input.\n\nOther commands:")
	for _, c := range commands() {
		fmt.Fprintf(&usage, "\n  passhost %s %s\t%s", c.name, c.arguments, c.summary)
	}
	return usage.String()
}

func printVersion() error {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		version = info.Main.Version
	}
	_, err := fmt.Printf("passhost %s, for LLVM 22, plugin protocol %d\n", version, wire.ProtocolVersion)
	return err
}
