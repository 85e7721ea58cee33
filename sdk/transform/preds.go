package transform

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// A predGroup is some of a block's predecessors, each once, and the name of a block to lead them through.
type predGroup struct {
	name  string
	preds []*ir.Block
}

// canSplitPreds reports whether the edges from preds to b can be led through another block.
func canSplitPreds(b *ir.Block, preds []*ir.Block) bool {
	if b.IsPad() {
		return b.FirstNonPhi().Op() == ir.LandingPad
	}
	return !slices.ContainsFunc(preds, func(pred *ir.Block) bool { return pred.Terminator().Op() == ir.IndirectBr })
}

// splitPreds leads each group through a new block, and returns those blocks. If closed
// is set, they get a phi for every instruction that passes, as a loop's exits need.
//
// A landing pad moves to the new blocks, so its other predecessors get one more, which is returned last.
func splitPreds(b *ir.Block, closed bool, groups ...predGroup) (middles []*ir.Block) {
	for _, group := range groups {
		middles = append(middles, leadThrough(b, group, closed))
	}
	if !b.IsPad() {
		return middles
	}
	if rest := predsIf(b, func(pred *ir.Block) bool { return !slices.Contains(middles, pred) }); len(rest) > 0 {
		middles = append(middles, leadThrough(b, predGroup{derivedName(b, "rest"), rest}, closed))
	}
	pad := b.FirstNonPhi()
	merged := ir.AtStart(b).Phi(pad.Type()).Named(pad.Name())
	for _, middle := range middles {
		merged.AddIncoming(ir.AtStart(middle).Insert(pad.Clone()), middle)
	}
	pad.ReplaceAllUsesWith(merged)
	pad.Erase()
	return middles
}

func leadThrough(b *ir.Block, group predGroup, closed bool) *ir.Block {
	middle := b.Function().NewBlock(group.name)
	middle.MoveBefore(b)
	entries := phiEntries(b, group.preds...)
	for _, pred := range group.preds {
		pred.Terminator().ReplaceOperand(b, middle)
	}
	for phi := range b.Phis() {
		at := entries[phi]
		v := phi.IncomingValue(at[0])
		_, computed := v.(*ir.Instruction)
		if closed && computed || slices.ContainsFunc(at, func(i int) bool { return phi.IncomingValue(i) != v }) {
			merged := appendPhi(middle, phi.Type(), derivedName(phi, "part"))
			for _, i := range at {
				merged.AddIncoming(phi.IncomingValue(i), phi.IncomingBlock(i))
			}
			v = merged
		}
		removeEntries(phi, at[1:])
		phi.SetIncomingValue(at[0], v)
		phi.SetIncomingBlock(at[0], middle)
	}
	ir.AtEnd(middle).Br(b).SetLoc(b.FirstNonPhi().Loc())
	return middle
}

// phiEntries returns, for each phi of b, the indices of its entries from preds, in order.
// Going by the uses of preds avoids searching wide phis.
func phiEntries(b *ir.Block, preds ...*ir.Block) map[*ir.Instruction][]int {
	if b.First().Op() != ir.Phi {
		return nil
	}
	entries := map[*ir.Instruction][]int{}
	for _, pred := range preds {
		for use := range pred.Uses() {
			if phi := use.User(); phi.Op() == ir.Phi && phi.Block() == b {
				entries[phi] = append(entries[phi], use.Index()/2)
			}
		}
	}
	for _, indices := range entries {
		slices.Sort(indices)
	}
	return entries
}

func removeEntries(phi *ir.Instruction, sorted []int) {
	for _, i := range slices.Backward(sorted) {
		phi.RemoveIncoming(i)
	}
}

// appendPhi adds a phi after those of a block that has nothing else yet, or only its terminator.
func appendPhi(b *ir.Block, t *ir.Type, name string) *ir.Instruction {
	return ir.AtEnd(b).Insert(b.Function().NewInstruction(ir.Phi, t)).Named(name)
}

// predsIf returns the predecessors of b that accept takes, each once.
func predsIf(b *ir.Block, accept func(*ir.Block) bool) (preds []*ir.Block) {
	for pred := range b.Preds() {
		if accept(pred) {
			preds = append(preds, pred)
		}
	}
	slices.SortFunc(preds, func(x, y *ir.Block) int { return x.ID() - y.ID() })
	return slices.Compact(preds)
}

// derivedName returns the name for something made from v. As in LLVM, a nameless block gives a bare ".suffix".
func derivedName(v ir.Value, suffix string) string { return ir.NameOf(v) + "." + suffix }
