package irce

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
	"github.com/passhost/passhost/sdk/transform"
	"github.com/passhost/passhost/sdk/tti"
)

// A plan is the checks to remove from one loop, and the way to confine it to where they pass.
type plan struct {
	loop        *analysis.Loop
	checks      []check
	constrainer *transform.LoopConstrainer
}

// A planner decides what to do with the loops of a function. It changes nothing.
type planner struct {
	pass *sdk.Pass
	f    *ir.Function
	nest *analysis.LoopNest
	se   *scev.Analysis
	odds *analysis.BranchProbabilities
}

func newPlanner(pass *sdk.Pass, f *ir.Function) *planner {
	nest := analysis.Loops(f)
	return &planner{pass, f, nest, scev.New(f, nest), analysis.Probabilities(f, nest)}
}

// A refusal is a reason to leave a loop alone that also holds for the loops around it.
type refusal struct{ error }

var errInnerConstrained = refusal{errors.New("a loop inside it was chosen instead")}

// planAll plans loops from last to first; each must be listed before those
// inside it. It remarks on those that it leaves alone. A draft may have plans with only a loop.
func (p *planner) planAll(loops []*analysis.Loop, draft bool) (plans []*plan) {
	inherited := map[*analysis.Loop]error{}
	for _, l := range slices.Backward(loops) {
		var made *plan
		err := inherited[l]
		if err == nil {
			made, err = p.plan(l, draft)
		}
		if err == nil {
			plans, inherited[l.Parent] = append(plans, made), errInnerConstrained
			continue
		}
		if errors.As(err, new(refusal)) && inherited[l.Parent] == nil {
			inherited[l.Parent] = err
		}
		p.pass.Missed(l.Header, "NotConstrained", "loop not constrained: %v", err)
	}
	return plans
}

func (p *planner) plan(l *analysis.Loop, draft bool) (*plan, error) {
	candidates := p.likelyConditions(l)
	if len(candidates) == 0 {
		return nil, errors.New("it has no branch that nearly always goes one way")
	}
	if draft && l.Entering() == nil && l.Latch() != nil {
		return &plan{loop: l}, nil // where its variables start is known once it has a preheader
	}
	structure, err := transform.ParseLoopStructure(p.se, l, transform.LoopStructureOptions{NoUnsignedLatch: !unsignedLatch.Get(p.pass)})
	if err != nil {
		return nil, err
	}
	made := &plan{loop: l}
	var safe []scev.Iterations
	for _, c := range candidates {
		if len(safe) == maxChecks {
			break
		}
		if iterations, ok := p.whenPasses(c, l); ok {
			made.checks, safe = append(made.checks, c), append(safe, iterations)
		}
	}
	if len(safe) == 0 {
		return nil, errors.New("no check is invariant, or compares an induction variable with an invariant limit")
	}
	if made.constrainer, err = transform.NewLoopConstrainer(p.se, l, structure, safe...); err != nil {
		return nil, err
	}
	if err := made.constrainer.Check(); err != nil {
		return nil, refusal{err}
	}
	return made, p.checkGrowth(made)
}

// maxChecks bounds the code that computes a safe range.
const maxChecks = 64

func (p *planner) checkGrowth(made *plan) error {
	var copies tti.Cost
	if made.constrainer.HasPreLoop() {
		copies++
	}
	if made.constrainer.HasPostLoop() {
		copies++
	}
	if copies == 0 {
		return nil
	}
	if p.f.HasAttr(ir.AttrOptSize) || p.f.HasAttr(ir.AttrMinSize) {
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
	return nil
}
