package scev

import (
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// Proves reports whether a condition surely holds.
func (f *Facts) Proves(condition *Expr) bool {
	if condition.kind == comparison {
		return f.holds(condition.pred, condition.x, condition.y)
	}
	return condition.IsTrue() || slices.Contains(f.known, condition)
}

func (f *Facts) holds(p ir.Predicate, x, y *Expr) bool {
	switch {
	case f.Range(x).Always(p, f.Range(y)) || f.states(p, x, y):
		return true
	case p == ir.EQ:
		return false
	case p == ir.NE:
		return f.holds(ir.ULT, x, y) || f.holds(ir.ULT, y, x) || f.holds(ir.SLT, x, y) || f.holds(ir.SLT, y, x)
	case p.IsGreater():
		return f.holds(p.Swapped(), y, x)
	case x.kind == zeroExtension && y.kind == zeroExtension && x.x.Width() == y.x.Width():
		return f.holds(p.WithSign(false), x.x, y.x)
	case x.kind == signExtension && y.kind == signExtension && x.x.Width() == y.x.Width():
		return f.holds(p, x.x, y.x)
	}
	return f.lessByOffsets(p, x, y)
}

// states reports whether "x p y" is trivial, or follows from one fact about the same two expressions.
func (f *Facts) states(p ir.Predicate, x, y *Expr) bool {
	if holds, decided := decide(p, x, y); decided {
		return holds
	}
	for _, fact := range f.known {
		known, other, ok := fact.about(x)
		if !ok || other != y {
			continue
		}
		if known.IsSigned() != p.IsSigned() && f.isNonNegative(x) && f.isNonNegative(y) {
			known = known.WithSign(p.IsSigned())
		}
		if known == p || known.IsStrict() && p == known.WithStrict(false) {
			return true
		}
	}
	return false
}

// about reads a comparison as "x p other", if it has x on either side.
func (e *Expr) about(x *Expr) (p ir.Predicate, other *Expr, ok bool) {
	if e.x == x {
		return e.pred, e.y, e.kind == comparison
	}
	return e.pred.Swapped(), e.x, e.kind == comparison && e.y == x
}

func (f *Facts) isNonNegative(x *Expr) bool { return !f.Range(x).Min(true).IsNegative() }

// lessByOffsets proves X+c < Y+d, or <=, from the order of X and Y, where neither sum wraps.
func (f *Facts) lessByOffsets(p ir.Predicate, x, y *Expr) bool {
	baseX, baseY := f.a.withoutOffset(x), f.a.withoutOffset(y)
	if baseX == x && baseY == y || !f.addsExactly(baseX, x.offset(), p.IsSigned()) || !f.addsExactly(baseY, y.offset(), p.IsSigned()) {
		return false
	}
	wide := x.Width() + 2
	slack := y.offset().SExt(wide).Sub(x.offset().SExt(wide))
	if p.IsStrict() {
		slack = slack.Sub(apint.One(wide))
	}
	return !slack.IsNegative() && f.states(p.WithStrict(false), baseX, baseY) ||
		slack.IsAllOnes() && f.states(p.WithStrict(true), baseX, baseY)
}

// addsExactly reports whether adding a signed offset to x never wraps.
func (f *Facts) addsExactly(x *Expr, offset apint.Int, signed bool) bool {
	all, values := analysis.FullRange(x.Width()), f.Range(x)
	if offset.IsNegative() {
		return values.Min(signed).Sub(all.Min(signed)).UGE(offset.Abs())
	}
	return all.Max(signed).Sub(values.Max(signed)).UGE(offset)
}

// Range returns the values that e can have anywhere.
func (a *Analysis) Range(e *Expr) analysis.Range { return a.anywhere.Range(e) }

// Range returns the values that e can have where the facts hold.
func (f *Facts) Range(e *Expr) analysis.Range {
	if c, ok := e.AsConstant(); ok {
		return analysis.Exactly(c)
	}
	r, asked := f.ranges[e]
	if asked {
		return r
	}
	if f.ranges == nil {
		f.ranges = map[*Expr]analysis.Range{}
	}
	r = analysis.FullRange(e.Width())
	f.ranges[e] = r // for facts that lead back to e
	f.a.nested(func() { r = f.narrow(e, f.computedRange(e)) })
	f.ranges[e] = r
	return r
}

// narrow cuts r down by the facts that compare e with something.
func (f *Facts) narrow(e *Expr, r analysis.Range) analysis.Range {
	for _, fact := range f.known {
		if p, other, ok := fact.about(e); ok {
			r = r.Intersect(analysis.Satisfying(p, f.a.Range(other)))
		}
	}
	return r
}

func (f *Facts) computedRange(e *Expr) analysis.Range {
	switch e.kind {
	case sum:
		total := analysis.Exactly(e.constant)
		if base := f.a.withoutOffset(e); base != e {
			return total.Add(f.Range(base))
		}
		for _, t := range e.terms {
			total = total.Add(f.Range(t.expr).Scale(t.factor))
		}
		return total
	case unknown:
		if f != f.a.anywhere {
			return f.a.Range(e)
		}
		if e.value.Type().IsInt() {
			return analysis.RangeOf(e.value).Intersect(f.a.phiRange(e))
		}
	case product:
		x, y := f.Range(e.x), f.Range(e.y)
		if greatest, overflow := x.Max(false).UMulOverflow(y.Max(false)); !overflow {
			return analysis.Between(x.Min(false).Mul(y.Min(false)), greatest)
		}
	case quotient:
		x := f.Range(e.x)
		return analysis.Between(x.Min(false).UDiv(e.constant), x.Max(false).UDiv(e.constant))
	case truncation, zeroExtension, signExtension:
		return f.Range(e.x).Resize(e.Width(), e.kind == signExtension)
	case extremum:
		pick := func(c, d apint.Int) apint.Int {
			if e.pred.Holds(c, d) {
				return c
			}
			return d
		}
		x, y, signed := f.Range(e.x), f.Range(e.y), e.pred.IsSigned()
		return analysis.Between(pick(x.Min(signed), y.Min(signed)), pick(x.Max(signed), y.Max(signed)))
	}
	return analysis.FullRange(e.Width())
}

// phiRange returns the values that an induction variable goes through before its loop ends.
func (a *Analysis) phiRange(e *Expr) analysis.Range {
	values := analysis.FullRange(e.Width())
	phi := ir.AsOp(e.value, ir.Phi)
	if phi == nil || a.nest.LoopOf(phi.Block()) == nil {
		return values
	}
	l := a.nest.LoopOf(phi.Block())
	r := a.Recurrence(e, l)
	if r == nil || r.Last != nil || !r.HasConstantStep() || a.Count(l).Max == nil {
		return values
	}
	entry := a.FactsAt(l.Header)
	start, most := entry.Range(r.Start), entry.Range(a.Count(l).Max).Max(false)
	iterations := analysis.Between(apint.Zero(most.Width()), most).Resize(e.Width(), false)
	values = start.Add(iterations.Scale(r.Step.constant))
	for _, signed := range []bool{false, true} {
		if a.NeverWraps(e, l, signed) {
			values = values.Intersect(analysis.Satisfying(r.toward(signed).Inverse(), start))
		}
	}
	return values
}
