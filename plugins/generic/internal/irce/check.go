package irce

import (
	"errors"
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/match"
	"github.com/passhost/passhost/sdk/scev"
)

// A check is an i1 operand that is expected to have one value: a branch's condition, or a part of it.
type check struct {
	user    *ir.Instruction
	operand int
	passing bool // that value
	fatal   bool // an iteration in which it fails is the last
}

func (c check) condition() ir.Value { return c.user.Operand(c.operand) }

const maxConjuncts = 16

// conjuncts splits a check into those that must all pass for it to pass.
func conjuncts(whole check, l *analysis.Loop) (parts []check) {
	for work := []check{whole}; len(work) > 0; work = work[1:] {
		c := work[0]
		if _, constant := c.condition().(*ir.Constant); constant {
			continue
		}
		var negated ir.Value
		open := l.Defines(c.condition()) && len(parts)+len(work) < maxConjuncts
		if in, operands := analysis.Conjunction(c.condition(), c.passing); in != nil && open {
			work = append(work, check{in, operands[0], c.passing, c.fatal}, check{in, operands[1], c.passing, c.fatal})
		} else if open && match.Not(match.Any(&negated))(c.condition()) {
			not := c.condition().(*ir.Instruction)
			work = append(work, check{not, slices.Index(not.Operands(), negated), !c.passing, c.fatal})
		} else {
			parts = append(parts, c)
		}
	}
	return parts
}

var (
	errNeverPasses = errors.New("its checks fail from the start")
	errOpaque      = errors.New("no check is invariant, or compares an induction variable with an invariant limit")
)

// whenPasses returns iterations of l in which c surely passes.
func (p *planner) whenPasses(c check, l *analysis.Loop) (safe scev.Iterations, err error) {
	var ok bool
	if condition := p.se.Condition(c.condition(), c.passing); condition.IsInvariant(l) {
		safe.Conditions = []*scev.Expr{condition}
	} else if safe, ok = p.whenHolds(condition, l, c.fatal); !ok {
		return safe, errOpaque
	}
	if safe.Conditions, ok = p.se.FactsAt(l.Header).Open(safe.Conditions); !ok {
		return safe, errNeverPasses
	}
	return safe, nil
}

func (p *planner) whenHolds(condition *scev.Expr, l *analysis.Loop, fatal bool) (safe scev.Iterations, ok bool) {
	pred, index, limit, ok := condition.AsComparison()
	switch {
	case !ok || pred == ir.EQ:
		return safe, false
	case index.IsInvariant(l):
		pred, index, limit = pred.Swapped(), limit, index
	case pred == ir.NE && !limit.IsInvariant(l):
		index, limit = p.se.Sub(index, limit), p.se.Int(index.Width(), 0)
	}
	r := p.se.Recurrence(index, l)
	switch {
	case r == nil || !r.HasConstantStep() || !limit.IsInvariant(l):
		return safe, false
	case !fatal && p.mayPassLater(r, pred, limit):
		return p.se.FirstRun(r, pred, limit), true
	}
	return p.se.While(r, pred, limit), true
}

// mayPassLater reports whether a check that fails at first is likely to pass soon, which is what a pre-loop is for.
func (p *planner) mayPassLater(r *scev.Recurrence, pred ir.Predicate, limit *scev.Expr) bool {
	facts := p.se.FactsAt(r.Loop.Header)
	switch {
	case pred == ir.NE:
		return facts.Proves(p.se.Compare(ir.EQ, r.Start, limit))
	case pred.IsGreater() == r.IsIncreasing():
		return true
	}
	// An unsigned upper bound also rejects a negative index, which is on its way to 0.
	return pred.IsUnsigned() && r.IsIncreasing() && facts.Range(r.Start).Min(true).IsNegative()
}
