package manager

import (
	"errors"
	"fmt"
	"strings"

	"github.com/passhost/passhost/host/pipeline"
	"github.com/passhost/passhost/sdk/ir"
)

// A graphStep is dot-cfg, which writes a file for each function. The host does that itself, since a plugin may write none.
type graphStep struct {
	pipeline.Step
	prefix   string // of the files' paths
	function string // what a name must contain
}

func (p *planner) addGraphs(step pipeline.Step) error {
	if !p.origin.Trusted() {
		return fmt.Errorf("%s writes files, so it must be given with -passes or in your own configuration", step.Name)
	}
	graphs := &graphStep{Step: step}
	for param := range strings.FieldsFuncSeq(step.Params, func(r rune) bool { return r == ';' }) {
		switch name, value, _ := strings.Cut(param, "="); name {
		case "prefix":
			graphs.prefix = value
		case "function":
			graphs.function = value
		default:
			return errors.New(step.Name + " takes prefix=PATH and function=NAME")
		}
	}
	p.plan = append(p.plan, Step{graphs: graphs})
	return nil
}

func (r *run) writeGraphs(step *graphStep) error {
	var printer ir.Printer
	for _, f := range r.code.view().Definitions() {
		name := f.Label(&printer)
		if !strings.Contains(name, step.function) {
			continue
		}
		path, err := f.Current().Graph(step.Name == "dot-cfg").WriteFile(step.prefix, name)
		if err != nil {
			return err
		}
		r.Reporter.Show(fmt.Sprintf("Writing '%s'...\n", path))
	}
	return nil
}
