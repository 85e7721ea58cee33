package verify

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

func (c *checker) module() {
	if _, err := ir.ParseDataLayout(c.mod.DataLayout); err != nil {
		c.fail("invalid data layout: %v", err)
	}
	globals := c.mod.Globals()
	comdats := map[string]ir.ComdatSelection{}
	for _, c.global = range globals {
		c.anyGlobal(c.global)
		c.comdat(c.global, comdats)
	}
	aliases := map[*ir.Constant]bool{}
	for _, c.global = range globals {
		if c.global.Kind() == ir.GlobalAlias {
			c.aliasee(c.global.Init, c.global.Linkage == ir.AvailableExternallyLinkage, aliases)
		}
	}
	c.references()
	c.global = nil
	c.namedMetadata()
	c.moduleMetadata()
}

func (c *checker) anyGlobal(g *ir.Global) {
	c.name(g.Name())
	c.require(g.ValueType != nil, "a global needs a type")
	c.typ(g.ValueType)
	c.constant(g.Addr())
	for _, k := range constantsOf(g) {
		if k != nil {
			c.constant(k)
			c.require(k.Kind() != ir.InlineAsmConst, "inline assembly can only be called")
		}
	}
	c.require(g.Align == 0 || isPowerOfTwo(g.Align) && g.Align <= maxAlign,
		"an alignment must be a power of two, up to 4294967296")
	c.linkage(g)
	c.require(g.IsFunction() || !g.HasBody() && g.Prefix == nil && g.Prologue == nil && g.Personality == nil,
		"only a function can have a body, a prefix, a prologue or a personality")
	switch g.Kind() {
	case ir.GlobalVariable:
		c.variable(g)
	case ir.GlobalFunction:
		c.declaration(g)
	case ir.GlobalAlias, ir.GlobalIFunc:
		c.indirectSymbol(g)
	default:
		c.fail("unknown kind of global")
	}
	c.globalAttachments(g)
}

func constantsOf(g *ir.Global) [4]*ir.Constant {
	return [...]*ir.Constant{g.Init, g.Prefix, g.Prologue, g.Personality}
}

// isDefinedElsewhere reports whether the linker sees no definition of g in this module.
func isDefinedElsewhere(g *ir.Global) bool {
	return g.IsDeclaration() || g.Linkage == ir.AvailableExternallyLinkage
}

func (c *checker) linkage(g *ir.Global) {
	c.require(g.Linkage <= ir.CommonLinkage && g.Visibility <= ir.ProtectedVisibility && g.DLLStorage <= ir.DLLExport &&
		g.ThreadLocal <= ir.LocalExecTLS && g.UnnamedAddr <= ir.LocalUnnamedAddr && g.Comdat.Selection <= ir.ComdatSameSize,
		"a property of the global has an unknown value")
	external := g.Linkage == ir.ExternalLinkage || g.Linkage == ir.ExternWeakLinkage
	if g.IsDeclaration() {
		c.require(external, "a declaration must have external or extern_weak linkage")
	} else {
		c.require(g.Linkage != ir.ExternWeakLinkage, "a definition cannot be extern_weak")
	}
	if g.Linkage == ir.AppendingLinkage || g.Linkage == ir.CommonLinkage {
		c.require(g.Kind() == ir.GlobalVariable, "only a variable can have appending or common linkage")
	}
	if g.Linkage.IsLocal() {
		c.require(g.Visibility == ir.DefaultVisibility && g.DLLStorage == ir.NoDLLStorage,
			"a private or internal global cannot have a visibility or a DLL storage class")
	}
	switch g.DLLStorage {
	case ir.DLLExport:
		c.require(g.Visibility != ir.HiddenVisibility, "a dllexport global cannot be hidden")
	case ir.DLLImport:
		c.require(g.Visibility == ir.DefaultVisibility && !g.DSOLocal,
			"a dllimport global cannot be hidden, protected or dso_local")
		c.require(isDefinedElsewhere(g), "a dllimport global must be defined elsewhere")
	}
}

func (c *checker) comdat(g *ir.Global, selections map[string]ir.ComdatSelection) {
	name := g.Comdat.Name
	if name == "" {
		return
	}
	c.name(name)
	c.require(!isDefinedElsewhere(g), "a declaration cannot be in a comdat")
	c.require(g.Linkage != ir.CommonLinkage, "a common variable cannot be in a comdat")
	selection, known := selections[name]
	c.require(!known || selection == g.Comdat.Selection, "the members of a comdat must agree on its selection kind")
	selections[name] = g.Comdat.Selection
	if key := c.mod.Global(name); key != nil && key.Linkage == ir.PrivateLinkage {
		c.require(!isCOFF(c.mod.Triple), "the global that a COFF comdat is named for cannot be private")
	}
}

