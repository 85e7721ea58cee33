package scev

import (
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A Recurrence is a value that is Start + k*Step, wrapping, in iteration k of a loop. The first iteration is 0.
type Recurrence struct {
	Loop        *analysis.Loop
	Start, Step *Expr // both invariant in the loop
	// Last, if not nil, is the last iteration for which this is sure to be true.
	// After it, a narrower value that was extended may have wrapped.
	Last *Expr
}

// Recurrence returns how e evolves in l, or nil if it is not by a fixed step. An invariant has a step of zero.
func (a *Analysis) Recurrence(e *Expr, l *analysis.Loop) *Recurrence {
	if e.IsInvariant(l) {
		return &Recurrence{Loop: l, Start: e, Step: a.Int(e.Width(), 0)}
	}
	switch e.kind {
	case unknown:
		if phi := ir.AsOp(e.value, ir.Phi); phi != nil && phi.Block() == l.Header {
			return a.phiRecurrence(phi, l)
		}
	case sum:
		return a.sumRecurrence(e, l)
	case product:
		varying, factor := e.x, e.y
		if varying.IsInvariant(l) {
			varying, factor = factor, varying
		}
		if r := a.Recurrence(varying, l); r != nil && factor.IsInvariant(l) {
			return &Recurrence{l, a.Mul(r.Start, factor), a.Mul(r.Step, factor), r.Last}
		}
	case truncation:
		if r := a.Recurrence(e.x, l); r != nil {
			return &Recurrence{l, a.truncate(r.Start, e.Width()), a.truncate(r.Step, e.Width()), r.Last}
		}
	case zeroExtension, signExtension:
		return a.extendedRecurrence(e, l)
	}
	return nil
}

func (a *Analysis) sumRecurrence(e *Expr, l *analysis.Loop) *Recurrence {
	total := &Recurrence{Loop: l, Start: a.Constant(e.constant), Step: a.Int(e.Width(), 0)}
	for _, t := range e.terms {
		r := a.Recurrence(t.expr, l)
		if r == nil {
			return nil
		}
		total.Start = a.addMultiple(total.Start, r.Start, t.factor)
		total.Step = a.addMultiple(total.Step, r.Step, t.factor)
		total.Last = a.Bound(ir.ULT, total.Last, r.Last)
	}
	return total
}

// extendedRecurrence widens the start and the step, which is right until the narrow value wraps.
func (a *Analysis) extendedRecurrence(e *Expr, l *analysis.Loop) *Recurrence {
	narrow, signed := a.Recurrence(e.x, l), e.kind == signExtension
	if narrow == nil || !narrow.HasConstantStep() {
		return nil
	}
	wide := &Recurrence{l, a.Resize(narrow.Start, e.Width(), signed), a.Resize(narrow.Step, e.Width(), true), narrow.Last}
	if !a.NeverWraps(e.x, l, signed) {
		wide.Last = a.Bound(ir.ULT, wide.Last, a.lastBeforeWrap(narrow, signed))
	}
	return wide
}

// HasConstantStep reports whether the step is a constant other than zero.
func (r *Recurrence) HasConstantStep() bool {
	step, ok := r.Step.AsConstant()
	return ok && !step.IsZero()
}

// IsIncreasing reports whether a constant step is positive.
func (r *Recurrence) IsIncreasing() bool { return !r.Step.constant.IsNegative() }

// distance returns how far r has to go, in its own direction, from one value to another.
func (a *Analysis) distance(r *Recurrence, from, to *Expr) *Expr {
	if r.IsIncreasing() {
		return a.Sub(to, from)
	}
	return a.Sub(from, to)
}

// steps returns how many whole steps of r fit between two values.
func (a *Analysis) steps(r *Recurrence, from, to *Expr) *Expr {
	return a.UDiv(a.distance(r, from, to), r.Step.constant.Abs())
}

// extreme returns the value that r moves toward and wraps after.
func (r *Recurrence) extreme(signed bool) apint.Int {
	all := analysis.FullRange(r.Start.Width())
	if r.IsIncreasing() {
		return all.Max(signed)
	}
	return all.Min(signed)
}

func (a *Analysis) lastBeforeWrap(r *Recurrence, signed bool) *Expr {
	return a.steps(r, r.Start, a.Constant(r.extreme(signed)))
}

func (a *Analysis) phiRecurrence(phi *ir.Instruction, l *analysis.Loop) *Recurrence {
	r, asked := a.phis[phi]
	if !asked {
		a.phis[phi] = nil // for phis that depend on each other
		a.nested(func() { r = a.solvePhi(phi, l) })
		a.phis[phi] = r
	}
	return r
}

func (a *Analysis) solvePhi(phi *ir.Instruction, l *analysis.Loop) *Recurrence {
	entry, back := phiValues(phi, l)
	if entry == nil || back == nil {
		return nil
	}
	start, next := a.Of(entry), a.Of(back)
	if step := a.Sub(next, a.leaf(unknown, phi)); step.IsInvariant(l) {
		return &Recurrence{Loop: l, Start: start, Step: step}
	}
	// The phi may trail another recurrence by one iteration.
	if ahead := a.Recurrence(next, l); ahead != nil && a.Add(start, ahead.Step) == ahead.Start {
		return &Recurrence{l, start, ahead.Step, ahead.Last}
	}
	return nil
}

// phiValues returns the one value that a phi in l's header has on entry and the one it has along back edges, or nils.
func phiValues(phi *ir.Instruction, l *analysis.Loop) (entry, back ir.Value) {
	for v, pred := range phi.Incoming() {
		side := &entry
		if l.Contains(pred) {
			side = &back
		}
		if *side != nil && *side != v {
			return nil, nil
		}
		*side = v
	}
	return entry, back
}

// NeverWraps reports whether e has a constant step in l, and never passes between
// the greatest and the least value, signed or unsigned, while l runs.
func (a *Analysis) NeverWraps(e *Expr, l *analysis.Loop, signed bool) bool {
	r := a.Recurrence(e, l)
	if r == nil || r.Last != nil || !r.HasConstantStep() {
		return false
	}
	count := a.Count(l)
	if count.Max == nil {
		return false
	}
	facts := a.FactsAt(l.Header)
	for _, test := range count.tests {
		if test.keepsFromWrapping(r, signed, facts) {
			return true
		}
	}
	return facts.Proves(a.AtMost(count.Max, a.lastBeforeWrap(r, signed)))
}

// Iterations is a run of a loop's iterations, by their numbers. It is empty
// unless all of its conditions hold. Its expressions are invariant in the loop.
type Iterations struct {
	First, Last *Expr // both included, and unsigned; nil for no bound
	Conditions  []*Expr
}

// While returns the iterations from the very first on in which "r p limit" holds.
// R must have a constant step, and p must not be eq.
func (a *Analysis) While(r *Recurrence, p ir.Predicate, limit *Expr) Iterations {
	_, end := a.ends(r, p, limit)
	return Iterations{
		Last:       a.Bound(ir.ULT, a.steps(r, r.Start, end), r.Last),
		Conditions: []*Expr{a.Compare(p, r.Start, limit)},
	}
}

// FirstRun is like [Analysis.While], but starts at the first iteration in which the comparison holds.
func (a *Analysis) FirstRun(r *Recurrence, p ir.Predicate, limit *Expr) Iterations {
	begin, _ := a.ends(r, p, limit)
	fails := a.Compare(p.Inverse(), r.Start, limit)
	first := a.FactsAt(r.Loop.Header).Simplify(a.stepsToReach(r, begin, fails))
	run := a.While(&Recurrence{Loop: r.Loop, Start: a.Add(r.Start, a.Mul(first, r.Step)), Step: r.Step}, p, limit)
	// The sum fits: r has not been all the way round.
	run.First, run.Last = first, a.Bound(ir.ULT, a.Add(first, run.Last), r.Last)
	return run
}

// stepsToReach returns how many steps take r to a value or past it, if it starts short of it, and otherwise 0.
func (a *Analysis) stepsToReach(r *Recurrence, value, short *Expr) *Expr {
	roundedUp := a.Offset(a.UDiv(a.Offset(a.distance(r, r.Start, value), -1), r.Step.constant.Abs()), 1)
	return a.Mul(a.Resize(short, value.Width(), false), roundedUp)
}

// ends returns the first and the last of the values x with "x p limit", in the order that r meets them.
func (a *Analysis) ends(r *Recurrence, p ir.Predicate, limit *Expr) (begin, end *Expr) {
	all := analysis.FullRange(limit.Width())
	low, high := a.Constant(all.Min(p.IsSigned())), a.Constant(all.Max(p.IsSigned()))
	var gap int64
	if p.IsStrict() || p == ir.NE {
		gap = 1
	}
	if !p.IsLess() {
		low = a.Offset(limit, gap)
	}
	if !p.IsGreater() {
		high = a.Offset(limit, -gap)
	}
	if r.IsIncreasing() {
		return low, high
	}
	return high, low
}
