package scev

import (
	"encoding/binary"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// An Expr is an integer computed from values of the function. Expressions are
// interned in their [Analysis], so == compares them. A condition is an Expr of width 1.
type Expr struct {
	exprKey
	terms []term // of a sum, by the id of their expression
	id    int32
	size  int32 // the nodes in its tree
}

// An exprKey is all that tells one expression from another.
type exprKey struct {
	kind     kind
	pred     ir.Predicate
	constant apint.Int // zero where the kind has none; it gives the width
	x, y     *Expr
	value    ir.Value
	spelled  string // the terms
}

type kind uint8

const (
	sum        kind = iota // constant + terms
	unknown                // value
	frozen                 // value, of which nothing is known because it may be poison
	product                // x * y
	quotient               // x /u constant
	truncation             // of x
	zeroExtension
	signExtension
	extremum   // x pred y ? x : y
	comparison // x pred y
)

// A term is a multiple of an expression that is not a sum.
type term struct {
	factor apint.Int
	expr   *Expr
}

// Width returns the number of bits in e.
func (e *Expr) Width() int { return e.constant.Width() }

// AsConstant returns the value of e, if it is a constant.
func (e *Expr) AsConstant() (apint.Int, bool) { return e.constant, e.kind == sum && len(e.terms) == 0 }

// IsZero reports whether e is the constant 0, or false.
func (e *Expr) IsZero() bool {
	c, ok := e.AsConstant()
	return ok && c.IsZero()
}

// IsTrue reports whether e is the constant 1, or true.
func (e *Expr) IsTrue() bool {
	c, ok := e.AsConstant()
	return ok && c.IsOne()
}

// IsInvariant reports whether e is made only of values defined outside l.
func (e *Expr) IsInvariant(l *analysis.Loop) bool {
	return !e.hasLeaf(func(leaf *Expr) bool { return l.Defines(leaf.value) })
}

func (e *Expr) hasLeaf(test func(*Expr) bool) bool {
	if e == nil {
		return false
	}
	if e.value != nil {
		return test(e)
	}
	for _, t := range e.terms {
		if t.expr.hasLeaf(test) {
			return true
		}
	}
	return e.x.hasLeaf(test) || e.y.hasLeaf(test)
}

func (a *Analysis) intern(key exprKey, terms ...term) *Expr {
	var spelled []byte
	for _, t := range terms {
		spelled = binary.AppendVarint(spelled, int64(t.expr.id))
		spelled = append(t.factor.AppendSigned(spelled), ',')
	}
	key.spelled = string(spelled)
	if e := a.exprs[key]; e != nil {
		return e
	}
	e := &Expr{exprKey: key, terms: terms, id: int32(len(a.exprs)), size: 1}
	for _, t := range terms {
		e.size += t.expr.size
	}
	for _, operand := range []*Expr{key.x, key.y} {
		if operand != nil {
			e.size += operand.size
		}
	}
	a.exprs[key] = e
	return e
}

func (a *Analysis) leaf(k kind, v ir.Value) *Expr {
	return a.intern(exprKey{kind: k, constant: apint.Zero(v.Type().Width()), value: v})
}

// rebuild returns an expression like e, of what change makes of each operand.
func (a *Analysis) rebuild(e *Expr, change func(*Expr) *Expr) *Expr {
	switch e.kind {
	case sum:
		if len(e.terms) == 0 {
			return e
		}
		total := a.Constant(e.constant)
		for _, t := range e.terms {
			total = a.addMultiple(total, change(t.expr), t.factor)
		}
		return total
	case product:
		return a.Mul(change(e.x), change(e.y))
	case quotient:
		return a.UDiv(change(e.x), e.constant)
	case truncation, zeroExtension, signExtension:
		return a.Resize(change(e.x), e.Width(), e.kind == signExtension)
	case extremum:
		return a.Extremum(e.pred, change(e.x), change(e.y))
	case comparison:
		return a.Compare(e.pred, change(e.x), change(e.y))
	}
	return e
}
