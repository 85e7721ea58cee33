package ir

import (
	"slices"
	"strconv"
)

// A structFinder lists the identified structs that a module uses, in the order that LLVM defines them.
type structFinder struct {
	seen       EntityMap[bool]
	structs    []*Type
	inMetadata bool // metadata is worth searching
	stack      []*Type
	walk       nodeWalk
}

func findStructs(m *Module, n *numbering) []*Type {
	f := structFinder{inMetadata: n.typesInMetadata}
	f.seen.values = make([]bool, m.serials.Load()+1)
	for _, globals := range n.globals {
		for _, g := range globals {
			f.global(g)
		}
	}
	if f.inMetadata {
		for _, named := range m.NamedMetadata {
			f.walk.preorder(named.Nodes, f.enterNode)
		}
		f.walk.preorder(n.nodes, f.enterNode) // what only a global's attachments lead to
	}
	return f.structs
}

// isNew reports whether e is being seen for the first time.
func (f *structFinder) isNew(e *entity) bool {
	seen := f.seen.at(e.serial)
	isNew := !*seen
	*seen = true
	return isNew
}

func (f *structFinder) global(g *Global) {
	f.typ(g.ValueType)
	f.attrs(g.Attrs)
	for _, c := range [...]*Constant{g.Init, g.Personality, g.Prefix, g.Prologue} {
		if c != nil {
			f.constant(c)
		}
	}
	for _, ref := range refsOf(g) {
		switch ref := ref.(type) {
		case *Type:
			if ref.kind != FunctionType { // a call's arguments bring their own types
				f.typ(ref)
			}
		case *Constant:
			f.constant(ref)
		case *AttrList:
			f.attrs(ref)
		case *Metadata:
			if f.inMetadata {
				f.walk.from(ref, f.enterNode)
			}
		}
	}
}

// typ marks all the subtypes of a type before it descends into any, which decides the order.
func (f *structFinder) typ(t *Type) {
	if t == nil || !f.isNew(&t.entity) {
		return
	}
	for f.stack = append(f.stack, t); len(f.stack) > 0; {
		top := len(f.stack) - 1
		t, f.stack = f.stack[top], f.stack[:top]
		if t.IsIdentified() {
			f.structs = append(f.structs, t)
		}
		for _, elem := range slices.Backward(t.elems) {
			if f.isNew(&elem.entity) {
				f.stack = append(f.stack, elem)
			}
		}
	}
}

func (f *structFinder) constant(c *Constant) {
	if !f.isNew(&c.entity) {
		return
	}
	f.typ(c.typ)
	if c.kind == ExprConst {
		f.typ(c.source)
	}
	for _, op := range c.ops {
		f.constant(op)
	}
}

func (f *structFinder) attrs(list *AttrList) {
	if list == nil || !f.isNew(&list.entity) {
		return
	}
	for _, set := range list.sets {
		for _, a := range set.All() {
			f.typ(a.Type)
		}
	}
}

func (f *structFinder) enterNode(n *Metadata) bool {
	if c := n.Constant(); c != nil {
		f.constant(c)
	}
	return n.IsNode() && f.isNew(&n.entity)
}

// nameStructs puts the nameless structs first and numbers them, and gives a
// suffix to each struct whose name an earlier one has.
func nameStructs(found []*Type) (ordered []*Type, renamed map[*Type]StructName) {
	renamed = map[*Type]StructName{}
	owners := make(map[string]*Type, len(found))
	var named []*Type
	for _, t := range found {
		if t.name == "" {
			renamed[t] = StructName{Number: uint64(len(ordered))}
			ordered = append(ordered, t)
			continue
		}
		named = append(named, t)
		if owners[t.name] == nil {
			owners[t.name] = t
		}
	}
	suffix := 0
	for _, t := range named {
		for name := t.name; owners[name] != t; suffix++ {
			if name = t.name + "." + strconv.Itoa(suffix); owners[name] == nil {
				owners[name], renamed[t] = t, StructName{Name: name}
			}
		}
	}
	return append(ordered, named...), renamed
}
