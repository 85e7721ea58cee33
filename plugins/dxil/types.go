package dxil

import "github.com/passhost/passhost/sdk/ir"

// A typeMap converts the types of memory to legal ones, through any depth of arrays and
// structs. It does not look into target types: those of resources are an interface.
type typeMap struct {
	suffix string // for the name of each struct, global and alloca that changes
	// outermost converts a type whose members are legal already.
	outermost func(*ir.Type) *ir.Type
	known     map[*ir.Type]*ir.Type
}

// withoutVectors turns <N x T> into [N x T].
func withoutVectors() *typeMap {
	return &typeMap{".scalarized", func(t *ir.Type) *ir.Type {
		if t.IsFixedVector() {
			return ir.ArrayOf(t.Len(), t.Elem())
		}
		return t
	}, map[*ir.Type]*ir.Type{}}
}

// withoutNesting turns [M x [N x T]] into [M*N x T].
func withoutNesting() *typeMap {
	return &typeMap{".1dim", func(t *ir.Type) *ir.Type {
		if t.IsArray() && t.Elem().IsArray() {
			return ir.ArrayOf(t.Len()*t.Elem().Len(), t.Elem().Elem())
		}
		return t
	}, map[*ir.Type]*ir.Type{}}
}

func (m *typeMap) changes(t *ir.Type) bool { return m.of(t) != t }

func (m *typeMap) of(t *ir.Type) *ir.Type {
	if !t.IsAggregate() && !t.IsVector() {
		return t
	}
	legal := m.known[t]
	if legal == nil {
		legal = m.outermost(m.withLegalMembers(t))
		m.known[t] = legal
	}
	return legal
}

func (m *typeMap) withLegalMembers(t *ir.Type) *ir.Type {
	if t.IsArray() {
		return ir.ArrayOf(t.Len(), m.of(t.Elem()))
	}
	if !t.IsStruct() {
		return t
	}
	fields, changed := make([]*ir.Type, t.Len()), false
	for i, field := range t.Fields() {
		fields[i] = m.of(field)
		changed = changed || fields[i] != field
	}
	switch {
	case !changed:
		return t
	case t.Name() == "":
		return t.Module().Struct(fields, t.IsPacked())
	}
	return t.Module().NamedStruct(ir.StructName{Name: t.Name() + m.suffix}, fields, t.IsPacked())
}

// elementsOf sees nested arrays as one run of elements, and any other type as a run of one.
func elementsOf(t *ir.Type) (elem *ir.Type, count int64) {
	for count = 1; t.IsArray(); t = t.Elem() {
		count *= int64(t.Len())
	}
	return t, count
}

// endsOpen reports whether t is a struct that ends in a flexible array.
func endsOpen(t *ir.Type) bool {
	if !t.IsStruct() || t.Len() == 0 {
		return false
	}
	last := t.Member(t.Len() - 1)
	return last.IsArray() && last.Len() == 0 || endsOpen(last)
}

func sizeOf(t *ir.Type) int64 { return int64(t.Module().Layout().AllocSize(t).Min) }

func storeSizeOf(t *ir.Type) int64 { return int64(t.Module().Layout().StoreSize(t).Min) }

func fieldOffset(t *ir.Type, field int) int64 {
	return int64(t.Module().Layout().FieldOffsets(t)[field])
}

// isPacked reports whether t is a vector whose lanes lie closer than the elements of an array would, as those of i1 do.
func isPacked(t *ir.Type) bool {
	return t.IsFixedVector() && int64(t.Module().Layout().SizeInBits(t.Elem()).Min) != 8*sizeOf(t.Elem())
}
