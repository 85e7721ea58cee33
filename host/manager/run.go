package manager

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Options are the settings of a run.
type Options struct {
	Target   *pb.Target
	Reporter *remark.Reporter
	// CostModel must be set if the plan uses costs.
	CostModel registry.CostModel
	// VerifyEach makes each pass return to the host, which verifies it, before the next runs.
	VerifyEach bool
	// Observers watch the run.
	Observers []Observer
	// SkipFailures leaves a function as it was when a pass that is not required fails on it, and goes on.
	SkipFailures bool
	// ExpectOptNone leaves out the warning that a pass did nothing because functions are optnone.
	ExpectOptNone bool
}

// ErrReported is the failure of a run in which a pass has reported errors in the input.
var ErrReported = errors.New("the passes found errors")

// Run runs the plan on code. If it fails, the code is valid, but some passes may have changed it.
func (p Plan) Run(code Code, options Options) error {
	for _, step := range p {
		if err := code.accepts(step.Pass.GetKind()); err != nil && !step.onlyLooks() {
			return fmt.Errorf("cannot run %s on %s: %w", cmp.Or(step.Pass.GetName(), step.String()), code.file(), err)
		}
	}
	r := &run{Options: options, code: code, peers: map[*registry.Plugin]peer{}}
	r.costs.model = options.CostModel
	defer r.close()
	r.startWatches(p)
	for _, stage := range p.stages(options.VerifyEach || r.needs&EachStep != 0) {
		if graphs := stage[0].graphs; graphs != nil {
			if err := r.writeGraphs(graphs); err != nil {
				return err
			}
			continue
		}
		runStage := r.functionStage
		if stage[0].LLVM != nil {
			runStage = r.llvmStage
		} else if stage[0].Pass.GetKind() == pb.Pass_MODULE {
			runStage = r.moduleStage
		}
		if err := r.watched(stage, runStage); err != nil {
			return err
		}
		if r.sawErrors {
			return ErrReported
		}
	}
	return nil
}

// A stage is the steps of one trip to a plugin: a module pass, or function passes in a row. A trip to opt is a stage too.
type stage []Step

func (s stage) plugin() *registry.Plugin { return s[0].Pass.Plugin }

func (p Plan) stages(oneStepEach bool) (stages []stage) {
	joins := func(a, b Step) bool {
		return !oneStepEach && b.LLVM == nil && a.Pass.Plugin == b.Pass.Plugin &&
			a.Pass.GetKind() == b.Pass.GetKind() && a.Pass.GetKind() != pb.Pass_MODULE
	}
	for i, step := range p {
		switch {
		case step.graphs != nil:
			stages = append(stages, stage{step})
		case step.onlyLooks():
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
	watching
	code      Code
	peers     map[*registry.Plugin]peer
	costs     costRelay
	sawErrors bool
	idle      []string // the passes that optnone left with nothing to do
	skipped   []*Failure
}

// A peer is a plugin process that has the code open.
type peer struct {
	session
	client *wire.Client
}

// peer opens the code in a plugin, anew if the plugin has been restarted.
func (r *run) peer(plugin *registry.Plugin) (peer, error) {
	client, err := plugin.Client()
	if err != nil {
		return peer{}, err
	}
	if r.peers[plugin].client != client {
		r.peers[plugin] = peer{r.code.open(client, r.costs.ask), client}
	}
	return r.peers[plugin], nil
}

// close does not wait: a plugin that cannot be told has nothing left to forget.
func (r *run) close() {
	for _, peer := range r.peers {
		go func() { _ = peer.Close() }()
	}
}

func (r *run) steps(s stage) []*pb.Step {
	steps := make([]*pb.Step, len(s))
	for i, step := range s {
		steps[i] = &pb.Step{Pass: step.Pass.GetName(), Options: step.Options, Required: step.Required}
		steps[i].WantPassed, steps[i].WantMissed = r.Reporter.Wants(step.Pass.GetName())
		if r.needs&Remarks != 0 {
			steps[i].WantPassed, steps[i].WantMissed = true, true
		}
		steps[i].WantTime = r.needs&Times != 0
	}
	return steps
}

// passName returns the name of the step that a plugin says it means.
func (s stage) passName(step uint32) string { return s[min(int(step), len(s)-1)].Pass.GetName() }

func (r *run) report(s stage, notes []*pb.Note) {
	if r.current != nil {
		r.current.Notes = append(r.current.Notes, notes...)
	}
	for _, note := range notes {
		r.Reporter.Note(r.code.file(), s.passName(note.GetStep()), note)
	}
	r.sawErrors = r.sawErrors || slices.ContainsFunc(notes, func(note *pb.Note) bool { return note.GetKind() == pb.Note_ERROR })
}

func (r *run) count(s stage, trip Trip) {
	if trip.Steps = s; r.current != nil {
		r.current.Trips = append(r.current.Trips, trip)
	}
	for _, counter := range trip.Counters {
		r.Reporter.Count(remark.Counter{Pass: s.passName(counter.GetStep()), Name: counter.GetName()}, counter.GetValue())
	}
}

// moduleStage runs a module pass. If the plugin dies, it tries once more alone: another module may be to blame.
func (r *run) moduleStage(s stage, alone bool) error {
	done := s.plugin().Use(alone)
	peer, err := r.peer(s.plugin())
	if err != nil {
		done()
		return err
	}
	start := time.Now()
	result, tally, lost := peer.runModule(&pb.RunModule{Step: r.steps(s)[0], Target: r.Target})
	trip := Trip{Tally: tally, Process: peer.client, Start: start, End: time.Now()}
	if lost != nil {
		s.plugin().Abandon(peer.client)
	}
	lost = r.costs.blame(lost)
	if done(); lost != nil && !alone {
		return r.moduleStage(s, true)
	}
	r.report(s, result.Notes)
	if err := cmp.Or(lost, result.Err); err != nil {
		return r.fail(s[0], nil, err)
	}
	r.count(s, trip)
	return nil
}
