package transform

import (
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
)

// SimplifyLoop gives l a preheader, a single latch, and exit blocks that nothing
// else leads to. It adds the new blocks to l's nest, and returns their number.
//
// Edges from an indirectbr, and those to a header or a funclet that is an
// exception pad, cannot be split; [IsSimplified] tells whether all went well.
// The function must have no unreachable blocks.
func SimplifyLoop(l *analysis.Loop) (added int) {
	nest := l.Nest()
	if l.Preheader() == nil {
		entering := predsIf(l.Header, func(pred *ir.Block) bool { return !l.Contains(pred) })
		if preheader := mergeHeaderEdges(l, "preheader", entering); preheader != nil {
			nest.Add(preheader, l.Parent)
			added++
		}
	}
	if l.Latch() == nil {
		latches := predsIf(l.Header, l.Contains)
		if latch := mergeHeaderEdges(l, "backedge", latches); latch != nil {
			latch.MoveAfter(latches[len(latches)-1])
			moveLoopID(latches, latch)
			nest.Add(latch, l)
			added++
		}
	}
	for _, exit := range loopExits(l) {
		if isDedicated(l, exit.block) || !canSplitPreds(exit.block, exit.from) {
			continue
		}
		outside := nest.LoopOf(exit.block)
		if outside != nil && outside.Header == exit.block && exit.block.IsPad() {
			continue
		}
		if outside != nil && !outside.Contains(l.Header) {
			outside = outside.Parent // the exit is the header of the next loop
		}
		for _, middle := range splitPreds(exit.block, false, predGroup{derivedName(exit.block, "loopexit"), exit.from}) {
			nest.Add(middle, outside)
			added++
		}
	}
	return added
}

// IsSimplified reports whether l has the form that [SimplifyLoop] gives.
func IsSimplified(l *analysis.Loop) bool {
	return l.Preheader() != nil && l.Latch() != nil &&
		!slices.ContainsFunc(loopExits(l), func(exit loopExit) bool { return !isDedicated(l, exit.block) })
}

func mergeHeaderEdges(l *analysis.Loop, role string, preds []*ir.Block) *ir.Block {
	if l.Header.IsPad() || !canSplitPreds(l.Header, preds) {
		return nil
	}
	return splitPreds(l.Header, false, predGroup{derivedName(l.Header, role), preds})[0]
}

const loopIDKind = "llvm.loop"

func moveLoopID(from []*ir.Block, to *ir.Block) {
	for _, b := range from {
		if id := b.Terminator().Metadata(loopIDKind); id != nil {
			b.Terminator().SetMetadata(loopIDKind, nil)
			to.Terminator().SetMetadata(loopIDKind, id)
		}
	}
}

// A loopExit is a block outside a loop, and the loop's blocks that branch to it.
type loopExit struct {
	block *ir.Block
	from  []*ir.Block
}

func loopExits(l *analysis.Loop) (exits []loopExit) {
	index := map[*ir.Block]int{}
	for from, to := range l.Exits() {
		i, seen := index[to]
		if !seen {
			i, index[to] = len(exits), len(exits)
			exits = append(exits, loopExit{block: to})
		}
		if preds := exits[i].from; !seen || preds[len(preds)-1] != from {
			exits[i].from = append(exits[i].from, from)
		}
	}
	return exits
}

func isDedicated(l *analysis.Loop, exit *ir.Block) bool {
	for pred := range exit.Preds() {
		if !l.Contains(pred) {
			return false
		}
	}
	return true
}
