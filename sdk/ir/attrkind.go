package ir

// AttrKind identifies an attribute. The values are LLVM's bitcode attribute
// codes, which never change.
type AttrKind uint8

// The attribute kinds. AttrString is any "key"="value" attribute.
const (
	AttrString                          AttrKind = 0
	AttrAlign                           AttrKind = 1
	AttrAlwaysInline                    AttrKind = 2
	AttrByVal                           AttrKind = 3
	AttrInlineHint                      AttrKind = 4
	AttrInReg                           AttrKind = 5
	AttrMinSize                         AttrKind = 6
	AttrNaked                           AttrKind = 7
	AttrNest                            AttrKind = 8
	AttrNoAlias                         AttrKind = 9
	AttrNoBuiltin                       AttrKind = 10
	AttrNoDuplicate                     AttrKind = 12
	AttrNoImplicitFloat                 AttrKind = 13
	AttrNoInline                        AttrKind = 14
	AttrNonLazyBind                     AttrKind = 15
	AttrNoRedZone                       AttrKind = 16
	AttrNoReturn                        AttrKind = 17
	AttrNoUnwind                        AttrKind = 18
	AttrOptSize                         AttrKind = 19
	AttrReadNone                        AttrKind = 20
	AttrReadOnly                        AttrKind = 21
	AttrReturned                        AttrKind = 22
	AttrReturnsTwice                    AttrKind = 23
	AttrSignExt                         AttrKind = 24
	AttrAlignStack                      AttrKind = 25
	AttrSSP                             AttrKind = 26
	AttrSSPReq                          AttrKind = 27
	AttrSSPStrong                       AttrKind = 28
	AttrSRet                            AttrKind = 29
	AttrSanitizeAddress                 AttrKind = 30
	AttrSanitizeThread                  AttrKind = 31
	AttrSanitizeMemory                  AttrKind = 32
	AttrUWTable                         AttrKind = 33
	AttrZeroExt                         AttrKind = 34
	AttrBuiltin                         AttrKind = 35
	AttrCold                            AttrKind = 36
	AttrOptNone                         AttrKind = 37
	AttrInAlloca                        AttrKind = 38
	AttrNonNull                         AttrKind = 39
	AttrJumpTable                       AttrKind = 40
	AttrDereferenceable                 AttrKind = 41
	AttrDereferenceableOrNull           AttrKind = 42
	AttrConvergent                      AttrKind = 43
	AttrSafeStack                       AttrKind = 44
	AttrSwiftSelf                       AttrKind = 46
	AttrSwiftError                      AttrKind = 47
	AttrNoRecurse                       AttrKind = 48
	AttrAllocSize                       AttrKind = 51
	AttrWriteOnly                       AttrKind = 52
	AttrSpeculatable                    AttrKind = 53
	AttrStrictFP                        AttrKind = 54
	AttrSanitizeHWAddress               AttrKind = 55
	AttrNoCFCheck                       AttrKind = 56
	AttrOptForFuzzing                   AttrKind = 57
	AttrShadowCallStack                 AttrKind = 58
	AttrSpeculativeLoadHardening        AttrKind = 59
	AttrImmArg                          AttrKind = 60
	AttrWillReturn                      AttrKind = 61
	AttrNoFree                          AttrKind = 62
	AttrNoSync                          AttrKind = 63
	AttrSanitizeMemTag                  AttrKind = 64
	AttrPreallocated                    AttrKind = 65
	AttrNoMerge                         AttrKind = 66
	AttrNullPointerIsValid              AttrKind = 67
	AttrNoUndef                         AttrKind = 68
	AttrByRef                           AttrKind = 69
	AttrMustProgress                    AttrKind = 70
	AttrNoCallback                      AttrKind = 71
	AttrHot                             AttrKind = 72
	AttrNoProfile                       AttrKind = 73
	AttrVScaleRange                     AttrKind = 74
	AttrSwiftAsync                      AttrKind = 75
	AttrNoSanitizeCoverage              AttrKind = 76
	AttrElementType                     AttrKind = 77
	AttrDisableSanitizerInstrumentation AttrKind = 78
	AttrNoSanitizeBounds                AttrKind = 79
	AttrAllocAlign                      AttrKind = 80
	AttrAllocPtr                        AttrKind = 81
	AttrAllocKind                       AttrKind = 82
	AttrPresplitCoroutine               AttrKind = 83
	AttrFnRetThunkExtern                AttrKind = 84
	AttrSkipProfile                     AttrKind = 85
	AttrMemory                          AttrKind = 86
	AttrNoFPClass                       AttrKind = 87
	AttrOptDebug                        AttrKind = 88
	AttrWritable                        AttrKind = 89
	AttrCoroOnlyDestroyWhenComplete     AttrKind = 90
	AttrDeadOnUnwind                    AttrKind = 91
	AttrRange                           AttrKind = 92
	AttrSanitizeNumericalStability      AttrKind = 93
	AttrInitializes                     AttrKind = 94
	AttrHybridPatchable                 AttrKind = 95
	AttrSanitizeRealtime                AttrKind = 96
	AttrSanitizeRealtimeBlocking        AttrKind = 97
	AttrCoroElideSafe                   AttrKind = 98
	AttrNoExt                           AttrKind = 99
	AttrNoDivergenceSource              AttrKind = 100
	AttrSanitizeType                    AttrKind = 101
	AttrCaptures                        AttrKind = 102
	AttrDeadOnReturn                    AttrKind = 103
	AttrSanitizeAllocToken              AttrKind = 104
	AttrNoCreateUndefOrPoison           AttrKind = 105
)

