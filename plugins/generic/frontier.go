package generic

import (
	"math"
	"math/bits"
	"sort"

	"github.com/passhost/passhost/sdk/ir"
)

// A frontierIndex answers for the dominance frontiers of all blocks in linear space; written out, they can be quadratic.
//
// An edge x -> y puts y in the frontier of x and of its dominators, up to the level
// of y in the tree. The edges are listed in preorder of their starts, so those that
// leave the blocks which b dominates are one run of the list, and b's frontier is the
// edges in that run which reach b's level. A tournament tree finds just those.
type frontierIndex struct {
	dom   *ir.DomTree
	edges []frontierEdge
	first []int // by preorder: the index of the first edge from that block or a later one
	reach []int // the tree: node i has the least reach of nodes 2i and 2i+1, and the second half is the edges
	taken []int
}

type frontierEdge struct {
	to    *ir.Block
	reach int // the least level of a block that owes this edge a member of its frontier
}

const noReach = math.MaxInt

func newFrontierIndex(dom *ir.DomTree) *frontierIndex {
	blocks := make([]*ir.Block, len(dom.ReversePostorder()))
	for _, b := range dom.ReversePostorder() {
		blocks[dom.Preorder(b)] = b
	}
	x := &frontierIndex{dom: dom, first: make([]int, len(blocks)+1)}
	lastPred := make([]*ir.Block, len(blocks))
	var path []*ir.Block // the dominators of b, by level
	for i, b := range blocks {
		path = append(path[:dom.Level(b)], b)
		for succ := range b.Succs() {
			reach := dom.Level(succ)
			// The dominators that b shares with an earlier predecessor have succ from that one's edge.
			if pred := lastPred[dom.Preorder(succ)]; pred != nil {
				reach = max(reach, sort.Search(len(path), func(level int) bool { return !dom.Dominates(path[level], pred) }))
			}
			lastPred[dom.Preorder(succ)] = b
			if reach < len(path) {
				x.edges = append(x.edges, frontierEdge{succ, reach})
			}
		}
		x.first[i+1] = len(x.edges)
	}

	x.reach = make([]int, 2<<bits.Len(uint(len(x.edges))))
	for node := range x.reach {
		x.reach[node] = noReach
	}
	for edge := range x.edges {
		x.put(edge)
	}
	return x
}

// put enters an edge in the tree.
func (x *frontierIndex) put(edge int) {
	reach := x.edges[edge].reach
	for node := len(x.reach)/2 + edge; node > 0 && x.reach[node] > reach; node /= 2 {
		x.reach[node] = reach
	}
}

// take reports the frontier of b, and removes the edges that led to it: later calls leave those members out.
func (x *frontierIndex) take(b *ir.Block, report func(*ir.Block)) {
	start, end, level := x.first[x.dom.Preorder(b)], x.first[x.dom.PreorderEnd(b)], x.dom.Level(b)
	var search func(node, from, to int)
	search = func(node, from, to int) {
		switch {
		case to <= start || end <= from || x.reach[node] > level:
		case to-from == 1:
			x.reach[node], x.taken = noReach, append(x.taken, from)
			report(x.edges[from].to)
		default:
			search(2*node, from, (from+to)/2)
			search(2*node+1, (from+to)/2, to)
			x.reach[node] = min(x.reach[2*node], x.reach[2*node+1])
		}
	}
	search(1, 0, len(x.reach)/2)
}

// restore puts back the edges that were taken.
func (x *frontierIndex) restore() {
	for _, edge := range x.taken {
		x.put(edge)
	}
	x.taken = x.taken[:0]
}
