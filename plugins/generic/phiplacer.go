package generic

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/passhost/passhost/sdk/ir"
)

// A phiPlacer finds the blocks where a variable needs a phi: those in the iterated
// dominance frontier of its stores, where its content may still be loaded.
//
// It visits only stores, loads and joins, never the blocks between them. So
// many variables that each live across a long function take no quadratic time.
type phiPlacer struct {
	dom      *ir.DomTree
	frontier *frontierIndex // built on first need
	marks    []placerMarks  // by preorder
	defs     []*ir.Block    // of the current variable: its stores and its candidate phis
	reigns   []reign
}

type placerMarks struct{ stores, join, live bool }

// A reign says that from one preorder position up to the next reign's, def is the nearest dominating definition.
type reign struct {
	from int
	def  *ir.Block
}

// place returns the blocks that need a phi, given the reachable ones that store the variable and that load it before any store.
func (p *phiPlacer) place(stores, loads []*ir.Block) []*ir.Block {
	if len(stores) == 0 || len(loads) == 0 {
		return nil
	}
	top := p.initialization(stores, loads)
	if top != nil && len(stores) == 1 {
		return nil
	}
	if p.frontier == nil {
		p.frontier, p.marks = newFrontierIndex(p.dom), make([]placerMarks, len(p.dom.ReversePostorder()))
	}
	p.findJoins(stores, top)
	p.findReigns()
	live := p.liveJoins(loads)
	for _, b := range p.defs {
		*p.marksOf(b) = placerMarks{}
	}
	return live
}

func (p *phiPlacer) marksOf(b *ir.Block) *placerMarks { return &p.marks[p.dom.Preorder(b)] }

func (p *phiPlacer) byPreorder(a, b *ir.Block) int {
	return cmp.Compare(p.dom.Preorder(a), p.dom.Preorder(b))
}

// initialization returns a store that comes before all loads, or nil. No phi outside the blocks below it can be live.
func (p *phiPlacer) initialization(stores, loads []*ir.Block) *ir.Block {
	first, last := slices.MinFunc(loads, p.byPreorder), slices.MaxFunc(loads, p.byPreorder)
	for _, b := range stores {
		if b != first && p.dom.Dominates(b, first) && p.dom.Dominates(b, last) {
			return b
		}
	}
	return nil
}

// findJoins marks the stores and their iterated dominance frontier below top, and lists both in p.defs.
func (p *phiPlacer) findJoins(stores []*ir.Block, top *ir.Block) {
	below := func(b *ir.Block) bool { return top == nil || b != top && p.dom.Dominates(top, b) }
	p.defs = append(p.defs[:0], stores...)
	for _, b := range stores {
		p.marksOf(b).stores = true
	}
	found := func(join *ir.Block) {
		if marks := p.marksOf(join); !marks.join && below(join) {
			if marks.join = true; !marks.stores {
				p.defs = append(p.defs, join)
			}
		}
	}
	for done := 0; done != len(p.defs); done++ { // the list grows
		if def := p.defs[done]; below(def) {
			p.frontier.take(def, found)
		}
	}
	p.frontier.restore()
}

// findReigns flattens the nested preorder spans of the definitions.
func (p *phiPlacer) findReigns() {
	slices.SortFunc(p.defs, p.byPreorder)
	p.reigns = append(p.reigns[:0], reign{})
	open := append(make([]*ir.Block, 0, 16), nil)
	closeUpTo := func(position int) {
		for len(open) > 1 && p.dom.PreorderEnd(open[len(open)-1]) <= position {
			end := p.dom.PreorderEnd(pop(&open))
			p.reigns = append(p.reigns, reign{end, open[len(open)-1]})
		}
	}
	for _, def := range p.defs {
		closeUpTo(p.dom.Preorder(def))
		open, p.reigns = append(open, def), append(p.reigns, reign{p.dom.Preorder(def), def})
	}
	closeUpTo(math.MaxInt)
}

// liveJoins returns the joins whose phi would reach a load, directly or through other phis.
func (p *phiPlacer) liveJoins(loads []*ir.Block) (live []*ir.Block) {
	keep := func(join *ir.Block) {
		if marks := p.marksOf(join); !marks.live {
			marks.live, live = true, append(live, join)
		}
	}
	neededAtEnd := func(b *ir.Block) {
		if b == nil || !p.dom.Reachable(b) {
			return
		}
		next := sort.Search(len(p.reigns), func(i int) bool { return p.reigns[i].from > p.dom.Preorder(b) })
		if def := p.reigns[next-1].def; def != nil && !p.marksOf(def).stores {
			keep(def)
		}
	}
	for _, b := range loads {
		if p.marksOf(b).join {
			keep(b)
		} else {
			neededAtEnd(p.dom.Idom(b))
		}
	}
	for done := 0; done != len(live); done++ { // the list grows
		for _, pred := range p.dom.Preds(live[done]) {
			neededAtEnd(pred)
		}
	}
	return live
}

func pop[T any](stack *[]T) T {
	top := (*stack)[len(*stack)-1]
	*stack = (*stack)[:len(*stack)-1]
	return top
}
