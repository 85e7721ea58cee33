package observe

import (
	"fmt"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/remark"
)

// Bisect numbers each run of a pass that is not required, on a function or on the
// module, and skips those past a limit. It must come before other observers.
type Bisect struct {
	// Limit is the last number to run. If it is negative, all run.
	Limit int
}

// Observe implements [manager.Observer].
func (b Bisect) Observe(_ manager.Plan, _ manager.View, reporter *remark.Reporter) manager.Watch {
	number := 0
	allows := func(step manager.Step, subject string) bool {
		number++
		verdict, allowed := "running", b.Limit < 0 || number <= b.Limit
		if !allowed {
			verdict = "NOT running"
		}
		reporter.Show(fmt.Sprintf("BISECT: %s pass (%d) %s on %s\n", verdict, number, step.Name(), subject))
		return allowed
	}
	return manager.Watch{Needs: manager.EachStep, Before: func(stage *manager.Stage) {
		switch step := stage.Steps[0]; {
		case step.Required:
		case step.OnFunctions():
			var printer Printer
			kept := 0
			for _, f := range stage.Functions {
				if allows(step, printer.Label(f)) {
					kept++
				}
			}
			stage.Skip = kept == 0 && len(stage.Functions) > 0
			stage.Functions = stage.Functions[:kept]
		default:
			stage.Skip = !allows(step, wholeModule)
		}
	}}
}