// AttrForm says how an attribute's argument is spelled and where [Attr] holds it.
type AttrForm uint8

// The attribute forms.
const (
	AttrFormFlag        AttrForm = iota // nounwind
	AttrFormString                      // "key"="value"
	AttrFormType                        // byval(i32)
	AttrFormInt                         // dereferenceable(8)
	AttrFormAlign                       // align 8, or align=8 in a group; Int is in bytes
	AttrFormAlignStack                  // alignstack(8), or alignstack=8 in a group; Int is in bytes
	AttrFormAllocKind                   // allockind("alloc,zeroed"); Int is a union of Keywords
	AttrFormAllocSize                   // allocsize(0,1); Int is size<<32 | count, with all ones for no count
	AttrFormCaptures                    // captures(address, ret: provenance); Int is other<<4 | ret, each a union of Keywords
	AttrFormMemory                      // memory(read, argmem: write); Int is a MemoryEffects
	AttrFormFPClass                     // nofpclass(nan inf); Int is a union of Keywords
	AttrFormUWTable                     // uwtable(sync); Int is one of Keywords, and a bare uwtable is async
	AttrFormVScaleRange                 // vscale_range(1,16); Int is min<<32 | max, with 0 for unbounded
	AttrFormRange                       // range(i8 0, 2); Bounds is lower, upper
	AttrFormRangeList                   // initializes((0, 4), (8, 12)); Bounds is pairs of 64-bit integers
)

// attrPlaces is the set of positions where an attribute may stand.
type attrPlaces uint8

const (
	onFunction attrPlaces = 1 << iota
	onParam
	onReturn
)

type attrInfo struct {
	kind   AttrKind
	name   string
	form   AttrForm
	places attrPlaces
}