func isCOFF(triple string) bool {
	return (strings.Contains(triple, "-windows") || strings.Contains(triple, "-win32")) &&
		!strings.HasSuffix(triple, "elf") && !strings.HasSuffix(triple, "macho")
}

var codeModels = []string{"", "tiny", "small", "kernel", "medium", "large"}

func (c *checker) variable(g *ir.Global) {
	t := g.ValueType
	if !isMemberType(t) || t.Kind() == ir.AMXType || c.is(t, holdsScalable|notForGlobals) {
		c.fail("a global variable cannot have type %s", t)
	}
	if g.Init != nil {
		c.expect("the initializer", g.Init.Type(), t)
		c.requireSized(t, "define a variable of type")
	}
	c.require(slices.Contains(codeModels, g.CodeModel), "unknown code model")
	c.require(g.Attrs.Result() == nil && len(g.Attrs.Params()) == 0,
		"a variable has no result or parameters to give attributes")
	if set := g.Attrs.Function(); set != nil && !ir.Verified(set) {
		c.newAttrSet(set)
	}
	switch g.Linkage {
	case ir.AppendingLinkage:
		c.require(t.IsArray(), "an appending variable must be an array")
	case ir.CommonLinkage:
		c.require(g.Init.IsZero() && !g.IsConstant, "a common variable must be zero, and not constant")
	}
	if isStructorList(g) || isUsedList(g) {
		c.linkerList(g)
	}
}

func isStructorList(g *ir.Global) bool {
	return g.Name() == "llvm.global_ctors" || g.Name() == "llvm.global_dtors"
}

func isUsedList(g *ir.Global) bool {
	return g.Name() == "llvm.used" || g.Name() == "llvm.compiler.used"
}

func (c *checker) linkerList(g *ir.Global) {
	c.require(g.Init == nil || g.Linkage == ir.AppendingLinkage, "this variable must have appending linkage")
	if !g.ValueType.IsArray() {
		return
	}
	entry := g.ValueType.Elem()
	if isStructorList(g) {
		fields := entry.Fields()
		c.require(entry.IsStruct() && len(fields) == 3 && isI32(fields[0]) && fields[1].IsPointer() && fields[2].IsPointer(),
			"a constructor or destructor is listed as { i32, ptr, ptr }")
		return
	}
	c.require(entry.IsPointer(), "this variable must be an array of pointers")
	if g.Init != nil {
		c.require(g.Init.Kind() == ir.AggregateConst, "this variable must list globals")
		for _, member := range g.Init.Operands() {
			used := stripCasts(member).Global()
			c.require(used != nil && used.Name() != "", "this variable must list globals that have names")
		}
	}
}

// A convention holds what a calling convention demands.
type convention struct {
	fixedArity bool
	noResult   bool
	entryPoint bool // it cannot be called
}

func conventionOf(cc ir.CallConv) convention {
	if cc == ir.CallConvC {
		return convention{}
	}
	switch cc.String() {
	case "amdgpu_kernel", "amdgpu_cs_chain", "amdgpu_cs_chain_preserve", "spir_kernel":
		return convention{fixedArity: true, noResult: true, entryPoint: true}
	case "amdgpu_vs", "amdgpu_hs", "amdgpu_gs", "amdgpu_ps", "amdgpu_cs":
		return convention{fixedArity: true, entryPoint: true}
	case "amdgpu_ls", "amdgpu_es", "amdgpu_gfx_whole_wave":
		return convention{entryPoint: true}
	case "fastcc", "coldcc", "intel_ocl_bicc", "ptx_kernel", "ptx_device":
		return convention{fixedArity: true}
	}
	return convention{}
}

func (c *checker) callConv(cc ir.CallConv) {
	c.require(cc <= ir.MaxCallConv, "the number of the calling convention is too large")
}

