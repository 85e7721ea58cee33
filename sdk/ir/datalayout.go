package ir

import (
	"slices"
	"sync"
)

// A DataLayout says how a target lays out data in memory. It is immutable, and safe for any number of goroutines.
type DataLayout struct {
	text      string
	bigEndian bool

	ints, floats, vectors []scalarSpec // each sorted by size
	pointers              map[uint32]pointerSpec
	aggregate             alignPair
	native                []int
	stackAlign            uint64

	programSpace, allocaSpace, globalsSpace uint32

	structs sync.Map // *Type to *structLayout
}

// An alignPair is the ABI and the preferred alignment, in bytes.
type alignPair struct{ abi, preferred uint64 }

type scalarSpec struct {
	bits  uint64
	align alignPair
}

type pointerSpec struct {
	bits, indexBits int
	align           alignPair
	nonIntegral     bool
	name            string
}

// Layout returns the parsed form of m.DataLayout. Readers refuse a malformed one; here it gives LLVM's defaults.
func (m *Module) Layout() *DataLayout {
	if l := m.layout.Load(); l != nil && l.text == m.DataLayout {
		return l
	}
	l, err := ParseDataLayout(m.DataLayout)
	if err != nil {
		l = defaultLayout(m.DataLayout)
	}
	m.layout.Store(l)
	return l
}

// String returns the text that l was parsed from.
func (l *DataLayout) String() string { return l.text }

// IsBigEndian reports whether the most significant byte has the lowest address.
func (l *DataLayout) IsBigEndian() bool { return l.bigEndian }

// StackAlign returns the natural alignment of the stack in bytes, or 0 if it is not given.
func (l *DataLayout) StackAlign() uint64 { return l.stackAlign }

// ProgramAddrSpace returns the address space of functions.
func (l *DataLayout) ProgramAddrSpace() uint32 { return l.programSpace }

// AllocaAddrSpace returns the address space of the stack.
func (l *DataLayout) AllocaAddrSpace() uint32 { return l.allocaSpace }

// GlobalsAddrSpace returns the address space for new global variables.
func (l *DataLayout) GlobalsAddrSpace() uint32 { return l.globalsSpace }

// NamedAddrSpace returns the address space that addrspace("name") stands for: "A", "G", "P" or one that l names.
func (l *DataLayout) NamedAddrSpace(name string) (uint32, bool) {
	switch name {
	case "A":
		return l.allocaSpace, true
	case "G":
		return l.globalsSpace, true
	case "P":
		return l.programSpace, true
	}
	for space, spec := range l.pointers {
		if spec.name == name && name != "" {
			return space, true
		}
	}
	return 0, false
}

// NativeWidths returns the integer widths that the processor handles efficiently.
func (l *DataLayout) NativeWidths() []int { return slices.Clip(l.native) }

// IsNativeWidth reports whether width is among the [DataLayout.NativeWidths].
func (l *DataLayout) IsNativeWidth(width int) bool { return slices.Contains(l.native, width) }

// pointer returns the rules of an address space. One that has none follows address space 0.
func (l *DataLayout) pointer(addrSpace uint32) pointerSpec {
	spec, ok := l.pointers[addrSpace]
	if !ok {
		spec = l.pointers[0]
		spec.name = ""
	}
	return spec
}

// PointerWidth returns the bits in a pointer.
func (l *DataLayout) PointerWidth(addrSpace uint32) int { return l.pointer(addrSpace).bits }

// IndexWidth returns the bits in an address, and so in the arithmetic of a getelementptr.
func (l *DataLayout) IndexWidth(addrSpace uint32) int { return l.pointer(addrSpace).indexBits }

// IsNonIntegral reports whether a pointer may not survive a round trip through an integer.
func (l *DataLayout) IsNonIntegral(addrSpace uint32) bool { return l.pointer(addrSpace).nonIntegral }

// IntPtrType returns the integer type as wide as a pointer type; for a vector of pointers, a vector of them.
func (l *DataLayout) IntPtrType(pointer *Type) *Type {
	return pointer.WithScalar(pointer.mod.Int(l.PointerWidth(pointer.AddrSpace())))
}

// IndexType returns the type of offsets from a pointer type; for a vector of pointers, a vector of them.
func (l *DataLayout) IndexType(pointer *Type) *Type {
	return pointer.WithScalar(pointer.mod.Int(l.IndexWidth(pointer.AddrSpace())))
}
