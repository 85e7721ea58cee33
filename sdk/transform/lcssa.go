package transform

import (
	"slices"
	"sort"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
)

// FormLCSSA puts loops, with those inside them, in loop-closed SSA form: a value
// leaves the loop that defines it only through a phi in an exit block. It
// returns the number of phis that it added. Tokens and allocas, which some users
// must see directly, are left as they are.
func FormLCSSA(loops ...*analysis.Loop) (added int) {
	if len(loops) == 0 {
		return 0
	}
	c := loopCloser{dom: loops[0].Header.Function().Dominators(), borders: map[*analysis.Loop][]*ir.Block{}}
	nest := loops[0].Nest()
	for _, l := range loops {
		for _, b := range l.Blocks() {
			for in := range b.Instructions() {
				c.close(in, nest.LoopOf(b))
			}
		}
	}
	for i := 0; i < len(c.phis); i++ { // each may be in a loop of its own
		if l := nest.LoopOf(c.phis[i].Block()); l != nil {
			c.close(c.phis[i], l)
		}
	}
	return len(c.phis)
}

// A loopCloser needs no general SSA construction. Outside its loop a value can
// change only at the loop's border: the blocks whose immediate dominator is inside.
type loopCloser struct {
	dom     *ir.DomTree
	borders map[*analysis.Loop][]*ir.Block // in the tree's preorder
	phis    []*ir.Instruction
}

func (c *loopCloser) close(in *ir.Instruction, l *analysis.Loop) {
	if in.Type().IsVoid() || in.Type().IsTokenLike() || in.Op() == ir.Alloca {
		return
	}
	var escaping []*ir.Use
	for use := range in.Uses() {
		if !l.Contains(use.Block()) {
			escaping = append(escaping, use)
		}
	}
	if len(escaping) == 0 {
		return
	}
	phis, unfilled := map[*ir.Block]*ir.Instruction{}, len(c.phis)
	valueIn := func(b *ir.Block) ir.Value {
		if l.Contains(b) {
			return in
		}
		if !c.dom.Reachable(b) {
			return ir.Poison(in.Type())
		}
		border := c.borderAbove(b, l)
		if phis[border] == nil {
			phis[border] = ir.AtStart(border).Phi(in.Type()).Named(derivedName(in, "lcssa"))
			phis[border].SetLoc(in.Loc())
			c.phis = append(c.phis, phis[border])
		}
		return phis[border]
	}
	for _, use := range escaping {
		use.Set(valueIn(use.Block()))
	}
	for ; unfilled < len(c.phis); unfilled++ {
		phi := c.phis[unfilled]
		for _, pred := range c.dom.Preds(phi.Block()) {
			phi.AddIncoming(valueIn(pred), pred)
		}
	}
	for _, record := range slices.Collect(in.DebugUsers()) {
		if b := record.Block(); !l.Contains(b) && c.dom.Reachable(b) && c.dom.Dominates(in.Block(), b) {
			if phi := phis[c.borderAbove(b, l)]; phi != nil {
				record.ReplaceOperand(in, phi)
			}
		}
	}
}

// borderAbove returns the block of l's border that dominates b, which is outside l and dominated by its header.
func (c *loopCloser) borderAbove(b *ir.Block, l *analysis.Loop) *ir.Block {
	border := c.borders[l]
	if border == nil {
		for _, inside := range l.Blocks() {
			for _, child := range c.dom.Children(inside) {
				if !l.Contains(child) {
					border = append(border, child)
				}
			}
		}
		slices.SortFunc(border, func(x, y *ir.Block) int { return c.dom.Preorder(x) - c.dom.Preorder(y) })
		c.borders[l] = border
	}
	return border[sort.Search(len(border), func(i int) bool { return c.dom.Preorder(border[i]) > c.dom.Preorder(b) })-1]
}
