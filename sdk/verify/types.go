package verify

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

const (
	maxAddrSpace = 1<<24 - 1
)

func (c *checker) typ(t *ir.Type) {
	if !ir.Verified(t) {
		c.newType(t)
	}
}

func (c *checker) newType(t *ir.Type) {
	c.require(t.Module() == c.mod, "a type belongs to another module")
	c.require(t.Depth() <= ir.MaxDepth, "a type is nested too deeply")
	for _, sub := range t.Subtypes() {
		c.typ(sub)
	}
	switch t.Kind() {
	case ir.IntType:
		c.require(1 <= t.Width() && t.Width() <= ir.MaxIntWidth, "an integer type must have from 1 to 8388608 bits")
	case ir.PointerType:
		c.require(t.AddrSpace() <= maxAddrSpace, "an address space must fit in 24 bits")
	case ir.VectorType:
		c.require(1 <= t.Len() && t.Len() <= ir.MaxLanes, "a vector must have from 1 to 65536 lanes")
		if lane := t.Elem(); !lane.IsInt() && !lane.IsFloat() && !lane.IsPointer() && !isLaneTarget(lane) {
			c.fail("a vector cannot hold %s", lane)
		}
	case ir.ArrayType:
		if !isMemberType(t.Elem()) || t.Elem().Kind() == ir.AMXType {
			c.fail("an array cannot hold %s", t.Elem())
		}
	case ir.StructType:
		c.name(t.Name())
		for _, field := range t.Fields() {
			if !isMemberType(field) {
				c.fail("a struct cannot hold %s", field)
			}
		}
	case ir.FunctionType:
		c.signature(t)
	case ir.TargetType:
		c.targetType(t)
	default:
		c.require(ir.VoidType <= t.Kind() && t.Kind() <= ir.PPCFP128Type, "unknown kind of type")
		c.require(t == c.mod.Primitive(t.Kind()), "a primitive type cannot have parameters")
	}
	ir.MarkVerified(t)
}

func (c *checker) signature(t *ir.Type) {
	if result := t.Result(); !result.IsVoid() && !isValueType(result) {
		c.fail("a function cannot return %s", result)
	}
	for _, param := range t.Params() {
		if !isValueType(param) && param.Kind() != ir.MetadataType || param.IsOpaque() {
			c.fail("a function cannot take %s", param)
		}
	}
}

// targetArity holds how many types and integers some target types take.
var targetArity = map[string][2]int{"aarch64.svcount": {0, 0}, "riscv.vector.tuple": {1, 1}, "amdgcn.named.barrier": {0, 1}}

func (c *checker) targetType(t *ir.Type) {
	types, ints := t.TargetParams()
	if want, ok := targetArity[t.Name()]; ok && want != [2]int{len(types), len(ints)} {
		c.fail("target type %s takes %d type and %d integer parameters", t.Name(), want[0], want[1])
	}
}

func isLaneTarget(t *ir.Type) bool {
	return t.Kind() == ir.TargetType && t.Name() == "llvm.test.vectorelement"
}

// isValueType reports whether an instruction can compute a t.
func isValueType(t *ir.Type) bool {
	switch t.Kind() {
	case ir.VoidType, ir.LabelType, ir.MetadataType, ir.FunctionType:
		return false
	}
	return true
}

func isMemberType(t *ir.Type) bool { return isValueType(t) && !isToken(t) }

func isToken(t *ir.Type) bool { return t.Kind() == ir.TokenType }

func isInts(t *ir.Type) bool     { return t.Scalar().IsInt() }
func isFloats(t *ir.Type) bool   { return t.Scalar().IsFloat() }
func isPointers(t *ir.Type) bool { return t.Scalar().IsPointer() }
func isI32(t *ir.Type) bool      { return t.IsInt() && t.Width() == 32 }

// sameShape reports whether a and b are both scalars, or vectors of as many lanes.
func sameShape(a, b *ir.Type) bool {
	if !a.IsVector() || !b.IsVector() {
		return a.IsVector() == b.IsVector()
	}
	return a.Len() == b.Len() && a.IsScalable() == b.IsScalable()
}

// isFloatData reports whether t can have fast-math flags and nofpclass: it is
// floating point, in arrays to any depth or in a literal struct of one type.
func isFloatData(t *ir.Type) bool {
	if t.IsStruct() {
		fields := t.Fields()
		return !t.IsIdentified() && len(fields) > 0 && isFloats(fields[0]) &&
			!slices.ContainsFunc(fields, func(field *ir.Type) bool { return field != fields[0] })
	}
	for t.IsArray() {
		t = t.Elem()
	}
	return isFloats(t)
}

// typeFacts are what takes a walk through a type to find out.
type typeFacts uint8

const (
	factsKnown typeFacts = 1 << iota
	unsized
	holdsScalable
	notForGlobals
	notForAllocas
)

// is reports whether a well-formed type has any of the facts.
func (c *checker) is(t *ir.Type, facts typeFacts) bool { return c.factsOf(t)&facts != 0 }

func (c *checker) factsOf(t *ir.Type) typeFacts {
	if facts := c.facts.Get(t); facts != 0 {
		return facts
	}
	return c.findFacts(t)
}

func (c *checker) findFacts(t *ir.Type) typeFacts {
	facts := factsKnown
	switch {
	case t.IsAggregate():
		for _, member := range t.Subtypes() {
			facts |= c.factsOf(member)
		}
	case t.Kind() == ir.TargetType:
		facts |= targetFacts(t.Name())
	}
	if layout := c.mod.Layout(); !layout.IsSized(t) {
		facts |= unsized
	} else if layout.SizeInBits(t).Scalable {
		facts |= holdsScalable
	}
	c.facts.Set(t, facts)
	return facts
}

// targetFacts says where a target type cannot be stored.
func targetFacts(name string) typeFacts {
	switch name {
	case "spirv.IntegralConstant", "spirv.Literal":
		return notForGlobals | notForAllocas
	case "aarch64.svcount", "riscv.vector.tuple", "llvm.test.vectorelement":
		return notForGlobals
	case "amdgcn.named.barrier", "spirv.Padding", "dx.Padding":
		return notForAllocas
	}
	if strings.HasPrefix(name, "spirv.") || strings.HasPrefix(name, "dx.") {
		return 0
	}
	return notForGlobals | notForAllocas
}

func (c *checker) requireSized(t *ir.Type, action string) {
	if c.is(t, unsized) {
		c.fail("cannot %s %s, which has no size", action, t)
	}
}

// expect requires that what has the type want.
func (c *checker) expect(what string, got, want *ir.Type) {
	if got != want {
		c.mismatch(what, got, want)
	}
}

// mismatch stays out of line so that expect can be inlined.
//
//go:noinline
func (c *checker) mismatch(what string, got, want *ir.Type) {
	c.fail("%s has type %s, but must have type %s", what, got, want)
}
