package cost

import (
	"math/bits"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

const (
	blockBits     = 64   // the bits that one register holds for each unit of vscale
	maxLMUL       = 8    // the registers in the largest group
	maxFixedBits  = 8192 // of the largest fixed vector that is kept in one group
	maxFixedLanes = 1024
)

// A valueType is a scalar or vector type as the code generator sees it.
type valueType struct {
	kind     ir.TypeKind // of a lane; a pointer is an integer
	bits     int         // of a lane; 0 if the type is an aggregate or has no size
	lanes    int         // 0 for a scalar
	scalable bool
	pointer  bool
}

var (
	i1  = integer(1)
	f32 = valueType{kind: ir.FloatType, bits: 32}
	f64 = valueType{kind: ir.DoubleType, bits: 64}
)

func integer(width int) valueType { return valueType{kind: ir.IntType, bits: width} }

func (p pricer) typeOf(t *ir.Type) valueType {
	var v valueType
	switch lane := t.Scalar(); {
	case lane.IsPointer():
		v = integer(p.context.Layout.PointerWidth(lane.AddrSpace()))
		v.pointer = true
	case lane.IsInt() || lane.IsFloat():
		v = valueType{kind: lane.Kind(), bits: lane.Width()}
	case t.IsVector(): // of a target's opaque type
		v = integer(p.xlen)
	default:
		return valueType{kind: lane.Kind()}
	}
	if t.IsVector() {
		v.lanes, v.scalable = int(t.Len()), t.IsScalable()
	}
	return v
}

func (t valueType) isVector() bool { return t.lanes > 0 }
func (t valueType) isFixed() bool  { return t.lanes > 0 && !t.scalable }
func (t valueType) isInt() bool    { return t.kind == ir.IntType }
func (t valueType) isFloat() bool  { return t.kind != ir.IntType && t.bits > 0 }
func (t valueType) isMask() bool   { return t.lanes > 0 && t.bits == 1 }

// size returns the bits in t; for each unit of vscale if it is scalable.
func (t valueType) size() int { return t.bits * max(1, t.lanes) }

func (t valueType) scalar() valueType {
	return valueType{kind: t.kind, bits: t.bits, pointer: t.pointer}
}

func (t valueType) withLanes(lanes int) valueType {
	t.lanes = lanes
	return t
}

// of returns the type with t's shape and the given lane.
func (t valueType) of(lane valueType) valueType {
	lane.lanes, lane.scalable = t.lanes, t.scalable
	return lane
}

// ofInt returns the type with t's shape and integers of the given width.
func (t valueType) ofInt(width int) valueType { return t.of(integer(width)) }

// legalLane reports whether vector registers can hold lanes like t's.
func (m *Model) legalLane(t valueType) bool {
	switch t.kind {
	case ir.IntType:
		return isPowerOf2(t.bits) && t.bits <= m.elen && (t.bits == 1 || t.bits >= 8)
	case ir.HalfType:
		return m.has(zvfhmin)
	case ir.BFloatType:
		return m.has(zvfbfmin)
	case ir.FloatType:
		return m.has(zve32f)
	case ir.DoubleType:
		return m.has(zve64d)
	}
	return false
}

// isLegal reports whether t fits one register, or one group of vector registers, as it is.
func (m *Model) isLegal(t valueType) bool {
	if !t.isVector() {
		return m.legalScalar(t)
	}
	if !m.legalLane(t) || !isPowerOf2(t.lanes) {
		return false
	}
	// A mask has as many lanes as a group of bytes can have.
	size := t.lanes * max(t.bits, 8)
	if t.scalable {
		return t.lanes >= blockBits/m.elen && size <= maxLMUL*blockBits
	}
	return m.minVLen >= blockBits && size <= maxLMUL*m.minVLen && t.size() <= maxFixedBits && t.lanes <= maxFixedLanes
}

func (m *Model) legalScalar(t valueType) bool {
	switch t.kind {
	case ir.IntType:
		return t.bits == m.xlen
	case ir.HalfType:
		return m.has(zfhmin | zhinxmin)
	case ir.BFloatType:
		return m.has(zfbfmin)
	case ir.FloatType:
		return m.has(extF | zfinx)
	case ir.DoubleType:
		return m.has(extD | zdinx)
	}
	return false
}

// legalize returns the legal type that holds t, and how many of it that takes.
// The count is invalid for a scalable vector whose lanes no register holds.
func (m *Model) legalize(t valueType) (parts tti.Cost, legal valueType) {
	t.pointer = false
	if t.bits == 0 {
		return 1, integer(m.xlen)
	}
	for parts = 1; !m.isLegal(t); {
		next, split := m.legalizeStep(t)
		switch {
		case next != t:
		case t.bits > 64 || !isPowerOf2(t.bits): // no vector type has such lanes
			return tti.Invalid, integer(64)
		default:
			return tti.Invalid, t
		}
		if t = next; split {
			parts *= 2
		}
	}
	return parts, t
}

// legalizeStep returns a type that is nearer to legal than t, or t if there is none; split says that it takes two.
func (m *Model) legalizeStep(t valueType) (next valueType, split bool) {
	switch {
	case !t.isVector():
		return m.legalizeScalarStep(t)
	case t.lanes == 1 && !t.scalable:
		return t.scalar(), false
	case !isPowerOf2(t.lanes):
		return t.withLanes(1 << ceilLog2(t.lanes)), false
	}
	if t.isInt() {
		for width := 8; width <= m.elen; width *= 2 {
			if wider := t.ofInt(width); width > t.bits && m.isLegal(wider) {
				return wider, false
			}
		}
	}
	if longer := t.withLanes(2 * t.lanes); m.isLegal(longer) {
		return longer, false
	}
	return t.withLanes(max(1, t.lanes/2)), true
}

func (m *Model) legalizeScalarStep(t valueType) (next valueType, split bool) {
	switch {
	case t.bits == 16 && t.isFloat():
		return f32, false
	case t.kind == ir.FP80Type:
		return integer(32), false
	case t.kind == ir.PPCFP128Type && m.legalScalar(f64):
		return f64, false
	case t.isFloat():
		return integer(t.bits), false
	case t.bits < m.xlen:
		return integer(m.xlen), false
	case !isPowerOf2(t.bits):
		return integer(1 << ceilLog2(t.bits)), false
	}
	return integer(t.bits / 2), true
}

// splits reports whether the first step in legalizing the vector t is to halve it.
func (m *Model) splits(t valueType) bool {
	if m.isLegal(t) {
		return false
	}
	_, split := m.legalizeStep(t)
	return split
}

func isPowerOf2(n int) bool { return n > 0 && n&(n-1) == 0 }
func log2(n int) int        { return bits.Len(uint(n)) - 1 }
func ceilLog2(n int) int    { return bits.Len(uint(n - 1)) }
func ceilDiv(x, y int) int  { return (x + y - 1) / y }
