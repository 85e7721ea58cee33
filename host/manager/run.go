package manager

import (
	"errors"
	"slices"

	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Options are the settings of a run.
type Options struct {
	Target   *pb.Target
	Reporter *remark.Reporter
	// VerifyEach makes each pass return to the host, which verifies it, before the next runs.
	VerifyEach bool
}

// ErrReported is the failure of a run in which a pass has reported errors in the input.
var ErrReported = errors.New("the passes found errors")

// Run runs the plan on m. If it fails, m is valid, and as the last stage that finished left it.
func (p Plan) Run(m *ir.Module, options Options) error {
	r := &run{Options: options, module: m, mirrors: map[*registry.Plugin]*wire.Mirror{}}
	defer r.close()
	for _, stage := range p.stages(options.VerifyEach) {
		runStage := r.functionStage
		if stage[0].Pass.GetKind() == pb.Pass_MODULE {
			runStage = r.moduleStage
		}
		if err := runStage(stage); err != nil {
			return err
		}
		if r.sawErrors {
			return ErrReported
		}
	}
	return nil
}

// A stage is the steps of one trip to a plugin: a module pass, or function passes in a row.
type stage []Step

func (s stage) plugin() *registry.Plugin { return s[0].Pass.Plugin }

func (p Plan) stages(oneStepEach bool) (stages []stage) {
	joins := func(a, b Step) bool {
		return !oneStepEach && a.Pass.Plugin == b.Pass.Plugin &&
			a.Pass.GetKind() == b.Pass.GetKind() && a.Pass.GetKind() != pb.Pass_MODULE
	}
	for i, step := range p {
		switch {
		case step.isVerify():
		case i > 0 && joins(p[i-1], step):
			stages[len(stages)-1] = append(stages[len(stages)-1], step)
		default:
			stages = append(stages, stage{step})
		}
	}
	return stages
}

// A run is a plan at work on one module.
type run struct {
	Options
	module    *ir.Module
	mirrors   map[*registry.Plugin]*wire.Mirror
	sawErrors bool
	warned    []string // the passes that optnone left with nothing to do
}

func (r *run) mirror(plugin *registry.Plugin) (*wire.Mirror, error) {
	if r.mirrors[plugin] == nil {
		client, err := plugin.Client()
		if err != nil {
			return nil, err
		}
		r.mirrors[plugin] = client.Open(r.module)
	}
	return r.mirrors[plugin], nil
}

func (r *run) globalsChanged() {
	for _, mirror := range r.mirrors {
		mirror.GlobalsChanged()
	}
}

// close does not wait: a plugin that cannot be told has nothing left to forget.
func (r *run) close() {
	for _, mirror := range r.mirrors {
		go func() { _ = mirror.Close() }()
	}
}

func (r *run) steps(s stage) []*pb.Step {
	steps := make([]*pb.Step, len(s))
	for i, step := range s {
		steps[i] = &pb.Step{Pass: step.Pass.GetName(), Options: step.Options, Required: step.Required}
		steps[i].WantPassed, steps[i].WantMissed = r.Reporter.Wants(step.Pass.GetName())
	}
	return steps
}

// passName returns the name of the step that a plugin says it means.
func (s stage) passName(step uint32) string { return s[min(int(step), len(s)-1)].Pass.GetName() }

func (r *run) report(s stage, notes []*pb.Note) {
	for _, note := range notes {
		r.Reporter.Note(r.module.ID, s.passName(note.GetStep()), note)
	}
	r.sawErrors = r.sawErrors || slices.ContainsFunc(notes, func(note *pb.Note) bool { return note.GetKind() == pb.Note_ERROR })
}

func (r *run) count(s stage, counters []*pb.Counter) {
	for _, counter := range counters {
		r.Reporter.Count(remark.Counter{Pass: s.passName(counter.GetStep()), Name: counter.GetName()}, counter.GetValue())
	}
}

func (r *run) moduleStage(s stage) error {
	mirror, err := r.mirror(s.plugin())
	if err != nil {
		return err
	}
	result, counters, err := mirror.RunModule(&pb.RunModule{Step: r.steps(s)[0], Target: r.Target})
	r.report(s, result.Notes)
	r.count(s, counters)
	if err := errors.Join(err, result.Err); err != nil {
		return newFailure(s, nil, err)
	}
	r.globalsChanged()
	return nil
}
