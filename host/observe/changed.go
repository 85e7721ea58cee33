package observe

import (
	"errors"
	"strings"

	"github.com/passhost/passhost/host/diff"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/remark"
)

// Changes prints the code after each pass that changed it.
type Changes struct {
	// Diff marks the lines that were removed and added.
	Diff bool
	// Quiet leaves out the code at the start, and the lines about passes that changed nothing.
	Quiet     bool
	Functions Filter
}

// ParseChanges reads the value of -print-changed.
func ParseChanges(mode string) (*Changes, error) {
	switch mode {
	case "":
		return &Changes{}, nil
	case "quiet":
		return &Changes{Quiet: true}, nil
	case "diff":
		return &Changes{Diff: true}, nil
	case "diff-quiet":
		return &Changes{Diff: true, Quiet: true}, nil
	}
	return nil, errors.New("want quiet, diff or diff-quiet")
}

// Observe implements [manager.Observer].
func (c Changes) Observe(_ manager.Plan, code manager.View, reporter *remark.Reporter) manager.Watch {
	if !c.Quiet {
		reporter.Show("*** IR Dump At Start ***\n" + c.Functions.text(code))
	}
	w := &changeWatch{Changes: c, reporter: reporter}
	return manager.Watch{Needs: manager.EachStep, Before: w.before, After: w.after}
}

type changeWatch struct {
	Changes
	reporter *remark.Reporter

	// What the current step was given: functions, or the module.
	versions []manager.Version
	module   string
}

func (w *changeWatch) before(stage *manager.Stage) {
	w.versions = w.Functions.Current(stage.Functions)
	if !stage.Steps[0].OnFunctions() {
		w.module = w.Functions.text(stage.View)
	}
}

func (w *changeWatch) after(stage *manager.Stage) {
	step := stage.Steps[0]
	if stage.Err != nil {
		return
	}
	if !step.OnFunctions() {
		w.show(step, wholeModule, w.module, w.Functions.text(stage.View))
	}
	var printer Printer
	for _, old := range w.versions {
		before, after, _ := printer.Change(old)
		w.show(step, printer.Label(old.Function), before, after)
	}
}

func (w *changeWatch) show(step manager.Step, subject, before, after string) {
	switch {
	case before != after && w.Diff:
		w.reporter.Show(banner("After", step, subject, "") + patch(before, after))
	case before != after:
		w.reporter.Show(banner("After", step, subject, "") + after)
	case !w.Quiet:
		w.reporter.Show(banner("After", step, subject, " omitted because no change"))
	}
}

// patch returns every line of both texts, each behind its mark.
func patch(before, after string) string {
	var text strings.Builder
	for _, row := range diff.Lines(before, after) {
		line := row.Old
		if row.Kind == diff.Added {
			line = row.New
		}
		text.WriteString(string(row.Kind) + line + "\n")
	}
	return text.String()
}
