package manager

import (
	"cmp"
	"fmt"
	"slices"
)

// functionStage runs function passes: in parallel batches or, after a plugin has died, alone.
func (r *run) functionStage(s stage, alone bool) error {
	functions := r.code.functions()
	if !r.ExpectOptNone {
		r.warnOfOptNone(s, functions)
	}
	functions = slices.DeleteFunc(r.allowed(functions), func(f function) bool { return !s.hasWork(f) })
	if len(functions) == 0 {
		return nil
	}
	send := r.sendTogether
	if alone {
		send = r.sendAlone
	}
	batches, err := send(s, functions)
	if err != nil {
		return err
	}
	var lost, failed error
	for _, b := range batches {
		lost, failed = cmp.Or(lost, b.lost), cmp.Or(failed, b.err())
	}
	if lost != nil || failed != nil && len(s) > 1 {
		return r.findCulprit(s, cmp.Or(lost, failed), lost != nil)
	}
	return r.commit(s, batches)
}

// findCulprit runs a stage that failed once more, one step at a time, so that a
// failure points at one pass and the input that it had. Nothing of the first attempt is kept.
func (r *run) findCulprit(s stage, cause error, died bool) error {
	skipped := len(r.skipped)
	for i := range s {
		if err := r.functionStage(s[i:i+1], died); err != nil || r.sawErrors {
			return err
		}
	}
	if len(r.skipped) > skipped {
		return nil
	}
	err := fmt.Errorf("plugin %s failed, but not when its work was repeated step by step: %w", s.plugin().Name(), withStack(cause))
	if !died && !r.SkipFailures {
		return err
	}
	r.Reporter.Warnf(r.code.file(), "%v", err) // another module's work may have killed it
	return nil
}

// commit reports on the batches in order and, unless that ends the run, stores their bodies.
func (r *run) commit(s stage, batches []*batch) error {
	for _, b := range batches {
		r.count(s, b.trip)
		for i, result := range b.results {
			if r.report(s, result.Notes); result.Err == nil {
				continue
			}
			if err := r.fail(s[0], b.functions[i], result.Err); err != nil {
				return err
			}
		}
	}
	for _, b := range batches {
		for _, result := range b.results {
			if result.Store != nil {
				result.Store()
			}
		}
	}
	r.code.stored()
	return nil
}

func (s Step) skips(f function) bool { return !s.Required && f.isOptNone() }

func (s Step) hasWork(f function) bool { return !s.skips(f) && f.hasWorkFor(s.Pass.Pass) }

func (s stage) hasWork(f function) bool {
	return slices.ContainsFunc(s, func(step Step) bool { return step.hasWork(f) })
}

// warnOfOptNone explains why a pass does nothing to the output of clang -O0.
func (r *run) warnOfOptNone(s stage, functions []function) {
	for _, step := range s {
		name := step.Pass.GetName()
		missed := func(f function) bool { return step.skips(f) && f.hasWorkFor(step.Pass.Pass) }
		if !slices.Contains(r.idle, name) && !slices.ContainsFunc(functions, step.hasWork) && slices.ContainsFunc(functions, missed) {
			r.idle = append(r.idle, name)
			r.Reporter.Warnf(r.code.file(), "%s did nothing: every function it applies to is optnone; "+
				"compile with -Xclang -disable-O0-optnone, or write required(%[1]s)", name)
		}
	}
}
