package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/wire"
)

// fileFlags say what the main command does with each input.
type fileFlags struct {
	output, outputDir string
	language          host.Language
	text, noOutput    bool
}

// optimize is the main command: read modules, run a pipeline on each, and write them.
func optimize(ctx context.Context, args []string) error {
	var files fileFlags
	reporter := &remark.Reporter{Stderr: os.Stderr}
	f := newFlags(mainUsage())
	f.StringVar(&files.output, "o", "", "write to `file` instead of standard output")
	f.StringVar(&files.outputDir, "output-dir", "", "write the result of each input to a file of its name in `folder`")
	f.StringVar((*string)(&files.language), "x", "", "the `language` of the input, ir or mir; by default, mir if its name ends in .mir")
	f.BoolVar(&files.text, "S", false, "write text; by default, only a terminal or a file named *.ll gets text, and any other bitcode")
	f.BoolVar(&files.noOutput, "disable-output", false, "write no module")
	f.addRemarkFlags(reporter)
	debugging := f.addDebugFlags()
	debugging.addFileFlags(f)
	showPipeline := f.Bool("print-pipeline-passes", false, "print the pipeline that would run, with its options, and stop")
	showStats := f.Bool("stats", false, "show the counters of the passes")
	showVersion := f.Bool("version", false, "print the version")

	inputs, err := f.parse(args)
	if err != nil {
		return err
	} else if *showVersion {
		return printVersion()
	}
	if len(inputs) == 0 && !*showPipeline {
		inputs = []string{host.Stdin}
	}
	tuneHeap(inputs...)
	f.host.Observers = debugging.observers(files.output)
	h, cfg, err := f.newHost(ctx, reporter)
	if err != nil {
		return err
	}
	defer h.Close()
	debugging.report.Host = h
	if err := h.Prepare(); err != nil {
		return err
	}
	if *showPipeline {
		return printPipelines(h, inputs, files.language)
	}
	jobs, err := files.jobs(inputs)
	if err := cmp.Or(err, debugging.check(jobs)); err != nil {
		return err
	}
	var failures error // of some of many files, which leaves the remarks and counters of the others of use
	err = withRemarksFile(cfg, reporter, func() error {
		if len(jobs) == 1 {
			return h.Process(jobs[0])
		}
		failures = processAll(h, jobs, reporter)
		return nil
	})
	if err == nil && *showStats {
		reporter.ShowStats()
	}
	return cmp.Or(err, failures, debugging.finish(reporter), reporter.Err())
}

func (f fileFlags) jobs(inputs []string) (jobs []host.Job, err error) {
	switch {
	case f.language != "" && f.language != host.IR && f.language != host.MIR:
		return nil, fmt.Errorf("-x must be ir or mir, not %q", f.language)
	case f.output != "" && f.outputDir != "":
		return nil, errors.New("give either -o or -output-dir, not both")
	case len(inputs) > 1 && f.outputDir == "" && !f.noOutput:
		return nil, fmt.Errorf("more than one input needs -output-dir: %s and %s", inputs[0], inputs[1])
	}
	format := host.Automatic
	if f.text {
		format = host.Text
	}
	for _, input := range inputs {
		jobs = append(jobs, host.Job{Input: input, Language: f.language, Format: format})
	}
	switch {
	case f.noOutput:
	case f.outputDir != "":
		err = host.OutputTo(f.outputDir, jobs)
	default:
		jobs[0].Output = cmp.Or(f.output, output.Stdout)
	}
	return jobs, err
}

// processAll reports each failure as it comes, with a progress bar if a terminal is watching.
func processAll(h *host.Host, jobs []host.Job, reporter *remark.Reporter) error {
	advance := func() {}
	if isatty.IsTerminal(os.Stderr.Fd()) && os.Getenv("TERM") != "dumb" {
		bar := terminal.NewProgress(os.Stderr, len(jobs))
		defer bar.Close()
		reporter.Stderr, advance = bar, bar.Advance
	}
	failed := 0
	for job, err := range h.ProcessAll(jobs) {
		if advance(); err != nil {
			failed++
			reporter.Show(complaint(job.Input, err))
		}
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d files failed", failed, len(jobs))
	}
	return nil
}

// withRemarksFile does some work with the reporter's remarks going to the configured file, if there is one.
func withRemarksFile(cfg *config.Config, reporter *remark.Reporter, work func() error) error {
	if cfg.RemarksOutput == "" {
		return work()
	}
	return output.Write(cfg.RemarksOutput, func(file *output.File) error {
		remarks := bufio.NewWriter(file)
		reporter.YAML = remarks
		return cmp.Or(work(), remarks.Flush())
	})
}

func mainUsage() string {
	var usage strings.Builder
	usage.WriteString("Usage: passhost [flags] [file...]\n\n" +
		"Runs a pipeline of passes over LLVM 22 IR, from files or standard input.\n\nOther commands:")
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
