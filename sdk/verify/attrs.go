package verify

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

func countAttrs(set *ir.AttrSet, kinds ...ir.AttrKind) (count int) {
	for _, kind := range kinds {
		if set.Has(kind) {
			count++
		}
	}
	return count
}

// attrList checks the attributes of a function or a call, which has count parameters or arguments.
func (c *checker) attrList(list *ir.AttrList, signature *ir.Type, count int, typeOf func(int) *ir.Type) {
	if !ir.Verified(list) {
		c.newAttrList(list)
	}
	c.require(len(list.Params()) <= count, "there are attributes past the last parameter")
	c.attrsSuit(list.Result(), signature.Result())
	for i, set := range list.Params() {
		if set == nil {
			continue
		}
		t := typeOf(i)
		c.attrsSuit(set, t)
		c.require(!set.Has(ir.AttrInAlloca) || i == count-1, "inalloca must be on the last parameter")
		c.require(!set.Has(ir.AttrSRet) || i < 2 || i >= len(signature.Params()),
			"sret must be on the first or second parameter")
		if set.Has(ir.AttrReturned) {
			result := signature.Result()
			c.require(t == result || primitiveBits(t) == primitiveBits(result) && primitiveBits(t) != 0,
				"a returned parameter must have the type of the result")
		}
	}
	if size, ok := list.Function().Get(ir.AttrAllocSize); ok {
		params := signature.Params()
		isIntParam := func(i uint64) bool { return i < uint64(len(params)) && params[i].IsInt() }
		elementSize, elements := size.Int>>32, size.Int&math.MaxUint32
		c.require(isIntParam(elementSize) && (elements == math.MaxUint32 || isIntParam(elements)),
			"allocsize must name integer parameters")
	}
}

func (c *checker) attrsSuit(set *ir.AttrSet, t *ir.Type) {
	attrs := set.All()
	for i := range attrs {
		if !attrSuits(&attrs[i], t) {
			c.fail("the attribute %s does not apply to %s", attrs[i].Kind, t)
		}
	}
}

func attrSuits(a *ir.Attr, t *ir.Type) bool {
	switch a.Kind {
	case ir.AttrNoUndef:
		return !t.IsVoid()
	case ir.AttrSignExt, ir.AttrZeroExt, ir.AttrAllocAlign:
		return t.IsInt()
	case ir.AttrRange:
		return isInts(t) && t.Scalar().Width() == a.Bounds[0].Width()
	case ir.AttrNoFPClass:
		return isFloatData(t)
	case ir.AttrAlign:
		return isPointers(t)
	case ir.AttrNoAlias, ir.AttrNonNull, ir.AttrReadNone, ir.AttrReadOnly, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull,
		ir.AttrWritable, ir.AttrDeadOnUnwind, ir.AttrDeadOnReturn, ir.AttrInitializes, ir.AttrCaptures, ir.AttrNest,
		ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrInAlloca, ir.AttrByVal, ir.AttrSRet, ir.AttrByRef,
		ir.AttrElementType, ir.AttrAllocPtr:
		return t.IsPointer()
	}
	return true
}

// singularAttrs can be on only one parameter of a function.
var singularAttrs = []ir.AttrKind{ir.AttrNest, ir.AttrReturned, ir.AttrSRet, ir.AttrSwiftSelf, ir.AttrSwiftAsync, ir.AttrSwiftError}

// newAttrList checks what holds of a list whatever the types that it is used with.
func (c *checker) newAttrList(list *ir.AttrList) {
	fn := list.Function()
	c.attrSet(fn, ir.AttrKind.OnFunction, "a function")
	c.attrSet(list.Result(), ir.AttrKind.OnReturn, "a result")
	for _, set := range list.Params() {
		c.attrSet(set, ir.AttrKind.OnParam, "a parameter")
		if memory, ok := fn.Get(ir.AttrMemory); ok && set.Has(ir.AttrWritable) {
			c.require(ir.MemoryEffects(memory.Int).Access(ir.ArgMem)&ir.AccessWrite != 0,
				"a writable parameter needs memory(argmem: write)")
		}
	}
	for _, kind := range singularAttrs {
		has := func(set *ir.AttrSet) bool { return set.Has(kind) }
		if i := slices.IndexFunc(list.Params(), has); i >= 0 && slices.ContainsFunc(list.Params()[i+1:], has) {
			c.fail("only one parameter can be %s", kind)
		}
	}
	ir.MarkVerified(list)
}

