package scev

import (
	"hash/maphash"
	"slices"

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
	next  *Expr // with the same hash
}

// An exprKey is all that tells one expression from another, besides its terms.
type exprKey struct {
	kind     kind
	pred     ir.Predicate
	constant apint.Int // zero where the kind has none; it gives the width
	x, y     *Expr
	value    ir.Value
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
	hash, size := key.hash(), int32(1)
	for _, t := range terms {
		hash, size = mix(mix(hash, t.factor.Uint64()), uint64(t.expr.id)), size+t.expr.size
	}
	for _, operand := range [...]*Expr{key.x, key.y} {
		if operand != nil {
			hash, size = mix(hash, uint64(operand.id)), size+operand.size
		}
	}
	first := a.exprs[hash]
	for e := first; e != nil; e = e.next {
		if e.exprKey == key && slices.Equal(e.terms, terms) {
			return e
		}
	}
	a.count++
	e := &Expr{exprKey: key, terms: slices.Clone(terms), id: a.count, size: size, next: first}
	a.exprs[hash] = e
	return e
}

func (k *exprKey) hash() uint64 {
	hash := mix(uint64(k.kind)|uint64(k.pred)<<8|uint64(k.constant.Width())<<16, k.constant.Uint64())
	if k.value != nil {
		return mix(hash, maphash.Comparable(seed, k.value))
	}
	return hash
}

var seed = maphash.MakeSeed()

func mix(hash, word uint64) uint64 { return (hash^hash>>29)*0x9e3779b97f4a7c15 + word }

func (a *Analysis) leaf(k kind, v ir.Value) *Expr {
	return a.intern(exprKey{kind: k, constant: apint.Zero(a.widthOf(v.Type())), value: v})
}

// rebuild returns an expression like e, of what change makes of each operand.
func (a *Analysis) rebuild(e *Expr, change func(*Expr) *Expr) *Expr {
	if e.kind == sum {
		total := e
		for _, t := range e.terms {
			if changed := change(t.expr); changed != t.expr {
				total = a.addMultiple(total, a.Sub(changed, t.expr), t.factor)
			}
		}
		return total
	}
	x, y := e.x, e.y
	if x != nil {
		x = change(x)
	}
	if y != nil {
		y = change(y)
	}
	switch {
	case x == e.x && y == e.y:
		return e
	case e.kind == product:
		return a.Mul(x, y)
	case e.kind == quotient:
		return a.UDiv(x, e.constant)
	case e.kind == extremum:
		return a.Extremum(e.pred, x, y)
	case e.kind == comparison:
		return a.Compare(e.pred, x, y)
	}
	return a.Resize(x, e.Width(), e.kind == signExtension)
}
