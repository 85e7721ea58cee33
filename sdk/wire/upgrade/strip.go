package upgrade

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// CurrentDebugInfoVersion is the only version of debug information that LLVM keeps.
const CurrentDebugInfoVersion = 3

// SummaryWarning is what a reader says of a ThinLTO summary, which would no longer be true once a pass has run.
const SummaryWarning = "the ThinLTO summary is not kept; 'opt-22 -module-summary' computes one for the output"

// DebugInfoVersion returns the version that m claims for its debug information, or 0.
func DebugInfoVersion(m *ir.Module) uint64 {
	if c := m.Flag("Debug Info Version").Constant(); c != nil && c.Kind() == ir.IntConst {
		return c.Bits().Uint64()
	}
	return 0
}

// IsDebugInfoList reports whether named metadata is part of the debug information.
func IsDebugInfoList(named ir.NamedMetadata) bool {
	return strings.HasPrefix(named.Name, "llvm.dbg.") || named.Name == "llvm.gcov"
}

// StripModuleDebugInfo drops the debug information outside function bodies, and reports whether there was any.
func StripModuleDebugInfo(m *ir.Module) bool {
	lists := len(m.NamedMetadata)
	m.NamedMetadata = slices.DeleteFunc(m.NamedMetadata, IsDebugInfoList)
	stripped := len(m.NamedMetadata) < lists
	for _, g := range m.Globals() {
		if g.Metadata("dbg") != nil {
			g.Attachments = slices.DeleteFunc(g.Attachments, func(a ir.Attachment) bool { return a.Kind == "dbg" })
			stripped = true
		}
	}
	return stripped
}

// StripFunctionDebugInfo drops the debug information in a body, and reports whether there was any.
func StripFunctionDebugInfo(f *ir.Function) (stripped bool) {
	var loops loopStripper
	for in := range f.WithDebugRecords() {
		if in.Op().IsDebug() {
			in.Erase()
			stripped = true
			continue
		} else if in.Loc() != nil {
			in.SetLoc(nil)
			stripped = true
		}
		for _, a := range in.Attachments() {
			switch a.Kind {
			case "heapallocsite", "DIAssignID":
				in.SetMetadata(a.Kind, nil)
			case "llvm.loop":
				in.SetMetadata(a.Kind, loops.strip(f.Module(), a.Node, 0))
			}
		}
	}
	return stripped
}

// A loopStripper takes the source locations out of loop IDs. It maps each node that it has met to what is left of it.
type loopStripper map[*ir.Metadata]*ir.Metadata

// strip returns n without the locations in it, or nil if that leaves nothing.
func (s *loopStripper) strip(m *ir.Module, n *ir.Metadata, depth int) *ir.Metadata {
	if n.Kind() == ir.DILocation {
		return nil
	}
	if n.Kind() != ir.MDTuple || depth > ir.MaxDepth {
		return n
	}
	if left, met := (*s)[n]; met {
		return left
	}
	if *s == nil {
		*s = loopStripper{}
	}
	(*s)[n] = n

	operands, refersToItself := n.Operands(), n.Operand(0) == n
	if refersToItself {
		operands = operands[1:]
	}
	var kept []*ir.Metadata
	for _, operand := range operands {
		if left := s.strip(m, operand, depth+1); left != nil || operand == nil {
			kept = append(kept, left)
		}
	}
	switch {
	case slices.Equal(kept, operands):
	case len(kept) == 0:
		(*s)[n] = nil
	case refersToItself:
		(*s)[n] = m.SelfNode(kept...)
	case n.IsDistinct():
		(*s)[n] = m.DistinctNode(ir.MDTuple, kept, nil)
	default:
		(*s)[n] = m.Tuple(kept...)
	}
	return (*s)[n]
}
