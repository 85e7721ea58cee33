package verify

import (
	"math/bits"

	"github.com/passhost/passhost/sdk/ir"
)

// This file holds the type rules that instructions share with constant expressions.

func (c *checker) flags(op ir.Opcode, flags ir.Flags, result *ir.Type) {
	if extra := flags &^ op.Info().Flags; extra != 0 {
		c.fail("%s cannot have the flags '%s' (%#x)", op, extra, uint32(extra))
	}
	if flags&ir.FastMath != 0 && op != ir.FCmp {
		c.require(isFloatData(result), "fast-math flags need a floating-point result")
	}
	c.require(bits.OnesCount32(uint32(flags&(ir.Tail|ir.MustTail|ir.NoTail))) <= 1,
		"tail, musttail and notail exclude each other")
}

// source checks the type that some operations carry besides their result's.
func (c *checker) source(op ir.Opcode, source *ir.Type) {
	needed := op == ir.GetElementPtr || op == ir.Alloca || op.IsCall()
	if needed != (source != nil) {
		c.fail("%s has a missing or needless source type", op)
	}
	if needed {
		c.typ(source)
	}
}

func (c *checker) arity(op ir.Opcode, operands []ir.Value, want int) {
	if len(operands) != want {
		c.wrongArity(op, len(operands))
	}
}

// wrongArity stays out of line so that arity can be inlined.
//
//go:noinline
func (c *checker) wrongArity(op ir.Opcode, got int) { c.fail("%s cannot have %d operands", op, got) }

func (c *checker) operation(op ir.Opcode, result, source *ir.Type, operands []ir.Value) {
	switch {
	case op == ir.GetElementPtr:
		c.gep(result, source, operands)
	case op.IsBinary():
		c.arity(op, operands, 2)
		c.expect("the first operand", operands[0].Type(), result)
		c.expect("the second operand", operands[1].Type(), result)
		if onFloats := op.Info().Flags == ir.FastMath; onFloats && !isFloats(result) || !onFloats && !isInts(result) {
			c.fail("%s does not work on %s", op, result)
		}
	case op.IsCast():
		c.arity(op, operands, 1)
		if from := operands[0].Type(); !c.canCast(op, from, result) {
			c.fail("%s cannot convert %s to %s", op, from, result)
		}
	case op == ir.ExtractElement:
		c.arity(op, operands, 2)
		c.lane(operands[0].Type(), result, operands[1])
	case op == ir.InsertElement:
		c.arity(op, operands, 3)
		c.lane(result, operands[1].Type(), operands[2])
		c.expect("the vector", operands[0].Type(), result)
	case op == ir.ShuffleVector:
		c.arity(op, operands, 3)
		c.shuffle(result, operands)
	}
}

func (c *checker) canCast(op ir.Opcode, from, to *ir.Type) bool {
	if op == ir.BitCast {
		return canBitCast(from, to)
	}
	if !sameShape(from, to) {
		return false
	}
	from, to = from.Scalar(), to.Scalar()
	switch op {
	case ir.Trunc:
		return from.IsInt() && to.IsInt() && from.Width() > to.Width()
	case ir.ZExt, ir.SExt:
		return from.IsInt() && to.IsInt() && from.Width() < to.Width()
	case ir.FPTrunc:
		return from.IsFloat() && to.IsFloat() && from.Width() > to.Width()
	case ir.FPExt:
		return from.IsFloat() && to.IsFloat() && from.Width() < to.Width()
	case ir.FPToUI, ir.FPToSI:
		return from.IsFloat() && to.IsInt()
	case ir.UIToFP, ir.SIToFP:
		return from.IsInt() && to.IsFloat()
	case ir.PtrToInt:
		return from.IsPointer() && to.IsInt()
	case ir.PtrToAddr:
		return from.IsPointer() && to.IsInt() && c.isIndexOf(to, from)
	case ir.IntToPtr:
		return from.IsInt() && to.IsPointer()
	case ir.AddrSpaceCast:
		return from.IsPointer() && to.IsPointer() && from != to
	}
	return true // a cast from a newer host
}

