package ir

import (
	"math"
	"slices"
	"sync/atomic"
)

// ForwardNodes returns count empty nodes, for a reader that meets references
// before definitions. Each is filled by [Metadata.Define], and then all go
// through [Module.UniqueNodes] before anything else refers to them.
func (m *Module) ForwardNodes(count int) []*Metadata {
	storage := make([]Metadata, count)
	nodes := make([]*Metadata, count)
	first := m.serials.Add(uint32(count)) - uint32(count) + 1
	for i := range storage {
		storage[i].serial, storage[i].mod = first+uint32(i), m
		nodes[i] = &storage[i]
	}
	return nodes
}

// Define fills a node from [Module.ForwardNodes]. The node keeps both slices.
func (n *Metadata) Define(kind MetadataKind, distinct bool, refs []*Metadata, nums []uint64) {
	if n.kind != 0 {
		panic("ir: the metadata node is already defined")
	}
	n.kind, n.distinct, n.refs, n.nums = kind, distinct, refs, nums
}

// UniqueTable is [Module.UniqueNodes] on every core, for a time when nothing else makes nodes.
//
// It first adds the nodes as they are. That is all it takes unless two are equal, and LLVM writes no such two.
func (m *Module) UniqueTable(nodes []*Metadata) {
	var selfReference atomic.Bool
	hashOf := func(n *Metadata) (_ hash, isUniqued bool) {
		if !n.IsNode() || n.distinct {
			return 0, false
		} else if slices.Contains(n.refs, n) {
			selfReference.Store(true)
			return 0, false
		}
		return hashNode(n.kind, n.refs, n.nums), true
	}
	equal := func(a, b *Metadata) bool { return a.holds(b.kind, b.refs, b.nums) }
	if !m.metadata.addAll(nodes, hashOf, equal) || selfReference.Load() {
		m.UniqueNodes(nodes)
	}
}

// UniqueNodes interns forward nodes and replaces each element of nodes by the
// node that stands for it from now on. Every node that refers to a forward node
// must be a forward node itself, and be among them.
//
// As in LLVM, a node that refers to itself becomes distinct, and nodes on a
// longer cycle are not merged with the nodes of an equal cycle.
func (m *Module) UniqueNodes(nodes []*Metadata) {
	lowest, highest := uint32(math.MaxUint32), uint32(0)
	for _, n := range nodes {
		if n.IsNode() && !n.distinct {
			lowest, highest = min(lowest, n.serial), max(highest, n.serial)
		}
	}
	if highest == 0 {
		return
	}
	u := uniquer{lowest: lowest, states: make([]uniqueState, highest-lowest+1)}
	for _, n := range nodes {
		if n.IsNode() && !n.distinct {
			u.setState(n, unvisited)
		}
	}
	for _, n := range nodes {
		if u.state(n) == unvisited {
			u.visit(n)
		}
	}
	if len(u.merged) == 0 {
		return
	}
	for i, n := range nodes {
		if n != nil {
			u.redirect(n.refs)
			u.redirect(nodes[i : i+1])
		}
	}
}

type uniqueState uint8

const (
	settled uniqueState = iota
	unvisited
	visiting
	mergedAway
)

// A uniquer interns nodes operands first, without recursion: debug info has very long chains.
type uniquer struct {
	lowest uint32
	states []uniqueState // by serial, from the lowest of the nodes
	merged map[*Metadata]*Metadata
	stack  []uniqueFrame
}

type uniqueFrame struct {
	node *Metadata
	next int
}

func (u *uniquer) state(n *Metadata) uniqueState {
	if n == nil || int(n.serial-u.lowest) >= len(u.states) {
		return settled
	}
	return u.states[n.serial-u.lowest]
}

func (u *uniquer) setState(n *Metadata, state uniqueState) { u.states[n.serial-u.lowest] = state }

func (u *uniquer) visit(root *Metadata) {
	u.setState(root, visiting)
	u.stack = append(u.stack, uniqueFrame{node: root})
	for len(u.stack) > 0 {
		top := &u.stack[len(u.stack)-1]
		n := top.node
		if top.next == len(n.refs) {
			u.stack = u.stack[:len(u.stack)-1]
			u.settle(n)
			continue
		}
		ref := n.refs[top.next]
		top.next++
		if ref == n {
			n.distinct = true
		} else if u.state(ref) == unvisited {
			u.setState(ref, visiting)
			u.stack = append(u.stack, uniqueFrame{node: ref})
		}
	}
}

func (u *uniquer) settle(n *Metadata) {
	if n.distinct {
		u.setState(n, settled)
		return
	}
	if len(u.merged) > 0 {
		u.redirect(n.refs)
	}
	// The table may hold nodes that are not settled, from the first try of [Module.UniqueTable].
	same := func(other *Metadata) bool { return other.holds(n.kind, n.refs, n.nums) && u.state(other) == settled }
	equal := n.mod.metadata.intern(hashNode(n.kind, n.refs, n.nums), same, func() *Metadata { return n })
	if equal == n {
		u.setState(n, settled)
		return
	}
	if u.merged == nil {
		u.merged = map[*Metadata]*Metadata{}
	}
	u.merged[n], n.kind = equal, 0 // so that n is never found there
	u.setState(n, mergedAway)
}

func (u *uniquer) redirect(refs []*Metadata) {
	for i, ref := range refs {
		if u.state(ref) == mergedAway {
			refs[i] = u.merged[ref]
		}
	}
}
