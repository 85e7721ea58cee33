// Package fold finds the value of an operation without running it: by constant
// folding, or by an identity such as x + 0 = x.
//
// Each function returns a constant or a value that already exists, or nil if it
// knows of none, and changes nothing. So a pass can ask before it builds an
// instruction. No result is a new constant expression, which some back ends cannot lower.
//
// A result may be more defined than the operation, never less. That is why flags
// such as nsw are not asked for: where they would give poison, any value will do.
package fold

import "github.com/passhost/passhost/sdk/ir"

// Instruction returns a simpler value that can replace in, or nil. In must be reachable in dom.
func Instruction(in *ir.Instruction, dom *ir.DomTree) ir.Value {
	operands := in.Operands()
	switch op := in.Op(); {
	case op.IsBinary():
		return Binary(op, operands[0], operands[1])
	case op.IsCast():
		return Cast(op, operands[0], in.Type())
	}
	switch in.Op() {
	case ir.FNeg:
		return negate(operands[0])
	case ir.ICmp, ir.FCmp:
		return Compare(in.Predicate(), operands[0], operands[1])
	case ir.Select:
		return Select(operands[0], operands[1], operands[2])
	case ir.Phi:
		return Phi(in, dom)
	case ir.GetElementPtr:
		return GEP(in.SourceType(), operands)
	case ir.Load:
		return load(in)
	case ir.ExtractElement:
		return ExtractElement(operands[0], operands[1])
	case ir.InsertElement:
		return insertElement(operands[0], operands[1], operands[2])
	case ir.ShuffleVector:
		return shuffle(in)
	case ir.ExtractValue:
		return ExtractValue(operands[0], in.Indices())
	case ir.InsertValue:
		return insertValue(operands[0], operands[1], in.Indices())
	case ir.Call:
		if name := in.IntrinsicName(); name != "" && !in.Has(ir.MustTail) {
			return Intrinsic(name, in.Args()...)
		}
	case ir.Freeze:
		if IsWellDefined(operands[0]) {
			return operands[0]
		}
	}
	return nil
}

// Select folds a select.
func Select(cond, then, otherwise ir.Value) ir.Value {
	switch {
	case isPoison(cond):
		return ir.Poison(then.Type())
	case then == otherwise, isAllOnes(cond), isUndef(cond), mayBecome(otherwise, then):
		return then
	case isZero(cond), mayBecome(then, otherwise):
		return otherwise
	case cond.Type() == then.Type() && (isAllOnes(then) || then == cond) && (isZero(otherwise) || otherwise == cond):
		return cond
	}
	// Equal pointers may differ in provenance, so only integers can stand in for each other.
	if cmp := ir.AsOp(cond, ir.ICmp); cmp != nil && then.Type().Scalar().IsInt() && otherOperand(cmp, then) == otherwise {
		switch cmp.Predicate() {
		case ir.EQ:
			return otherwise
		case ir.NE:
			return then
		}
	}
	if !cond.Type().IsVector() {
		return nil
	}
	return lanewise(then.Type(), func(lanes []ir.Value) ir.Value { return Select(lanes[0], lanes[1], lanes[2]) }, cond, then, otherwise)
}

// Phi returns the one value that a phi can have, or nil. The phi must be reachable in dom.
func Phi(phi *ir.Instruction, dom *ir.DomTree) ir.Value {
	var common ir.Value
	var sawUndef, sawPoison bool
	for v := range phi.Incoming() {
		switch {
		case v == phi:
		case isPoison(v):
			sawPoison = true
		case isUndef(v):
			sawUndef = true
		case common == nil:
			common = v
		case v != common:
			return nil
		}
	}
	switch {
	case common == nil && sawUndef:
		return ir.Undef(phi.Type())
	case common == nil:
		return ir.Poison(phi.Type())
	case sawUndef && !IsWellDefined(common):
		return nil
	}
	// A value that arrives on every edge dominates the phi; one that arrives on some may not.
	if def, ok := common.(*ir.Instruction); ok && (sawUndef || sawPoison) {
		if def.Block() == phi.Block() || !dom.Available(def, phi) {
			return nil
		}
	}
	return common
}

// IsWellDefined reports whether v plainly has no undef or poison in it. It does not look at operands.
func IsWellDefined(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Constant:
		for _, operand := range v.Operands() {
			if operand.Depth() > 1 || !IsWellDefined(operand) {
				return false
			}
		}
		return !v.IsUndefOrPoison() && !v.ContainsExpr()
	case *ir.Argument:
		return v.Attrs().Has(ir.AttrNoUndef)
	case *ir.Instruction:
		return v.Op() == ir.Freeze || v.Op() == ir.Alloca || v.Attrs().Result().Has(ir.AttrNoUndef) ||
			v.Op() == ir.Load && v.Metadata("noundef") != nil
	}
	return false
}

// mayBecome reports whether v is so undefined that other can replace it. Undef may not become poison.
func mayBecome(v, other ir.Value) bool { return isPoison(v) || isUndef(v) && IsWellDefined(other) }

func isKind(v ir.Value, kind ir.ConstantKind) bool {
	c, ok := v.(*ir.Constant)
	return ok && c.Kind() == kind
}

func isPoison(v ir.Value) bool { return isKind(v, ir.PoisonConst) }
func isUndef(v ir.Value) bool  { return isKind(v, ir.UndefConst) }

func isZero(v ir.Value) bool {
	c, ok := v.(*ir.Constant)
	return ok && c.IsZero()
}

func isOne(v ir.Value) bool {
	n, ok := ir.AsInt(v)
	return ok && n.IsOne()
}

func isAllOnes(v ir.Value) bool {
	n, ok := ir.AsInt(v)
	return ok && n.IsAllOnes()
}

// otherOperand returns the operand of a two-operand instruction that is not v. It is nil if neither is v, or in is nil.
func otherOperand(in *ir.Instruction, v ir.Value) ir.Value {
	switch {
	case in == nil:
		return nil
	case in.Operand(0) == v:
		return in.Operand(1)
	case in.Operand(1) == v:
		return in.Operand(0)
	}
	return nil
}
