package ir

import (
	"slices"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A DomTree is the dominator tree of a function, and a snapshot of its
// control-flow graph. It stays usable after the graph changes, but goes on
// describing the old one, in which new blocks are unreachable.
type DomTree struct {
	version uint64
	rpo     []*Block

	// By block ID.
	idom        []*Block
	enter, exit []int32 // a block dominates those whose enter is within its own span; 0 if unreachable
	level       []int32
	preds       adjacency
	children    adjacency
}

// An adjacency is a list of blocks for each block ID, in one run of storage.
type adjacency struct {
	start  []int32
	blocks []*Block
}

func (a adjacency) of(b *Block) []*Block {
	if int(b.id)+1 >= len(a.start) {
		return nil
	}
	start, end := a.start[b.id], a.start[b.id+1]
	return a.blocks[start:end:end]
}

// Dominators returns the dominator tree, which is computed anew if the graph has changed.
func (f *Function) Dominators() *DomTree {
	if f.dominators != nil && f.dominators.version == f.cfgVersion {
		return f.dominators
	}
	d := domBuilder{fn: f, tree: &DomTree{version: f.cfgVersion}, arena: f.arena}
	if f.dominators != nil {
		d.arena = new(arena) // the function's own would grow with each new tree
	}
	d.findEdges()
	d.search()
	d.findIdoms()
	d.numberTree()
	f.dominators = d.tree
	return d.tree
}

// A domBuilder runs the Semi-NCA algorithm of Georgiadis. Vertices are numbered from 1 in depth-first preorder.
type domBuilder struct {
	fn       *Function
	tree     *DomTree
	arena    *arena
	edges    []cfgEdge // in the order they are written
	nextEdge []int32   // by block ID: the first out of it that the search has not taken
	number   []int32   // by block ID
	vertex   []*Block  // by number
	parent   []int32   // by number, in the depth-first tree
}

// A cfgEdge is a copy of what a terminator says, which in a long function would miss the cache each time it was read.
type cfgEdge struct{ from, to *Block }

const usualEdges = 2 // out of a block

func (d *domBuilder) ints() []int32 { return d.arena.ints.take(d.fn.NumBlockIDs() + 2) }

func (d *domBuilder) blocks() []*Block { return d.arena.blockLists.take(d.fn.NumBlockIDs() + 1) }

// adjacency groups what edges yields by key. It runs edges twice: to count, and to fill.
func (d *domBuilder) adjacency(edges func(add func(key, value *Block))) adjacency {
	start := d.ints()
	edges(func(key, _ *Block) { start[key.id+2]++ })
	for i := 1; i < len(start); i++ {
		start[i] += start[i-1]
	}
	blocks := d.arena.blockLists.take(int(start[len(start)-1]))
	edges(func(key, value *Block) {
		blocks[start[key.id+1]] = value
		start[key.id+1]++
	})
	return adjacency{start[:len(start)-1], blocks}
}

func (d *domBuilder) findEdges() {
	edges := slices.Grow(d.fn.arena.edges[:0], usualEdges*d.fn.NumBlockIDs())
	d.nextEdge = d.ints()
	for b := d.fn.first; b != nil; b = b.next {
		d.nextEdge[b.id] = int32(len(edges))
		for succ := range b.Succs() {
			edges = alloc.Append(edges, cfgEdge{b, succ})
		}
	}
	d.edges, d.fn.arena.edges = edges, edges
	d.tree.preds = d.adjacency(func(add func(key, value *Block)) {
		for _, e := range edges {
			add(e.to, e.from)
		}
	})
}

// search walks the graph depth first, for the preorder numbers and the reverse postorder.
func (d *domBuilder) search() {
	d.number, d.parent, d.vertex = d.ints(), d.ints(), d.blocks()[:1]
	order := d.blocks()
	unfilled := len(order)
	visit := func(b *Block, parent int32) int32 {
		n := int32(len(d.vertex))
		d.vertex, d.number[b.id], d.parent[n] = append(d.vertex, b), n, parent
		return n
	}
	current := int32(0)
	if d.fn.first != nil {
		current = visit(d.fn.first, 0)
	}
	for current != 0 {
		b := d.vertex[current]
		if next := &d.nextEdge[b.id]; int(*next) < len(d.edges) && d.edges[*next].from == b {
			succ := d.edges[*next].to
			if *next++; d.number[succ.id] == 0 {
				current = visit(succ, current)
			}
			continue
		}
		unfilled--
		order[unfilled], current = b, d.parent[current]
	}
	d.tree.rpo = order[unfilled:]
}

func (d *domBuilder) findIdoms() {
	count := int32(len(d.vertex))
	semi, label, ancestor, path := d.ints(), d.ints(), d.ints(), d.ints()
	for v := range count {
		semi[v], label[v], ancestor[v] = v, v, d.parent[v]
	}
	// eval returns the least semidominator on the path to v through vertices above w, and compresses that path.
	eval := func(v, w int32) int32 {
		if v <= w {
			return v
		}
		path = path[:0]
		for u := v; ancestor[u] > w; u = ancestor[u] {
			path = append(path, u)
		}
		for i := len(path) - 1; i >= 0; i-- {
			u := path[i]
			label[u], ancestor[u] = min(label[u], label[ancestor[u]]), ancestor[ancestor[u]]
		}
		return label[v]
	}
	for w := count - 1; w > 1; w-- {
		for _, pred := range d.tree.preds.of(d.vertex[w]) {
			if v := d.number[pred.id]; v != 0 {
				semi[w] = min(semi[w], eval(v, w))
			}
		}
		label[w] = semi[w]
	}
	idom := d.parent
	d.tree.idom = d.blocks()
	for w := int32(2); w < count; w++ {
		for idom[w] > semi[w] {
			idom[w] = idom[idom[w]]
		}
		d.tree.idom[d.vertex[w].id] = d.vertex[idom[w]]
	}
}

// numberTree gives each block a span that holds those of the blocks it dominates.
func (d *domBuilder) numberTree() {
	t := d.tree
	t.enter, t.exit, t.level = d.ints(), d.ints(), d.ints()
	t.children = d.adjacency(func(add func(key, value *Block)) {
		for _, b := range t.rpo[min(1, len(t.rpo)):] {
			add(t.idom[b.id], b)
		}
	})
	size := t.exit // until each block's own turn below
	for i := len(t.rpo) - 1; i >= 0; i-- {
		b := t.rpo[i]
		if size[b.id]++; i > 0 {
			size[t.idom[b.id].id] += size[b.id]
		}
	}
	for i, b := range t.rpo {
		if i == 0 {
			t.enter[b.id] = 1
		}
		next := t.enter[b.id] + 1
		for _, child := range t.children.of(b) {
			t.enter[child.id], t.level[child.id] = next, t.level[b.id]+1
			next += size[child.id]
		}
		t.exit[b.id] = next
	}
}

// ReversePostorder returns the reachable blocks, each before its successors except along back edges.
func (t *DomTree) ReversePostorder() []*Block { return t.rpo }

// Reachable reports whether a path leads from the entry to b.
func (t *DomTree) Reachable(b *Block) bool { return int(b.id) < len(t.enter) && t.enter[b.id] != 0 }

// Preds returns the start of each edge into b, reachable or not, in the order they are written.
func (t *DomTree) Preds(b *Block) []*Block { return t.preds.of(b) }

// Idom returns the immediate dominator of b, or nil for the entry and unreachable blocks.
func (t *DomTree) Idom(b *Block) *Block {
	if !t.Reachable(b) {
		return nil
	}
	return t.idom[b.id]
}

// Children returns the blocks that b immediately dominates, in reverse postorder.
func (t *DomTree) Children(b *Block) []*Block { return t.children.of(b) }

// Level returns the depth of a reachable block in the tree. The entry's is 0.
func (t *DomTree) Level(b *Block) int { return int(t.level[b.id]) }

// Preorder returns the position of a reachable block in a preorder walk of the tree.
func (t *DomTree) Preorder(b *Block) int { return int(t.enter[b.id]) - 1 }

// PreorderEnd returns the position that follows all the blocks that a reachable block dominates.
func (t *DomTree) PreorderEnd(b *Block) int { return int(t.exit[b.id]) - 1 }

// Dominates reports whether every path from the entry to b passes a. So every block dominates itself and unreachable ones.
func (t *DomTree) Dominates(a, b *Block) bool {
	if !t.Reachable(b) {
		return true
	}
	return t.Reachable(a) && t.enter[a.id] <= t.enter[b.id] && t.enter[b.id] < t.exit[a.id]
}

// EdgeDominates reports whether every path from the entry to b takes the one edge from -> to.
func (t *DomTree) EdgeDominates(from, to, b *Block) bool {
	if !t.Dominates(to, b) {
		return false
	}
	edges := 0
	for _, pred := range t.Preds(to) {
		if pred == from {
			edges++
		} else if !t.Dominates(to, pred) {
			return false
		}
	}
	return edges == 1
}

// Available reports whether v is defined on every path to the instruction at.
func (t *DomTree) Available(v Value, at *Instruction) bool {
	def, ok := v.(*Instruction)
	switch {
	case !ok || !t.Reachable(at.block):
		return true
	case def.op.IsCall() && def.op.IsTerminator():
		return t.resultReaches(def, at.block)
	case def.block == at.block:
		return def.ComesBefore(at)
	}
	return t.Dominates(def.block, at.block)
}

// resultReaches reports whether the result of an invoke or callbr is defined on entry to b.
func (t *DomTree) resultReaches(def *Instruction, b *Block) bool {
	if def.op == Invoke {
		return t.EdgeDominates(def.block, def.Succ(0), b)
	}
	return def.block != b && t.Dominates(def.block, b)
}

// AvailableOnEdge reports whether v is defined on every path that takes an edge from -> to, as a phi's entry must be.
func (t *DomTree) AvailableOnEdge(v Value, from, to *Block) bool {
	def, ok := v.(*Instruction)
	switch {
	case !ok || !t.Reachable(from):
		return true
	case def.op == Invoke:
		return def.block == from && def.Succ(0) == to || t.resultReaches(def, from)
	}
	return t.Dominates(def.block, from)
}
