package sdk

import (
	"fmt"
	"runtime/debug"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

func (s *session) newPass(step *pb.Step, index int, triple string, target *pb.Target) *Pass {
	return &Pass{
		Log:    s.log.Named(step.GetPass()),
		Target: Target{Triple: triple, CPU: target.GetCpu(), Features: target.GetFeatures()},
		step:   step,
		index:  uint32(index),
	}
}

// attempt calls run on behalf of p, and adds its notes and any failure to outcome. It reports whether all went well.
func (p *Pass) attempt(outcome *pb.Outcome, run func() error) (ok bool) {
	defer func() {
		if failure := recover(); failure != nil {
			outcome.Failure = &pb.Failure{Step: p.index, Message: fmt.Append(nil, "panic: ", failure), Stack: debug.Stack()}
		}
		outcome.Notes, p.notes = append(outcome.Notes, p.notes...), nil
	}()
	if err := run(); err != nil {
		outcome.Failure = &pb.Failure{Step: p.index, Message: []byte(err.Error())}
	}
	return outcome.Failure == nil
}

// A functionStep is a function pass, ready to run on each function of a batch.
type functionStep struct {
	*Pass
	run func(*Pass, *ir.Function) error
}

func (s *session) runFunctions(mirror *ir.Link, request *pb.RunFunctions, batch []ir.Definition) (*pb.Results, error) {
	mirror.Freeze(true)
	steps := make([]functionStep, len(request.GetSteps()))
	for i, step := range request.GetSteps() {
		pass, err := findPass[*FunctionPass](s.plugin, step)
		if err != nil {
			return nil, err
		}
		steps[i] = functionStep{s.newPass(step, i, mirror.Module().Triple, request.GetTarget()), pass.Run}
	}
	results := new(pb.Results)
	for _, definition := range batch {
		results.Outcomes = append(results.Outcomes, runFunction(mirror, steps, definition))
	}
	for _, step := range steps {
		results.Counters = append(results.Counters, step.counters...)
	}
	return results, nil
}

func runFunction(mirror *ir.Link, steps []functionStep, definition ir.Definition) *pb.Outcome {
	outcome := new(pb.Outcome)
	f := definition.Open()
	defer f.Discard()
	var last *Pass
	for _, step := range steps {
		if f.HasAttr(ir.AttrOptNone) && !step.step.GetRequired() {
			continue
		}
		last, step.function = step.Pass, f.Global
		if !step.attempt(outcome, func() error { return step.run(step.Pass, f) }) {
			return outcome
		}
		f.UniqueNames()
	}
	if f.Changed() {
		last.attempt(outcome, func() error {
			body, err := f.Pack()
			if err == nil {
				outcome.Changes = wire.ToProto(mirror.Encode(func(e *ir.Encoder) { e.Body(f.Global, body) }))
			}
			return err
		})
	}
	return outcome
}

func (s *session) runModule(mirror *ir.Link, request *pb.RunModule) (*pb.Results, error) {
	declared, err := findPass[*ModulePass](s.plugin, request.GetStep())
	if err != nil {
		return nil, err
	}
	mirror.Freeze(false)
	m, outcome := mirror.Module(), new(pb.Outcome)
	pass := s.newPass(request.GetStep(), 0, m.Triple, request.GetTarget())
	pass.attempt(outcome, func() error {
		if err := declared.Run(pass, m); err != nil {
			return err
		}
		m.ListDeclarations()
		outcome.Changes = wire.ToProto(mirror.Encode((*ir.Encoder).Module))
		return nil
	})
	return &pb.Results{Outcomes: []*pb.Outcome{outcome}, Counters: pass.counters}, nil
}
