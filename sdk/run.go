package sdk

import (
	"fmt"
	"runtime/debug"
	"time"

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

// A readyStep is a pass, ready to run on each function of a batch.
type readyStep[F anyFunction] struct {
	*Pass
	run func(*Pass, F) error
}

func (s readyStep[F]) timed(f F) error {
	if s.step.GetWantTime() {
		defer s.addTimeSince(time.Now())
	}
	return s.run(s.Pass, f)
}

func (p *Pass) addTimeSince(start time.Time) { p.elapsed += time.Since(start) }

// anyFunction is a function of either level of IR.
type anyFunction interface{ Name() string }

// runSteps runs the steps on one function, and then asks changes what to send back.
func runSteps[F anyFunction](steps []readyStep[F], f F, optNone bool, changes func() (*pb.Records, error)) *pb.Outcome {
	outcome := new(pb.Outcome)
	var last *Pass
	for _, step := range steps {
		if optNone && !step.step.GetRequired() {
			continue
		}
		last, step.function = step.Pass, f
		if !step.attempt(outcome, func() error { return step.timed(f) }) {
			return outcome
		}
	}
	if last != nil {
		last.attempt(outcome, func() (err error) {
			outcome.Changes, err = changes()
			return err
		})
	}
	return outcome
}

// tally adds the pass's counters and time to results.
func (p *Pass) tally(results *pb.Results) {
	results.Counters = append(results.Counters, p.counters...)
	if p.step.GetWantTime() {
		results.Timing = &pb.Timing{Steps: append(results.GetTiming().GetSteps(), p.elapsed.Nanoseconds())}
	}
}

func (s *session) runFunctions(module uint32, request *pb.RunFunctions, batch []ir.Definition, e *ir.Encoder) (*pb.Results, error) {
	mirror := s.mirror(module)
	mirror.Freeze(true)
	steps := make([]readyStep[*ir.Function], len(request.GetSteps()))
	for i, step := range request.GetSteps() {
		pass, err := findPass[*FunctionPass](s.plugin, step)
		if err != nil {
			return nil, err
		}
		steps[i] = readyStep[*ir.Function]{s.newPass(step, i, mirror.Module().Triple, request.GetTarget()), pass.runOn}
		if pass.UsesCosts {
			steps[i].costs = &costAsker{session: s, module: module, target: request.GetTarget(), batch: batch}
		}
	}
	results, size := new(pb.Results), 0
	for _, definition := range batch {
		size += definition.Body.Size()
	}
	for _, definition := range batch {
		f := definition.Open()
		outcome := runSteps(steps, f, f.HasAttr(ir.AttrOptNone), func() (*pb.Records, error) { return functionChanges(mirror, e, f, size) })
		results.Outcomes = append(results.Outcomes, outcome)
		f.Discard()
	}
	for _, step := range steps {
		step.tally(results)
	}
	if s.strict || s.worthChecking(mirror.Module(), size) {
		return results, mirror.CheckUnedited()
	}
	return results, nil
}

// runOn settles names after each pass, so that they do not depend on which passes share a trip.
func (p *FunctionPass) runOn(pass *Pass, f *ir.Function) error {
	defer f.UniqueNames()
	properties := f.Properties
	err := p.Run(pass, f)
	if edit := f.CheckUnedited(&properties); edit != nil {
		f.Properties = properties
		return edit
	}
	return err
}

// worthChecking says whether to look at every global after a batch. In a large module, only some batches pay for that.
func (s *session) worthChecking(m *ir.Module, batchSize int) bool {
	const freeGlobals, bytesPerGlobal = 4096, 256
	s.mu.Lock()
	defer s.mu.Unlock()
	s.uncheckedBytes += batchSize
	if len(m.Globals()) > freeGlobals+s.uncheckedBytes/bytesPerGlobal {
		return false
	}
	s.uncheckedBytes = 0
	return true
}

// functionChanges encodes f, if it has changed.
func functionChanges(mirror *ir.Link, e *ir.Encoder, f *ir.Function, batchSize int) (_ *pb.Records, err error) {
	if !f.Changed() {
		return nil, nil
	}
	e.Reserve(batchSize)
	records := mirror.Encode(e, func() { err = e.Function(f) })
	return wire.ToProto(records), err
}

func (s *session) runModule(module uint32, request *pb.RunModule, e *ir.Encoder) (*pb.Results, error) {
	declared, err := findPass[*ModulePass](s.plugin, request.GetStep())
	if err != nil {
		return nil, err
	}
	mirror := s.mirror(module)
	mirror.Freeze(false)
	m, outcome := mirror.Module(), new(pb.Outcome)
	pass := s.newPass(request.GetStep(), 0, m.Triple, request.GetTarget())
	if declared.UsesCosts {
		pass.costs = &costAsker{session: s, module: module, target: request.GetTarget()}
	}
	pass.attempt(outcome, func() error {
		start := time.Now()
		err := declared.Run(pass, m)
		if pass.addTimeSince(start); err != nil {
			return err
		}
		m.ListDeclarations()
		outcome.Changes = wire.ToProto(mirror.Encode(e, e.Module))
		return nil
	})
	results := &pb.Results{Outcomes: []*pb.Outcome{outcome}}
	pass.tally(results)
	return results, nil
}
