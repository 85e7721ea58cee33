package analysis

import (
	"fmt"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A Range is a run of consecutive integers, which may wrap around. It is never
// empty: where no value is possible, any range is a true answer.
type Range struct {
	low  apint.Int
	span apint.Int // the last value less the first
}

// Between returns the values from low up to high, both included, wrapping if need be.
func Between(low, high apint.Int) Range { return Range{low, high.Sub(low)} }

// Exactly returns the range of one value.
func Exactly(x apint.Int) Range { return Between(x, x) }

// FullRange returns every value of a width.
func FullRange(width int) Range { return Range{apint.Zero(width), apint.AllOnes(width)} }

// Satisfying returns the values x for which "x p y" holds with some y in r.
func Satisfying(p ir.Predicate, r Range) Range {
	full, signed := FullRange(r.low.Width()), p.IsSigned()
	gap := apint.FromBool(p.IsStrict()).ZExt(r.low.Width())
	switch {
	case p == ir.EQ:
		return r
	case p == ir.NE && r.span.IsZero():
		return Range{r.low.Add(apint.One(r.low.Width())), full.span.Shl(1)}
	case p.IsLess():
		return Between(full.Min(signed), r.Max(signed).Sub(gap))
	case p.IsGreater():
		return Between(r.Min(signed).Add(gap), full.Max(signed))
	}
	return full
}

// IsFull reports whether r holds every value.
func (r Range) IsFull() bool { return r.span.IsAllOnes() }

// Contains reports whether x is in r.
func (r Range) Contains(x apint.Int) bool { return x.Sub(r.low).ULE(r.span) }

// Min returns the least value in r, in the signed or the unsigned order.
func (r Range) Min(signed bool) apint.Int {
	if least := leastOf(r.low.Width(), signed); r.Contains(least) {
		return least
	}
	return r.low
}

// Max returns the greatest value in r, in the signed or the unsigned order.
func (r Range) Max(signed bool) apint.Int {
	if greatest := leastOf(r.low.Width(), signed).Not(); r.Contains(greatest) {
		return greatest
	}
	return r.high()
}

func (r Range) high() apint.Int { return r.low.Add(r.span) }

func leastOf(width int, signed bool) apint.Int {
	if signed {
		return apint.MinSigned(width)
	}
	return apint.Zero(width)
}

// Always reports whether "x p y" holds for every x in r and every y in other.
func (r Range) Always(p ir.Predicate, other Range) bool {
	switch {
	case p == ir.EQ:
		return r == other && r.span.IsZero()
	case p == ir.NE:
		return !r.Contains(other.low) && !other.Contains(r.low)
	case p.IsLess():
		return p.Holds(r.Max(p.IsSigned()), other.Min(p.IsSigned()))
	}
	return other.Always(p.Swapped(), r)
}

// Intersect returns a range that holds the values common to r and other.
func (r Range) Intersect(other Range) Range {
	if r.span.UGT(other.span) {
		r, other = other, r
	}
	switch hasLow, hasHigh := other.Contains(r.low), other.Contains(r.high()); {
	case hasLow && !hasHigh:
		return Between(r.low, other.high())
	case hasHigh && !hasLow:
		return Between(other.low, r.high())
	}
	return r
}

// Add returns the range of x + y, wrapping.
func (r Range) Add(other Range) Range {
	span, overflow := r.span.UAddOverflow(other.span)
	if overflow {
		return FullRange(span.Width())
	}
	return Range{r.low.Add(other.low), span}
}

// Scale returns the range of x * factor, wrapping.
func (r Range) Scale(factor apint.Int) Range {
	span, overflow := r.span.UMulOverflow(factor.Abs())
	switch {
	case overflow:
		return FullRange(span.Width())
	case factor.IsNegative():
		return Range{r.high().Mul(factor), span}
	}
	return Range{r.low.Mul(factor), span}
}

// Resize returns the range of the values truncated or extended to a width.
func (r Range) Resize(width int, signed bool) Range {
	switch {
	case width > r.low.Width() && signed:
		return Between(r.Min(true).SExt(width), r.Max(true).SExt(width))
	case width > r.low.Width():
		return Between(r.Min(false).ZExt(width), r.Max(false).ZExt(width))
	case r.span.ActiveBits() > width:
		return FullRange(width)
	}
	return Range{r.low.Trunc(width), r.span.Trunc(width)}
}

// String spells r as LLVM does, with the upper bound left out: "[0,10)".
func (r Range) String() string {
	if r.IsFull() {
		return "full-set"
	}
	return fmt.Sprintf("[%s,%s)", r.low, r.high().Add(apint.One(r.low.Width())))
}

// RangeOf returns the values that a scalar integer can have, by its known bits and its range attribute or metadata.
func RangeOf(v ir.Value) Range { return declaredRange(v).Intersect(KnownBitsOf(v).Range()) }

func declaredRange(v ir.Value) Range {
	var bounds []apint.Int
	switch v := v.(type) {
	case *ir.Argument:
		attr, _ := v.Attrs().Get(ir.AttrRange)
		bounds = attr.Bounds
	case *ir.Instruction:
		if pair := v.Metadata("range"); pair != nil && len(pair.Operands()) == 2 {
			bounds = []apint.Int{pair.Operand(0).Constant().Bits(), pair.Operand(1).Constant().Bits()}
		} else if v.Op().IsCall() {
			attr, _ := v.Attrs().Result().Get(ir.AttrRange)
			bounds = attr.Bounds
		}
	}
	width := v.Type().Width()
	if len(bounds) != 2 || bounds[0].Width() != width {
		return FullRange(width)
	}
	return Between(bounds[0], bounds[1].Sub(apint.One(width)))
}
