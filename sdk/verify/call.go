package verify

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

func (c *checker) call(in *ir.Instruction) {
	signature := in.SourceType()
	c.require(signature.Kind() == ir.FunctionType, "a call needs a function type")
	c.require(in.NumOperands() > 0 && in.Callee().Type().IsPointer(), "the callee must be a pointer")
	c.expect("the call", in.Type(), signature.Result())
	if in.Op() != ir.Call {
		c.callEdges(in)
	}
	args := in.Args()
	c.callArguments(signature, args)

	callee := ir.AsGlobal(in.Callee())
	if callee != nil && !callee.IsFunction() {
		callee = nil
	}
	if in.HasBundles() {
		c.bundles(in)
	}
	asm := constantOf(in.Callee(), ir.InlineAsmConst)
	isIntrinsic := callee != nil && callee.IsIntrinsic()
	if attrs := in.Attrs(); attrs != nil {
		c.attrList(attrs, signature, len(args), func(i int) *ir.Type { return args[i].Type() })
		c.callAttrs(in, callee, isIntrinsic || asm != nil)
	}
	c.passing(in, callee, args)
	if cc := in.CallConv(); cc != ir.CallConvC {
		c.callConv(cc)
		c.require(!conventionOf(cc).entryPoint, "a function with this calling convention cannot be called")
	}
	switch {
	case isIntrinsic:
		c.intrinsicCall(in, callee, args)
	case asm != nil:
		c.asmCall(in, asm.Asm())
	default:
		c.require(in.Op() != ir.CallBr, "callbr is for inline assembly")
		c.ordinarySignature(signature)
	}
	if in.Has(ir.MustTail) {
		c.mustTail(in, isIntrinsic)
	}
	if in.HasAttr(ir.AttrConvergent) {
		c.convergent(in)
	}
}

func (c *checker) callEdges(in *ir.Instruction) {
	if in.Op() == ir.CallBr {
		c.require(in.NumSuccs() > 0, "callbr needs a default destination")
	} else {
		c.require(in.NumSuccs() == 2, "invoke needs a normal and an unwind destination")
		c.require(in.Succ(1).IsPad(), "invoke must unwind to an exception pad")
	}
	for _, operand := range in.Operands()[:in.NumOperands()-in.NumSuccs()] {
		c.require(operand.Type().Kind() != ir.LabelType, "a block cannot be an argument")
	}
}

func (c *checker) callArguments(signature *ir.Type, args []ir.Value) {
	params := signature.Params()
	if len(args) < len(params) || len(args) > len(params) && !signature.IsVariadic() {
		c.fail("the call has %d arguments, but its function type has %d parameters", len(args), len(params))
	}
	for i, param := range params {
		if t := args[i].Type(); t != param && param.Kind() != ir.MetadataType {
			c.fail("argument %d has type %s, but must have type %s", i+1, t, param)
		}
		if param.Kind() == ir.AMXType {
			_, isConstant := args[i].(*ir.Constant)
			c.require(!isConstant, "an x86_amx argument cannot be a constant")
		}
	}
}

// ordinarySignature checks the type of a function that is not an intrinsic.
func (c *checker) ordinarySignature(signature *ir.Type) {
	for i, t := range signature.Subtypes() {
		if t.Kind() == ir.MetadataType || t.IsTokenLike() || t.Kind() == ir.AMXType && (i == 0 || c.in == nil) {
			c.fail("only an intrinsic can take or return %s", t)
		}
		if c.in != nil && t.IsVector() {
			c.require(c.mod.Layout().ABIAlign(t) <= maxAlign, "the alignment of an argument or result is too large")
		}
	}
}

func (c *checker) callAttrs(in *ir.Instruction, callee *ir.Global, builtIn bool) {
	attrs := in.Attrs()
	if attrs.Function().Has(ir.AttrSpeculatable) {
		c.require(callee != nil && callee.HasAttr(ir.AttrSpeculatable), "a call is speculatable only if its callee is")
	}
	if attrs.Function().Has(ir.AttrPreallocated) {
		c.require(in.IntrinsicName() == "llvm.call.preallocated.arg",
			"only a call to llvm.call.preallocated.arg can be preallocated")
	}
	fixed := len(in.SourceType().Params())
	for i, set := range attrs.Params() {
		if set.Has(ir.AttrImmArg) {
			c.require(callee != nil && callee.Attrs.Param(i).Has(ir.AttrImmArg),
				"an argument is immarg only if its parameter is")
		}
		c.require(builtIn || !set.Has(ir.AttrElementType), "elementtype is for intrinsics and inline assembly")
		if i >= fixed && set.Has(ir.AttrSRet) {
			c.require(in.IntrinsicName() == "llvm.experimental.gc.statepoint", "a variadic argument cannot be sret")
		}
	}
}