// isIndexOf reports whether integers are as wide as the offsets of pointers, as far as that is known.
func (c *checker) isIndexOf(integers, pointers *ir.Type) bool {
	return !c.knowsLayout() || integers.Scalar().Width() == c.mod.Layout().IndexWidth(pointers.AddrSpace())
}

func canBitCast(from, to *ir.Type) bool {
	if !isValueType(from) || from.IsAggregate() || to.IsAggregate() || from.IsScalable() != to.IsScalable() {
		return false
	}
	if isPointers(from) || isPointers(to) {
		return from.Scalar() == to.Scalar() && max(from.Len(), 1) == max(to.Len(), 1)
	}
	return primitiveBits(from) == primitiveBits(to)
}

func primitiveBits(t *ir.Type) uint64 {
	const tileBits = 8192
	if t.Kind() == ir.AMXType {
		return tileBits
	}
	return max(t.Len(), 1) * uint64(t.Scalar().Width())
}

func (c *checker) gep(result, source *ir.Type, operands []ir.Value) {
	c.require(len(operands) > 0, "getelementptr needs a pointer")
	base := operands[0].Type()
	c.require(isPointers(base), "the base of a getelementptr must be a pointer, or a vector of them")
	if len(operands) > 1 {
		c.requireSized(source, "index into")
	}
	shape, t := base, source
	for i, index := range operands[1:] {
		indexType := index.Type()
		c.require(isInts(indexType), "an index of a getelementptr must be an integer, or a vector of them")
		if indexType.IsVector() {
			c.require(!shape.IsVector() || sameShape(shape, indexType),
				"the vectors in a getelementptr must have as many lanes")
			shape = indexType
		}
		if i > 0 {
			t = c.indexInto(t, index)
		}
	}
	c.expect("the result", result, shape.WithScalar(base.Scalar()))
}

func (c *checker) indexInto(t *ir.Type, index ir.Value) *ir.Type {
	if t.IsArray() || t.IsVector() {
		return t.Elem()
	}
	if !t.IsStruct() {
		c.fail("getelementptr cannot index into %s", t)
	}
	number, ok := ir.AsInt(index)
	c.require(ok && number.Width() == 32 && !index.Type().IsScalable(), "an index into a struct must be an i32 constant")
	return c.member(t, number.Uint64())
}

func (c *checker) member(t *ir.Type, i uint64) *ir.Type {
	member := t.Member(i)
	if member == nil || !t.IsAggregate() {
		c.fail("%s has no member %d", t, i)
	}
	return member
}

func (c *checker) lane(vector, lane *ir.Type, index ir.Value) {
	c.require(vector.IsVector(), "only a vector has lanes")
	c.expect("the lane", lane, vector.Elem())
	c.require(index.Type().IsInt(), "the index of a lane must be an integer")
}

func (c *checker) shuffle(result *ir.Type, operands []ir.Value) {
	input := operands[0].Type()
	c.require(input.IsVector(), "shufflevector takes vectors")
	c.expect("the second operand", operands[1].Type(), input)
	mask, ok := operands[2].(*ir.Constant)
	c.require(ok && mask.Type().IsVector() && isI32(mask.Type().Elem()), "a shuffle's mask must be a constant vector of i32")
	c.require(mask.Type().IsScalable() == input.IsScalable(), "a shuffle's mask must be scalable exactly if its inputs are")
	c.require(sameShape(result, mask.Type()) && result.Elem() == input.Elem(),
		"a shuffle has one of its inputs' lanes for each of its mask's")
	if mask.IsZero() || mask.IsUndefOrPoison() {
		return
	}
	c.require(!input.IsScalable() && !mask.ContainsExpr(), "a shuffle's mask must list its lanes, or be zero, undef or poison")
	for _, lane := range mask.Operands() {
		c.require(lane.IsUndefOrPoison() || literal(lane) < 2*input.Len(),
			"a shuffle's mask names a lane that its inputs do not have")
	}
}
