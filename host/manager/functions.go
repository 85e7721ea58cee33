package manager

import (
	"errors"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A batch is the functions of one message, and what became of them.
type batch struct {
	functions []*ir.Global
	results   []wire.Result
	counters  []*pb.Counter
	err       error // the trip itself failed
}

func (b *batch) failed() bool {
	return b.err != nil || slices.ContainsFunc(b.results, func(result wire.Result) bool { return result.Err != nil })
}

// Batches are large enough to hide a round trip, and small enough to stay in cache and keep every core busy.
const (
	minBatchBytes    = 32 << 10
	maxBatchBytes    = 512 << 10
	batchesPerWorker = 8
)

func makeBatches(functions []*ir.Global, workers int) (batches []*batch) {
	total := 0
	for _, g := range functions {
		total += g.Body().Size()
	}
	limit := min(max(total/(workers*batchesPerWorker), minBatchBytes), maxBatchBytes)
	start, size := 0, 0
	for i, g := range functions {
		if size += g.Body().Size(); size >= limit || i == len(functions)-1 {
			batches = append(batches, &batch{functions: functions[start : i+1]})
			start, size = i+1, 0
		}
	}
	return batches
}

func (r *run) functionStage(s stage) error {
	r.warnOfOptNone(s)
	functions := slices.DeleteFunc(slices.Collect(r.module.Definitions()), func(g *ir.Global) bool { return !s.hasWork(g) })
	if len(functions) == 0 {
		return nil
	}
	mirror, err := r.mirror(s.plugin())
	if err != nil {
		return err
	}

	workers := runtime.GOMAXPROCS(0) + 1 // one more, to work while another waits for its reply
	batches := makeBatches(functions, workers)
	request := &pb.RunFunctions{Steps: r.steps(s), Target: r.Target}
	var group errgroup.Group
	var failed atomic.Bool
	group.SetLimit(workers)
	for _, b := range batches {
		if failed.Load() {
			break
		}
		group.Go(func() error {
			if b.results, b.counters, b.err = mirror.RunFunctions(request, b.functions); b.failed() {
				failed.Store(true)
			}
			return nil
		})
	}
	_ = group.Wait() // failures are taken below, in function order
	return r.commit(s, batches)
}

// commit reports on the batches in order and, unless one failed, stores their bodies.
func (r *run) commit(s stage, batches []*batch) error {
	for _, b := range batches {
		if b.err != nil {
			return newFailure(s, b.functions, b.err)
		}
		r.count(s, b.counters)
		for i, result := range b.results {
			r.report(s, result.Notes)
			if result.Err != nil {
				return r.blame(s, b.functions[i], result.Err)
			}
		}
	}
	for _, b := range batches {
		for i, result := range b.results {
			if result.Body != nil {
				b.functions[i].SetBody(result.Body)
			}
		}
	}
	if r.module.ListDeclarations() {
		r.globalsChanged()
	}
	return nil
}

// blame finds the step that failed on g. A pass that fails says so itself; for
// invalid IR, ever more of the stage is run again until the fault shows.
func (r *run) blame(s stage, g *ir.Global, err error) error {
	only := []*ir.Global{g}
	if failure, ok := errors.AsType[*wire.PassError](err); ok {
		step := min(failure.Step, len(s)-1)
		return newFailure(s[step:step+1], only, err)
	}
	for end := 1; end < len(s); end++ {
		results, _, rerunErr := r.mirrors[s.plugin()].RunFunctions(&pb.RunFunctions{Steps: r.steps(s[:end]), Target: r.Target}, only)
		if rerunErr != nil {
			return newFailure(s, only, err)
		}
		if results[0].Err != nil {
			return newFailure(s[end-1:end], only, results[0].Err)
		}
	}
	return newFailure(s[len(s)-1:], only, err)
}

func (s Step) skips(g *ir.Global) bool { return !s.Required && g.HasAttr(ir.AttrOptNone) }

func (s stage) hasWork(g *ir.Global) bool {
	return slices.ContainsFunc(s, func(step Step) bool { return !step.skips(g) && wire.HasWork(step.Pass.Pass, g) })
}

// warnOfOptNone explains why a pass does nothing to the output of clang -O0.
func (r *run) warnOfOptNone(s stage) {
	for _, step := range s {
		name, skipped, ran := step.Pass.GetName(), false, false
		for g := range r.module.Definitions() {
			if wire.HasWork(step.Pass.Pass, g) {
				if skipped, ran = step.skips(g), !step.skips(g); ran {
					break
				}
			}
		}
		if skipped && !slices.Contains(r.warned, name) {
			r.warned = append(r.warned, name)
			r.Reporter.Warnf(r.module.ID, "%s did nothing: every function it applies to is optnone; "+
				"compile with -Xclang -disable-O0-optnone, or write required(%[1]s)", name)
		}
	}
}
