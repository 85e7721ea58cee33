package bitcode

import (
	"math/bits"

	"github.com/passhost/passhost/sdk/ir"
)

// This file holds the numbers of the format: those that LLVM 19 to 22 write.

const (
	magic        = "BC\xc0\xde"
	wrapperMagic = "\xde\xc0\x17\x0b"
)

// Block IDs.
const (
	blockModule         = 8
	blockAttrLists      = 9
	blockAttrGroups     = 10
	blockConstants      = 11
	blockFunction       = 12
	blockIdentification = 13
	blockNames          = 14
	blockMetadata       = 15
	blockAttachments    = 16
	blockTypes          = 17
	blockThinSummary    = 20
	blockBundleTags     = 21
	blockKinds          = 22
	blockStringTable    = 23
	blockSyncScopes     = 26
)

// Records of the small blocks.
const (
	identProducer = 1
	identEpoch    = 2
	attrList      = 2
	attrGroup     = 3
	nameOfValue   = 1
	nameOfBlock   = 2
	listedString  = 1 // a bundle tag, a sync scope or the string table
)

// Records of the module block.
const (
	moduleVersion     = 1
	moduleTriple      = 2
	moduleDataLayout  = 3
	moduleAsm         = 4
	moduleSection     = 5
	moduleVariable    = 7
	moduleFunction    = 8
	moduleGC          = 11
	moduleComdat      = 12
	moduleNamesOffset = 13
	moduleAlias       = 14
	moduleSource      = 16
	moduleHash        = 17
	moduleIFunc       = 18

	formatVersion = 2 // operands are relative, and names are in the string table
)

// Records of the type block.
const (
	typeCount        = 1
	typeOpaque       = 6
	typeInt          = 7
	typeTypedPointer = 8
	typeArray        = 11
	typeVector       = 12
	typeMMX          = 17
	typeStruct       = 18
	typeName         = 19
	typeNamedStruct  = 20
	typeFunction     = 21
	typePointer      = 25
	typeTarget       = 26
)

// The forms of an attribute in a group.
const (
	attrFlag      = 0
	attrInt       = 1
	attrKey       = 3
	attrKeyValue  = 4
	attrType      = 6
	attrRange     = 7
	attrRangeList = 8

	functionSlot  = 1<<32 - 1 // of a group; 0 is the result, and the parameters follow
	attrNoCapture = 11        // the kind that captures(none) replaced in LLVM 21
	memoryVersion = 1 << 56   // marks the effects that have a place for errno
)

// Records of a constants block.
const (
	constSetType      = 1
	constZero         = 2
	constUndef        = 3
	constInt          = 4
	constWideInt      = 5
	constFloat        = 6
	constAggregate    = 7
	constString       = 8
	constCString      = 9
	constBinary       = 10
	constCast         = 11
	constExtract      = 14
	constInsert       = 15
	constShuffle      = 16
	constTypedShuffle = 19
	constBlockAddress = 21
	constData         = 22
	constPoison       = 26
	constDSOLocal     = 27
	constNoCFI        = 29
	constAsm          = 30
	constGEPInRange   = 31
	constGEP          = 32
	constPtrAuth      = 33
	constPtrAuth2     = 34
)

// Records of the metadata blocks, apart from those in [nodeLayouts].
const (
	mdValue            = 2
	mdTuple            = 3
	mdName             = 4
	mdDistinctTuple    = 5
	mdKind             = 6
	mdNamed            = 10
	mdAttachment       = 11
	mdStrings          = 35
	mdGlobalAttachment = 36
	mdIndexOffset      = 38
	mdIndex            = 39
	mdArgList          = 46
)

// Records of a function block.
const (
	funcBlocks          = 1
	funcBinary          = 2
	funcCast            = 3
	funcExtractElement  = 6
	funcInsertElement   = 7
	funcShuffle         = 8
	funcRet             = 10
	funcBr              = 11
	funcSwitch          = 12
	funcInvoke          = 13
	funcUnreachable     = 15
	funcPhi             = 16
	funcAlloca          = 19
	funcLoad            = 20
	funcVAArg           = 23
	funcExtractValue    = 26
	funcInsertValue     = 27
	funcCompare         = 28
	funcSelect          = 29
	funcIndirectBr      = 31
	funcSameLoc         = 33
	funcCall            = 34
	funcLoc             = 35
	funcFence           = 36
	funcResume          = 39
	funcAtomicLoad      = 41
	funcGEP             = 43
	funcStore           = 44
	funcAtomicStore     = 45
	funcCmpXchg         = 46
	funcLandingPad      = 47
	funcCleanupRet      = 48
	funcCatchRet        = 49
	funcCatchPad        = 50
	funcCleanupPad      = 51
	funcCatchSwitch     = 52
	funcBundle          = 55
	funcUnary           = 56
	funcCallBr          = 57
	funcFreeze          = 58
	funcAtomicRMW       = 59
	funcAddressUsers    = 60
	funcDbgValue        = 61
	funcDbgDeclare      = 62
	funcDbgAssign       = 63
	funcDbgPlainValue   = 64
	funcDbgLabel        = 65
	funcDbgDeclareValue = 66
)