// passing checks the arguments that an attribute, on the call or on the callee, makes demands of.
func (c *checker) passing(in *ir.Instruction, callee *ir.Global, args []ir.Value) {
	var declared *ir.AttrList
	if callee != nil && callee.ValueType == in.SourceType() {
		declared = callee.Attrs
	}
	for i := range min(len(args), max(len(in.Attrs().Params()), len(declared.Params()))) {
		own, inherited, arg := in.Attrs().Param(i), declared.Param(i), args[i]
		if inherited.Has(ir.AttrImmArg) {
			c.immediate(arg, inherited)
		}
		if own.Has(ir.AttrSwiftError) || inherited.Has(ir.AttrSwiftError) {
			c.require(isSwiftError(arg), "a swifterror argument must be a swifterror alloca or parameter")
		}
		if own.Has(ir.AttrInAlloca) || inherited.Has(ir.AttrInAlloca) {
			alloca := ir.AsOp(arg, ir.Alloca)
			c.require(alloca == nil || alloca.Has(ir.InAlloca), "an inalloca argument must come from an inalloca alloca")
		}
		if own.Has(ir.AttrPreallocated) || inherited.Has(ir.AttrPreallocated) {
			_, bundled := bundleInputs(in, "preallocated")
			c.require(bundled != in.Has(ir.MustTail), "a preallocated argument needs either a preallocated bundle or musttail")
		}
	}
}

func (c *checker) immediate(arg ir.Value, attrs *ir.AttrSet) {
	c.require(isLiteralInt(arg) || constantOf(arg, ir.FloatConst) != nil, "an immarg argument must be a literal number")
	if allowed, ok := attrs.Get(ir.AttrRange); ok {
		low, high := allowed.Bounds[0], allowed.Bounds[1]
		c.require(arg.(*ir.Constant).Bits().Sub(low).ULT(high.Sub(low)), "an immarg argument is out of its range")
	}
}

func isSwiftError(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Argument:
		return v.Attrs().Has(ir.AttrSwiftError)
	case *ir.Instruction:
		return v.Has(ir.SwiftError) || v.Op() == ir.GetElementPtr || v.Op() == ir.BitCast
	}
	return false
}

// abiAttrs decide where an argument is passed.
var abiAttrs = []ir.AttrKind{
	ir.AttrSRet, ir.AttrByVal, ir.AttrInAlloca, ir.AttrInReg, ir.AttrAlignStack, ir.AttrSwiftSelf,
	ir.AttrSwiftAsync, ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrByRef,
}

func (c *checker) mustTail(in *ir.Instruction, isIntrinsic bool) {
	caller, callee := c.fn.ValueType, in.SourceType()
	c.require(constantOf(in.Callee(), ir.InlineAsmConst) == nil, "inline assembly cannot be a musttail call")
	c.require(caller.IsVariadic() == callee.IsVariadic() && caller.Result() == callee.Result() && c.fn.CallConv == in.CallConv(),
		"a musttail call must match its caller in result, calling convention and varargs")
	c.tailPosition(in)

	if cc := in.CallConv(); cc == ir.CallConvTail || cc == ir.CallConvSwiftTail {
		c.require(!caller.IsVariadic(), "a musttail call with this convention cannot be variadic")
		for _, set := range slices.Concat(c.fn.Attrs.Params(), in.Attrs().Params()) {
			if countAttrs(set, ir.AttrInAlloca, ir.AttrInReg, ir.AttrSwiftError, ir.AttrPreallocated, ir.AttrByRef) > 0 {
				c.fail("a musttail call with %s cannot pass inalloca, inreg, swifterror, preallocated or byref", cc)
			}
		}
		return
	}
	c.require(isIntrinsic || caller == callee, "a musttail call must have the parameters of its caller")
	for i := range caller.Params() {
		for _, kind := range abiAttrs {
			theirs, theyHave := c.fn.Attrs.Param(i).Get(kind)
			ours, weHave := in.Attrs().Param(i).Get(kind)
			if theyHave != weHave || theirs.Type != ours.Type || theirs.Int != ours.Int {
				c.fail("a musttail call and its caller must agree on %s for parameter %d", kind, i+1)
			}
		}
	}
}

