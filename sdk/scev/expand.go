package scev

import (
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
)

// An Expander turns expressions into instructions, and builds each one once.
// The instructions cannot trap, and their results are never undef or poison,
// because every value that might be is frozen first.
type Expander struct {
	b         *ir.Builder
	built     map[*Expr]ir.Value
	multiples map[term]ir.Value
	safe      map[ir.Value]ir.Value
}

// NewExpander returns an expander that inserts with b. The values that an expression is made of must be available there.
func NewExpander(b *ir.Builder) *Expander {
	return &Expander{b, map[*Expr]ir.Value{}, map[term]ir.Value{}, map[ir.Value]ir.Value{}}
}

// Expand returns a value that equals e.
func (x *Expander) Expand(e *Expr) ir.Value {
	if x.built[e] == nil {
		x.built[e] = x.build(e)
	}
	return x.built[e]
}

func (x *Expander) build(e *Expr) ir.Value {
	t := x.b.Module().Int(e.Width())
	switch e.kind {
	case sum:
		return x.buildSum(e, t)
	case product:
		return x.b.Binary(ir.Mul, x.Expand(e.x), x.Expand(e.y))
	case quotient:
		return x.b.Binary(ir.UDiv, x.Expand(e.x), ir.ConstBits(t, e.constant))
	case truncation, zeroExtension, signExtension:
		return x.b.Resize(x.Expand(e.x), t, e.kind == signExtension)
	case extremum:
		return x.b.Intrinsic(extremumIntrinsics[e.pred], x.Expand(e.x), x.Expand(e.y))
	case comparison:
		return x.b.Cmp(e.pred, x.Expand(e.x), x.Expand(e.y))
	}
	if e.value.Type().IsPointer() {
		return x.b.Cast(ir.PtrToAddr, x.wellDefined(e.value), t) // unlike ptrtoint, it does not let the pointer escape
	}
	return x.wellDefined(e.value)
}

func (x *Expander) wellDefined(v ir.Value) ir.Value {
	if fold.IsWellDefined(v) {
		return v
	}
	if x.safe[v] == nil {
		freeze := x.b.Freeze(v)
		if name := ir.NameOf(v); name != "" {
			freeze.SetName(name + ".fr")
		}
		x.safe[v] = freeze
	}
	return x.safe[v]
}

// buildSum adds the positive terms, then the constant, and then subtracts the negative terms.
func (x *Expander) buildSum(e *Expr, t *ir.Type) ir.Value {
	var total ir.Value
	add := func(v ir.Value) {
		if total != nil {
			v = x.b.Binary(ir.Add, total, v)
		}
		total = v
	}
	var negative []term
	for _, term := range e.terms {
		if term.factor.IsNegative() && !term.factor.IsOne() {
			negative = append(negative, term)
		} else {
			add(x.buildMagnitude(term, t))
		}
	}
	if total == nil || !e.constant.IsZero() {
		add(ir.ConstBits(t, e.constant))
	}
	for _, term := range negative {
		total = x.b.Binary(ir.Sub, total, x.buildMagnitude(term, t))
	}
	return total
}

func (x *Expander) buildMagnitude(term term, t *ir.Type) ir.Value {
	if term.factor = term.factor.Abs(); term.factor.IsOne() {
		return x.Expand(term.expr)
	}
	if x.multiples[term] == nil {
		x.multiples[term] = x.b.Binary(ir.Mul, x.Expand(term.expr), ir.ConstBits(t, term.factor))
	}
	return x.multiples[term]
}
