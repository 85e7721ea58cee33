// Package scev is scalar evolution: it describes the integers and addresses of a
// function as closed expressions, finds those that change by a fixed step in each
// iteration of a loop, and counts iterations.
//
// Two choices keep it sound. Arithmetic wraps, and expressions carry no nsw or
// nuw, so what holds for one instruction never leaks to another that computes
// the same thing. And a loop's phi stays a leaf, which [Analysis.Recurrence]
// resolves for one loop at a time, so that any expression can be expanded without making phis.
//
// A value equals its expression unless it is poison.
package scev

import (
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// The limits past which a value is taken as it is, which keep each query's time constant.
const (
	maxExprSize = 48   // nodes in the expression of one value
	maxDepth    = 40   // queries within queries
	maxWidth    = 4096 // bits in a value
)

// An Analysis holds what is known of one function. It describes the function as
// it was: after an edit its expressions can still be expanded, but nothing more should be asked.
type Analysis struct {
	module *ir.Module
	dom    *ir.DomTree
	nest   *analysis.LoopNest
	depth  int

	exprs    map[uint64]*Expr // by hash
	count    int32
	values   alloc.Table[*Expr] // of instructions
	phis     map[*ir.Instruction]*Recurrence
	counts   map[*analysis.Loop]Count
	facts    alloc.Table[*Facts] // on entering blocks
	assumed  alloc.Table[*Facts] // within blocks
	anywhere *Facts
}

// New returns the analysis of f, whose loops are nest. It works on demand.
func New(f *ir.Function, nest *analysis.LoopNest) *Analysis {
	a := &Analysis{
		module: f.Module(),
		dom:    f.Dominators(),
		nest:   nest,
		exprs:  map[uint64]*Expr{},
		phis:   map[*ir.Instruction]*Recurrence{},
		counts: map[*analysis.Loop]Count{},
	}
	a.anywhere = &Facts{a: a}
	return a
}

// nested runs a query inside another, unless too many are under way.
func (a *Analysis) nested(query func()) {
	if a.depth < maxDepth {
		a.depth++
		query()
		a.depth--
	}
}

// Describes reports whether values of type t have expressions: scalar integers do, and pointers that are plain addresses.
func (a *Analysis) Describes(t *ir.Type) bool {
	layout := a.module.Layout()
	return t.IsInt() || t.IsPointer() && !layout.IsNonIntegral(t.AddrSpace()) && layout.PointerWidth(t.AddrSpace()) == a.widthOf(t)
}

func (a *Analysis) widthOf(t *ir.Type) int {
	if t.IsPointer() {
		return a.module.Layout().IndexWidth(t.AddrSpace())
	}
	return t.Width()
}

// Of returns the expression of a value, whose type must be one that the analysis describes. That of a pointer is its address.
func (a *Analysis) Of(v ir.Value) *Expr {
	if c, ok := ir.AsInt(v); ok {
		return a.Constant(c)
	}
	in, ok := v.(*ir.Instruction)
	if !ok {
		return a.leaf(unknown, v)
	}
	e := *a.values.At(in.ID())
	if e != nil {
		return e
	}
	if a.dom.Reachable(in.Block()) && a.widthOf(in.Type()) <= maxWidth {
		a.nested(func() { e = a.describe(in) })
	}
	if e == nil || e.size > maxExprSize {
		e = a.leaf(unknown, v)
	}
	*a.values.At(in.ID()) = e
	return e
}

// describe returns the expression that in computes, or nil. Whatever it looks
// through is poison when an operand is, and cannot trap.
func (a *Analysis) describe(in *ir.Instruction) *Expr {
	switch op := in.Op(); {
	case op.IsBinary():
		return a.describeBinary(in)
	case op == ir.Trunc || op == ir.ZExt || op == ir.SExt:
		return a.Resize(a.Of(in.Operand(0)), in.Type().Width(), op == ir.SExt)
	case op == ir.ICmp && a.Describes(in.Operand(0).Type()):
		return a.Compare(in.Predicate(), a.Of(in.Operand(0)), a.Of(in.Operand(1)))
	case op == ir.GetElementPtr:
		return a.describeAddress(in)
	case op == ir.Select:
		return a.describeSelect(in)
	case op == ir.Phi && in.NumIncoming() == 1 && !a.closesLoop(in):
		return a.Of(in.IncomingValue(0))
	case op == ir.Call:
		for p, name := range extremumIntrinsics {
			if in.IntrinsicName() == name {
				return a.Extremum(p, a.Of(in.Arg(0)), a.Of(in.Arg(1)))
			}
		}
	}
	return nil
}

// closesLoop reports whether a phi with one entry is the way out of a loop, which expressions must not bypass.
func (a *Analysis) closesLoop(phi *ir.Instruction) bool {
	from := a.nest.LoopOf(phi.IncomingBlock(0))
	return from != nil && !from.Contains(phi.Block())
}

func (a *Analysis) describeBinary(in *ir.Instruction) *Expr {
	x := func() *Expr { return a.Of(in.Operand(0)) }
	y := func() *Expr { return a.Of(in.Operand(1)) }
	switch in.Op() {
	case ir.Add:
		return a.Add(x(), y())
	case ir.Sub:
		return a.Sub(x(), y())
	case ir.Mul:
		return a.Mul(x(), y())
	case ir.Or:
		if in.Has(ir.Disjoint) || analysis.HaveNoCommonBits(in.Operand(0), in.Operand(1)) {
			return a.Add(x(), y())
		}
	}
	if c, ok := ir.AsInt(in.Operand(1)); ok {
		return a.describeWithConstant(in, c)
	}
	return nil
}

func (a *Analysis) describeWithConstant(in *ir.Instruction, c apint.Int) *Expr {
	op, width, x := in.Op(), c.Width(), a.Of(in.Operand(0))
	isShift := c.IsUint64() && c.Uint64() < uint64(width)
	switch {
	case op == ir.Xor && c.IsAllOnes():
		return a.Not(x)
	case op == ir.Xor && c.IsMinSigned():
		return a.Add(x, a.Constant(c))
	case op == ir.And && c.Add(apint.One(width)).IsPowerOfTwo() && !c.IsZero():
		return a.Resize(a.Resize(x, c.ActiveBits(), false), width, false)
	case op == ir.UDiv && !c.IsZero():
		return a.UDiv(x, c)
	case op == ir.Shl && isShift:
		return a.Scale(x, apint.OneBit(width, int(c.Uint64())))
	case op == ir.LShr && isShift:
		return a.UDiv(x, apint.OneBit(width, int(c.Uint64())))
	case op == ir.AShr && isShift:
		if shl := ir.AsOp(in.Operand(0), ir.Shl); shl != nil && shl.Operand(1) == in.Operand(1) {
			return a.Resize(a.Resize(a.Of(shl.Operand(0)), width-int(c.Uint64()), true), width, true)
		}
	}
	return nil
}

// describeAddress knows a constant offset and a single index, which is how LLVM's optimizer leaves pointers that step.
func (a *Analysis) describeAddress(gep *ir.Instruction) *Expr {
	if offset, ok := ir.GEPOffset(gep.SourceType(), gep.Operands()); ok {
		return a.Add(a.Of(gep.Pointer()), a.Constant(offset))
	}
	stride, fixed := a.module.Layout().AllocSize(gep.SourceType()).Fixed()
	if !fixed || gep.NumOperands() != 2 {
		return nil
	}
	width := a.widthOf(gep.Type())
	return a.addMultiple(a.Of(gep.Pointer()), a.Resize(a.Of(gep.Operand(1)), width, true), apint.New(width, stride))
}

// describeSelect knows the minimum and the maximum.
func (a *Analysis) describeSelect(in *ir.Instruction) *Expr {
	test := ir.AsOp(in.Condition(), ir.ICmp)
	if test == nil || test.Predicate().IsEquality() {
		return nil
	}
	p, x, y := test.Predicate(), test.Operand(0), test.Operand(1)
	switch {
	case in.Operand(1) == x && in.Operand(2) == y:
		return a.Extremum(p, a.Of(x), a.Of(y))
	case in.Operand(1) == y && in.Operand(2) == x:
		return a.Extremum(p.Inverse(), a.Of(x), a.Of(y))
	}
	return nil
}