// Bits in the operands of instructions.
const (
	callTail         = 1 << 0 // the calling convention follows it
	callMustTail     = 1 << 14
	callExplicitType = 1 << 15
	callNoTail       = 1 << 16
	callFastMath     = 1 << 17

	invokeExplicitType = 1 << 13
	callConvMask       = 1<<10 - 1

	allocaAlignLow     = 1<<5 - 1
	allocaInAlloca     = 1 << 5
	allocaExplicitType = 1 << 6
	allocaSwiftError   = 1 << 7
	allocaAlignShift   = 3 // moves the high bits of the alignment past the flags

	bundleMetadata = 1 << 31 // comes before an input that is metadata
)

// A codeTable pairs the values of one of the IR's enumerations with their numbers in bitcode.
type codeTable[T ~uint8] struct {
	what  string
	codes []uint8 // by value: the number plus one
}

func (t *codeTable[T]) encode(value T) uint64 { return uint64(t.codes[value]) - 1 }

func (t *codeTable[T]) lookup(code uint64) (T, bool) {
	for value, listed := range t.codes {
		if listed != 0 && uint64(listed-1) == code {
			return T(value), true
		}
	}
	return 0, false
}

// The tables are written with each number plus one, so that a gap is no number.
var (
	primitiveCodes = codeTable[ir.TypeKind]{"type", []uint8{
		ir.VoidType: 2 + 1, ir.FloatType: 3 + 1, ir.DoubleType: 4 + 1, ir.LabelType: 5 + 1, ir.HalfType: 10 + 1,
		ir.FP80Type: 13 + 1, ir.FP128Type: 14 + 1, ir.PPCFP128Type: 15 + 1, ir.MetadataType: 16 + 1,
		ir.TokenType: 22 + 1, ir.BFloatType: 23 + 1, ir.AMXType: 24 + 1,
	}}
	linkageCodes = codeTable[ir.Linkage]{"linkage", []uint8{
		ir.ExternalLinkage: 0 + 1, ir.AppendingLinkage: 2 + 1, ir.InternalLinkage: 3 + 1, ir.ExternWeakLinkage: 7 + 1,
		ir.CommonLinkage: 8 + 1, ir.PrivateLinkage: 9 + 1, ir.AvailableExternallyLinkage: 12 + 1,
		ir.WeakLinkage: 16 + 1, ir.WeakODRLinkage: 17 + 1, ir.LinkOnceLinkage: 18 + 1, ir.LinkOnceODRLinkage: 19 + 1,
	}}
)

// Lists in the order of their numbers.
var (
	castOps = []ir.Opcode{
		ir.Trunc, ir.ZExt, ir.SExt, ir.FPToUI, ir.FPToSI, ir.UIToFP, ir.SIToFP, ir.FPTrunc, ir.FPExt,
		ir.PtrToInt, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast, ir.PtrToAddr,
	}
	integerOps = []ir.Opcode{
		ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor,
	}
	floatOps   = []ir.Opcode{ir.FAdd, ir.FSub, ir.FMul, 4: ir.FDiv, 6: ir.FRem}
	codeModels = []string{"", "tiny", "small", "kernel", "medium", "large"}
)

// binaryOps returns the binary operations on values of type t.
func binaryOps(t *ir.Type) []ir.Opcode {
	if t.Scalar().IsFloat() {
		return floatOps
	}
	return integerOps
}

// Fast-math flags are in the IR's order, but that reassoc has moved to the top from a bit that now stands for all.
const (
	fastMathAll     = 1 << 0
	fastMathReassoc = 1 << 7
)

// encodeFlags returns the optional flags of an arithmetic operation, a cast, a comparison or a getelementptr.
// Apart from fast-math flags, they are those that the opcode allows, in the IR's order.
func encodeFlags(op ir.Opcode, flags ir.Flags) uint64 {
	allowed := op.Info().Flags
	if allowed&ir.FastMath == 0 {
		return uint64(flags&allowed) >> bits.TrailingZeros32(uint32(allowed))
	}
	return uint64(flags&ir.FastMath/ir.Reassoc)&^fastMathAll | bitIf[uint64](flags&ir.Reassoc != 0, fastMathReassoc)
}

// decodeFlags undoes [encodeFlags], and reports whether the opcode allows all the flags.
func decodeFlags(op ir.Opcode, word uint64) (flags ir.Flags, ok bool) {
	switch allowed := op.Info().Flags; {
	case allowed&ir.FastMath == 0:
		flags = ir.Flags(word) << bits.TrailingZeros32(uint32(allowed)) & allowed
	case word&fastMathAll != 0:
		return ir.FastMath, true
	default:
		flags = ir.Flags(word)*ir.Reassoc&ir.FastMath | bitIf(word&fastMathReassoc != 0, ir.Reassoc)
	}
	return flags, encodeFlags(op, flags) == word
}

func bitIf[T ~uint32 | ~uint64](on bool, bit T) T {
	if on {
		return bit
	}
	return 0
}

func boolean(on bool) uint64 { return bitIf(on, uint64(1)) }

// encodeSigned moves the sign to the lowest bit, so that small negative numbers stay short.
func encodeSigned(value int64) uint64 {
	if value < 0 {
		return uint64(-value)<<1 | 1
	}
	return uint64(value) << 1
}

func decodeSigned(word uint64) int64 {
	switch {
	case word&1 == 0:
		return int64(word >> 1)
	case word == 1:
		return -1 << 63
	}
	return -int64(word >> 1)
}

// encodeAlign returns the logarithm of an alignment plus one, or 0 if there is none.
func encodeAlign(align uint64) uint64 { return uint64(bits.Len64(align)) }
