package ir

import (
	"sync"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// This file numbers what has no name, in the order that LLVM does. A slot is a
// number plus one, so that zero means none.

// globalsByKind holds a module's globals, apart by [GlobalKind].
type globalsByKind [GlobalFunction + 1][]*Global

func splitGlobals(m *Module) (kinds globalsByKind) {
	kinds[GlobalVariable] = make([]*Global, 0, len(m.globals)) // where there are very many, they are of this kind
	for _, g := range m.globals {
		kinds[g.kind] = append(kinds[g.kind], g)
	}
	return kinds
}

// numberNameless gives each global that has no name a slot.
func (kinds *globalsByKind) numberNameless(set func(g *Global, slot uint32)) {
	var slot uint32
	for _, globals := range kinds {
		for _, g := range globals {
			if g.name == "" {
				slot++
				set(g, slot)
			}
		}
	}
}

// A numbering is what the workers that write a module must agree on beforehand.
type numbering struct {
	globals globalsByKind
	slots   EntityMap[uint32] // of nodes, attribute groups and nameless globals
	nodes   []*Metadata
	groups  []*AttrSet
	structs []*Type
	renamed map[*Type]StructName // structs that have no name, or one that is taken
	labels  blockLabels

	typesInMetadata bool // some node holds a constant that may mention a struct
	walk            nodeWalk
}

// numberModule never unpacks a body: its Refs are already in order of first use.
func numberModule(m *Module) *numbering {
	n := &numbering{globals: splitGlobals(m)}
	n.slots.values = alloc.Touched[uint32](int(m.serials.Load()) + 1)
	n.nodes = make([]*Metadata, 0, len(n.slots.values))
	n.globals.numberNameless(func(g *Global, slot uint32) { n.slots.Set(g, slot) })

	for _, globals := range n.globals[:GlobalFunction] {
		for _, g := range globals {
			n.addAttachments(g)
			n.addGroup(g.Attrs)
		}
	}
	for _, named := range m.NamedMetadata {
		n.walk.preorder(named.Nodes, n.addNode)
	}
	functions := n.globals[GlobalFunction]
	for _, g := range functions {
		n.addGroup(g.Attrs)
	}
	for _, g := range functions {
		n.addAttachments(g)
		for _, ref := range refsOf(g) {
			switch ref := ref.(type) {
			case *Metadata:
				n.walk.from(ref, n.addNode)
			case *AttrList:
				n.addGroup(ref)
			}
		}
	}
	n.structs, n.renamed = nameStructs(findStructs(m, n))
	return n
}

func refsOf(g *Global) []Entity {
	if !g.HasBody() {
		return nil
	}
	return g.Body().Refs
}

func (n *numbering) number(e *entity) uint64 { return uint64(n.slots.values[e.serial] - 1) }

func (n *numbering) addGroup(attrs *AttrList) {
	if s := attrs.Function(); s != nil && n.slots.Get(s) == 0 {
		n.groups = append(n.groups, s)
		n.slots.Set(s, uint32(len(n.groups)))
	}
}

func (n *numbering) addAttachments(g *Global) {
	for _, a := range sortedAttachments(g.Attachments) {
		n.walk.from(a.Node, n.addNode)
	}
}

// addNode reports whether it has given md a number.
func (n *numbering) addNode(md *Metadata) bool {
	switch md.kind {
	case MDString, DIExpression:
		return false
	case MDValue:
		c := md.Constant()
		n.typesInMetadata = n.typesInMetadata || c.typ.IsIdentified() || c.typ.depth > 0 || c.depth > 0
		return false
	}
	slot := n.slots.at(md.serial)
	if *slot != 0 {
		return false
	}
	n.nodes = append(n.nodes, md)
	*slot = uint32(len(n.nodes))
	return true
}

// A nodeWalk visits metadata depth first, without recursion: debug info has very long chains.
type nodeWalk struct{ stack [][]*Metadata }

// from visits root and, if enter accepts it, goes on to its operands.
func (w *nodeWalk) from(root *Metadata, enter func(*Metadata) bool) {
	if root != nil && enter(root) {
		w.preorder(root.Operands(), enter)
	}
}

func (w *nodeWalk) preorder(rest []*Metadata, enter func(*Metadata) bool) {
	for {
		for len(rest) > 0 {
			n := rest[0]
			rest = rest[1:]
			if n != nil && enter(n) {
				w.stack = append(w.stack, rest)
				rest = n.Operands()
			}
		}
		top := len(w.stack) - 1
		if top < 0 {
			return
		}
		rest, w.stack = w.stack[top], w.stack[:top]
	}
}

// An adHocNumbering serves a printer that prints less than a module.
type adHocNumbering struct {
	nodes   map[*Metadata]uint64
	globals map[*Global]uint32
	labels  blockLabels
}

func (p *printer) nodeNumber(n *Metadata) uint64 {
	if p.module != nil {
		return p.module.number(&n.entity)
	}
	if p.adHoc.nodes == nil {
		p.adHoc.nodes = map[*Metadata]uint64{}
	}
	number, ok := p.adHoc.nodes[n]
	if !ok {
		number = uint64(len(p.adHoc.nodes))
		p.adHoc.nodes[n] = number
	}
	return number
}

func (p *printer) globalSlot(g *Global) uint32 {
	if p.module != nil {
		return p.module.slots.Get(g)
	}
	if p.adHoc.globals == nil {
		p.adHoc.globals = map[*Global]uint32{}
		globals := splitGlobals(g.mod)
		globals.numberNameless(func(g *Global, slot uint32) { p.adHoc.globals[g] = slot })
	}
	return p.adHoc.globals[g]
}

// A localNumbering holds the slots of one function's nameless values and blocks, by ID.
type localNumbering struct {
	fn             *Function
	values, blocks []uint32
}

func (n *localNumbering) number(f *Function) {
	n.fn, n.values, n.blocks = f, zeroed(n.values, f.NumValueIDs()), zeroed(n.blocks, f.NumBlockIDs())
	var slot uint32
	add := func(slots []uint32, l *local) {
		if l.name == "" && !l.typ.IsVoid() {
			slot++
			slots[l.id] = slot
		}
	}
	for _, arg := range f.args {
		add(n.values, &arg.localValue)
	}
	for b := f.first; b != nil; b = b.next {
		add(n.blocks, &b.localValue)
		for in := b.first; in != nil; in = in.next {
			add(n.values, &in.localValue)
		}
	}
}

// blockLabels finds what blockaddress constants call a function's blocks.
type blockLabels struct {
	mu     sync.Mutex
	labels map[*Global]map[uint32]string
}

func (p *printer) blockLabels() *blockLabels {
	if p.module != nil {
		return &p.module.labels
	}
	return &p.adHoc.labels
}

// of returns the operand that spells each block of g whose address is taken, by token.
func (l *blockLabels) of(g *Global) map[uint32]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	if labels, ok := l.labels[g]; ok || !g.HasBody() {
		return labels
	}
	f := g.Open()
	defer f.Discard()
	var p Printer
	labels := map[uint32]string{}
	for b := range f.Blocks() {
		if b.token != 0 {
			labels[b.token] = p.Operand(b)
		}
	}
	if l.labels == nil {
		l.labels = map[*Global]map[uint32]string{}
	}
	l.labels[g] = labels
	return labels
}
