package transform

import (
	"errors"
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
)

// A LoopConstrainer makes a loop run only within a safe range of its iterations, and copies it for the others:
//
//	if conditions && first <= last {
//		pre-loop:  iterations 0 to first-1
//		main loop: iterations first to last
//		if the original latch exits here, so does this
//	}
//	post-loop: all that is left
//
// Last never exceeds the latch's own count. The post-loop keeps the original
// latch, so it is also what runs when a condition fails. The original blocks
// become the main loop, and whatever the facts show to be needless is left out.
type LoopConstrainer struct {
	// HotCopies says that the pre- and post-loop are expected to run as much as the main loop, so LLVM may optimize them.
	HotCopies bool

	loop      *analysis.Loop
	structure *LoopStructure

	guards []*scev.Expr // all true if the main loop is to run
	// The pre-loop runs if preRuns holds. A count is how many back edges a loop takes; nil leaves its latch as it is.
	preRuns, preCount, mainCount *scev.Expr
}

// NewLoopConstrainer works out how to confine l, whose structure is s, to the iterations
// that all the safe ranges share. It fails if there are none. It leaves the IR as it is, so
// that many loops can be planned on one analysis before any is changed.
func NewLoopConstrainer(se *scev.Analysis, l *analysis.Loop, s *LoopStructure, safe ...scev.Iterations) (*LoopConstrainer, error) {
	facts := se.FactsAt(l.Header)
	shared := intersect(se, facts, safe)
	if shared.First != nil || shared.Last != nil {
		shared = intersect(se, facts, []scev.Iterations{shared, {Conditions: s.Conditions}})
	}
	c := &LoopConstrainer{loop: l, structure: s}
	var possible bool
	if c.guards, possible = facts.Open(shared.Conditions); possible {
		possible = c.bound(se, facts.Given(c.guards), shared, facts.Freeze(s.ExitCount))
	}
	if !possible {
		return nil, errors.New("no iteration is in the safe range")
	}
	return c, nil
}

// intersect freezes each range, so that one made of poison spoils no other.
func intersect(se *scev.Analysis, facts *scev.Facts, ranges []scev.Iterations) (shared scev.Iterations) {
	for _, r := range ranges {
		shared.First = se.Bound(ir.UGT, shared.First, facts.Freeze(r.First))
		shared.Last = se.Bound(ir.ULT, shared.Last, facts.Freeze(r.Last))
		for _, condition := range r.Conditions {
			shared.Conditions = append(shared.Conditions, facts.Freeze(condition))
		}
	}
	return shared
}

// bound sets the counts, which matter only where the guards so far hold, and reports whether the main loop can run.
func (c *LoopConstrainer) bound(se *scev.Analysis, guarded *scev.Facts, safe scev.Iterations, exitCount *scev.Expr) bool {
	width, last := exitCount.Width(), exitCount
	if safe.Last != nil && !guarded.Proves(se.AtMost(exitCount, guarded.Simplify(safe.Last))) {
		last = se.Resize(guarded.Simplify(se.Bound(ir.ULT, exitCount, safe.Last)), width, false)
		c.mainCount = last
	}
	if safe.First == nil {
		return true
	}
	first := guarded.Simplify(safe.First)
	if first.IsZero() {
		return true
	}
	reached, possible := guarded.Open([]*scev.Expr{se.AtMost(first, last)})
	c.guards = append(c.guards, reached...)
	first = se.Resize(first, width, false)
	c.preRuns, c.preCount = guarded.Simplify(se.Compare(ir.NE, first, se.Int(width, 0))), se.Offset(first, -1)
	if c.mainCount != nil {
		c.mainCount = se.Sub(last, first)
	}
	return possible
}

// HasPreLoop reports whether a copy is needed for the iterations before the safe range.
func (c *LoopConstrainer) HasPreLoop() bool { return c.preCount != nil }

// HasPostLoop reports whether a copy is needed for the iterations after the safe range, or in its stead.
func (c *LoopConstrainer) HasPostLoop() bool { return c.mainCount != nil || len(c.guards) > 0 }

// Copies returns how many copies of the loop are needed: 0, 1 or 2.
func (c *LoopConstrainer) Copies() (copies int) {
	for _, needed := range [...]bool{c.HasPreLoop(), c.HasPostLoop()} {
		if needed {
			copies++
		}
	}
	return copies
}

// Check returns the reason why Run must not be called, or nil.
func (c *LoopConstrainer) Check() error {
	if c.Copies() == 0 {
		return nil
	}
	if c.loop.Header.IsPad() || slices.ContainsFunc(loopExits(c.loop), isUnsplittable) {
		return errors.New("an exception pad prevents splitting its edges")
	}
	if !canSplitPreds(c.loop.Header, slices.Collect(c.loop.Header.Preds())) {
		return errors.New("an indirectbr leads to it")
	}
	return CanCloneLoop(c.loop)
}

func isUnsplittable(exit loopExit) bool { return !canSplitPreds(exit.block, exit.from) }

// Run builds the copies, and returns the structures of those that were needed. Their start
// and count remain the original's. The loop must be simplified and in LCSSA form, and
// so are all three afterwards. Unless they are hot, the copies are marked
// so that LLVM does not unroll or vectorize them.
//
// Afterwards the analyses are stale for the loop and those around it, but other loops' constrainers can still run.
func (c *LoopConstrainer) Run() (pre, post *LoopStructure) {
	if c.Copies() == 0 {
		return nil, nil
	}
	return newLoopSplitter(c).split()
}
