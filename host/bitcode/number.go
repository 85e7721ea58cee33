package bitcode

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A numbering lists all that a module uses, each entity after its parts, in order of first use.
//
// LLVM gives each function tables of its own. Here constants and metadata are all the module's: that needs no look
// inside a body, whose Refs name them, and states each only once. The exception is the plain DILocation, which
// nearly always is a record of its instruction and needs no number.
type numbering struct {
	slots     ir.EntityMap[uint32] // an entity's number plus one; a global's is in its address
	types     []*ir.Type
	constants []*ir.Constant // they follow the globals
	globals   int
	attrLists []*ir.AttrList
	groups    []group
	groupIDs  map[group]uint64 // from 1

	// Metadata is numbered in this order, in which LLVM reads it without placeholders.
	strings, values, distinct, uniqued []*ir.Metadata

	stack []numberFrame
}

type numberFrame struct {
	node *ir.Metadata
	rest []*ir.Metadata
}

func number(m *ir.Module) *numbering {
	n := &numbering{globals: len(m.Globals()), groupIDs: map[group]uint64{}}
	for i, g := range m.Globals() {
		n.slots.Set(g.Addr(), uint32(i+1))
	}
	for _, named := range m.NamedMetadata {
		for _, node := range named.Nodes {
			n.addMetadata(node)
		}
	}
	for _, g := range m.Globals() {
		n.addGlobal(g)
	}
	slot := uint32(0)
	for _, list := range [...][]*ir.Metadata{n.strings, n.values, n.distinct, n.uniqued} {
		for _, md := range list {
			slot++
			n.slots.Set(md, slot)
		}
	}
	return n
}

func (n *numbering) numMetadata() int {
	return len(n.strings) + len(n.values) + len(n.distinct) + len(n.uniqued)
}

func (n *numbering) typeID(t *ir.Type) uint64 { return uint64(n.slots.Get(t)) - 1 }

func (n *numbering) constantID(c *ir.Constant) uint64 { return uint64(n.slots.Get(c)) - 1 }

// ref returns the number of md plus one, or 0 for nil.
func (n *numbering) ref(md *ir.Metadata) uint64 {
	if md == nil {
		return 0
	}
	return uint64(n.slots.Get(md))
}

// attrsID returns the number of a list plus one, or 0 for nil.
func (n *numbering) attrsID(list *ir.AttrList) uint64 {
	if list == nil {
		return 0
	}
	return uint64(n.slots.Get(list))
}

func (n *numbering) addGlobal(g *ir.Global) {
	n.addType(g.ValueType)
	n.addType(g.Addr().Type())
	n.addAttrs(g.Attrs)
	for p := range propTarget {
		if c := *constantOf(g, p); c != nil {
			n.addConstant(c)
		}
	}
	for _, a := range g.Attachments {
		n.addMetadata(a.Node)
	}
	if !g.HasBody() {
		return
	}
	for _, ref := range g.Body().Refs {
		switch ref := ref.(type) {
		case *ir.Type:
			n.addType(ref)
		case *ir.Constant:
			n.addConstant(ref)
		case *ir.AttrList:
			n.addAttrs(ref)
		case *ir.Metadata:
			if !isPlainLocation(ref) {
				n.addMetadata(ref)
				continue
			}
			for _, operand := range ref.Operands() {
				n.addMetadata(operand)
			}
		}
	}
}

func isPlainLocation(md *ir.Metadata) bool { return md.Kind() == ir.DILocation && !md.IsDistinct() }

func (n *numbering) addType(t *ir.Type) {
	if t == nil || n.slots.Get(t) != 0 {
		return
	}
	for _, sub := range t.Subtypes() {
		n.addType(sub)
	}
	n.types = append(n.types, t)
	n.slots.Set(t, uint32(len(n.types)))
}

func (n *numbering) addConstant(c *ir.Constant) {
	if n.slots.Get(c) != 0 {
		return
	}
	n.addType(c.Type())
	switch c.Kind() {
	case ir.ExprConst:
		n.addType(c.Expr().Source)
	case ir.InlineAsmConst:
		n.addType(c.Asm().Signature)
	}
	for _, part := range partsOf(c) {
		n.addConstant(part)
	}
	n.constants = alloc.Append(n.constants, c)
	n.slots.Set(c, uint32(n.globals+len(n.constants)))
}

// groupsOf returns the groups of a list. Some have no set.
func groupsOf(list *ir.AttrList) []group {
	groups := append(make([]group, 0, 2+len(list.Params())), group{0, list.Function()}, group{1, list.Result()})
	for i, set := range list.Params() {
		groups = append(groups, group{uint32(2 + i), set})
	}
	return groups
}

func (n *numbering) addAttrs(list *ir.AttrList) {
	if list == nil || n.slots.Get(list) != 0 {
		return
	}
	n.attrLists = append(n.attrLists, list)
	n.slots.Set(list, uint32(len(n.attrLists)))
	for _, g := range groupsOf(list) {
		if g.set == nil || n.groupIDs[g] != 0 {
			continue
		}
		n.groups = append(n.groups, g)
		n.groupIDs[g] = uint64(len(n.groups))
		for _, a := range g.set.All() {
			n.addType(a.Type)
		}
	}
}

// addMetadata lists root and all that it leads to, without recursion: debug info has very long chains. The operands of
// a distinct node wait, so that a uniqued node comes after its own unless they are on a cycle of such nodes.
func (n *numbering) addMetadata(root *ir.Metadata) {
	if root == nil || n.slots.Get(root) != 0 {
		return
	}
	waiting := len(n.distinct)
	for n.visit([]*ir.Metadata{root}); waiting < len(n.distinct); waiting++ {
		n.visit(n.distinct[waiting].Operands())
	}
}

func (n *numbering) visit(rest []*ir.Metadata) {
	for {
		for len(rest) > 0 {
			md := rest[0]
			if rest = rest[1:]; md == nil || n.slots.Get(md) != 0 || md.IsDangling() {
				continue
			}
			n.slots.Set(md, 1) // until its number is known
			switch {
			case md.Kind() == ir.MDString:
				n.strings = alloc.Append(n.strings, md)
			case md.Kind() == ir.MDValue:
				n.addConstant(md.Constant())
				n.values = append(n.values, md)
			case md.IsDistinct():
				n.distinct = alloc.Append(n.distinct, md)
			default:
				n.stack, rest = append(n.stack, numberFrame{md, rest}), md.Operands()
			}
		}
		if len(n.stack) == 0 {
			return
		}
		top := n.stack[len(n.stack)-1]
		n.stack, n.uniqued, rest = n.stack[:len(n.stack)-1], alloc.Append(n.uniqued, top.node), top.rest
	}
}
