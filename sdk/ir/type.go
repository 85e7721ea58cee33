package ir

import (
	"slices"
	"strings"
)

// A TypeKind says which of LLVM's types a [Type] is. The values are part of the protocol.
type TypeKind uint8

// The kinds of type.
const (
	VoidType TypeKind = iota + 1
	LabelType
	MetadataType
	TokenType
	AMXType
	HalfType
	BFloatType
	FloatType
	DoubleType
	FP80Type
	FP128Type
	PPCFP128Type
	IntType
	PointerType
	VectorType
	ArrayType
	StructType
	FunctionType
	TargetType
)

// The limits that the readers of text and of bitcode set.
const (
	MaxDepth       = 2000    // how deep types or constants may nest
	MaxIntWidth    = 1 << 23 // LLVM's own limit
	MaxLanes       = 1 << 16 // of a vector, whose lanes some formats and passes must list
	MaxAttachments = 64      // on one instruction
)

// A Type is an interned LLVM type.
type Type struct {
	entity
	typeSpec
	mod       *Module
	depth     int32
	hasVector bool
}

// A typeSpec is the identity of a type. One shape serves every kind, so that a
// plugin can hold a kind that is newer than itself.
type typeSpec struct {
	kind   TypeKind
	traits typeTraits
	size   uint64   // width, address space or length; tells nameless identified structs apart
	elems  []*Type  // element; fields; result and parameters; type parameters
	ints   []uint32 // integer parameters of a target type
	name   string
}

type typeTraits uint8

const (
	typeScalable typeTraits = 1 << iota
	typePacked
	typeVariadic
	typeIdentified
	typeOpaque
)

func traitIf(on bool, trait typeTraits) typeTraits {
	if on {
		return trait
	}
	return 0
}

func (m *Module) internType(s typeSpec) *Type {
	h := hash(s.kind).word(uint64(s.traits)).word(s.size).text(s.name)
	for _, elem := range s.elems {
		h = h.word(uint64(elem.serial))
	}
	for _, n := range s.ints {
		h = h.word(uint64(n))
	}
	return m.types.intern(h, func(t *Type) bool {
		return t.kind == s.kind && t.traits == s.traits && t.size == s.size && t.name == s.name &&
			slices.Equal(t.elems, s.elems) && slices.Equal(t.ints, s.ints)
	}, func() *Type {
		t := &Type{mod: m, hasVector: s.kind == VectorType}
		t.serial = m.nextSerial()
		// No part of s is kept, not even by slices.Clone, so that a caller's slices can stay on its stack.
		t.kind, t.traits, t.size, t.name = s.kind, s.traits, s.size, string([]byte(s.name))
		t.elems, t.ints = append(t.elems, s.elems...), append(t.ints, s.ints...)
		for _, elem := range s.elems {
			t.depth = max(t.depth, elem.depth+1)
			t.hasVector = t.hasVector || elem.hasVector && s.kind != TargetType
		}
		return t
	})
}

// Primitive returns the type of a kind that has no parameters, from [VoidType] to [PPCFP128Type].
func (m *Module) Primitive(kind TypeKind) *Type { return m.primitives[kind] }

// Void returns the type void.
func (m *Module) Void() *Type { return m.primitives[VoidType] }

// Int returns the integer type of the given width.
func (m *Module) Int(width int) *Type {
	if width < len(m.ints) && m.ints[width] != nil {
		return m.ints[width]
	}
	return m.internType(typeSpec{kind: IntType, size: uint64(width)})
}

// Pointer returns the pointer type of an address space.
func (m *Module) Pointer(addrSpace uint32) *Type {
	if addrSpace == 0 && m.ptr != nil {
		return m.ptr
	}
	return m.internType(typeSpec{kind: PointerType, size: uint64(addrSpace)})
}

// ArrayOf returns [length x elem].
func ArrayOf(length uint64, elem *Type) *Type {
	return elem.mod.internType(typeSpec{kind: ArrayType, size: length, elems: []*Type{elem}})
}

// VectorOf returns <lanes x elem>.
func VectorOf(lanes uint64, elem *Type) *Type {
	return elem.mod.internType(typeSpec{kind: VectorType, size: lanes, elems: []*Type{elem}})
}

// ScalableVectorOf returns <vscale x lanes x elem>.
func ScalableVectorOf(lanes uint64, elem *Type) *Type {
	return elem.mod.internType(typeSpec{kind: VectorType, traits: typeScalable, size: lanes, elems: []*Type{elem}})
}

// FunctionOf returns the type of a function.
func FunctionOf(result *Type, params []*Type, variadic bool) *Type {
	elems := append(append(make([]*Type, 0, 16), result), params...)
	return result.mod.internType(typeSpec{kind: FunctionType, traits: traitIf(variadic, typeVariadic), elems: elems})
}

// Struct returns a literal struct type.
func (m *Module) Struct(fields []*Type, packed bool) *Type {
	return m.internType(typeSpec{kind: StructType, traits: traitIf(packed, typePacked), elems: fields})
}

// A StructName identifies a struct type: %Name or, if Name is empty, a number
// that only tells it from other nameless ones.
type StructName struct {
	Name   string
	Number uint64
}

// NamedStruct returns an identified struct type. Structs that share a name but
// not their fields are different types, and the writer gives the later ones a suffix.
func (m *Module) NamedStruct(id StructName, fields []*Type, packed bool) *Type {
	traits := typeIdentified | traitIf(packed, typePacked)
	return m.internType(typeSpec{kind: StructType, traits: traits, name: id.Name, size: id.Number, elems: fields})
}