// attrTable lists the attributes in the order in which LLVM prints a set.
var attrTable = [...]attrInfo{
	{AttrAllocAlign, "allocalign", AttrFormFlag, onParam},
	{AttrAllocPtr, "allocptr", AttrFormFlag, onParam},
	{AttrAlwaysInline, "alwaysinline", AttrFormFlag, onFunction},
	{AttrBuiltin, "builtin", AttrFormFlag, onFunction},
	{AttrCold, "cold", AttrFormFlag, onFunction},
	{AttrConvergent, "convergent", AttrFormFlag, onFunction},
	{AttrCoroOnlyDestroyWhenComplete, "coro_only_destroy_when_complete", AttrFormFlag, onFunction},
	{AttrCoroElideSafe, "coro_elide_safe", AttrFormFlag, onFunction},
	{AttrDeadOnReturn, "dead_on_return", AttrFormFlag, onParam},
	{AttrDeadOnUnwind, "dead_on_unwind", AttrFormFlag, onParam},
	{AttrDisableSanitizerInstrumentation, "disable_sanitizer_instrumentation", AttrFormFlag, onFunction},
	{AttrFnRetThunkExtern, "fn_ret_thunk_extern", AttrFormFlag, onFunction},
	{AttrHot, "hot", AttrFormFlag, onFunction},
	{AttrHybridPatchable, "hybrid_patchable", AttrFormFlag, onFunction},
	{AttrImmArg, "immarg", AttrFormFlag, onParam},
	{AttrInReg, "inreg", AttrFormFlag, onParam | onReturn},
	{AttrInlineHint, "inlinehint", AttrFormFlag, onFunction},
	{AttrJumpTable, "jumptable", AttrFormFlag, onFunction},
	{AttrMinSize, "minsize", AttrFormFlag, onFunction},
	{AttrMustProgress, "mustprogress", AttrFormFlag, onFunction},
	{AttrNaked, "naked", AttrFormFlag, onFunction},
	{AttrNest, "nest", AttrFormFlag, onParam},
	{AttrNoAlias, "noalias", AttrFormFlag, onParam | onReturn},
	{AttrNoBuiltin, "nobuiltin", AttrFormFlag, onFunction},
	{AttrNoCallback, "nocallback", AttrFormFlag, onFunction},
	{AttrNoCFCheck, "nocf_check", AttrFormFlag, onFunction},
	{AttrNoCreateUndefOrPoison, "nocreateundeforpoison", AttrFormFlag, onFunction},
	{AttrNoDivergenceSource, "nodivergencesource", AttrFormFlag, onFunction},
	{AttrNoDuplicate, "noduplicate", AttrFormFlag, onFunction},
	{AttrNoExt, "noext", AttrFormFlag, onParam | onReturn},
	{AttrNoFree, "nofree", AttrFormFlag, onFunction | onParam},
	{AttrNoImplicitFloat, "noimplicitfloat", AttrFormFlag, onFunction},
	{AttrNoInline, "noinline", AttrFormFlag, onFunction},
	{AttrNoMerge, "nomerge", AttrFormFlag, onFunction},
	{AttrNoProfile, "noprofile", AttrFormFlag, onFunction},
	{AttrNoRecurse, "norecurse", AttrFormFlag, onFunction},
	{AttrNoRedZone, "noredzone", AttrFormFlag, onFunction},
	{AttrNoReturn, "noreturn", AttrFormFlag, onFunction},
	{AttrNoSanitizeBounds, "nosanitize_bounds", AttrFormFlag, onFunction},
	{AttrNoSanitizeCoverage, "nosanitize_coverage", AttrFormFlag, onFunction},
	{AttrNoSync, "nosync", AttrFormFlag, onFunction},
	{AttrNoUndef, "noundef", AttrFormFlag, onParam | onReturn},
	{AttrNoUnwind, "nounwind", AttrFormFlag, onFunction},
	{AttrNonLazyBind, "nonlazybind", AttrFormFlag, onFunction},
	{AttrNonNull, "nonnull", AttrFormFlag, onParam | onReturn},
	{AttrNullPointerIsValid, "null_pointer_is_valid", AttrFormFlag, onFunction},
	{AttrOptForFuzzing, "optforfuzzing", AttrFormFlag, onFunction},
	{AttrOptDebug, "optdebug", AttrFormFlag, onFunction},
	{AttrOptSize, "optsize", AttrFormFlag, onFunction},
	{AttrOptNone, "optnone", AttrFormFlag, onFunction},
	{AttrPresplitCoroutine, "presplitcoroutine", AttrFormFlag, onFunction},
	{AttrReadNone, "readnone", AttrFormFlag, onParam},
	{AttrReadOnly, "readonly", AttrFormFlag, onParam},
	{AttrReturned, "returned", AttrFormFlag, onParam},
	{AttrReturnsTwice, "returns_twice", AttrFormFlag, onFunction},
	{AttrSignExt, "signext", AttrFormFlag, onParam | onReturn},
	{AttrSafeStack, "safestack", AttrFormFlag, onFunction},
	{AttrSanitizeAddress, "sanitize_address", AttrFormFlag, onFunction},
	{AttrSanitizeAllocToken, "sanitize_alloc_token", AttrFormFlag, onFunction},
	{AttrSanitizeHWAddress, "sanitize_hwaddress", AttrFormFlag, onFunction},
	{AttrSanitizeMemTag, "sanitize_memtag", AttrFormFlag, onFunction},
	{AttrSanitizeMemory, "sanitize_memory", AttrFormFlag, onFunction},
	{AttrSanitizeNumericalStability, "sanitize_numerical_stability", AttrFormFlag, onFunction},
	{AttrSanitizeRealtime, "sanitize_realtime", AttrFormFlag, onFunction},
	{AttrSanitizeRealtimeBlocking, "sanitize_realtime_blocking", AttrFormFlag, onFunction},
	{AttrSanitizeThread, "sanitize_thread", AttrFormFlag, onFunction},
	{AttrSanitizeType, "sanitize_type", AttrFormFlag, onFunction},
	{AttrShadowCallStack, "shadowcallstack", AttrFormFlag, onFunction},
	{AttrSkipProfile, "skipprofile", AttrFormFlag, onFunction},
	{AttrSpeculatable, "speculatable", AttrFormFlag, onFunction},
	{AttrSpeculativeLoadHardening, "speculative_load_hardening", AttrFormFlag, onFunction},
	{AttrSSP, "ssp", AttrFormFlag, onFunction},
	{AttrSSPReq, "sspreq", AttrFormFlag, onFunction},
	{AttrSSPStrong, "sspstrong", AttrFormFlag, onFunction},
	{AttrStrictFP, "strictfp", AttrFormFlag, onFunction},
	{AttrSwiftAsync, "swiftasync", AttrFormFlag, onParam},
	{AttrSwiftError, "swifterror", AttrFormFlag, onParam},
	{AttrSwiftSelf, "swiftself", AttrFormFlag, onParam},
	{AttrWillReturn, "willreturn", AttrFormFlag, onFunction},
	{AttrWritable, "writable", AttrFormFlag, onParam},
	{AttrWriteOnly, "writeonly", AttrFormFlag, onParam},
	{AttrZeroExt, "zeroext", AttrFormFlag, onParam | onReturn},
	{AttrByRef, "byref", AttrFormType, onParam},
	{AttrByVal, "byval", AttrFormType, onParam},
	{AttrElementType, "elementtype", AttrFormType, onParam},
	{AttrInAlloca, "inalloca", AttrFormType, onParam},
	{AttrPreallocated, "preallocated", AttrFormType, onFunction | onParam},
	{AttrSRet, "sret", AttrFormType, onParam},
	{AttrAlign, "align", AttrFormAlign, onParam | onReturn},
	{AttrAllocKind, "allockind", AttrFormAllocKind, onFunction},
	{AttrAllocSize, "allocsize", AttrFormAllocSize, onFunction},
	{AttrCaptures, "captures", AttrFormCaptures, onParam},
	{AttrDereferenceable, "dereferenceable", AttrFormInt, onParam | onReturn},
	{AttrDereferenceableOrNull, "dereferenceable_or_null", AttrFormInt, onParam | onReturn},
	{AttrMemory, "memory", AttrFormMemory, onFunction},
	{AttrNoFPClass, "nofpclass", AttrFormFPClass, onParam | onReturn},
	{AttrAlignStack, "alignstack", AttrFormAlignStack, onFunction | onParam | onReturn},
	{AttrUWTable, "uwtable", AttrFormUWTable, onFunction},
	{AttrVScaleRange, "vscale_range", AttrFormVScaleRange, onFunction},
	{AttrRange, "range", AttrFormRange, onParam | onReturn},
	{AttrInitializes, "initializes", AttrFormRangeList, onParam},
	{AttrString, "", AttrFormString, onFunction | onParam | onReturn},
	{}, // stands for every kind that this release does not know
}

