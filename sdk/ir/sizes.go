package ir

import (
	"math/bits"
	"strings"

	"github.com/passhost/passhost/sdk/apint"
)

// A Size is a number of bits or bytes: Min, or Min times vscale if it is Scalable.
type Size struct {
	Min      uint64
	Scalable bool
}

// Fixed returns the size, and whether it is known before the program runs.
func (s Size) Fixed() (uint64, bool) { return s.Min, !s.Scalable }

// A footprint is what a type takes up in memory.
type footprint struct {
	bits            uint64
	align           alignPair
	scalable, sized bool
}

func (f footprint) storeSize() uint64 { return (f.bits + 7) / 8 }
func (f footprint) allocSize() uint64 { return alignUp(f.storeSize(), f.align.abi) }

func alignUp(n, align uint64) uint64 { return (n + align - 1) &^ (align - 1) }

type structLayout struct {
	footprint
	offsets []uint64
}

// IsSized reports whether values of t can be in memory. The other types have size 0 and alignment 1.
func (l *DataLayout) IsSized(t *Type) bool { return l.measure(t).sized }

// SizeInBits returns the bits that hold a value of t: 1 for i1, 80 for x86_fp80.
func (l *DataLayout) SizeInBits(t *Type) Size {
	f := l.measure(t)
	return Size{f.bits, f.scalable}
}

// StoreSize returns the bytes that a store of t may write: 1 for i1, 10 for x86_fp80.
func (l *DataLayout) StoreSize(t *Type) Size {
	f := l.measure(t)
	return Size{f.storeSize(), f.scalable}
}

// AllocSize returns the bytes from one t to the next in an array: its store size, padded to its alignment.
func (l *DataLayout) AllocSize(t *Type) Size {
	f := l.measure(t)
	return Size{f.allocSize(), f.scalable}
}

// ABIAlign returns the least alignment of t in bytes, which a load or store has by default.
func (l *DataLayout) ABIAlign(t *Type) uint64 { return l.measure(t).align.abi }

// PreferredAlign returns the best alignment of t in bytes, which an alloca has by default.
func (l *DataLayout) PreferredAlign(t *Type) uint64 { return l.measure(t).align.preferred }

// FieldOffsets returns the offset in bytes of each field of a struct; per vscale, if the struct is scalable.
func (l *DataLayout) FieldOffsets(t *Type) []uint64 { return l.structLayout(t).offsets }

// GEPOffset returns the bytes that a getelementptr adds to its pointer, wrapped to the index width. The operands
// are the pointer and the indices. It fails unless each index is an integer or a splat, and the offset is fixed.
func GEPOffset[V Value](source *Type, operands []V) (apint.Int, bool) {
	l := source.mod.Layout()
	width := l.IndexWidth(operands[0].Type().AddrSpace())
	offset, t := apint.Zero(width), source
	for i, operand := range operands[1:] {
		index, ok := AsInt(operand)
		if !ok {
			return offset, false
		}
		var step apint.Int
		var scalable bool
		if i > 0 && t.IsStruct() {
			layout := l.structLayout(t)
			step, scalable = apint.New(width, layout.offsets[index.Uint64()]), layout.scalable
			t = t.elems[index.Uint64()]
		} else {
			stride := l.AllocSize(t)
			if i > 0 {
				stride, t = l.ElementStride(t), t.Elem()
			}
			step, scalable = index.SExt(width).Mul(apint.New(width, stride.Min)), stride.Scalable
		}
		if scalable && !step.IsZero() {
			return offset, false
		}
		offset = offset.Add(step)
	}
	return offset, true
}

// ElementStride returns the bytes from one element of an array, or lane of a vector, to the next. Lanes are not padded.
func (l *DataLayout) ElementStride(t *Type) Size {
	if t.IsVector() {
		return l.StoreSize(t.Elem())
	}
	return l.AllocSize(t.Elem())
}

