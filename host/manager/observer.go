package manager

import (
	"strings"
	"time"

	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// An Observer watches runs, for a user who wants to see what the passes did.
type Observer interface {
	// Observe is called as a run starts, perhaps while others go on. What the observer has to say goes to the reporter.
	Observe(Plan, View, *remark.Reporter) Watch
}

// A PhaseObserver is an observer that is also told of the host's work around runs.
type PhaseObserver interface {
	Observer
	Phase(Phase)
}

// A Phase is the reading or the writing of a file.
type Phase struct {
	Name, File string
	Start, End time.Time
}

// A Watch is what an observer wants of one run. Either function may be nil.
type Watch struct {
	Needs Needs
	// Before and After are called around each stage, with no pass running. After is called for one that failed too.
	Before, After func(*Stage)
}

// Needs are the things that a run does only if an observer asks.
type Needs uint8

// The needs.
const (
	EachStep Needs = 1 << iota // make a stage of each step
	Times                      // have plugins time their work
	Remarks                    // have passes make every remark
)

// A Stage is steps that run together, as observers see them.
type Stage struct {
	View
	Steps []Step
	// Functions are those that function passes run on, in order. Before may shorten the list.
	Functions []Function
	// Skip, which Before may set, keeps the stage from running.
	Skip bool

	// The rest is for After.
	Start, End time.Time
	Trips      []Trip
	Notes      []*pb.Note
	Err        error
}

// A Trip is one request to a plugin whose reply was used.
type Trip struct {
	wire.Tally
	// Steps are those of the stage or, when a failure is being traced, one of them.
	Steps      []Step
	Process    *wire.Client
	Functions  int
	Start, End time.Time
}

// OnFunctions reports whether the step runs on one function at a time.
func (s Step) OnFunctions() bool { return s.Pass.Plugin != nil && s.Pass.GetKind() != pb.Pass_MODULE }

// Name returns the name of the step's pass.
func (s Step) Name() string {
	if s.Pass.Plugin == nil {
		return s.String()
	}
	return s.Pass.GetName()
}

// AnswersTo reports whether a user who gives that name means the step.
func (s Step) AnswersTo(name string) bool {
	if s.Pass.Plugin != nil {
		return s.Pass.AnswersTo(name)
	}
	base, _, _ := strings.Cut(s.String(), "<")
	return name == base || name == s.String()
}

// watching is the part of a run that serves its observers.
type watching struct {
	watches []Watch
	needs   Needs
	current *Stage // nil if there are no observers
}

func (r *run) startWatches(p Plan) {
	for _, observer := range r.Observers {
		watch := observer.Observe(p, r.code.view(), r.Reporter)
		r.watches, r.needs = append(r.watches, watch), r.needs|watch.Needs
	}
}

// watched runs a stage between the calls to its observers.
func (r *run) watched(s stage, runStage func(s stage, alone bool) error) error {
	if len(r.watches) == 0 {
		return runStage(s, false)
	}
	seen := &Stage{View: r.code.view(), Steps: s}
	if s[0].OnFunctions() {
		for _, f := range r.code.functions() {
			if !s.skips(f) {
				seen.Functions = append(seen.Functions, f.view())
			}
		}
	}
	for _, watch := range r.watches {
		if watch.Before != nil && !seen.Skip {
			watch.Before(seen)
		}
	}
	if seen.Skip {
		return nil
	}
	r.current, seen.Start = seen, time.Now()
	seen.Err = runStage(s, false)
	seen.View, seen.End = r.code.view(), time.Now()
	for _, watch := range r.watches {
		if watch.After != nil {
			watch.After(seen)
		}
	}
	return seen.Err
}

func (s stage) skips(f function) bool {
	for _, step := range s {
		if !step.skips(f) {
			return false
		}
	}
	return true
}

// allowed returns the functions up to the last that observers have left in the stage.
func (r *run) allowed(functions []function) []function {
	if r.current == nil {
		return functions
	}
	if kept := r.current.Functions; len(kept) > 0 {
		for i, f := range functions {
			if f.view() == kept[len(kept)-1] {
				return functions[:i+1]
			}
		}
	}
	return nil
}