func (c *checker) attrSet(set *ir.AttrSet, allowed func(ir.AttrKind) bool, place string) {
	if set == nil {
		return
	}
	attrs := set.All()
	for i := range attrs {
		a := &attrs[i]
		if !allowed(a.Kind) {
			c.fail("the attribute %s does not apply to %s", a.Kind, place)
		}
		if a.Kind == ir.AttrString && allowed(ir.AttrNoUnwind) {
			c.stringAttr(set, a.Key, a.Value)
		}
	}
	if !ir.Verified(set) {
		c.newAttrSet(set)
	}
}

// exclusiveAttrs lists groups of attributes of which a set can have only one.
var exclusiveAttrs = [][]ir.AttrKind{
	{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrNest, ir.AttrByRef, ir.AttrSRet},
	{ir.AttrByVal, ir.AttrInAlloca, ir.AttrPreallocated, ir.AttrNest, ir.AttrByRef, ir.AttrInReg},
	{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWriteOnly},
	{ir.AttrReadNone, ir.AttrReadOnly, ir.AttrWritable},
	{ir.AttrInAlloca, ir.AttrReadOnly},
	{ir.AttrSRet, ir.AttrReturned},
	{ir.AttrZeroExt, ir.AttrSignExt},
	{ir.AttrNoInline, ir.AttrAlwaysInline},
	{ir.AttrOptNone, ir.AttrOptDebug, ir.AttrOptSize},
	{ir.AttrOptNone, ir.AttrOptDebug, ir.AttrMinSize},
	{ir.AttrSanitizeRealtime, ir.AttrSanitizeRealtimeBlocking},
}

func (c *checker) newAttrSet(set *ir.AttrSet) {
	for _, a := range set.All() {
		if a.Type != nil {
			c.typ(a.Type)
		}
		if !c.validArgument(a) {
			c.fail("the attribute %s has an invalid argument", a.Kind)
		}
	}
	for _, group := range exclusiveAttrs {
		if countAttrs(set, group...) > 1 {
			present := slices.DeleteFunc(slices.Clone(group), func(kind ir.AttrKind) bool { return !set.Has(kind) })
			c.fail("the attributes %s and %s exclude each other", present[0], present[1])
		}
	}
	c.require(!set.Has(ir.AttrOptNone) || set.Has(ir.AttrNoInline), "optnone needs noinline")
	if set.Has(ir.AttrImmArg) {
		c.require(len(set.All()) == countAttrs(set, ir.AttrImmArg, ir.AttrRange),
			"immarg excludes all other attributes but range")
	}
	ir.MarkVerified(set)
}

func (c *checker) validArgument(a ir.Attr) bool {
	const allCaptures = 0xff
	high, low := a.Int>>32, a.Int&math.MaxUint32
	switch a.Kind.Form() {
	case ir.AttrFormType:
		return a.Type != nil && c.validPointee(a.Kind, a.Type)
	case ir.AttrFormInt:
		return a.Int != 0
	case ir.AttrFormAlign, ir.AttrFormAlignStack:
		return isPowerOfTwo(a.Int) && a.Int <= maxAlign
	case ir.AttrFormAllocKind:
		return validAllocKind(a.Int)
	case ir.AttrFormAllocSize:
		return high != low
	case ir.AttrFormCaptures:
		const address, provenance = 0x22, 0x88 // each implies the bit below it
		return a.Int <= allCaptures && (a.Int&(address|provenance))>>1&^a.Int == 0
	case ir.AttrFormMemory:
		return a.Int <= uint64(ir.MemoryReadWrite)
	case ir.AttrFormFPClass:
		return a.Int != 0 && a.Int <= allFPClasses
	case ir.AttrFormUWTable:
		_, known := ir.AttrFormUWTable.Keywords().Name(a.Int)
		return known
	case ir.AttrFormVScaleRange:
		return a.Int == 0 || isPowerOfTwo(high) && (low == 0 || isPowerOfTwo(low) && high <= low)
	case ir.AttrFormRange:
		return len(a.Bounds) == 2 && a.Bounds[0].Width() == a.Bounds[1].Width() && (a.Bounds[0] != a.Bounds[1] || a.Bounds[0].IsZero())
	case ir.AttrFormRangeList:
		for i, bound := range a.Bounds {
			if bound.Width() != 64 || i > 0 && bound.SLE(a.Bounds[i-1]) {
				return false
			}
		}
		return len(a.Bounds) > 0 && len(a.Bounds)%2 == 0
	}
	return true
}