// OpaqueStruct returns an identified struct type without a body.
func (m *Module) OpaqueStruct(id StructName) *Type {
	return m.internType(typeSpec{kind: StructType, traits: typeIdentified | typeOpaque, name: id.Name, size: id.Number})
}

// Target returns the target extension type target("name", types..., ints...).
func (m *Module) Target(name string, types []*Type, ints []uint32) *Type {
	return m.internType(typeSpec{kind: TargetType, name: name, elems: types, ints: ints})
}

// Module returns the module that t belongs to.
func (t *Type) Module() *Module { return t.mod }

// Kind returns the kind of t.
func (t *Type) Kind() TypeKind { return t.kind }

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.kind == VoidType }

// IsInt reports whether t is a scalar integer type.
func (t *Type) IsInt() bool { return t.kind == IntType }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.kind == IntType && t.size == 1 }

// IsFloat reports whether t is a scalar floating-point type of any format.
func (t *Type) IsFloat() bool { return HalfType <= t.kind && t.kind <= PPCFP128Type }

// IsPointer reports whether t is a scalar pointer type.
func (t *Type) IsPointer() bool { return t.kind == PointerType }

// IsVector reports whether t is a vector, fixed or scalable.
func (t *Type) IsVector() bool { return t.kind == VectorType }

// IsFixedVector reports whether t is a vector with a known number of lanes.
func (t *Type) IsFixedVector() bool { return t.kind == VectorType && !t.IsScalable() }

// IsScalable reports whether t is a scalable vector.
func (t *Type) IsScalable() bool { return t.traits&typeScalable != 0 }

// IsArray reports whether t is an array.
func (t *Type) IsArray() bool { return t.kind == ArrayType }

// IsStruct reports whether t is a struct.
func (t *Type) IsStruct() bool { return t.kind == StructType }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.kind == ArrayType || t.kind == StructType }

// IsPacked reports whether t is a struct without padding.
func (t *Type) IsPacked() bool { return t.traits&typePacked != 0 }

// IsIdentified reports whether t is a struct that is defined by name rather than spelled out.
func (t *Type) IsIdentified() bool { return t.traits&typeIdentified != 0 }

// IsOpaque reports whether t is a struct without a body.
func (t *Type) IsOpaque() bool { return t.traits&typeOpaque != 0 }

// IsVariadic reports whether t is a function type that ends in "...".
func (t *Type) IsVariadic() bool { return t.traits&typeVariadic != 0 }

// ContainsVector reports whether t is a vector or has one inside, not counting the parameters of target types.
func (t *Type) ContainsVector() bool { return t.hasVector }

// Width returns the bits in an integer or floating-point type, and 0 for any other.
func (t *Type) Width() int {
	switch t.kind {
	case IntType:
		return int(t.size)
	case HalfType, BFloatType:
		return 16
	case FloatType:
		return 32
	case DoubleType:
		return 64
	case FP80Type:
		return 80
	case FP128Type, PPCFP128Type:
		return 128
	}
	return 0
}

// AddrSpace returns the address space of a pointer or a vector of pointers.
func (t *Type) AddrSpace() uint32 { return uint32(t.Scalar().size) }

// Len returns the number of elements, fields or lanes (per vscale) of t, and 0 for a scalar.
func (t *Type) Len() uint64 {
	switch t.kind {
	case ArrayType, VectorType:
		return t.size
	case StructType:
		return uint64(len(t.elems))
	}
	return 0
}

// Elem returns the element type of an array or vector.
func (t *Type) Elem() *Type { return t.elems[0] }

// Fields returns the fields of a struct. Like every slice from an accessor, it is read-only.
func (t *Type) Fields() []*Type { return t.elems }

// Member returns the type of element or field i, or nil if t has no such member.
func (t *Type) Member(i uint64) *Type {
	switch {
	case i >= t.Len():
		return nil
	case t.kind == StructType:
		return t.elems[i]
	}
	return t.elems[0]
}

// Scalar returns the lane type of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.kind == VectorType {
		return t.elems[0]
	}
	return t
}

// WithScalar returns scalar in the shape of t: as a vector of as many lanes if t is one.
func (t *Type) WithScalar(scalar *Type) *Type {
	if t.kind != VectorType {
		return scalar
	}
	return t.mod.internType(typeSpec{kind: VectorType, traits: t.traits, size: t.size, elems: []*Type{scalar}})
}

// Result returns the result of a function type.
func (t *Type) Result() *Type { return t.elems[0] }

// Params returns the fixed parameters of a function type.
func (t *Type) Params() []*Type { return t.elems[1:] }

// Name returns the name of an identified struct or a target type.
func (t *Type) Name() string { return t.name }

// TargetParams returns the parameters of a target type.
func (t *Type) TargetParams() ([]*Type, []uint32) { return t.elems, t.ints }

// Subtypes returns every type that t is directly made of.
func (t *Type) Subtypes() []*Type { return t.elems }

// Depth returns how deep t nests: 0 if it has no subtypes.
func (t *Type) Depth() int { return int(t.depth) }

// HasConstants reports whether there is an undef of type t.
func (t *Type) HasConstants() bool {
	return t.kind != VoidType && t.kind != LabelType && t.kind != MetadataType && t.kind != FunctionType && !t.IsOpaque()
}

// IsTokenLike reports whether the origin of a t must stay in sight, so that it cannot go through a phi or a function.
func (t *Type) IsTokenLike() bool {
	return t.kind == TokenType || t.kind == TargetType && strings.HasPrefix(t.name, "dx.") && t.name != "dx.Padding"
}
