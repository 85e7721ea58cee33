package transform

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// ExpandConstantExprs computes with instructions each operand that is or contains a constant
// expression, and returns the number of instructions it made. If expand is not nil, it chooses
// the operands. Those for which [NeedsConstant] holds stay, and so do those of debug records.
//
// An expression is expanded once in each block that needs it: before its first
// user there or, for a phi, at the end of the predecessor.
func ExpandConstantExprs(f *ir.Function, expand func(*ir.Constant) bool) int {
	before := f.NumValueIDs()
	e := expander{expand: expand, values: map[placedConstant]ir.Value{}}
	for in := range f.Instructions() {
		if in.Op() != ir.Phi && !in.Op().IsPad() {
			e.operands(in)
		}
	}
	// These expand at the ends of other blocks, so they go last: all that is there by now precedes them.
	for b := range f.Blocks() {
		for phi := range b.Phis() {
			e.operands(phi)
		}
		if b.IsPad() {
			e.operands(b.FirstNonPhi())
		}
	}
	return f.NumValueIDs() - before
}

// NeedsConstant reports whether the verifier or the back end requires operand i of in to stay a constant.
func NeedsConstant(in *ir.Instruction, i int) bool {
	switch op := in.Op(); {
	case op == ir.LandingPad, op == ir.CatchPad:
		return true
	case op == ir.Switch:
		return i > 0
	case op == ir.ShuffleVector:
		return i == 2
	case !op.IsCall() || i == 0 || i > len(in.Args()):
		return false
	}
	arg := i - 1
	if callee, ok := in.Callee().(*ir.Constant); ok && callee.Kind() == ir.InlineAsmConst {
		return isImmediateConstraint(callee.Asm().Constraints, arg)
	}
	switch name := in.IntrinsicName(); {
	case name == "llvm.gcroot":
		return arg == 1
	case name == "llvm.eh.typeid.for", strings.HasPrefix(name, "llvm.coro.id"):
		return true
	}
	return in.ArgHasAttr(arg, ir.AttrImmArg)
}

// isImmediateConstraint reports whether inline assembly takes an argument only as a number or a symbol.
func isImmediateConstraint(constraints string, arg int) bool {
	for constraint := range strings.SplitSeq(constraints, ",") {
		if strings.HasPrefix(constraint, "=") && !strings.Contains(constraint, "*") {
			continue // a result
		}
		if arg == 0 {
			return strings.Trim(constraint, "insS") == "" || constraint == "^Ws"
		}
		arg--
	}
	return false
}

type placedConstant struct {
	block    *ir.Block
	constant *ir.Constant
}

type expander struct {
	expand func(*ir.Constant) bool
	values map[placedConstant]ir.Value
}

func (e *expander) operands(in *ir.Instruction) {
	for i, operand := range in.Operands() {
		c, ok := operand.(*ir.Constant)
		if ok && c.ContainsExpr() && !NeedsConstant(in, i) && (e.expand == nil || e.expand(c)) {
			in.SetOperand(i, e.value(placeFor(in, i), c))
		}
	}
}

// placeFor returns where to compute operand i of in.
func placeFor(in *ir.Instruction, i int) *ir.Builder {
	if in.Op() == ir.Phi {
		in = in.IncomingBlock(i / 2).Terminator()
	}
	if in.Op().IsPad() { // nothing may precede it, and the entry comes before every block
		in = in.Function().Entry().Terminator()
	}
	return ir.Before(in)
}

func (e *expander) value(b *ir.Builder, c *ir.Constant) ir.Value {
	if !c.ContainsExpr() {
		return c
	}
	key := placedConstant{b.Block(), c}
	v := e.values[key]
	if v == nil {
		v = e.build(b, c)
		e.values[key] = v
	}
	return v
}

func (e *expander) build(b *ir.Builder, c *ir.Constant) ir.Value {
	t, i32 := c.Type(), b.Module().Int(32)
	switch {
	case c.Kind() == ir.ExprConst:
		expr := c.Expr()
		operands := make([]ir.Value, len(expr.Operands))
		for i, operand := range expr.Operands {
			operands[i] = e.value(b, operand)
		}
		in := b.New(expr.Op, t, operands...).With(expr.Flags)
		in.SetSourceType(expr.Source)
		return in
	case t.IsScalable():
		first := b.InsertElement(ir.Poison(t), e.value(b, c.SplatValue()), ir.Zero(i32))
		return b.New(ir.ShuffleVector, t, first, ir.Poison(t), ir.Zero(t.WithScalar(i32)))
	case t.IsVector(), t.IsAggregate():
		return e.buildMembers(b, c)
	}
	return c // a signed pointer, which no instruction can make
}

// buildMembers starts from c with poison in place of each expression, and inserts those one by one.
func (e *expander) buildMembers(b *ir.Builder, c *ir.Constant) ir.Value {
	t := c.Type()
	members := make([]*ir.Constant, t.Len())
	for i := range members {
		members[i] = c.Element(uint64(i))
	}
	plain := slices.Clone(members)
	for i, member := range members {
		if member.ContainsExpr() {
			plain[i] = ir.Poison(member.Type())
		}
	}
	var whole ir.Value = ir.Aggregate(t, plain)
	for i, member := range members {
		switch {
		case !member.ContainsExpr():
		case t.IsVector():
			whole = b.InsertElement(whole, e.value(b, member), ir.ConstInt(b.Module().Int(32), int64(i)))
		default:
			whole = b.InsertValue(whole, e.value(b, member), uint32(i))
		}
	}
	return whole
}
