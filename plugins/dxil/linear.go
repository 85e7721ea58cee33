package dxil

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// A linear is a distance in bytes: a constant plus multiples of run-time values.
type linear struct {
	bytes int64
	terms []term
}

// A term is index/divisor*stride. The index is signed, and a multiple of the divisor.
type term struct {
	index   ir.Value
	divisor int64
	stride  int64
	bounds  interval // of index/divisor
}

func (l linear) plus(other linear) linear {
	return linear{l.bytes + other.bytes, slices.Concat(l.terms, other.terms)}
}

// sameAs compares two forms of one sum, which have the same indices.
func (l linear) sameAs(other linear) bool {
	return l.bytes == other.bytes && slices.EqualFunc(l.terms, other.terms, func(x, y term) bool { return x.stride == y.stride })
}

// An indexReader adds the first index of a getelementptr, times stride, to a sum.
type indexReader func(sum *linear, index ir.Value, stride int64)

// wholeIndex takes an index as one term.
func wholeIndex(sum *linear, index ir.Value, stride int64) {
	sum.terms = append(sum.terms, term{index, 1, stride, boundsOf(index, maxDepth)})
}

// offsetOf returns what g adds to its pointer. It fails for vectors of pointers and scalable types.
func offsetOf(g gep, readFirst indexReader) (sum linear, ok bool) {
	t, layout := g.source, g.source.Module().Layout()
	if ir.GEPResultType(g.operands).IsVector() || layout.AllocSize(t).Scalable {
		return sum, false
	}
	for i, index := range g.operands[1:] {
		n, isLiteral := literal(index)
		switch {
		case i == 0 && isLiteral:
			sum.bytes += n * sizeOf(t)
		case i == 0:
			readFirst(&sum, index, sizeOf(t))
		case t.IsStruct():
			sum.bytes += fieldOffset(t, int(n))
			t = t.Member(uint64(n))
		case isLiteral:
			sum.bytes += n * int64(layout.ElementStride(t).Min)
			t = t.Elem()
		default:
			bounds := boundsOf(index, maxDepth).within(t.Len())
			sum.terms = append(sum.terms, term{index, 1, int64(layout.ElementStride(t).Min), bounds})
			t = t.Elem()
		}
	}
	unused := 64 - min(layout.IndexWidth(g.operands[0].Type().AddrSpace()), 64)
	sum.bytes = sum.bytes << unused >> unused
	return sum, true
}

// resultType returns the type that g selects.
func (g gep) resultType() *ir.Type {
	t := g.source
	for _, index := range g.operands[min(2, len(g.operands)):] {
		if t.IsStruct() {
			field, _ := literal(index)
			t = t.Member(uint64(field))
		} else {
			t = t.Elem()
		}
	}
	return t
}

// displace returns base + offset, in types that no pass here changes. Only a single step keeps the flags.
func displace(b *ir.Builder, base ir.Value, offset linear, flags ir.Flags) ir.Value {
	m := base.Type().Module()
	if len(offset.terms) > 1 || len(offset.terms) == 1 && offset.bytes != 0 {
		flags = 0
	}
	for _, t := range offset.terms {
		index := t.index
		if t.divisor > 1 {
			index = b.Binary(ir.SDiv, index, ir.ConstInt(index.Type(), t.divisor))
		}
		base = gep{ir.ArrayOf(uint64(t.stride), m.Int(8)), []ir.Value{base, index}, flags}.build(b)
	}
	if offset.bytes != 0 {
		bytes := ir.ConstInt(m.Layout().IndexType(base.Type()), offset.bytes)
		base = gep{m.Int(8), []ir.Value{base, bytes}, flags}.build(b)
	}
	return base
}

// literal returns the signed value of a scalar integer constant.
func literal(v ir.Value) (int64, bool) {
	n, ok := ir.AsInt(v)
	if !ok || v.Type().IsVector() || !n.IsInt64() {
		return 0, false
	}
	return n.Int64(), true
}