var attrRanks, attrsByName = indexAttrs()

func indexAttrs() (ranks [256]uint8, byName map[string]AttrKind) {
	const unknown = len(attrTable) - 1
	for kind := range ranks {
		ranks[kind] = uint8(unknown)
	}
	byName = make(map[string]AttrKind, unknown)
	for rank, info := range attrTable[:unknown] {
		ranks[info.kind] = uint8(rank)
		if info.kind != AttrString {
			byName[info.name] = info.kind
		}
	}
	return ranks, byName
}

// LookupAttr returns the kind that a keyword such as "nounwind" names.
func LookupAttr(name string) (AttrKind, bool) {
	kind, ok := attrsByName[name]
	return kind, ok
}

// rank is the kind's position in a sorted attribute set.
func (k AttrKind) rank() int { return int(attrRanks[k]) }

// String returns the attribute's keyword. It is empty for AttrString and for
// a code that names no attribute.
func (k AttrKind) String() string { return attrTable[k.rank()].name }

// Form returns the way the attribute's argument is spelled.
func (k AttrKind) Form() AttrForm { return attrTable[k.rank()].form }

// OnFunction reports whether the attribute may stand on a function or call.
func (k AttrKind) OnFunction() bool { return attrTable[k.rank()].places&onFunction != 0 }

