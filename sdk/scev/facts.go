package scev

import (
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
)

// How far FactsAt looks.
const (
	maxDominators = 16
	maxFacts      = 16
)

// Facts holds the conditions known to be true at one place in a function, and reasons from them.
type Facts struct {
	a      *Analysis
	known  []*Expr
	ranges map[*Expr]analysis.Range
}

// FactsAt returns what holds on entering b, by the nearest branches and assumes that dominate it.
func (a *Analysis) FactsAt(b *ir.Block) *Facts {
	if facts := *a.facts.At(b.ID()); facts != nil {
		return facts
	}
	facts := &Facts{a: a}
	*a.facts.At(b.ID()) = facts
	for range maxDominators {
		above := a.dom.Idom(b)
		if above == nil {
			break
		}
		if branch := above.Terminator(); branch.IsCondBr() && a.dom.EdgeDominates(above, b, b) {
			facts.learn(branch.Condition(), branch.Succ(0) == b, 0)
		}
		facts.add(a.assumedIn(above)...)
		b = above
	}
	return facts
}

func (a *Analysis) assumedIn(b *ir.Block) []*Expr {
	facts := *a.assumed.At(b.ID())
	if facts == nil {
		facts = &Facts{a: a}
		for in := range b.Instructions() {
			if in.IntrinsicName() == "llvm.assume" {
				facts.learn(in.Arg(0), true, 0)
			}
		}
		*a.assumed.At(b.ID()) = facts
	}
	return facts.known
}

func (f *Facts) learn(condition ir.Value, value bool, depth int) {
	const maxNesting = 4
	if in, parts := analysis.Conjunction(condition, value); in != nil && depth < maxNesting {
		for _, i := range parts {
			f.learn(in.Operand(i), value, depth+1)
		}
	} else {
		f.add(f.a.Condition(condition, value))
	}
}

func (f *Facts) add(conditions ...*Expr) {
	f.known = append(f.known, conditions[:min(len(conditions), maxFacts-len(f.known))]...)
}

// Condition returns the condition that the i1 v has a value.
func (a *Analysis) Condition(v ir.Value, value bool) *Expr {
	if value {
		return a.Of(v)
	}
	return a.Not(a.Of(v))
}

// Simplify returns e without the comparisons, minimums and maximums that the facts decide.
func (f *Facts) Simplify(e *Expr) *Expr {
	e = f.a.rebuild(e, f.Simplify)
	switch {
	case e.kind == extremum && f.holds(e.pred.WithStrict(false), e.x, e.y):
		return e.x
	case e.kind == extremum && f.holds(e.pred.WithStrict(false), e.y, e.x):
		return e.y
	case e.Width() == 1 && f.Proves(e):
		return f.a.boolean(true)
	case e.Width() == 1 && f.Proves(f.a.Not(e)):
		return f.a.boolean(false)
	}
	return e
}

// Open returns the conditions that the facts do not prove, simplified and each once.
// It also reports whether they can all hold.
func (f *Facts) Open(conditions []*Expr) (open []*Expr, possible bool) {
	for _, condition := range conditions {
		switch condition = f.Simplify(condition); {
		case condition.IsZero():
			return nil, false
		case !condition.IsTrue() && !slices.Contains(open, condition):
			open = append(open, condition)
		}
	}
	return open, true
}

// Given returns the facts that hold where the conditions have been tested too.
func (f *Facts) Given(conditions []*Expr) *Facts {
	given := &Facts{a: f.a}
	given.add(conditions...)
	given.add(f.known...)
	return given
}

// Freeze returns e with all knowledge taken from the values that may be poison here.
// A frozen poison is any number at all, so an expression that is expanded ahead of
// the code that it came from must be frozen before it is weighed against others.
func (f *Facts) Freeze(e *Expr) *Expr {
	switch {
	case e == nil:
		return nil
	case e.kind != unknown:
		return f.a.rebuild(e, f.Freeze)
	case fold.IsWellDefined(e.value) || f.mention(e):
		return e
	}
	return f.a.leaf(frozen, e.value)
}

// mention reports whether a fact depends on a leaf, which then cannot be poison.
func (f *Facts) mention(leaf *Expr) bool {
	return slices.ContainsFunc(f.known, func(fact *Expr) bool {
		return fact.hasLeaf(func(other *Expr) bool { return other == leaf })
	})
}
