package irce

import (
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
)

// A check is an i1 operand that nearly always has one value: a branch's condition, or a part of it.
type check struct {
	user    *ir.Instruction
	operand int
	passing bool // that value
	fatal   bool // an iteration in which it fails is the last
}

func (c check) condition() ir.Value { return c.user.Operand(c.operand) }

const (
	likely       = 15.0 / 16 // the least probability of passing, where the loop's length is unknown
	minPasses    = 10        // how often a check must pass in one run of a loop with a profile
	maxConjuncts = 16
)

// likelyConditions returns the checks in the blocks that are l's own.
func (p *planner) likelyConditions(l *analysis.Loop) (checks []check) {
	latch := l.Latch()
	for _, b := range l.OwnBlocks() {
		branch := b.Terminator()
		if b == latch || !branch.IsCondBr() {
			continue
		}
		edge, ok := p.passingEdge(branch, l, latch)
		if ok {
			fatal := !l.Contains(branch.Succ(1-edge)) && latch != nil && p.f.Dominators().Dominates(b, latch)
			checks = append(checks, conjuncts(check{branch, 0, edge == 0, fatal}, l)...)
		}
	}
	return checks
}

// passingEdge returns the edge of branch that goes on in the loop often enough to be worth a copy.
func (p *planner) passingEdge(branch *ir.Instruction, l *analysis.Loop, latch *ir.Block) (edge int, ok bool) {
	odds, weighted := p.odds.Of(branch)
	if !l.Contains(branch.Succ(0)) || l.Contains(branch.Succ(1)) && odds[1] > odds[0] {
		edge = 1
	}
	if !profitability.Get(p.pass) {
		return edge, true
	}
	if iterations, profiled := p.expectedIterations(l, latch); profiled {
		return edge, (weighted || odds[edge] >= likely) && odds[edge]*iterations >= minPasses
	}
	return edge, odds[edge] >= likely
}

func (p *planner) expectedIterations(l *analysis.Loop, latch *ir.Block) (iterations float64, profiled bool) {
	if latch == nil || !latch.Terminator().IsCondBr() {
		return 0, false
	}
	odds, profiled := p.odds.Of(latch.Terminator())
	if latch.Terminator().Succ(0) == l.Header {
		return 1 / odds[1], profiled
	}
	return 1 / odds[0], profiled
}

// conjuncts splits a check into those that must all pass for it to pass.
func conjuncts(whole check, l *analysis.Loop) (parts []check) {
	for work := []check{whole}; len(work) > 0; work = work[1:] {
		c := work[0]
		if _, constant := c.condition().(*ir.Constant); constant {
			continue
		}
		open := l.Defines(c.condition()) && len(parts)+len(work) < maxConjuncts
		if in, operands := analysis.Conjunction(c.condition(), c.passing); in != nil && open {
			work = append(work, check{in, operands[0], c.passing, c.fatal}, check{in, operands[1], c.passing, c.fatal})
		} else if not := ir.AsOp(c.condition(), ir.Xor); not != nil && open && not.Operand(1) == not.Type().Module().Bool(true) {
			work = append(work, check{not, 0, !c.passing, c.fatal})
		} else {
			parts = append(parts, c)
		}
	}
	return parts
}

// whenPasses returns iterations of l in which c surely passes, if it can tell and there may be any.
func (p *planner) whenPasses(c check, l *analysis.Loop) (safe scev.Iterations, ok bool) {
	if condition := p.se.Condition(c.condition(), c.passing); condition.IsInvariant(l) {
		safe.Conditions = []*scev.Expr{condition}
	} else if safe, ok = p.whenHolds(condition, l, c.fatal); !ok {
		return safe, false
	}
	safe.Conditions, ok = p.se.FactsAt(l.Header).Open(safe.Conditions)
	return safe, ok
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