// OnParam reports whether the attribute may stand on a parameter or argument.
func (k AttrKind) OnParam() bool { return attrTable[k.rank()].places&onParam != 0 }

// OnReturn reports whether the attribute may stand on a return value.
func (k AttrKind) OnReturn() bool { return attrTable[k.rank()].places&onReturn != 0 }

// Keywords returns the words that make up an argument of this form, or nil.
// For AttrFormMemory they are the kinds of access; see [LookupMemoryLocation].
func (f AttrForm) Keywords() *Keywords {
	switch f {
	case AttrFormAllocKind:
		return allocKindWords
	case AttrFormCaptures:
		return captureWords
	case AttrFormMemory:
		return accessWords
	case AttrFormFPClass:
		return fpClassWords
	case AttrFormUWTable:
		return unwindTableWords
	default:
		return nil
	}
}

// In a table of flags, a word that covers several bits precedes its parts.
var (
	allocKindWords = newKeywords("allocation kind", "", []keyword{
		{"alloc", 1}, {"realloc", 2}, {"free", 4}, {"uninitialized", 8}, {"zeroed", 16}, {"aligned", 32},
	})
	captureWords = newKeywords("capture component", "", []keyword{
		{"none", 0}, {"address", 3}, {"address_is_null", 1}, {"provenance", 12}, {"read_provenance", 4},
	})
	accessWords = newKeywords("access kind", "", []keyword{
		{"none", 0}, {"read", 1}, {"write", 2}, {"readwrite", 3},
	})
	fpClassWords = newKeywords("floating-point class", "", []keyword{
		{"all", 0x3ff},
		{"nan", 0x003}, {"snan", 0x001}, {"qnan", 0x002},
		{"inf", 0x204}, {"ninf", 0x004}, {"pinf", 0x200},
		{"zero", 0x060}, {"nzero", 0x020}, {"pzero", 0x040},
		{"sub", 0x090}, {"nsub", 0x010}, {"psub", 0x080},
		{"norm", 0x108}, {"nnorm", 0x008}, {"pnorm", 0x100},
	})
	unwindTableWords = newKeywords("unwind table kind", "", []keyword{{"sync", 1}, {"async", 2}})
)
