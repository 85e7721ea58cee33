package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/observe"
	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/host/report"
	"github.com/passhost/passhost/host/terminal"
)

// debugFlags are the flags that show what the passes did.
type debugFlags struct {
	bisect    *observe.Bisect
	dumps     observe.Dumps
	changes   *observe.Changes
	functions observe.Filter

	timePasses, timeTrace bool
	traceFile, reportFile string

	times  *observe.Times
	report report.Report
	files  []sideFile
}

// A sideFile is written by an observer once all runs have ended.
type sideFile struct {
	flag, path string
	write      func(io.Writer) error
}

func (f *flags) addDebugFlags() *debugFlags {
	d := new(debugFlags)
	f.list(&d.dumps.Before.Names, "print-before", "print the code before each of these `passes`")
	f.list(&d.dumps.After.Names, "print-after", "print the code after each of these `passes`")
	f.BoolVar(&d.dumps.Before.All, "print-before-all", false, "print the code before every pass")
	f.BoolVar(&d.dumps.After.All, "print-after-all", false, "print the code after every pass")
	f.list((*[]string)(&d.functions), "filter-print-funcs", "print and report on these `functions` only")
	f.BoolFunc("print-changed", "print the code after each pass that changes it; takes =diff, =quiet or =diff-quiet", func(mode string) (err error) {
		if mode == "true" { // no value was given
			mode = ""
		}
		d.changes, err = observe.ParseChanges(mode)
		return err
	})
	f.Func("opt-bisect-limit", "number the runs of optional passes, and skip those after the first `n`; -1 skips none", func(value string) error {
		limit, err := strconv.Atoi(value)
		if err != nil {
			return errors.New("want a whole number")
		}
		d.bisect = &observe.Bisect{Limit: limit}
		return nil
	})
	f.BoolVar(&d.timePasses, "time-passes", false, "show the time of each pass and of the process boundary")
	return d
}

// addFileFlags adds the flags that write files. In a build, one run of the compiler would replace those of another.
func (d *debugFlags) addFileFlags(f *flags) {
	f.BoolVar(&d.timeTrace, "time-trace", false, "write a trace of every process in Chrome's format, to the output's name plus .time-trace")
	f.StringVar(&d.traceFile, "time-trace-file", "", "write the trace to `file`")
	f.StringVar(&d.reportFile, "report", "", "write a web page of the pipeline, its changes and its remarks to `file`")
}

// list defines a flag that takes names apart by commas, and may be repeated.
func (f *flags) list(into *[]string, name, usage string) {
	f.Func(name, usage, func(value string) error {
		*into = append(*into, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
		return nil
	})
}

// observers returns those that the flags ask for, given the value of -o.
func (d *debugFlags) observers(outputFile string) (all []manager.Observer) {
	if d.bisect != nil {
		all = append(all, d.bisect)
	}
	if !d.dumps.Before.IsEmpty() || !d.dumps.After.IsEmpty() {
		d.dumps.Functions = d.functions
		all = append(all, d.dumps)
	}
	if d.changes != nil {
		d.changes.Functions = d.functions
		all = append(all, d.changes)
	}
	if d.timePasses {
		d.times = new(observe.Times)
		all = append(all, d.times)
	}
	if d.timeTrace || d.traceFile != "" {
		if outputFile == "" || outputFile == output.Stdout || outputFile == os.DevNull {
			outputFile = "out"
		}
		trace := observe.NewTrace()
		d.files = append(d.files, sideFile{"-time-trace-file", cmp.Or(d.traceFile, outputFile+".time-trace"), trace.Write})
		all = append(all, trace)
	}
	if d.reportFile != "" {
		d.report.Functions = d.functions
		d.files = append(d.files, sideFile{"-report", d.reportFile, d.report.Write})
		all = append(all, &d.report)
	}
	return all
}

// check refuses a side file that would replace another file of the run.
func (d *debugFlags) check(jobs []host.Job) error {
	for i, file := range d.files {
		for _, job := range jobs {
			if job.Input != host.Stdin && output.Same(file.path, job.Input) || output.Same(file.path, job.Output) {
				return fmt.Errorf("%s=%s would replace an input or an output", file.flag, file.path)
			}
		}
		for _, other := range d.files[:i] {
			if output.Same(file.path, other.path) {
				return fmt.Errorf("%s and %s both name %s", other.flag, file.flag, file.path)
			}
		}
	}
	return nil
}

// finish shows and writes what the observers have gathered, which is of use after a failure too.
func (d *debugFlags) finish(reporter *remark.Reporter) (err error) {
	if d.times != nil {
		reporter.Show(d.times.String())
	}
	for _, file := range d.files {
		err = cmp.Or(err, output.Write(file.path, func(w *output.File) error { return file.write(w) }))
	}
	return err
}

// printPipelines prints the pipeline of each input. With -mtriple, or at a terminal, it needs none.
func printPipelines(h *host.Host, inputs []string, language host.Language) error {
	if len(inputs) == 0 {
		inputs = []string{host.Stdin}
		if h.Config().Triple != "" || isatty.IsTerminal(os.Stdin.Fd()) {
			inputs = []string{os.DevNull}
		}
	}
	for _, input := range inputs {
		plan, err := h.Pipeline(host.Job{Input: input, Language: language})
		if err != nil {
			return err
		}
		if _, err := fmt.Println(terminal.Safe(plan.String())); err != nil {
			return err
		}
	}
	return nil
}