func (c *checker) validPointee(kind ir.AttrKind, t *ir.Type) bool {
	switch {
	case kind == ir.AttrElementType || kind == ir.AttrSRet:
		return !t.IsVoid()
	case c.is(t, unsized) || kind == ir.AttrByVal && c.is(t, notForAllocas):
		return false
	}
	return c.mod.Layout().AllocSize(t).Min < 1<<32
}

func validAllocKind(kind uint64) bool {
	const alloc, realloc, free, uninitialized, zeroed, aligned = 1, 2, 4, 8, 16, 32
	action := kind &^ (uninitialized | zeroed | aligned)
	return kind == free || (action == alloc || action == realloc) && kind&(uninitialized|zeroed) != uninitialized|zeroed
}

var (
	booleanValues = []string{"", "true", "false"}
	denormalModes = []string{"", "ieee", "preserve-sign", "positive-zero", "dynamic"}
)

// stringAttrValues lists the values that some "key"="value" attributes of functions can have.
var stringAttrValues = map[string][]string{
	"less-precise-fpmad": booleanValues, "no-infs-fp-math": booleanValues, "no-nans-fp-math": booleanValues,
	"no-signed-zeros-fp-math": booleanValues, "no-jump-tables": booleanValues, "no-inline-line-tables": booleanValues,
	"profile-sample-accurate": booleanValues, "use-sample-profile": booleanValues, "loader-replaceable": booleanValues,
	"branch-target-enforcement": booleanValues, "branch-protection-pauth-lr": booleanValues, "guarded-control-stack": booleanValues,

	"frame-pointer":           {"all", "non-leaf", "non-leaf-no-reserve", "none", "reserved"},
	"sign-return-address":     {"none", "all", "non-leaf"},
	"sign-return-address-key": {"a_key", "b_key"},
}

// exclusiveStringAttrs lists groups of keys of which a function can have only one.
var exclusiveStringAttrs = [][]string{
	{"aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible"},
	{"aarch64_new_za", "aarch64_in_za", "aarch64_out_za", "aarch64_inout_za", "aarch64_preserves_za", "aarch64_za_state_agnostic"},
	{"aarch64_new_zt0", "aarch64_in_zt0", "aarch64_out_zt0", "aarch64_inout_zt0", "aarch64_preserves_zt0", "aarch64_za_state_agnostic"},
}

func (c *checker) stringAttr(set *ir.AttrSet, key, value string) {
	if !validStringAttr(key, value) {
		c.fail("the attribute %q cannot be %q", key, value)
	}
	for _, group := range exclusiveStringAttrs {
		if !slices.Contains(group, key) {
			continue
		}
		for _, other := range group {
			if _, ok := set.Value(other); ok && other != key {
				c.fail("the attributes %q and %q exclude each other", key, other)
			}
		}
	}
}

func validStringAttr(key, value string) bool {
	switch key {
	case "patchable-function-prefix", "patchable-function-entry", "warn-stack-size":
		_, err := strconv.ParseUint(value, 10, 32)
		return err == nil
	case "alloc-variant-zeroed", "patchable-function-entry-section":
		return value != ""
	case "denormal-fp-math", "denormal-fp-math-f32":
		output, input, _ := strings.Cut(value, ",")
		return slices.Contains(denormalModes, output) && slices.Contains(denormalModes, input)
	}
	values, restricted := stringAttrValues[key]
	return !restricted || slices.Contains(values, value)
}
