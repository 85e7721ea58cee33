package verify

import (
	"math"
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

func (c *checker) intrinsicCall(in *ir.Instruction, callee *ir.Global, args []ir.Value) {
	c.expect("the intrinsic", callee.ValueType, in.SourceType())
	x := callee.Intrinsic()
	if x == nil {
		return
	}
	if !x.Accepts(callee.ValueType) {
		c.fail("%s cannot have type %s", x.Name, callee.ValueType)
	}
	for i, arg := range args {
		if x.IsImmArg(i) {
			c.immediate(arg, nil)
		}
	}
	if in.Op() != ir.Call && (in.Op() == ir.CallBr || !canInvoke(x.Name)) {
		c.fail("%s can only be called with call", x.Name)
	}
	name := strings.TrimPrefix(x.Name, "llvm.")
	switch family, rest, _ := strings.Cut(name, "."); family {
	case "lifetime":
		c.require(ir.AsOp(args[0], ir.Alloca) != nil || constantOf(args[0], ir.PoisonConst) != nil,
			"only an alloca has a lifetime")
	case "vector":
		c.vectorIntrinsic(rest, in.Type(), args)
	case "vp":
		c.predicatedIntrinsic(rest, in.Type(), args)
	case "matrix":
		c.matrixIntrinsic(rest, in.Type(), args)
	case "experimental":
		c.experimentalIntrinsic(rest, in, args)
	default:
		c.arithmeticIntrinsic(name, in.Type(), args)
		c.runtimeIntrinsic(name, in, args)
	}
}

var invocablePrefixes = []string{
	"llvm.donothing", "llvm.fake.use", "llvm.seh.", "llvm.coro.resume", "llvm.coro.destroy", "llvm.coro.await.suspend.",
	"llvm.experimental.patchpoint", "llvm.experimental.gc.statepoint",
}

func canInvoke(name string) bool {
	return slices.ContainsFunc(invocablePrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func (c *checker) requireSameShape(a, b *ir.Type) {
	c.require(sameShape(a, b), "the argument and the result must have as many lanes")
}

// requireWord checks that v is a metadata string, and one of the words after the prefix.
func (c *checker) requireWord(v ir.Value, what, prefix string, words []string) {
	n, _ := v.(*ir.Metadata)
	if word, ok := strings.CutPrefix(n.Text(), prefix); !ok || !slices.Contains(words, word) {
		c.fail("%q is not a valid %s", n.Text(), what)
	}
}

var (
	roundingModes      = []string{"dynamic", "tonearest", "tonearestaway", "downward", "upward", "towardzero"}
	exceptionBehaviors = []string{"ignore", "maytrap", "strict"}
	floatPredicates    = []string{"oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"}
	intPredicates      = []string{"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"}
)

const allFPClasses = 0x3ff

func (c *checker) arithmeticIntrinsic(name string, result *ir.Type, args []ir.Value) {
	switch name {
	case "bswap":
		c.require(result.Scalar().Width()%16 == 0, "bswap needs an even number of bytes")
	case "smul.fix", "smul.fix.sat", "sdiv.fix", "sdiv.fix.sat":
		c.require(literal(args[2]) < uint64(result.Scalar().Width()), "the scale must be less than the width")
	case "umul.fix", "umul.fix.sat", "udiv.fix", "udiv.fix.sat":
		c.require(literal(args[2]) <= uint64(result.Scalar().Width()), "the scale cannot exceed the width")
	case "scmp", "ucmp":
		c.require(result.Scalar().Width() >= 2, "a three-way comparison needs a result of two bits at least")
		c.requireSameShape(args[0].Type(), result)
	case "lrint", "llrint", "lround", "llround":
		c.requireSameShape(args[0].Type(), result)
	case "is.fpclass":
		c.require(literal(args[1]) <= allFPClasses, "the mask has bits that are no floating-point class")
	case "fptrunc.round":
		c.requireWord(args[1], "static rounding mode", "round.", roundingModes[1:])
	case "get.active.lane.mask":
		c.require(result.Elem().IsBool(), "a lane mask is a vector of i1")
	case "stepvector":
		c.require(result.Elem().IsInt() && result.Elem().Width() >= 8, "stepvector yields integers of 8 bits at least")
	case "ptrmask":
		c.require(isPointers(result), "ptrmask works on pointers")
		c.requireSameShape(args[1].Type(), result)
		c.require(c.isIndexOf(args[1].Type(), result), "the mask must be as wide as the pointer's index")
	}
}

func (c *checker) runtimeIntrinsic(name string, in *ir.Instruction, args []ir.Value) {
	switch name {
	case "assume":
		c.assumptions(in)
	case "prefetch":
		c.require(literal(args[1]) < 2 && literal(args[2]) < 4 && literal(args[3]) < 2,
			"an argument of prefetch is out of range")
	case "va_start":
		c.require(c.fn.ValueType.IsVariadic(), "va_start needs a variadic function")
	case "gcroot", "gcread", "gcwrite":
		c.require(c.fn.GC != "", "the function does not name a garbage collector")
	case "threadlocal.address":
		g := ir.AsGlobal(args[0])
		c.require(g != nil && g.ThreadLocal != ir.NotThreadLocal, "the argument must be a thread_local global")
	case "localescape":
		c.require(in.Block() == c.fn.Entry() && !c.hasEscape, "localescape can be called once, in the entry block")
		c.hasEscape = true
	case "call.preallocated.arg", "call.preallocated.teardown":
		c.require(intrinsicNameOf(args[0]) == "llvm.call.preallocated.setup",
			"the token must come from llvm.call.preallocated.setup")
		c.require(name != "call.preallocated.arg" || in.HasAttr(ir.AttrPreallocated),
			"the call needs the preallocated attribute")
	case "preserve.array.access.index", "preserve.struct.access.index":
		c.require(in.ArgHasAttr(0, ir.AttrElementType), "the first argument needs elementtype")
	case "memcpy.element.unordered.atomic", "memmove.element.unordered.atomic", "memset.element.unordered.atomic":
		size := literal(args[3])
		c.require(isPowerOfTwo(size), "the size of an element must be a power of two")
		for i, arg := range args[:2] {
			align, _ := in.Attrs().Param(i).Get(ir.AttrAlign)
			c.require(!arg.Type().IsPointer() || align.Int >= size, "a pointer must be aligned to the size of an element")
		}
	}
}

func (c *checker) assumptions(in *ir.Instruction) {
	for _, bundle := range in.Bundles() {
		c.require(in.Arg(0) == c.mod.Bool(true), "an assume with bundles must have the condition true")
		inputs := bundle.Inputs
		var valid bool
		switch kind, isAttr := ir.LookupAttr(bundle.Tag); {
		case bundle.Tag == "separate_storage":
			valid = len(inputs) == 2 && inputs[0].Type().IsPointer() && inputs[1].Type().IsPointer()
		case !isAttr:
			valid = bundle.Tag == "ignore"
		case kind == ir.AttrAlign || kind == ir.AttrDereferenceable:
			valid = (len(inputs) == 2 || len(inputs) == 3 && kind == ir.AttrAlign) &&
				inputs[0].Type().IsPointer() && inputs[1].Type().IsInt() && inputs[len(inputs)-1].Type().IsInt()
		default:
			valid = len(inputs) <= 2
		}
		if !valid {
			c.fail("%q with these inputs is not something that can be assumed", bundle.Tag)
		}
	}
}

// reduction checks the lanes that an operation such as "fadd" or "smax" reduces.
func (c *checker) reduction(operation string, lane *ir.Type) {
	if onFloats := operation[0] == 'f'; onFloats && !lane.IsFloat() || !onFloats && !lane.IsInt() {
		c.fail("cannot reduce %s with %s", lane, operation)
	}
}

func (c *checker) vectorIntrinsic(name string, result *ir.Type, args []ir.Value) {
	if operation, ok := strings.CutPrefix(name, "reduce."); ok {
		c.reduction(operation, result)
	}
	switch name {
	case "extract":
		c.subvector(args[0].Type(), result, literal(args[1]))
	case "insert":
		c.subvector(result, args[1].Type(), literal(args[2]))
	case "splice.left", "splice.right":
		lanes := result.Len()
		if vscale, ok := c.fn.Attrs.Function().Get(ir.AttrVScaleRange); ok {
			lanes *= vscale.Int >> 32
		}
		c.require(literal(args[2]) < lanes || literal(args[2]) == lanes && name == "splice.right",
			"the offset is past the lanes that the vector is known to have")
	case "partial.reduce.add", "partial.reduce.fadd":
		c.require(result.IsVector() && args[1].Type().Len()%result.Len() == 0,
			"the input must have a multiple of the accumulator's lanes")
	}
}

func (c *checker) subvector(whole, part *ir.Type, index uint64) {
	c.expect("a lane of the subvector", part.Elem(), whole.Elem())
	c.require(index%part.Len() == 0, "the index must be a multiple of the subvector's length")
	if whole.IsScalable() == part.IsScalable() {
		c.require(index < whole.Len() && index+part.Len() <= whole.Len(), "the subvector does not fit in the vector")
	}
}

// conversion checks an intrinsic that is named for a cast instruction, and does nothing for any other.
func (c *checker) conversion(name string, from, to *ir.Type) {
	if op, ok := ir.LookupOpcode(name); ok && op.IsCast() && !c.canCast(op, from, to) {
		c.fail("%s cannot convert %s to %s", op, from, to)
	}
}

func (c *checker) predicatedIntrinsic(name string, result *ir.Type, args []ir.Value) {
	first := args[0].Type()
	c.conversion(name, first, result)
	switch name {
	case "fcmp":
		c.requireWord(args[2], "predicate", "", floatPredicates)
	case "icmp":
		c.requireWord(args[2], "predicate", "", intPredicates)
	case "lrint", "llrint":
		c.conversion("fptosi", first, result)
	case "is.fpclass":
		c.arithmeticIntrinsic(name, result, args)
	}
}

func (c *checker) constrainedIntrinsic(name string, in *ir.Instruction, args []ir.Value) {
	if name != "trunc" { // this one rounds
		c.conversion(name, args[0].Type(), in.Type())
	}
	c.requireWord(args[len(args)-1], "exception behaviour", "fpexcept.", exceptionBehaviors)
	switch mode := args[len(args)-2]; {
	case name == "fcmp" || name == "fcmps":
		c.requireWord(mode, "predicate", "", floatPredicates)
	case in.PassesAsMetadata(len(args) - 1):
		c.requireWord(mode, "rounding mode", "round.", roundingModes)
	}
}

func (c *checker) matrixIntrinsic(name string, result *ir.Type, args []ir.Value) {
	last := len(args) - 1
	rows, columns := literal(args[last-1]), literal(args[last])
	switch name {
	case "multiply":
		inner := rows
		rows = literal(args[2])
		c.require(args[0].Type().Len() == rows*inner && args[1].Type().Len() == inner*columns,
			"a factor does not have the size that is given")
	case "column.major.store":
		result = args[0].Type()
	}
	c.require(result.Len() == rows*columns, "the matrix does not have the size that is given")
	c.require(isInts(result) || isFloats(result), "a matrix holds integers or floating-point numbers")
	if stride := args[max(last-3, 0)]; strings.HasPrefix(name, "column.") && isLiteralInt(stride) {
		c.require(literal(stride) >= rows, "the stride cannot be less than the number of rows")
	}
}

func (c *checker) experimentalIntrinsic(name string, in *ir.Instruction, args []ir.Value) {
	if operation, ok := strings.CutPrefix(name, "constrained."); ok {
		c.constrainedIntrinsic(operation, in, args)
	}
	switch name {
	case "noalias.scope.decl":
		list, _ := args[0].(*ir.Metadata)
		c.require(len(list.Operands()) == 1 && c.isScopeList(list), "the argument must be a list of one alias scope")
	case "get.vector.length":
		c.require(literal(args[1]) > 0 && literal(args[1]) <= math.MaxInt32, "the vectorization factor must be positive")
	case "memset.pattern":
		c.requireSized(args[1].Type(), "fill memory with")
	case "guard", "deoptimize":
		_, ok := bundleInputs(in, "deopt")
		c.require(ok, `the call needs a "deopt" bundle`)
		if name == "deoptimize" {
			c.expect("the call", in.Type(), c.fn.ValueType.Result())
			c.require(in.Next().Op() == ir.Ret && (in.Type().IsVoid() || in.Next().Operand(0) == ir.Value(in)),
				"the function must return the result of this call at once")
		}
	case "gc.statepoint":
		c.statepoint(in, args)
	case "gc.result", "gc.relocate":
		token, isConstant := args[0].(*ir.Constant)
		c.require(isConstant && (token.IsUndefOrPoison() || name == "gc.result") || ir.AsOp(args[0], ir.LandingPad) != nil ||
			intrinsicNameOf(args[0]) == "llvm.experimental.gc.statepoint", "the token must come from a statepoint")
		c.require(name == "gc.result" || isPointers(in.Type()), "gc.relocate yields pointers")
	}
}

func (c *checker) statepoint(in *ir.Instruction, args []ir.Value) {
	const calleeArg, countArg, fixedArgs, trailingArgs = 2, 3, 5, 2
	callee, _ := in.Attrs().Param(calleeArg).Get(ir.AttrElementType)
	c.require(callee.Type != nil && callee.Type.Kind() == ir.FunctionType,
		"the callee of a statepoint needs its function type as elementtype")
	c.require(uint64(len(args)) == fixedArgs+literal(args[countArg])+trailingArgs,
		"the statepoint does not have the arguments that it counts")
	c.callArguments(callee.Type, args[fixedArgs:len(args)-trailingArgs])
}
