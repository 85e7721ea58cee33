package transform

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// maxScopes bounds the walks outward from a location.
const maxScopes = 64

// MergeLocations returns the debug location for an instruction that stands for two others: what they have in common
// of scope, line and column. It returns nil if either has no location.
func MergeLocations(a, b *ir.Metadata) *ir.Metadata {
	if a == nil || b == nil {
		return nil
	}
	if a == b {
		return a
	}
	a, b = inOneFrame(a, b)
	scope := commonScope(a.Ref("scope"), b.Ref("scope"))
	if scope == nil {
		return nil
	}
	var line, column uint64
	if a.Num("line") == b.Num("line") && a.Ref("scope").Ref("file") == b.Ref("scope").Ref("file") {
		if line = a.Num("line"); a.Num("column") == b.Num("column") {
			column = a.Num("column")
		}
	}
	return newLocation(a.Type().Module(), line, column, scope, a.Ref("inlinedAt"))
}

// inOneFrame follows a and b out of the calls that they were inlined at, until both are in the same copy of a function.
func inOneFrame(a, b *ir.Metadata) (_, _ *ir.Metadata) {
	callsOfB := chain(b, "inlinedAt")
	for _, x := range chain(a, "inlinedAt") {
		for _, y := range callsOfB {
			if x.Ref("inlinedAt") == y.Ref("inlinedAt") {
				return x, y
			}
		}
	}
	return nil, nil
}

// commonScope returns the innermost scope of one subprogram that holds both a and b, or nil.
func commonScope(a, b *ir.Metadata) *ir.Metadata {
	aroundB := chain(b, "scope")
	for _, scope := range chain(a, "scope") {
		if slices.Contains(aroundB, scope) {
			return scope
		}
	}
	return nil
}

// chain lists n and the nodes that a field leads to from there, up to a subprogram.
func chain(n *ir.Metadata, field string) (nodes []*ir.Metadata) {
	for ; n != nil && len(nodes) < maxScopes; n = n.Ref(field) {
		if nodes = append(nodes, n); n.Kind() == ir.DISubprogram {
			break
		}
	}
	return nodes
}

func newLocation(m *ir.Module, line, column uint64, scope, inlinedAt *ir.Metadata) *ir.Metadata {
	schema := ir.DILocation.Schema()
	field := func(name string) *ir.Field {
		field, _ := schema.Field(name)
		return field
	}
	refs, nums := make([]*ir.Metadata, schema.Refs), schema.AppendDefaults(nil)
	refs[field("scope").Slot], refs[field("inlinedAt").Slot] = scope, inlinedAt
	field("line").SetNum(nums, line)
	field("column").SetNum(nums, column)
	return m.Node(ir.DILocation, refs, nums)
}
