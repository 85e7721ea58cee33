package ir

// An intrinsicRow describes the intrinsics that share a signature and traits.
//
// A signature is RESULT(PARAMETERS), with several results in braces. Each of
// any, anyint, anyfloat, anyvector and anyptr introduces an overloaded type,
// and these are numbered from the left. Other types derive from them:
//
//	$0          the same type
//	$0.elem     the lane of that vector
//	$0.i1       i1, in as many lanes as it has
//	$0/2        a vector of half as many lanes
//	$0.anyptrs  as many pointers, of any address space; itself an overloaded type
//
// Attributes follow a type. Besides LLVM's, "scalar" marks an overloaded argument
// that all lanes share, and "ordering" a result that is -1, 0 or 1.
type intrinsicRow struct {
	names     string // apart by spaces
	signature string
	traits    intrinsicTraits
}

type intrinsicFamily struct {
	prefix string
	rows   []intrinsicRow
}

// intrinsicTraits narrow down what a call may do. With none, it may do anything but unwind.
type intrinsicTraits uint32

const (
	noCallback intrinsicTraits = 1 << iota
	noFree
	noSync
	willReturn
	speculatable
	noNewPoison
	convergent
	noDuplicate
	noMerge
	noReturn
	cold
	strictFP
	unwinds
	lanewise

	noMem
	onlyReads
	onlyWrites
	argMem    // accesses what its arguments point to, and nothing else unless hiddenMem is set too
	hiddenMem // accesses memory that the module cannot reach, likewise

	tame        = noCallback | noFree | noSync | willReturn
	inert       = tame | noMem
	pure        = inert | speculatable
	total       = pure | noNewPoison
	constrained = tame | hiddenMem | strictFP
)

// traitAttrs are the traits that are function attributes.
var traitAttrs = [...]struct {
	trait intrinsicTraits
	kind  AttrKind
}{
	{noCallback, AttrNoCallback}, {noFree, AttrNoFree}, {noSync, AttrNoSync}, {willReturn, AttrWillReturn},
	{speculatable, AttrSpeculatable}, {noNewPoison, AttrNoCreateUndefOrPoison}, {convergent, AttrConvergent},
	{noDuplicate, AttrNoDuplicate}, {noMerge, AttrNoMerge}, {noReturn, AttrNoReturn}, {cold, AttrCold},
	{strictFP, AttrStrictFP},
}