func (c *checker) tailPosition(call *ir.Instruction) {
	result, next := call, call.Next()
	if next.Op() == ir.BitCast && next.Operand(0) == ir.Value(call) {
		result, next = next, next.Next()
	}
	c.require(next.Op() == ir.Ret, "a musttail call must be followed by ret")
	for _, returned := range next.Operands() {
		k, isConstant := returned.(*ir.Constant)
		c.require(returned == ir.Value(result) || isConstant && k.IsUndefOrPoison(),
			"the result of a musttail call must be returned")
	}
}

func bundleInputs(call *ir.Instruction, tag string) ([]ir.Value, bool) {
	for _, bundle := range call.Bundles() {
		if bundle.Tag == tag {
			return bundle.Inputs, true
		}
	}
	return nil, false
}

// singleBundles are the tags that a call can have only once.
var singleBundles = []string{
	"deopt", "gc-transition", "gc-live", "funclet", "cfguardtarget", "ptrauth", "kcfi", "preallocated",
	"clang.arc.attachedcall", "convergencectrl",
}

func (c *checker) bundles(in *ir.Instruction) {
	var seen uint
	for _, bundle := range in.Bundles() {
		if i := slices.Index(singleBundles, bundle.Tag); i >= 0 {
			if seen&(1<<i) != 0 {
				c.fail("a call can have only one %q bundle", bundle.Tag)
			}
			seen |= 1 << i
		}
		for _, input := range bundle.Inputs {
			g := ir.AsGlobal(input)
			c.require(g == nil || !g.IsIntrinsic() || bundle.Tag == "clang.arc.attachedcall", "an intrinsic has no address")
		}
		if !bundleSuits(in, bundle.Tag, bundle.Inputs) {
			c.fail("the %q bundle does not suit this call, or has the wrong inputs", bundle.Tag)
		}
	}
}

func bundleSuits(call *ir.Instruction, tag string, inputs []ir.Value) bool {
	switch tag {
	case "funclet":
		return len(inputs) == 1 && isFunclet(inputs[0])
	case "cfguardtarget":
		return len(inputs) == 1
	case "ptrauth":
		return len(inputs) == 2 && isIntOfWidth(inputs[0], 32) && inputs[1].Type().IsInt() && inputs[1].Type().Width() == 64 &&
			call.CalledFunction() == nil
	case "kcfi":
		return len(inputs) == 1 && isIntOfWidth(inputs[0], 32)
	case "preallocated":
		return len(inputs) == 1 && intrinsicNameOf(inputs[0]) == "llvm.call.preallocated.setup"
	case "convergencectrl":
		return len(inputs) == 1 && isConvergenceToken(intrinsicNameOf(inputs[0]))
	case "clang.arc.attachedcall":
		return len(inputs) == 1 && ir.AsGlobal(inputs[0]) != nil &&
			(call.Type().IsPointer() || call.Type().IsVoid() && call.HasAttr(ir.AttrNoReturn))
	}
	return true
}

func intrinsicNameOf(v ir.Value) string {
	if in, ok := v.(*ir.Instruction); ok {
		return in.IntrinsicName()
	}
	return ""
}

// A convergenceStyle says whether a function's convergent calls are tied to tokens. It cannot mix the two.
type convergenceStyle uint8

const (
	uncontrolled convergenceStyle = iota + 1
	controlled
)

const (
	convergenceEntry  = "llvm.experimental.convergence.entry"
	convergenceAnchor = "llvm.experimental.convergence.anchor"
	convergenceLoop   = "llvm.experimental.convergence.loop"
)

func isConvergenceToken(intrinsic string) bool {
	return intrinsic == convergenceEntry || intrinsic == convergenceAnchor || intrinsic == convergenceLoop
}

func (c *checker) convergent(in *ir.Instruction) {
	_, hasToken := bundleInputs(in, "convergencectrl")
	style, name := uncontrolled, in.IntrinsicName()
	if hasToken || isConvergenceToken(name) {
		style = controlled
	}
	c.require(c.convergence == 0 || c.convergence == style, "a function cannot mix convergent calls with and without tokens")
	c.convergence = style
	if isConvergenceToken(name) {
		c.require(hasToken == (name == convergenceLoop),
			"of the convergence intrinsics, loop takes a token and the others do not")
	}
	if name == convergenceEntry {
		c.require(c.fn.HasAttr(ir.AttrConvergent) && in.Block() == c.fn.Entry(),
			"the entry token belongs in the entry block of a convergent function")
	}
}
