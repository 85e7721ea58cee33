package ir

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

// UniqueNodes interns forward nodes and replaces each element of nodes by the
// node that stands for it from now on. Every node that refers to a forward node
// must be a forward node itself, and be among them.
//
// As in LLVM, a node that refers to itself becomes distinct, and nodes on a
// longer cycle are not merged with the nodes of an equal cycle.
func (m *Module) UniqueNodes(nodes []*Metadata) {
	u := uniquer{mod: m, state: make([]uniqueState, m.serials.Load()+1)}
	for _, n := range nodes {
		if n.IsNode() && !n.distinct {
			u.state[n.serial] = unvisited
		}
	}
	for _, n := range nodes {
		if n != nil && u.state[n.serial] == unvisited {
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
	mod    *Module
	state  []uniqueState // by serial
	merged map[*Metadata]*Metadata
	stack  []uniqueFrame
}

type uniqueFrame struct {
	node *Metadata
	next int
}

func (u *uniquer) visit(root *Metadata) {
	u.state[root.serial] = visiting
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
		} else if ref != nil && u.state[ref.serial] == unvisited {
			u.state[ref.serial] = visiting
			u.stack = append(u.stack, uniqueFrame{node: ref})
		}
	}
}

func (u *uniquer) settle(n *Metadata) {
	u.state[n.serial] = settled
	if n.distinct {
		return
	}
	if len(u.merged) > 0 {
		u.redirect(n.refs)
	}
	if equal := u.mod.internNode(n.kind, n.refs, n.nums, func() *Metadata { return n }); equal != n {
		if u.merged == nil {
			u.merged = map[*Metadata]*Metadata{}
		}
		u.merged[n], u.state[n.serial] = equal, mergedAway
	}
}

func (u *uniquer) redirect(refs []*Metadata) {
	for i, ref := range refs {
		if ref != nil && u.state[ref.serial] == mergedAway {
			refs[i] = u.merged[ref]
		}
	}
}
