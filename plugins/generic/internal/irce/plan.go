package irce

import (
	"errors"
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
	"github.com/passhost/passhost/sdk/transform"
)

// A plan is the checks to remove from one loop, and the way to confine it to where they pass.
type plan struct {
	loop        *analysis.Loop
	checks      []check
	safe        []scev.Iterations // of each check
	constrainer *transform.LoopConstrainer
	// doomed says that the one check ends the first iteration. It then gets the value that fails, and no constrainer is needed.
	doomed bool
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
	return &planner{pass: pass, f: f, nest: nest, se: scev.New(f, nest), odds: analysis.Probabilities(f, nest)}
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
	checks, choices := p.candidates(l)
	if len(checks)+len(choices) == 0 {
		return nil, errors.New("it has no branch that is worth removing")
	}
	if draft && l.Entering() == nil && l.Latch() != nil {
		return &plan{loop: l}, nil // where its variables start is known once it has a preheader
	}
	structure, err := transform.ParseLoopStructure(p.se, l, transform.LoopStructureOptions{NoUnsignedLatch: !unsignedLatch.Get(p.pass)})
	if err != nil {
		return nil, err
	}
	made := &plan{loop: l}
	err = p.take(made, checks, maxChecks)
	// A choice would confine the loop without checks to a part of its iterations, so it is taken only alone.
	isChoice := err != nil && p.take(made, choices, 1) == nil
	if err != nil && !isChoice {
		return nil, err
	}
	if made.doomed {
		return made, nil
	}
	if made.constrainer, err = transform.NewLoopConstrainer(p.se, l, structure, made.safe...); err != nil {
		return nil, err
	}
	made.constrainer.HotCopies = isChoice
	if err := made.constrainer.Check(); err != nil {
		return nil, refusal{err}
	}
	return made, p.checkGrowth(made)
}

// maxChecks bounds the code that computes a safe range.
const maxChecks = 64

// take adds to a plan the first of the candidates that can be removed, up to a limit, or says why none can.
func (p *planner) take(made *plan, candidates []check, limit int) error {
	reason := errOpaque
	for _, c := range candidates {
		switch safe, err := p.whenPasses(c, made.loop); {
		case err == nil && len(made.checks) < limit:
			made.checks, made.safe = append(made.checks, c), append(made.safe, safe)
		case errors.Is(err, errNeverPasses) && c.fatal:
			made.checks, made.doomed = []check{c}, true
			return nil
		case errors.Is(err, errNeverPasses):
			reason = err
		}
	}
	if len(made.checks) == 0 {
		return reason
	}
	return nil
}