// declaration checks all of a function but its body.
func (c *checker) declaration(g *ir.Global) {
	signature := g.ValueType
	c.require(signature.Kind() == ir.FunctionType, "a function needs a function type")
	c.require(g.Init == nil && g.ThreadLocal == ir.NotThreadLocal, "a function cannot have an initializer or be thread_local")
	c.require(g.HasBody() || g.Personality == nil, "a declaration cannot have a personality")
	if g.IsIntrinsic() {
		c.require(!g.HasBody(), "an intrinsic cannot be defined")
	} else {
		c.ordinarySignature(signature)
	}
	c.callConv(g.CallConv)
	rules, params := conventionOf(g.CallConv), signature.Params()
	c.require(!rules.fixedArity || !signature.IsVariadic(), "a function with this calling convention cannot be variadic")
	c.require(!rules.noResult || signature.Result().IsVoid(), "a function with this calling convention must return void")
	if g.CallConv != ir.CallConvC && g.CallConv.String() == "x86_intrcc" && len(params) > 0 {
		c.require(g.Attrs.Param(0).Has(ir.AttrByVal), "the first parameter of an interrupt handler must be byval")
	}
	if g.Attrs == nil {
		return
	}
	if g.IsIntrinsic() && g.Intrinsic() == nil && upgrade.IsTargetIntrinsic(g.Name()) {
		c.newAttrList(g.Attrs) // they need not suit the types: LLVM replaces those of a target's intrinsic
		return
	}
	c.attrList(g.Attrs, signature, len(params), func(i int) *ir.Type { return params[i] })
	c.require(!g.HasAttr(ir.AttrBuiltin), "only a call can be builtin")
	c.require(!g.HasAttr(ir.AttrJumpTable) || g.UnnamedAddr == ir.GlobalUnnamedAddr, "jumptable needs unnamed_addr")
	for _, set := range g.Attrs.Params() {
		c.require(!set.Has(ir.AttrElementType), "only an argument of a call can have elementtype")
		c.require(!set.Has(ir.AttrImmArg) || g.IsIntrinsic(), "only an intrinsic can have an immarg parameter")
		c.require(!set.Has(ir.AttrSRet) || signature.Result().IsVoid(), "a function with an sret parameter must return void")
	}
}

func (c *checker) indirectSymbol(g *ir.Global) {
	c.require(g.Init != nil && g.Init.Type().IsPointer(), "an alias or ifunc must refer to a pointer")
	c.expect("what the symbol refers to", g.Init.Type(), g.Addr().Type())
	c.require(!g.ValueType.IsVoid(), "an alias or ifunc cannot have type void")
	if g.Kind() == ir.GlobalAlias {
		c.require(g.Init.Kind() == ir.GlobalConst || g.Init.Kind() == ir.ExprConst,
			"an alias must refer to a global or a constant expression")
		return
	}
	c.require(g.Linkage != ir.AvailableExternallyLinkage, "an ifunc cannot be available_externally")
	resolver := baseObject(g.Init)
	c.require(resolver != nil && resolver.IsFunction() && !isDefinedElsewhere(resolver),
		"the resolver of an ifunc must be a function definition")
	c.require(resolver.ValueType.Result().IsPointer(), "the resolver of an ifunc must return a pointer")
}

// baseObject returns the global that k leads to through casts and aliases, or nil.
func baseObject(k *ir.Constant) *ir.Global {
	for range ir.MaxDepth {
		g := stripCasts(k).Global()
		if g == nil || g.Kind() != ir.GlobalAlias || g.Init == nil {
			return g
		}
		k = g.Init
	}
	return nil
}

// aliasee checks all that root refers to. An entry of done is false while the walk is within that constant.
func (c *checker) aliasee(root *ir.Constant, external bool, done map[*ir.Constant]bool) {
	type step struct {
		constant *ir.Constant
		leaving  bool
	}
	for stack := []step{{root, false}}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.leaving {
			done[top.constant] = true
			continue
		}
		parts := c.aliaseeParts(top.constant, external)
		finished, started := done[top.constant]
		c.require(finished || !started, "aliases cannot form a cycle")
		if !started {
			done[top.constant] = false
			stack = append(stack, step{top.constant, true})
			for _, part := range slices.Backward(parts) {
				stack = append(stack, step{part, false})
			}
		}
	}
}

// aliaseeParts checks one constant that an alias leads to, and returns those that it leads to in turn.
func (c *checker) aliaseeParts(k *ir.Constant, external bool) []*ir.Constant {
	g := k.Global()
	c.require(!external || g != nil && g.Linkage == ir.AvailableExternallyLinkage,
		"an available_externally alias must refer to a global of that linkage")
	if g == nil {
		return k.Operands()
	}
	c.require(external || !isDefinedElsewhere(g), "an alias must refer to a definition")
	if g.Kind() != ir.GlobalAlias {
		return nil
	}
	c.require(!g.Linkage.IsInterposable(), "an alias cannot refer to an interposable alias")
	return []*ir.Constant{g.Init}
}
