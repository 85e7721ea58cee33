package observe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/remark"
)

// A Selection is some passes, or all.
type Selection struct {
	All   bool
	Names []string
}

// IsEmpty reports whether it selects no pass of any pipeline.
func (s Selection) IsEmpty() bool { return !s.All && len(s.Names) == 0 }

func (s Selection) has(step manager.Step) bool {
	return s.All || slices.ContainsFunc(s.Names, step.AnswersTo)
}

// Dumps prints the code before and after passes.
type Dumps struct {
	Before, After Selection
	Functions     Filter
}

// Observe implements [manager.Observer].
func (d Dumps) Observe(plan manager.Plan, code manager.View, reporter *remark.Reporter) manager.Watch {
	for _, name := range slices.Concat(d.Before.Names, d.After.Names) {
		if !slices.ContainsFunc(plan, func(step manager.Step) bool { return step.AnswersTo(name) }) {
			reporter.Warnf(code.Name, "nothing to print for %q: the pipeline has no such pass", name)
		}
	}
	dump := func(when string, passes Selection) func(*manager.Stage) {
		return func(stage *manager.Stage) {
			if passes.has(stage.Steps[0]) && stage.Err == nil {
				d.dump(reporter, when, stage)
			}
		}
	}
	return manager.Watch{Needs: manager.EachStep, Before: dump("Before", d.Before), After: dump("After", d.After)}
}

func (d Dumps) dump(reporter *remark.Reporter, when string, stage *manager.Stage) {
	step, comment := stage.Steps[0], "; "
	if stage.Machine != nil {
		comment = "# "
	}
	if !step.OnFunctions() {
		reporter.Show(comment + banner(when, step, wholeModule, "") + d.Functions.text(stage.View))
		return
	}
	var printer Printer
	for _, v := range d.Functions.Current(stage.Functions) {
		reporter.Show(comment + banner(when, step, printer.Label(v.Function), "") + printer.Print(v))
	}
}

func banner(when string, step manager.Step, subject, note string) string {
	return fmt.Sprintf("*** IR Dump %s %s on %s%s ***\n", when, step.Name(), subject, note)
}

// text returns all of the code or, if there are names, just those functions.
func (names Filter) text(code manager.View) string {
	if len(names) == 0 {
		return code.String()
	}
	var printer Printer
	var texts []string
	for _, v := range names.Current(code.Definitions()) {
		texts = append(texts, printer.Print(v))
	}
	return strings.Join(texts, "\n")
}