func (l *DataLayout) measure(t *Type) footprint {
	switch {
	case t.IsInt():
		// An unlisted width is aligned as the next larger one, or else as the largest.
		i, _ := findScalarSpec(l.ints, t.size)
		return footprint{bits: t.size, align: l.ints[min(i, len(l.ints)-1)].align, sized: true}
	case t.IsPointer():
		spec := l.pointer(t.AddrSpace())
		return footprint{bits: uint64(spec.bits), align: spec.align, sized: true}
	case t.IsFloat():
		return listedOrNatural(l.floats, uint64(t.Width()))
	case t.IsVector():
		f := listedOrNatural(l.vectors, t.size*l.measure(t.Elem()).bits)
		f.scalable = t.IsScalable()
		return f
	case t.IsArray():
		f := l.measure(t.Elem())
		f.bits = t.size * f.allocSize() * 8
		return f
	case t.IsStruct():
		return l.structLayout(t).footprint
	case t.kind == AMXType:
		return footprint{bits: 8192, align: alignPair{64, 64}, sized: true}
	case t.kind == TargetType:
		return l.measure(t.inMemory())
	}
	return footprint{align: alignPair{1, 1}}
}

// listedOrNatural aligns a scalar as specs say, or else to its size rounded up to a power of two.
func listedOrNatural(specs []scalarSpec, width uint64) footprint {
	f := footprint{bits: width, sized: true}
	if i, found := findScalarSpec(specs, width); found {
		f.align = specs[i].align
	} else {
		natural := uint64(1) << bits.Len64(max(f.storeSize(), 1)-1)
		f.align = alignPair{natural, natural}
	}
	return f
}

func (l *DataLayout) structLayout(t *Type) *structLayout {
	if cached, ok := l.structs.Load(t); ok {
		return cached.(*structLayout)
	}
	s := &structLayout{offsets: make([]uint64, len(t.elems))}
	s.sized = !t.IsOpaque()
	size, align, uniform := uint64(0), uint64(1), true
	for i, field := range t.elems {
		f := l.measure(field)
		if !t.IsPacked() {
			size, align = alignUp(size, f.align.abi), max(align, f.align.abi)
		}
		s.offsets[i] = size
		size += f.allocSize()
		s.sized, s.scalable = s.sized && f.sized, s.scalable || f.scalable
		uniform = uniform && field == t.elems[0]
	}
	if s.scalable && (!uniform || !t.elems[0].IsScalable()) {
		s.sized = false // only a struct of like scalable vectors has a size
	}
	s.bits = 8 * alignUp(size, align)
	s.align = alignPair{max(align, l.aggregate.abi), max(align, l.aggregate.preferred)}
	if t.IsPacked() {
		s.align.abi = 1
	}
	l.structs.Store(t, s)
	return s
}

// inMemory returns the type that a target type is laid out as, or void if it has no size.
func (t *Type) inMemory() *Type {
	m := t.mod
	switch family, _, _ := strings.Cut(t.name, "."); {
	case t.name == "spirv.Type" && len(t.ints) == 3:
		if size, align := t.ints[1], t.ints[2]; size > 0 && align > 0 {
			return ArrayOf(uint64(size)*8/uint64(align), m.Int(int(align)))
		}
		return m.Int(32)
	case t.name == "spirv.IntegralConstant", t.name == "spirv.Literal":
		return m.Void()
	case (t.name == "spirv.Padding" || t.name == "dx.Padding") && len(t.ints) > 0:
		return ArrayOf(uint64(t.ints[0]), m.Int(8))
	case family != t.name && (family == "spirv" || family == "dx"):
		return m.Pointer(0)
	case t.name == "aarch64.svcount":
		return ScalableVectorOf(16, m.Int(1))
	case t.name == "riscv.vector.tuple" && len(t.elems) == 1 && len(t.ints) == 1:
		const registerBytes = 8
		return ScalableVectorOf(max(t.elems[0].Len(), registerBytes)*uint64(t.ints[0]), m.Int(8))
	case t.name == "amdgcn.named.barrier":
		return VectorOf(4, m.Int(32))
	case t.name == "llvm.test.vectorelement":
		return m.Int(32)
	}
	return m.Void()
}

// AlignAt returns the alignment of an address that is offset bytes from one aligned to align.
func AlignAt(align uint64, offset int64) uint64 {
	both := align | uint64(offset)
	return both & -both
}