var intrinsicFamilies = []intrinsicFamily{
	{prefix: "llvm.", rows: []intrinsicRow{
		// Integer arithmetic.
		{"abs ctlz cttz", "anyint($0, i1 immarg)", pure | lanewise},
		{"bitreverse bswap ctpop", "anyint($0)", total | lanewise},
		{"clmul sadd.sat smax smin ssub.sat uadd.sat umax umin usub.sat", "anyint($0, $0)", total | lanewise},
		{"fshl fshr", "anyint($0, $0, $0)", total | lanewise},
		{"sadd.with.overflow smul.with.overflow ssub.with.overflow uadd.with.overflow", "{anyint, $0.i1}($0, $0)", total | lanewise},
		{"umul.with.overflow usub.with.overflow", "{anyint, $0.i1}($0, $0)", total | lanewise},
		{"scmp ucmp", "anyint ordering(anyint, $1)", total | lanewise},
		{"sdiv.fix sdiv.fix.sat udiv.fix udiv.fix.sat", "anyint($0, $0, i32 immarg)", inert | lanewise},
		{"smul.fix smul.fix.sat umul.fix umul.fix.sat", "anyint($0, $0, i32 immarg)", pure | lanewise},
		{"sshl.sat ushl.sat", "anyint($0, $0)", pure | lanewise},

		// Floating point.
		{"acos asin atan cosh sinh tan tanh", "anyfloat($0)", pure | lanewise},
		{"arithmetic.fence canonicalize ceil cos exp exp10 exp2 fabs floor log log10 log2", "anyfloat($0)", total | lanewise},
		{"nearbyint rint round roundeven sin sqrt trunc", "anyfloat($0)", total | lanewise},
		{"atan2", "anyfloat($0, $0)", pure | lanewise},
		{"convert.from.fp16", "anyfloat(i16)", inert},
		{"convert.to.fp16", "i16(anyfloat)", inert},
		{"copysign maximum maximumnum maxnum minimum minimumnum minnum pow", "anyfloat($0, $0)", total | lanewise},
		{"fma fmuladd", "anyfloat($0, $0, $0)", total | lanewise},
		{"fptosi.sat fptoui.sat llrint llround lrint lround", "anyint(anyfloat)", total | lanewise},
		{"fptrunc.round", "anyfloat(anyfloat, metadata)", total | lanewise},
		{"frexp", "{anyfloat, anyint}($0)", total | lanewise},
		{"get.fpenv get.fpmode", "anyint()", tame | hiddenMem},
		{"get.rounding", "i32()", tame | hiddenMem},
		{"is.fpclass", "$0.i1(anyfloat, i32 immarg)", total | lanewise},
		{"ldexp", "anyfloat($0, anyint)", total | lanewise},
		{"modf sincos sincospi", "{$0, $0}(anyfloat)", pure | lanewise},
		{"powi", "anyfloat($0, anyint scalar)", total | lanewise},
		{"reset.fpenv reset.fpmode", "void()", tame | hiddenMem},
		{"set.fpenv set.fpmode", "void(anyint)", tame | hiddenMem},
		{"set.rounding", "void(i32)", tame | hiddenMem},

		// Memory, pointers and the stack.
		{"addressofreturnaddress sponentry thread.pointer", "anyptr()", inert},
		{"adjust.trampoline", "ptr(ptr)", tame | argMem | onlyReads},
		{"call.preallocated.arg", "ptr(token, i32 immarg)", tame},
		{"call.preallocated.setup", "token(i32 immarg)", tame},
		{"call.preallocated.teardown", "void(token)", tame},
		{"clear_cache", "void(ptr, ptr)", 0},
		{"frameaddress", "anyptr(i32 immarg)", inert},
		{"get.dynamic.area.offset", "anyint()", tame},
		{"init.trampoline", "void(ptr nocapture writeonly, ptr readnone, ptr readnone)", tame | argMem},
		{"invariant.end", "void(ptr, i64 immarg, anyptr nocapture)", tame | argMem},
		{"invariant.start", "ptr(i64 immarg, anyptr nocapture)", tame | argMem},
		{"launder.invariant.group", "anyptr($0)", tame | hiddenMem | speculatable},
		{"lifetime.end lifetime.start", "void(anyptr nocapture)", tame | argMem},
		{"load.relative", "ptr(ptr, anyint)", tame | argMem | onlyReads},
		{"localaddress", "ptr()", inert},
		{"localescape", "void(...)", tame},
		{"localrecover", "ptr(ptr, ptr, i32 immarg)", inert},
		{"memcpy memcpy.inline", "void(anyptr nocapture noalias writeonly, anyptr nocapture noalias readonly, anyint, i1 immarg)", noCallback | noFree | willReturn | argMem},
		{"memcpy.element.unordered.atomic memmove.element.unordered.atomic", "void(anyptr nocapture writeonly, anyptr nocapture readonly, anyint, i32 immarg)", noSync | willReturn | argMem},
		{"memmove", "void(anyptr nocapture writeonly, anyptr nocapture readonly, anyint, i1 immarg)", noCallback | noFree | willReturn | argMem},
		{"memset memset.inline", "void(anyptr nocapture writeonly, i8, anyint, i1 immarg)", noCallback | noFree | willReturn | argMem | onlyWrites},
		{"memset.element.unordered.atomic", "void(anyptr nocapture writeonly, i8, anyint, i32 immarg)", noSync | willReturn | argMem | onlyWrites},
		{"objectsize", "anyint(anyptr, i1 immarg, i1 immarg, i1 immarg)", pure},
		{"prefetch", "void(anyptr readonly nocapture, i32 immarg, i32 immarg, i32 immarg)", tame | argMem | hiddenMem},
		{"preserve.array.access.index preserve.struct.access.index", "anyptr(anyptr, i32 immarg, i32 immarg)", inert},
		{"preserve.static.offset", "ptr(ptr readnone)", pure},
		{"preserve.union.access.index", "anyptr(anyptr, i32 immarg)", inert},
		{"protected.field.ptr", "anyptr($0, i64, i1 immarg)", inert},
		{"ptrmask", "any($0, anyint)", total},
		{"returnaddress", "ptr(i32 immarg)", inert},
		{"stackaddress stacksave", "anyptr()", tame},
		{"stackguard", "ptr()", tame},
		{"stackprotector", "void(ptr, ptr)", tame},
		{"stackrestore va_end va_start", "void(anyptr)", tame},
		{"strip.invariant.group", "anyptr($0)", pure},
		{"swift.async.context.addr", "ptr()", 0},
		{"threadlocal.address", "anyptr nonnull($0 nonnull)", pure},
		{"va_copy", "void(anyptr, $0)", tame},

		// Hints, annotations and debug information.
		{"annotation", "anyint($0, anyptr, $1, i32)", tame | hiddenMem},
		{"assume", "void(i1 noundef)", tame | hiddenMem | onlyWrites},
		{"codeview.annotation", "void(metadata)", tame | hiddenMem | noDuplicate},
		{"dbg.assign", "void(metadata, metadata, metadata, metadata, metadata, metadata)", pure},
		{"dbg.declare dbg.value", "void(metadata, metadata, metadata)", pure},
		{"dbg.label", "void(metadata)", pure},
		{"donothing", "void()", inert},
		{"expect", "anyint($0, $0)", inert},
		{"expect.with.probability", "anyint($0, $0, double immarg)", inert},
		{"fake.use", "void(...)", tame | hiddenMem},
		{"is.constant", "i1(any)", inert | convergent},
		{"pcmarker", "void(i32)", tame},
		{"pseudoprobe", "void(i64, i64, i32, i64)", tame | hiddenMem},
		{"ptr.annotation", "anyptr($0, anyptr, $1, i32, $1)", tame | hiddenMem},
		{"reloc.none", "void(metadata)", tame},
		{"sideeffect", "void()", tame | hiddenMem},
		{"ssa.copy", "any($0 returned)", inert},
		{"var.annotation", "void(anyptr, anyptr, $1, i32, $1)", tame | hiddenMem},

		// Vector lengths and hardware loops.
		{"get.active.lane.mask", "anyvector(anyint, $1)", pure},
		{"loop.decrement test.set.loop.iterations", "i1(anyint)", tame | noDuplicate},
		{"loop.decrement.reg", "anyint($0, $0)", tame | noDuplicate},
		{"loop.dependence.raw.mask loop.dependence.war.mask", "anyvector(ptr, ptr, i64 immarg)", inert},
		{"set.loop.iterations", "void(anyint)", tame | noDuplicate},
		{"start.loop.iterations", "anyint($0)", tame | noDuplicate},
		{"stepvector", "anyvector()", inert},
		{"test.start.loop.iterations", "{anyint, i1}($0)", tame | noDuplicate},
		{"vscale", "anyint()", pure},

		// Traps, checks and instrumentation.
		{"alloc.token.id", "anyint noundef(metadata)", inert},
		{"allow.runtime.check", "i1 noundef(metadata)", tame | hiddenMem},
		{"allow.sanitize.address allow.sanitize.hwaddress allow.sanitize.memory allow.sanitize.thread", "i1 noundef()", tame | hiddenMem},
		{"allow.ubsan.check", "i1 noundef(i8 immarg)", tame | hiddenMem},
		{"asan.check.memaccess", "void(ptr, i32 immarg)", 0},
		{"debugtrap", "void()", 0},
		{"hwasan.check.memaccess hwasan.check.memaccess.shortgranules", "void(ptr, ptr, i32 immarg)", 0},
		{"hwasan.check.memaccess.fixedshadow hwasan.check.memaccess.shortgranules.fixedshadow", "void(ptr, i32 immarg, i64 immarg)", 0},
		{"icall.branch.funnel", "void(...)", tame},
		{"public.type.test type.test", "i1(ptr, metadata)", pure},
		{"readcyclecounter readsteadycounter", "i64()", tame},
		{"trap", "void()", hiddenMem | onlyWrites | noReturn | cold},
		{"type.checked.load type.checked.load.relative", "{ptr, i1}(ptr, i32, metadata)", inert},
		{"ubsantrap", "void(i8 immarg)", hiddenMem | onlyWrites | noReturn | cold},
		{"xray.customevent", "void(ptr nocapture readonly, i64)", onlyWrites},
		{"xray.typedevent", "void(i64, ptr nocapture readonly, i64)", onlyWrites},

		// Registers, garbage collection and control flow.
		{"callbr.landingpad", "any($0)", noMerge},
		{"gcread", "ptr(ptr, ptr)", argMem | onlyReads},
		{"gcroot", "void(ptr, ptr)", 0},
		{"gcwrite", "void(ptr, ptr nocapture, ptr nocapture)", argMem},
		{"read_register", "anyint(metadata)", tame | onlyReads},
		{"read_volatile_register", "anyint(metadata)", 0},
		{"seh.scope.begin seh.scope.end", "void()", noMem},
		{"seh.try.begin seh.try.end", "void()", willReturn | onlyWrites},
		{"write_register", "void(metadata, anyint)", noCallback},
	}},
	{prefix: "llvm.coro.", rows: []intrinsicRow{
		{"align size", "anyint()", noMem},
		{"alloc", "i1(token)", 0},
		{"alloca.alloc", "token(anyint, i32)", 0},
		{"alloca.free", "void(token)", 0},
		{"alloca.get", "ptr(token)", 0},
		{"async.context.alloc", "ptr(ptr, ptr)", 0},
		{"async.context.dealloc", "void(ptr)", 0},
		{"async.resume", "ptr()", noMerge},
		{"async.size.replace", "void(ptr, ptr)", 0},
		{"await.suspend.bool", "i1(ptr, ptr, ptr)", unwinds},
		{"await.suspend.handle await.suspend.void", "void(ptr, ptr, ptr)", unwinds},
		{"begin", "ptr(token, ptr writeonly)", 0},
		{"begin.custom.abi", "ptr(token, ptr writeonly, i32)", 0},
		{"destroy resume", "void(ptr)", unwinds},
		{"done", "i1(ptr readonly nocapture)", argMem},
		{"end", "void(ptr, i1, token)", 0},
		{"end.async", "void(ptr, i1, ...)", 0},
		{"end.results", "token(...)", 0},
		{"frame noop", "ptr()", noMem},
		{"free", "ptr(token, ptr readonly nocapture)", argMem | onlyReads},
		{"id", "token(i32, ptr readnone, ptr readonly nocapture, ptr)", tame | argMem | onlyReads},
		{"id.async", "token(i32, i32, i32, ptr)", 0},
		{"id.retcon id.retcon.once", "token(i32, i32, ptr, ptr, ptr, ptr)", 0},
		{"is_in_ramp", "i1()", noMem},
		{"prepare.async prepare.retcon", "ptr(ptr)", noMem},
		{"promise", "ptr(ptr nocapture, i32, i1)", noMem},
		{"save", "token(ptr)", noMerge},
		{"subfn.addr", "ptr(ptr readonly nocapture, i8)", tame | argMem | onlyReads},
		{"suspend", "i8(token, i1)", 0},
		{"suspend.async", "any(i32, ptr, ptr, ...)", noMerge},
		{"suspend.retcon", "any(...)", 0},
	}},
	{prefix: "llvm.dx.", rows: []intrinsicRow{
		{"all any", "i1(any)", inert},
		{"asdouble", "$0.double(anyint, $0)", inert | lanewise},
		{"cross", "anyfloat($0, $0)", inert},
		{"ddx.coarse ddx.fine ddy.coarse ddy.fine frac radians rsqrt saturate", "anyfloat($0)", inert | lanewise},
		{"degrees", "$0(anyfloat)", inert | lanewise},
		{"discard", "void(i1)", tame},
		{"dot2", "$0(anyfloat, $0, $0, $0)", inert},
		{"dot2add", "float(float, half, half, half, half)", inert},
		{"dot3", "$0(anyfloat, $0, $0, $0, $0, $0)", inert},
		{"dot4", "$0(anyfloat, $0, $0, $0, $0, $0, $0, $0)", inert},
		{"dot4add.i8packed dot4add.u8packed", "i32(i32, i32, i32)", inert},
		{"fdot", "$0.elem(anyfloat, $0)", inert},
		{"firstbitlow firstbitshigh firstbituhigh", "$0.i32(anyint)", inert | lanewise},
		{"flattened.thread.id.in.group", "i32()", willReturn | noMem},
		{"group.id thread.id thread.id.in.group", "i32(i32)", willReturn | noMem},
		{"group.memory.barrier.with.group.sync", "void()", tame | convergent},
		{"imad sclamp uclamp umad", "anyint($0, $0, $0)", inert | lanewise},
		{"isinf isnan", "$0.i1(anyfloat)", inert | lanewise},
		{"legacyf16tof32", "$0.float(anyint)", inert | lanewise},
		{"lerp", "$0(anyfloat, $0, $0)", inert | lanewise},
		{"load.input", "any(i32, i32, i32, i8, i32)", tame | convergent},
		{"nclamp", "anyfloat($0, $0, $0)", inert | lanewise},
		{"normalize", "$0(anyfloat)", inert},
		{"resource.casthandle", "any(any)", 0},
		{"resource.getdimensions.x", "i32(any)", tame | onlyReads},
		{"resource.getpointer", "anyptr(any, i32)", inert},
		{"resource.handlefrombinding resource.handlefromimplicitbinding", "any(i32, i32, i32, i32, ptr)", inert},
		{"resource.load.cbufferrow.2", "{any, any}(any, i32)", tame | onlyReads},
		{"resource.load.cbufferrow.4", "{any, any, any, any}(any, i32)", tame | onlyReads},
		{"resource.load.cbufferrow.8", "{any, any, any, any, any, any, any, any}(any, i32)", tame | onlyReads},
		{"resource.load.rawbuffer", "{any, i1}(any, i32, i32)", tame | onlyReads},
		{"resource.load.typedbuffer", "{any, i1}(any, i32)", tame | onlyReads},
		{"resource.nonuniformindex", "i32(i32)", inert},
		{"resource.store.rawbuffer", "void(any, i32, i32, any)", tame | onlyWrites},
		{"resource.store.typedbuffer", "void(any, i32, any)", tame | onlyWrites},
		{"resource.updatecounter", "i32(any, i8)", tame | argMem | hiddenMem},
		{"sdot udot", "$0.elem(anyint, $0)", inert},
		{"sign", "$0.i32(any)", inert | lanewise},
		{"splitdouble", "{anyint, $0}($0.double)", inert | lanewise},
		{"step", "$0(anyfloat, $0)", inert | lanewise},
		{"store.output", "void(i32, i32, i32, i8, i32, any)", tame | convergent},
		{"wave.active.countbits", "i32(i1)", inert | convergent},
		{"wave.all wave.any", "i1(i1)", inert | convergent},
		{"wave.ballot", "i32x4(i1)", inert | convergent},
		{"wave.get.lane.count", "i32()", tame | convergent},
		{"wave.getlaneindex", "i32()", inert | convergent},
		{"wave.is.first.lane", "i1()", tame | convergent},
		{"wave.readlane", "any($0, i32)", inert | convergent | lanewise},
		{"wave.reduce.max wave.reduce.min wave.reduce.sum", "any($0)", inert | convergent | lanewise},
		{"wave.reduce.umax wave.reduce.umin wave.reduce.usum", "anyint($0)", inert | convergent | lanewise},
	}},
	{prefix: "llvm.eh.", rows: []intrinsicRow{
		{"dwarf.cfa", "ptr(i32)", 0},
		{"exceptioncode", "i32(token)", noMem},
		{"exceptionpointer", "anyptr(token)", noMem},
		{"recoverfp", "ptr(ptr, ptr)", inert},
		{"return.i32", "void(i32, ptr)", 0},
		{"return.i64", "void(i64, ptr)", 0},
		{"sjlj.callsite", "void(i32 immarg)", noMem},
		{"sjlj.functioncontext", "void(ptr)", 0},
		{"sjlj.longjmp", "void(ptr)", noReturn},
		{"sjlj.lsda", "ptr()", noMem},
		{"sjlj.setjmp", "i32(ptr)", 0},
		{"sjlj.setup.dispatch unwind.init", "void()", 0},
		{"typeid.for", "i32(anyptr)", noMem},
	}},
	{prefix: "llvm.experimental.", rows: []intrinsicRow{
		{"convergence.anchor convergence.entry convergence.loop", "token()", inert | convergent},
		{"cttz.elts", "anyint(anyvector, i1 immarg)", pure},
		{"deoptimize", "any(...)", unwinds},
		{"gc.get.pointer.base", "anyptr(anyptr readnone nocapture)", inert},
		{"gc.get.pointer.offset", "i64(anyptr readnone nocapture)", inert},
		{"gc.relocate", "any(token, i32 immarg, i32 immarg)", inert},
		{"gc.result", "any(token)", inert},
		{"gc.statepoint", "token(i64 immarg, i32 immarg, anyptr, i32 immarg, i32 immarg, ...)", unwinds},
		{"get.vector.length", "i32(anyint, i32 immarg, i1 immarg)", pure},
		{"guard", "void(i1, ...)", unwinds},
		{"memset.pattern", "void(anyptr nocapture writeonly, any, anyint, i1 immarg)", noCallback | noFree | willReturn | argMem | onlyWrites},
		{"noalias.scope.decl", "void(metadata)", tame | hiddenMem},
		{"patchpoint", "any(i64 immarg, i32 immarg, ptr, i32 immarg, ...)", unwinds},
		{"patchpoint.void", "void(i64 immarg, i32 immarg, ptr, i32 immarg, ...)", unwinds},
		{"stackmap", "void(i64 immarg, i32 immarg, ...)", tame | unwinds},
		{"vector.compress", "anyvector($0, $0.i1, $0)", inert},
		{"vector.extract.last.active", "$0.elem(anyvector, $0.i1, $0.elem)", pure},
		{"vector.histogram.add vector.histogram.uadd.sat vector.histogram.umax vector.histogram.umin", "void(anyvector, anyint, $0.i1)", tame | argMem},
		{"vector.match", "$0.i1(anyvector, anyvector, $0.i1)", pure},
		{"vp.reverse", "anyvector($0, $0.i1, i32)", pure},
		{"vp.splice", "anyvector($0, $0, i32 immarg, $0.i1, i32, i32)", pure},
		{"vp.strided.load", "anyvector(anyptr nocapture, anyint, $0.i1, i32)", tame | argMem | onlyReads},
		{"vp.strided.store", "void(anyvector, anyptr nocapture, anyint, $0.i1, i32)", tame | argMem | onlyWrites},
		{"widenable.condition", "i1 noundef()", tame | hiddenMem | speculatable},
	}},
	{prefix: "llvm.experimental.constrained.", rows: []intrinsicRow{
		{"acos asin atan cos cosh exp exp2 log log10 log2 nearbyint rint sin sinh sqrt tan tanh", "anyfloat($0, metadata, metadata)", constrained},
		{"atan2 fadd fdiv fmul frem fsub pow", "anyfloat($0, $0, metadata, metadata)", constrained},
		{"ceil floor round roundeven trunc", "anyfloat($0, metadata)", constrained},
		{"fcmp fcmps", "$0.i1(anyfloat, $0, metadata, metadata)", constrained},
		{"fma fmuladd", "anyfloat($0, $0, $0, metadata, metadata)", constrained},
		{"fpext", "anyfloat(anyfloat, metadata)", constrained},
		{"fptosi fptoui llround lround", "anyint(anyfloat, metadata)", constrained},
		{"fptrunc", "anyfloat(anyfloat, metadata, metadata)", constrained},
		{"ldexp", "anyfloat($0, anyint, metadata, metadata)", constrained},
		{"llrint lrint", "anyint(anyfloat, metadata, metadata)", constrained},
		{"maximum maxnum minimum minnum", "anyfloat($0, $0, metadata)", constrained},
		{"powi", "anyfloat($0, i32, metadata, metadata)", constrained},
		{"sitofp uitofp", "anyfloat(anyint, metadata, metadata)", constrained},
	}},
	{prefix: "llvm.instrprof.", rows: []intrinsicRow{
		{"callsite", "void(ptr, i64, i32, i32, ptr)", 0},
		{"cover increment timestamp", "void(ptr, i64, i32, i32)", 0},
		{"increment.step", "void(ptr, i64, i32, i32, i64)", 0},
		{"mcdc.parameters", "void(ptr, i64, i32)", 0},
		{"mcdc.tvbitmap.update", "void(ptr, i64, i32, ptr)", 0},
		{"value.profile", "void(ptr, i64, i64, i32, i32)", 0},
	}},
	{prefix: "llvm.masked.", rows: []intrinsicRow{
		{"compressstore", "void(anyvector, ptr nocapture, $0.i1)", tame | argMem | onlyWrites},
		{"expandload", "anyvector(ptr nocapture, $0.i1, $0)", tame | onlyReads},
		{"gather", "anyvector($0.anyptrs, $0.i1, $0)", tame | onlyReads},
		{"load", "anyvector(anyptr nocapture, $0.i1, $0)", tame | argMem | onlyReads},
		{"scatter", "void(anyvector, $0.anyptrs, $0.i1)", tame | onlyWrites},
		{"store", "void(anyvector, anyptr nocapture, $0.i1)", tame | argMem | onlyWrites},
	}},
	{prefix: "llvm.matrix.", rows: []intrinsicRow{
		{"column.major.load", "anyvector(ptr nocapture, anyint, i1 immarg, i32 immarg, i32 immarg)", tame | argMem | onlyReads},
		{"column.major.store", "void(anyvector, ptr writeonly nocapture, anyint, i1 immarg, i32 immarg, i32 immarg)", tame | argMem | onlyWrites},
		{"multiply", "anyvector(anyvector, anyvector, i32 immarg, i32 immarg, i32 immarg)", pure},
		{"transpose", "anyvector($0, i32 immarg, i32 immarg)", pure},
	}},
	{prefix: "llvm.objc.", rows: []intrinsicRow{
		{"arc.annotation.bottomup.bbend arc.annotation.bottomup.bbstart", "void(ptr, ptr)", 0},
		{"arc.annotation.topdown.bbend arc.annotation.topdown.bbstart copyWeak moveWeak", "void(ptr, ptr)", 0},
		{"storeStrong", "void(ptr, ptr)", 0},
		{"autorelease autoreleaseReturnValue retain retainAutorelease", "ptr(ptr returned)", 0},
		{"retainAutoreleaseReturnValue retain.autorelease", "ptr(ptr returned)", 0},
		{"autoreleasePoolPop destroyWeak release", "void(ptr)", 0},
		{"autoreleasePoolPush", "ptr()", 0},
		{"claimAutoreleasedReturnValue loadWeak loadWeakRetained", "ptr(ptr)", 0},
		{"retainAutoreleasedReturnValue retainBlock retainedObject unretainedObject", "ptr(ptr)", 0},
		{"unretainedPointer unsafeClaimAutoreleasedReturnValue", "ptr(ptr)", 0},
		{"clang.arc.noop.use", "void(...)", tame | hiddenMem},
		{"clang.arc.use", "void(...)", 0},
		{"initWeak storeWeak", "ptr(ptr, ptr)", 0},
		{"sync.enter sync.exit", "i32(ptr)", 0},
	}},
	{prefix: "llvm.ptrauth.", rows: []intrinsicRow{
		{"auth", "i64(i64, i32 immarg, i64)", noMem},
		{"blend sign.generic", "i64(i64, i64)", inert},
		{"resign", "i64(i64, i32 immarg, i64, i32 immarg, i64)", noMem},
		{"sign", "i64(i64, i32 immarg, i64)", inert},
		{"strip", "i64(i64, i32 immarg)", inert},
	}},
	{prefix: "llvm.vector.", rows: []intrinsicRow{
		{"deinterleave2", "{$0/2, $0/2}(anyvector)", pure},
		{"deinterleave3", "{$0/3, $0/3, $0/3}(anyvector)", pure},
		{"deinterleave4", "{$0/4, $0/4, $0/4, $0/4}(anyvector)", pure},
		{"deinterleave5", "{$0/5, $0/5, $0/5, $0/5, $0/5}(anyvector)", pure},
		{"deinterleave6", "{$0/6, $0/6, $0/6, $0/6, $0/6, $0/6}(anyvector)", pure},
		{"deinterleave7", "{$0/7, $0/7, $0/7, $0/7, $0/7, $0/7, $0/7}(anyvector)", pure},
		{"deinterleave8", "{$0/8, $0/8, $0/8, $0/8, $0/8, $0/8, $0/8, $0/8}(anyvector)", pure},
		{"extract", "anyvector(anyvector, i64 immarg)", pure},
		{"insert", "anyvector($0, anyvector, i64 immarg)", pure},
		{"interleave2", "anyvector($0/2, $0/2)", pure},
		{"interleave3", "anyvector($0/3, $0/3, $0/3)", pure},
		{"interleave4", "anyvector($0/4, $0/4, $0/4, $0/4)", pure},
		{"interleave5", "anyvector($0/5, $0/5, $0/5, $0/5, $0/5)", pure},
		{"interleave6", "anyvector($0/6, $0/6, $0/6, $0/6, $0/6, $0/6)", pure},
		{"interleave7", "anyvector($0/7, $0/7, $0/7, $0/7, $0/7, $0/7, $0/7)", pure},
		{"interleave8", "anyvector($0/8, $0/8, $0/8, $0/8, $0/8, $0/8, $0/8, $0/8)", pure},
		{"partial.reduce.add", "$0(anyvector, anyvector)", pure},
		{"partial.reduce.fadd", "$0(anyfloat, anyfloat)", inert},
		{"reduce.add reduce.and reduce.fmax reduce.fmaximum reduce.fmin reduce.fminimum", "$0.elem(anyvector)", pure},
		{"reduce.mul reduce.or reduce.smax reduce.smin reduce.umax reduce.umin reduce.xor", "$0.elem(anyvector)", pure},
		{"reduce.fadd reduce.fmul", "$0.elem($0.elem, anyvector)", pure},
		{"reverse", "anyvector($0)", pure},
		{"splice.left splice.right", "anyvector($0, $0, i32 immarg)", pure},
	}},
	{prefix: "llvm.vp.", rows: []intrinsicRow{
		{"abs", "anyvector($0, i1, $0.i1, i32)", pure},
		{"add and ashr copysign fadd fdiv fmul frem fsub lshr maximum maxnum minimum", "anyvector($0, $0, $0.i1, i32)", pure},
		{"minnum mul or sadd.sat shl smax smin ssub.sat sub uadd.sat umax umin usub.sat", "anyvector($0, $0, $0.i1, i32)", pure},
		{"xor", "anyvector($0, $0, $0.i1, i32)", pure},
		{"bitreverse bswap ceil ctpop fabs floor fneg nearbyint rint round roundeven roundtozero sqrt", "anyvector($0, $0.i1, i32)", pure},
		{"ctlz cttz", "anyvector($0, i1 immarg, $0.i1, i32)", pure},
		{"cttz.elts", "anyint(anyvector, i1 immarg, $1.i1, i32)", pure},
		{"fcmp icmp", "$0.i1(anyvector, $0, metadata, $0.i1, i32)", pure},
		{"fma fmuladd fshl fshr", "anyvector($0, $0, $0, $0.i1, i32)", pure},
		{"fpext fptosi fptoui fptrunc inttoptr llrint lrint ptrtoint sext sitofp trunc uitofp zext", "anyvector(anyvector, $0.i1, i32)", pure},
		{"gather", "anyvector($0.anyptrs, $0.i1, i32)", tame | onlyReads},
		{"is.fpclass", "$0.i1(anyvector, i32 immarg, $0.i1, i32)", pure},
		{"load", "anyvector(anyptr nocapture, $0.i1, i32)", tame | argMem | onlyReads},
		{"load.ff", "{anyvector, i32}(anyptr nocapture, $0.i1, i32)", tame | argMem | onlyReads},
		{"merge select", "anyvector($0.i1, $0, $0, i32)", pure},
		{"reduce.add reduce.and reduce.fadd reduce.fmax reduce.fmaximum reduce.fmin", "$0.elem($0.elem, anyvector, $0.i1, i32)", pure},
		{"reduce.fminimum reduce.fmul reduce.mul reduce.or reduce.smax reduce.smin", "$0.elem($0.elem, anyvector, $0.i1, i32)", pure},
		{"reduce.umax reduce.umin reduce.xor", "$0.elem($0.elem, anyvector, $0.i1, i32)", pure},
		{"scatter", "void(anyvector, $0.anyptrs, $0.i1, i32)", tame},
		{"sdiv srem udiv urem", "anyvector($0, $0, $0.i1, i32)", inert},
		{"store", "void(anyvector, anyptr nocapture, $0.i1, i32)", tame | argMem | onlyWrites},
	}},
}
