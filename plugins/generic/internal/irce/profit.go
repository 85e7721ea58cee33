package irce

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

const (
	likely          = 15.0 / 16 // the least probability that makes a branch a check
	minPasses       = 10        // how often a branch must go one way, in one run of its loop, to be worth a copy
	maxSizePerCheck = 64        // past this, the checks are too small a part of a loop's time
)

// candidates returns the conditions in l's own blocks that are worth removing:
// the checks, which nearly always pass, and the choices, which often go either way.
func (p *planner) candidates(l *analysis.Loop) (checks, choices []check) {
	latch, anyOdds := l.Latch(), !profitability.Get(p.pass)
	iterations, light := p.expectedIterations(l, latch), p.isLight(l, latch)
	for _, b := range l.OwnBlocks() {
		branch := b.Terminator()
		if b == latch || !branch.IsCondBr() {
			continue
		}
		odds, weighted := p.odds.Of(branch)
		edge := 0
		if !l.Contains(branch.Succ(0)) || l.Contains(branch.Succ(1)) && odds[1] > odds[0] {
			edge = 1
		}
		fatal := !l.Contains(branch.Succ(1-edge)) && latch != nil && p.f.Dominators().Dominates(b, latch)
		switch whole := (check{branch, 0, edge == 0, fatal}); {
		case odds[edge]*iterations < minPasses && !anyOdds:
		case odds[edge] >= likely || anyOdds:
			checks = append(checks, conjuncts(whole, l)...)
		case weighted || light:
			choices = append(choices, conjuncts(whole, l)...)
		}
	}
	return checks, slices.DeleteFunc(choices, func(c check) bool { return !p.splitsIterations(c, l) })
}

// expectedIterations returns how long l runs, by the odds of its latch.
func (p *planner) expectedIterations(l *analysis.Loop, latch *ir.Block) float64 {
	const unknown = 32
	if latch == nil || !latch.Terminator().IsCondBr() {
		return unknown
	}
	odds, _ := p.odds.Of(latch.Terminator())
	if latch.Terminator().Succ(0) == l.Header {
		return 1 / odds[1]
	}
	return 1 / odds[0]
}

// isLight reports whether l has no inner loop and no call in every iteration, beside which one branch more or less is nothing.
func (p *planner) isLight(l *analysis.Loop, latch *ir.Block) bool {
	return latch != nil && len(l.Inner()) == 0 &&
		!slices.ContainsFunc(l.OwnBlocks(), func(b *ir.Block) bool { return p.f.Dominators().Dominates(b, latch) && hasCall(b) })
}

func hasCall(b *ir.Block) bool {
	for in := range b.Instructions() {
		if in.Op().IsCall() && in.Intrinsic() == nil {
			return true
		}
	}
	return false
}

// splitsIterations reports whether a choice is an order that changes as l runs. An invariant one is left to unswitching.
func (p *planner) splitsIterations(c check, l *analysis.Loop) bool {
	condition := p.se.Of(c.condition())
	pred, _, _, ok := condition.AsComparison()
	return ok && !pred.IsEquality() && !condition.IsInvariant(l)
}

// checkGrowth returns an error if the copies that a plan needs are too large.
func (p *planner) checkGrowth(made *plan) error {
	copies := tti.Cost(made.constrainer.Copies())
	if copies == 0 {
		return nil
	}
	if p.f.HasOptSize() {
		return errors.New("the function is optimized for size")
	}
	var instructions []*ir.Instruction
	for _, b := range made.loop.Blocks() {
		instructions = slices.AppendSeq(instructions, b.Instructions())
	}
	size, limit := p.pass.Cost(tti.CodeSize, instructions...), maxGrowth.Get(p.pass)
	if growth := size.Times(copies); !growth.IsValid() || growth > tti.Cost(limit) {
		return refusal{fmt.Errorf("copies would add a size of %v, and max-growth is %d", growth, limit)}
	}
	if profitability.Get(p.pass) && size > tti.Cost(maxSizePerCheck*len(made.checks)) {
		return fmt.Errorf("its checks are too small a part of its size, which is %v", size)
	}
	return nil
}
