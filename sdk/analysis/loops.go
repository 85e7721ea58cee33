package analysis

import (
	"cmp"
	"iter"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// A LoopNest holds the natural loops of a function. Like a dominator tree it is
// a snapshot: it does not follow changes to the graph, except through [LoopNest.Add].
type LoopNest struct {
	loops []*Loop // each followed by those inside it
	place []place // by block ID
}

// A place is a block's innermost loop and its position in reverse postorder.
type place struct {
	loop  *Loop
	order int
}

// A Loop is a header, and the blocks that can reach one of its back edges without passing it.
type Loop struct {
	Header *ir.Block
	Parent *Loop // nil for an outermost loop
	Depth  int   // 1 for an outermost loop

	nest        *LoopNest
	own         []*ir.Block // those in no inner loop
	index, size int         // the run of nest.loops that it and its inner loops take
}

// Loops finds the loops of f. Cycles with several entries are not loops.
func Loops(f *ir.Function) *LoopNest {
	dom := f.Dominators()
	nest := &LoopNest{place: make([]place, f.NumBlockIDs())}
	outermost := map[*Loop]*Loop{}
	var found []*Loop // inner before outer
	for _, header := range slices.Backward(dom.ReversePostorder()) {
		if l := nest.discover(header, dom, outermost); l != nil {
			found = append(found, l)
		}
	}
	nest.number(nest.withinDepth(found))
	for i, b := range dom.ReversePostorder() {
		at := &nest.place[b.ID()]
		if at.order = i; at.loop != nil {
			at.loop.own = append(at.loop.own, b)
		}
	}
	return nest
}

// discover walks back from the back edges of header, if it has any. An inner loop, found earlier, is crossed in one step.
func (n *LoopNest) discover(header *ir.Block, dom *ir.DomTree, outermost map[*Loop]*Loop) *Loop {
	var work []*ir.Block
	for _, pred := range dom.Preds(header) {
		if dom.Reachable(pred) && dom.Dominates(header, pred) {
			work = append(work, pred)
		}
	}
	if len(work) == 0 {
		return nil
	}
	l := &Loop{Header: header, nest: n, size: 1}
	n.place[header.ID()].loop = l
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !dom.Reachable(b) {
			continue
		}
		if inner := n.LoopOf(b); inner == nil {
			n.place[b.ID()].loop = l
			work = append(work, dom.Preds(b)...)
		} else if inner = root(inner, outermost); inner != l {
			inner.Parent, outermost[inner] = l, l
			work = append(work, dom.Preds(inner.Header)...)
		}
	}
	return l
}

// root follows the links from l to the outermost loop found so far, and halves the path.
func root(l *Loop, outermost map[*Loop]*Loop) *Loop {
	for l.Parent != nil {
		if above := outermost[l]; above.Parent != nil {
			outermost[l] = outermost[above]
		}
		l = outermost[l]
	}
	return l
}

// maxLoopDepth bounds the loops that hold any one block, and so the work of visiting the blocks of every loop.
// A deeper cycle is just a part of the loop around it, as an irreducible one is.
const maxLoopDepth = 128

// withinDepth sets the depths and sizes of loops, inner before outer, and dissolves those that are too deep.
func (n *LoopNest) withinDepth(found []*Loop) []*Loop {
	tooDeep := func(l *Loop) bool { return l != nil && l.Depth > maxLoopDepth }
	for _, l := range slices.Backward(found) {
		if tooDeep(l.Parent) {
			l.Parent = l.Parent.Parent
		}
		if l.Depth = 1; l.Parent != nil {
			l.Depth += l.Parent.Depth
		}
	}
	for i, at := range n.place {
		if tooDeep(at.loop) {
			n.place[i].loop = at.loop.Parent
		}
	}
	found = slices.DeleteFunc(found, tooDeep)
	for _, l := range found {
		if l.Parent != nil {
			l.Parent.size += l.size
		}
	}
	return found
}

// number lists the loops in preorder.
func (n *LoopNest) number(found []*Loop) {
	n.loops = make([]*Loop, len(found))
	free := make([]int, len(found)+1) // the next index within each loop; the first is for the function
	for _, l := range slices.Backward(found) {
		next := &free[0]
		if l.Parent != nil {
			next = &free[l.Parent.index+1]
		}
		l.index = *next
		*next += l.size
		n.loops[l.index], free[l.index+1] = l, l.index+1
	}
}

// All returns the loops, each followed by those inside it.
func (n *LoopNest) All() []*Loop { return slices.Clip(n.loops) }

// LoopOf returns the innermost loop that holds b, or nil.
func (n *LoopNest) LoopOf(b *ir.Block) *Loop {
	if b.ID() >= len(n.place) {
		return nil
	}
	return n.place[b.ID()].loop
}

// Add records that a new block is in l, which may be nil, and in no loop inside l.
func (n *LoopNest) Add(b *ir.Block, l *Loop) {
	for len(n.place) <= b.ID() {
		n.place = append(n.place, place{order: len(n.place)})
	}
	if n.place[b.ID()].loop = l; l != nil {
		l.own = append(l.own, b)
	}
}

// Nest returns the nest that l belongs to.
func (l *Loop) Nest() *LoopNest { return l.nest }

// Inner returns the loops inside l, at any depth.
func (l *Loop) Inner() []*Loop { return slices.Clip(l.nest.loops[l.index+1 : l.index+l.size]) }

// Contains reports whether b is in l or in a loop inside it.
func (l *Loop) Contains(b *ir.Block) bool {
	inner := l.nest.LoopOf(b)
	return inner != nil && l.index <= inner.index && inner.index < l.index+l.size
}

// Defines reports whether v is an instruction in l.
func (l *Loop) Defines(v ir.Value) bool {
	in, ok := v.(*ir.Instruction)
	return ok && l.Contains(in.Block())
}

// OwnBlocks returns the blocks of l that are in no inner loop.
func (l *Loop) OwnBlocks() []*ir.Block { return slices.Clip(l.own) }

// Blocks returns the blocks of l and of its inner loops in reverse postorder, and so the header first.
func (l *Loop) Blocks() []*ir.Block {
	if l.size == 1 {
		return l.OwnBlocks()
	}
	blocks := slices.Clone(l.own)
	for _, inner := range l.Inner() {
		blocks = append(blocks, inner.own...)
	}
	places := l.nest.place
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return cmp.Compare(places[a.ID()].order, places[b.ID()].order) })
	return blocks
}

// Exits yields the two ends of each edge that leaves l.
func (l *Loop) Exits() iter.Seq2[*ir.Block, *ir.Block] {
	return func(yield func(from, to *ir.Block) bool) {
		for _, b := range l.Blocks() {
			for succ := range b.Succs() {
				if !l.Contains(succ) && !yield(b, succ) {
					return
				}
			}
		}
	}
}

// Latch returns the start of the only back edge, or nil.
func (l *Loop) Latch() *ir.Block { return l.onlyPred(true) }

// Entering returns the start of the only edge into l, or nil.
func (l *Loop) Entering() *ir.Block { return l.onlyPred(false) }

// Preheader returns the entering block if it does nothing but branch to the header at its end, and otherwise nil.
func (l *Loop) Preheader() *ir.Block {
	if b := l.Entering(); b != nil && b.Terminator().Op() == ir.Br && !b.Terminator().IsCondBr() {
		return b
	}
	return nil
}

func (l *Loop) onlyPred(inside bool) (only *ir.Block) {
	for pred := range l.Header.Preds() {
		if l.Contains(pred) != inside {
			continue
		}
		if only != nil {
			return nil
		}
		only = pred
	}
	return only
}
