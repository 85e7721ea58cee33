package manager

import (
	"errors"
	"fmt"

	"github.com/passhost/passhost/host/pipeline"
	"github.com/passhost/passhost/host/registry"
)

// addLLVM adds the step llvm<PIPELINE>. Only opt knows the names in it.
func (p *planner) addLLVM(step pipeline.Step, outer scope) error {
	steps, err := pipeline.Parse(step.Params) // opt takes no white space, so it gets them printed anew
	if fault, ok := errors.AsType[*pipeline.Error](err); ok {
		return fmt.Errorf("in llvm<...>: %s", fault.Message)
	}
	if len(steps) == 0 {
		return errors.New("llvm needs a pipeline for opt, as in llvm<default<O2>>")
	}
	if outer.inFunction {
		steps = pipeline.Pipeline{{Name: "function", Children: steps}}
	}
	llvm, err := p.opt.Step(steps.String(), p.origin)
	if err != nil {
		return err
	}
	p.plan = append(p.plan, Step{LLVM: llvm, Required: outer.required})
	return nil
}

// suggestLLVM adds to an error about an unknown pass the way to run it, if opt has it.
func (p *planner) suggestLLVM(step pipeline.Step, err error) error {
	if _, unknown := errors.AsType[*registry.UnknownPassError](err); unknown && p.opt.HasPass(step.Name) {
		return fmt.Errorf("unknown pass %q; opt has it, so write llvm<%s>", step.Name, step)
	}
	return err
}

// llvmStage replaces the module with what opt makes of it.
func (r *run) llvmStage(s stage, _ bool) error {
	code, step := r.code.(*irCode), s[0]
	result, err := step.LLVM.Run(code.module, r.Reporter)
	switch {
	case err == nil:
		r.close() // the plugins hold the old one
		clear(r.peers)
		*code = irCode{module: result}
	case r.SkipFailures && !step.Required:
		r.Reporter.Warnf(code.file(), "skipped: %v", err)
	default:
		return err
	}
	return nil
}
