package verify

import (
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

func (c *checker) constant(k *ir.Constant) {
	if !ir.Verified(k) {
		c.newConstant(k)
	}
}

func (c *checker) newConstant(k *ir.Constant) {
	c.require(k.Depth() <= ir.MaxDepth, "a constant is nested too deeply")
	t := k.Type()
	c.typ(t)
	if !isValueType(t) {
		c.fail("there are no constants of type %s", t)
	}
	for _, operand := range k.Operands() {
		c.constant(operand)
		c.require(operand.Kind() != ir.InlineAsmConst, "inline assembly can only be called")
	}
	switch k.Kind() {
	case ir.IntConst:
		c.require(t.IsInt(), "an integer constant must have an integer type")
	case ir.FloatConst:
		c.require(t.IsFloat(), "a floating-point constant must have a floating-point type")
	case ir.ZeroConst:
		if t.Kind() == ir.AMXType || t.Kind() == ir.TargetType && !hasZero(t.Name()) {
			c.fail("%s has no zeroinitializer", t)
		}
	case ir.UndefConst, ir.PoisonConst:
	case ir.AggregateConst:
		c.aggregate(k)
	case ir.BytesConst:
		c.expect("a string", t, ir.ArrayOf(uint64(len(k.Bytes())), c.mod.Int(8)))
	case ir.DataConst:
		c.require(t.IsDataArray(), "packed numbers must be an array of them")
	case ir.SplatConst:
		c.require(t.IsVector() && len(k.Operands()) == 1, "a splat must be a vector of one value")
		c.expect("the value of a splat", k.Operands()[0].Type(), t.Elem())
	case ir.GlobalConst:
		c.require(k.Global() != nil, "an address must be that of a global")
	case ir.ExprConst:
		c.expression(k.Expr())
	case ir.InlineAsmConst:
		c.expect("inline assembly", t, c.mod.Pointer(0))
		c.inlineAsm(k.Asm())
	case ir.BlockAddressConst, ir.DSOEquivalentConst, ir.NoCFIConst:
		c.require(len(k.Operands()) == 1 && k.Operands()[0].Global() != nil, "the constant must name one global")
		c.expect("the constant", t, k.Operands()[0].Type())
	case ir.PtrAuthConst:
		c.ptrAuth(k)
	default:
		c.fail("unknown kind of constant")
	}
	ir.MarkVerified(k)
}

func hasZero(targetType string) bool {
	switch targetType {
	case "spirv.Image", "spirv.SignedImage", "spirv.Type", "spirv.IntegralConstant", "spirv.Literal", "spirv.Padding":
		return false
	case "aarch64.svcount", "riscv.vector.tuple":
		return true
	}
	return strings.HasPrefix(targetType, "spirv.")
}

func (c *checker) aggregate(k *ir.Constant) {
	t, elements := k.Type(), k.Operands()
	if !t.IsAggregate() && !t.IsFixedVector() || t.IsOpaque() || uint64(len(elements)) != t.Len() {
		c.fail("%d elements do not make a constant of type %s", len(elements), t)
	}
	for i, element := range elements {
		c.expect("an element of the constant", element.Type(), t.Member(uint64(i)))
	}
}

func (c *checker) expression(e ir.Expr) {
	switch e.Op {
	case ir.Add, ir.Sub, ir.Xor, ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast,
		ir.GetElementPtr, ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
	default:
		c.fail("%s cannot be a constant expression", e.Op)
	}
	c.flags(e.Op, e.Flags, e.Type)
	c.require(!e.Op.IsCast() || e.Flags == 0, "a constant cast cannot have flags")
	c.source(e.Op, e.Source)
	operands := make([]ir.Value, len(e.Operands))
	for i, operand := range e.Operands {
		operands[i] = operand
	}
	c.operation(e.Op, e.Type, e.Source, operands)

	if low, high := e.InRange[0], e.InRange[1]; low != nil {
		c.require(e.Op == ir.GetElementPtr, "only a getelementptr can have inrange")
		c.constant(low)
		c.constant(high)
		c.require(isLiteralInt(low) && isLiteralInt(high) && low.Type() == high.Type(), "inrange takes two integers")
		c.require(low.Bits().SLT(high.Bits()), "inrange must end after it starts")
	}
}

func (c *checker) ptrAuth(k *ir.Constant) {
	operands := k.Operands()
	c.require(2 <= len(operands) && len(operands) <= 5, "ptrauth takes from 2 to 5 operands")
	for i, operand := range operands {
		switch i {
		case 1:
			c.require(isIntOfWidth(operand, 32), "the key of ptrauth must be an i32 constant")
		case 2:
			c.require(isIntOfWidth(operand, 64), "the discriminator of ptrauth must be an i64 constant")
		default:
			c.require(operand.Type().IsPointer(), "this operand of ptrauth must be a pointer")
		}
	}
	c.expect("ptrauth", k.Type(), operands[0].Type())
}

// constantOf returns v if it is a constant of the given kind, and otherwise nil.
func constantOf(v ir.Value, kind ir.ConstantKind) *ir.Constant {
	if k, ok := v.(*ir.Constant); ok && k != nil && k.Kind() == kind {
		return k
	}
	return nil
}

func isLiteralInt(v ir.Value) bool { return constantOf(v, ir.IntConst) != nil }

func isIntOfWidth(v ir.Value, width int) bool { return isLiteralInt(v) && v.Type().Width() == width }

// literal returns the low bits of an integer constant.
func literal(v ir.Value) uint64 { return v.(*ir.Constant).Bits().Uint64() }

// stripCasts returns the pointer that casts, and getelementptrs that add nothing, are applied to.
func stripCasts(k *ir.Constant) *ir.Constant {
	for k.Op() == ir.BitCast || k.Op() == ir.AddrSpaceCast || k.Op() == ir.GetElementPtr && addsNothing(k) {
		k = k.Operands()[0]
	}
	return k
}

func addsNothing(gep *ir.Constant) bool {
	for _, index := range gep.Operands()[1:] {
		if !index.IsZero() {
			return false
		}
	}
	return true
}
