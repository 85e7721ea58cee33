package scev

import (
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// Constant returns the expression of c.
func (a *Analysis) Constant(c apint.Int) *Expr { return a.intern(exprKey{constant: c}) }

// Int returns the constant n, of the given width.
func (a *Analysis) Int(width int, n int64) *Expr { return a.Constant(apint.FromInt64(width, n)) }

func (a *Analysis) boolean(b bool) *Expr { return a.Constant(apint.FromBool(b)) }

// Add returns x + y.
func (a *Analysis) Add(x, y *Expr) *Expr { return a.addMultiple(x, y, apint.One(x.Width())) }

// Sub returns x - y.
func (a *Analysis) Sub(x, y *Expr) *Expr { return a.addMultiple(x, y, apint.AllOnes(x.Width())) }

// Offset returns x + n.
func (a *Analysis) Offset(x *Expr, n int64) *Expr {
	return a.sum(x.offset().Add(apint.FromInt64(x.Width(), n)), x.addends())
}

// Scale returns x * factor.
func (a *Analysis) Scale(x *Expr, factor apint.Int) *Expr {
	return a.addMultiple(a.Int(x.Width(), 0), x, factor)
}

// Not returns x with every bit flipped: for a condition, its opposite.
func (a *Analysis) Not(x *Expr) *Expr {
	if x.kind == comparison {
		return a.Compare(x.pred.Inverse(), x.x, x.y)
	}
	return a.Sub(a.Int(x.Width(), -1), x)
}

// offset returns the constant part of e, seen as a sum.
func (e *Expr) offset() apint.Int {
	if e.kind == sum {
		return e.constant
	}
	return apint.Zero(e.Width())
}

// addends returns the terms of e, seen as a sum.
func (e *Expr) addends() []term {
	if e.kind == sum {
		return e.terms
	}
	return []term{{apint.One(e.Width()), e}}
}

// withoutOffset returns e less its constant part.
func (a *Analysis) withoutOffset(e *Expr) *Expr {
	if e.offset().IsZero() {
		return e
	}
	return a.sum(apint.Zero(e.Width()), e.terms)
}

// addMultiple returns x + y*factor.
func (a *Analysis) addMultiple(x, y *Expr, factor apint.Int) *Expr {
	rest := x.addends()
	terms := make([]term, 0, 4) // on the stack
	for _, t := range y.addends() {
		for len(rest) > 0 && rest[0].expr.id < t.expr.id {
			terms, rest = append(terms, rest[0]), rest[1:]
		}
		t.factor = t.factor.Mul(factor)
		if len(rest) > 0 && rest[0].expr == t.expr {
			t.factor, rest = t.factor.Add(rest[0].factor), rest[1:]
		}
		if !t.factor.IsZero() {
			terms = append(terms, t)
		}
	}
	return a.sum(x.offset().Add(y.offset().Mul(factor)), append(terms, rest...))
}

func (a *Analysis) sum(constant apint.Int, terms []term) *Expr {
	if constant.IsZero() && len(terms) == 1 && terms[0].factor.IsOne() {
		return terms[0].expr
	}
	return a.intern(exprKey{constant: constant}, terms...)
}

// ordered puts the operands of a commutative operation in their one order, a constant last.
func ordered(x, y *Expr) (first, second *Expr, swapped bool) {
	_, constantX := x.AsConstant()
	_, constantY := y.AsConstant()
	if constantX || !constantY && x.id > y.id {
		return y, x, true
	}
	return x, y, false
}

// Mul returns x * y.
func (a *Analysis) Mul(x, y *Expr) *Expr {
	x, y, _ = ordered(x, y)
	if c, ok := y.AsConstant(); ok {
		return a.Scale(x, c)
	}
	return a.intern(exprKey{kind: product, constant: apint.Zero(x.Width()), x: x, y: y})
}

// UDiv returns the unsigned quotient of x by a divisor that is not zero.
func (a *Analysis) UDiv(x *Expr, divisor apint.Int) *Expr {
	if c, ok := x.AsConstant(); ok {
		return a.Constant(c.UDiv(divisor))
	}
	if divisor.IsOne() {
		return x
	}
	return a.intern(exprKey{kind: quotient, constant: divisor, x: x})
}

// Resize returns x truncated or extended to a width.
func (a *Analysis) Resize(x *Expr, width int, signed bool) *Expr {
	if width <= x.Width() {
		return a.truncate(x, width)
	}
	c, isConstant := x.AsConstant()
	switch {
	case isConstant && signed:
		return a.Constant(c.SExt(width))
	case isConstant:
		return a.Constant(c.ZExt(width))
	case x.kind == zeroExtension:
		return a.Resize(x.x, width, false)
	case x.kind == signExtension && signed:
		return a.Resize(x.x, width, true)
	case signed:
		return a.intern(exprKey{kind: signExtension, constant: apint.Zero(width), x: x})
	}
	return a.intern(exprKey{kind: zeroExtension, constant: apint.Zero(width), x: x})
}

func (a *Analysis) truncate(x *Expr, width int) *Expr {
	switch {
	case width == x.Width():
		return x
	case x.kind == sum:
		total := a.Constant(x.constant.Trunc(width))
		for _, t := range x.terms {
			total = a.addMultiple(total, a.truncate(t.expr, width), t.factor.Trunc(width))
		}
		return total
	case x.kind == truncation || x.kind == zeroExtension || x.kind == signExtension:
		return a.Resize(x.x, width, x.kind == signExtension)
	}
	return a.intern(exprKey{kind: truncation, constant: apint.Zero(width), x: x})
}

// extremumIntrinsics names the operation that picks the operand for which a predicate holds.
var extremumIntrinsics = map[ir.Predicate]string{ir.ULT: "llvm.umin", ir.UGT: "llvm.umax", ir.SLT: "llvm.smin", ir.SGT: "llvm.smax"}

// Extremum returns x if "x p y" and otherwise y: for ult, the unsigned minimum. P must be an order.
func (a *Analysis) Extremum(p ir.Predicate, x, y *Expr) *Expr {
	x, y, _ = ordered(x, y)
	if holds, decided := decide(p, x, y); decided && holds {
		return x
	} else if decided {
		return y
	}
	return a.intern(exprKey{kind: extremum, pred: p.WithStrict(true), constant: apint.Zero(x.Width()), x: x, y: y})
}

// Compare returns the condition "x p y".
func (a *Analysis) Compare(p ir.Predicate, x, y *Expr) *Expr {
	if holds, decided := decide(p, x, y); decided {
		return a.boolean(holds)
	}
	x, y, swapped := ordered(x, y)
	if swapped {
		p = p.Swapped()
	}
	return a.intern(exprKey{kind: comparison, pred: p, constant: apint.Zero(1), x: x, y: y})
}

// decide evaluates "x p y" if both are constants or they are the same.
func decide(p ir.Predicate, x, y *Expr) (holds, decided bool) {
	_, constantX := x.AsConstant()
	_, constantY := y.AsConstant()
	decided = x == y || constantX && constantY
	return decided && p.Holds(x.constant, y.constant), decided
}

// AsComparison returns the parts of a condition "x p y".
func (e *Expr) AsComparison() (p ir.Predicate, x, y *Expr, ok bool) {
	return e.pred, e.x, e.y, e.kind == comparison
}

// Bound returns the unsigned minimum (for ult) or maximum (for ugt) of two iteration
// numbers, which may differ in width. Nil stands for no bound.
func (a *Analysis) Bound(p ir.Predicate, x, y *Expr) *Expr {
	switch {
	case x == nil:
		return y
	case y == nil:
		return x
	}
	x, y = a.widen(x, y)
	return a.Extremum(p, x, y)
}

// AtMost returns the condition x <= y on unsigned numbers, which may differ in width.
func (a *Analysis) AtMost(x, y *Expr) *Expr {
	x, y = a.widen(x, y)
	return a.Compare(ir.ULE, x, y)
}

func (a *Analysis) widen(x, y *Expr) (wideX, wideY *Expr) {
	width := max(x.Width(), y.Width())
	return a.Resize(x, width, false), a.Resize(y, width, false)
}
