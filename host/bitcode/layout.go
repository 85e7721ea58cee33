package bitcode

import (
	"strings"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
)

// This file gives the order of the operands in the records of globals and of debug-info nodes, once for the reader
// and the writer.

// A property is an operand of a global's record.
type property uint8

const (
	propInit property = iota // the value's number plus one, as are the next three
	propPrologue
	propPrefix
	propPersonality
	propTarget // the value's number
	propLinkage
	propAlign
	propSection
	propVisibility
	propThreadLocal
	propUnnamedAddr
	propExternallyInitialized
	propDLLStorage
	propComdat
	propAttrs
	propDSOLocal
	propPartition // two operands
	propSanitizers
	propCodeModel
	propCallConv
	propIsDeclaration
	propGC
	propAddrSpace
	propVariableSpace // the address space, shifted over the flags below
)

const (
	variableConstant     = 1 << 0
	variableExplicitType = 1 << 1
	variableSpaceShift   = 2
)

// globalLayouts lists what follows the name and the type of each kind of global. A record may stop early.
var globalLayouts = [...]struct {
	code       uint64
	properties []property
}{
	ir.GlobalVariable: {moduleVariable, []property{
		propVariableSpace, propInit, propLinkage, propAlign, propSection, propVisibility, propThreadLocal,
		propUnnamedAddr, propExternallyInitialized, propDLLStorage, propComdat, propAttrs, propDSOLocal, propPartition,
		propSanitizers, propCodeModel,
	}},
	ir.GlobalFunction: {moduleFunction, []property{
		propCallConv, propIsDeclaration, propLinkage, propAttrs, propAlign, propSection, propVisibility, propGC,
		propUnnamedAddr, propPrologue, propDLLStorage, propComdat, propPrefix, propPersonality, propDSOLocal,
		propAddrSpace, propPartition,
	}},
	ir.GlobalAlias: {moduleAlias, []property{
		propAddrSpace, propTarget, propLinkage, propVisibility, propDLLStorage, propThreadLocal, propUnnamedAddr,
		propDSOLocal, propPartition,
	}},
	ir.GlobalIFunc: {moduleIFunc, []property{
		propAddrSpace, propTarget, propLinkage, propVisibility, propDSOLocal, propPartition,
	}},
}

// constantOf returns the place of a property that is a constant.
func constantOf(g *ir.Global, p property) **ir.Constant {
	return [...]**ir.Constant{&g.Init, &g.Prologue, &g.Prefix, &g.Personality, &g.Init}[p]
}

// A nodeLayout describes the record of one kind of debug-info node: a header, whose lowest bit says that the node is
// distinct, and then the columns. An older record may lack the last ones, which then have their defaults.
type nodeLayout struct {
	kind     ir.MetadataKind
	code     uint64
	version  uint64 // bits that every header has
	sizeFlag uint64 // the bit which says that sizes and offsets are metadata, as since LLVM 21, and not numbers
	fields   string // the names of the columns in the kind's schema; "-" is one that needs code of its own

	schema   *ir.Schema
	columns  []column
	defaults []uint64
}

type column struct {
	form columnForm
	slot int
}

type columnForm uint8

const (
	columnOther columnForm = iota
	columnNum
	columnRef  // the number of some metadata plus one, or 0
	columnSize // either, by the layout's sizeFlag
)

var nodeLayouts = [...]nodeLayout{
	{kind: ir.DILocation, code: 7, fields: "line column - inlinedAt isImplicitCode atomGroup atomRank"},
	{kind: ir.GenericDINode, code: 12, fields: "tag - header"},
	{kind: ir.DISubrange, code: 13, version: 4, fields: "count lowerBound upperBound stride"},
	{kind: ir.DIEnumerator, code: 14, version: 4, fields: "- name"},
	{kind: ir.DIBasicType, code: 15, sizeFlag: 2, fields: "tag name size align encoding flags num_extra_inhabitants dataSize"},
	{kind: ir.DIFile, code: 16, fields: "filename directory checksumkind checksum source"},
	{kind: ir.DIDerivedType, code: 17, sizeFlag: 2, fields: `tag name file line scope baseType size align offset flags
		extraData - annotations -`},
	{kind: ir.DICompositeType, code: 18, version: 2, sizeFlag: 4, fields: `tag name file line scope baseType size align
		offset flags elements runtimeLang vtableHolder templateParams identifier discriminator dataLocation associated
		allocated rank annotations num_extra_inhabitants specification enumKind bitStride`},
	{kind: ir.DISubroutineType, code: 19, version: 2, fields: "flags types cc"},
	{kind: ir.DICompileUnit, code: 20, fields: `- file producer isOptimized flags runtimeVersion splitDebugFilename
		emissionKind enums retainedTypes - globals imports dwoId macros splitDebugInlining debugInfoForProfiling
		nameTableKind rangesBaseAddress sysroot sdk sourceLanguageVersion`},
	{kind: ir.DISubprogram, code: 21, version: 6, fields: `scope name linkageName file line type scopeLine containingType
		spFlags virtualIndex flags unit templateParams declaration retainedNodes thisAdjustment thrownTypes annotations
		targetFuncName keyInstructions`},
	{kind: ir.DILexicalBlock, code: 22, fields: "scope file line column"},
	{kind: ir.DILexicalBlockFile, code: 23, fields: "scope file discriminator"},
	{kind: ir.DINamespace, code: 24, fields: "scope name"},
	{kind: ir.DITemplateTypeParameter, code: 25, fields: "name type defaulted"},
	{kind: ir.DITemplateValueParameter, code: 26, fields: "tag name type defaulted value"},
	{kind: ir.DIGlobalVariable, code: 27, version: 4, fields: `scope name linkageName file line type isLocal isDefinition
		declaration templateParams align annotations`},
	{kind: ir.DILocalVariable, code: 28, version: 2, fields: "scope name file line type arg flags align annotations"},
	{kind: ir.DIExpression, code: 29, version: 6},
	{kind: ir.DIObjCProperty, code: 30, fields: "name file line setter getter attributes type"},
	{kind: ir.DIImportedEntity, code: 31, fields: "tag scope entity line name file elements"},
	{kind: ir.DIModule, code: 32, fields: "file scope name configMacros includePath apinotes line isDecl"},
	{kind: ir.DIMacro, code: 33, fields: "type line name value"},
	{kind: ir.DIMacroFile, code: 34, fields: "type line file nodes"},
	{kind: ir.DIGlobalVariableExpression, code: 37, fields: "var expr"},
	{kind: ir.DILabel, code: 40, fields: "scope name file line column -"},
	{kind: ir.DIStringType, code: 41, sizeFlag: 2, fields: `tag name stringLength stringLengthExpression
		stringLocationExpression size align encoding`},
	{kind: ir.DICommonBlock, code: 44, fields: "scope declaration name file line"},
	{kind: ir.DIGenericSubrange, code: 45, fields: "count lowerBound upperBound stride"},
	{kind: ir.DIAssignID, code: 47},
	{kind: ir.DISubrangeType, code: 48, sizeFlag: 2, fields: `name file line scope size align flags baseType lowerBound
		upperBound stride bias`},
	{kind: ir.DIFixedPointType, code: 49, sizeFlag: 2, fields: "tag name size align encoding flags kind factor"},
}

// Where the operands that need code of their own stand in their records, and what they hold.
const (
	headerDistinct = 1 << 0
	headerFlag     = 1 << 1 // the field that [headerField] names

	locationScopeAt    = 3 // the number of a node, without one added
	enumeratorWidthAt  = 1
	derivedAddrSpaceAt = 12 // plus one, or 0
	derivedPtrAuthAt   = 14 // see ptrAuthWidths
	unitLanguageAt     = 1
	unitLanguageIsName = 1 << 63
	labelSuspendAt     = 6 // all ones if there is none
)

// headerField returns the name of the field that a kind keeps in its header, or "".
func headerField(kind ir.MetadataKind) string {
	switch kind {
	case ir.DIEnumerator:
		return "isUnsigned"
	case ir.DINamespace:
		return "exportSymbols"
	case ir.DILabel:
		return "isArtificial"
	}
	return ""
}

// ptrAuthWidths are those of the last five fields of a DIDerivedType, which share one operand from its lowest bit up.
var ptrAuthWidths = [...]int{4, 1, 16, 1, 1}

type layoutIndex struct {
	byCode, byKind [64]*nodeLayout
	// The slots of a DIDerivedType's address space and of its first field for pointer authentication.
	addrSpace, ptrAuth int
}

// indexLayouts looks up the columns in the schemas.
var indexLayouts = sync.OnceValue(func() *layoutIndex {
	index := new(layoutIndex)
	for i := range nodeLayouts {
		l := &nodeLayouts[i]
		index.byCode[l.code], index.byKind[l.kind] = l, l
		l.schema = l.kind.Schema()
		l.defaults = l.schema.AppendDefaults(nil)
		for name := range strings.FieldsSeq(l.fields) {
			l.columns = append(l.columns, l.column(name))
		}
	}
	derived := index.byKind[ir.DIDerivedType]
	index.addrSpace, index.ptrAuth = derived.slot("dwarfAddressSpace"), derived.slot("ptrAuthKey")
	return index
})

func (l *nodeLayout) column(name string) column {
	if name == "-" {
		return column{}
	}
	switch field, _ := l.schema.Field(name); {
	case field.Form == ir.FieldUintOrNode:
		return column{columnSize, field.Slot}
	case field.IsRef():
		return column{columnRef, field.Slot}
	default:
		return column{columnNum, field.Slot}
	}
}

// slot returns the index of a field among a node's references or numbers.
func (l *nodeLayout) slot(name string) int { return l.column(name).slot }

// The slots of a DILocation, which is too common to look them up by name.
const (
	locationScope = iota
	locationInlinedAt
)

const (
	locationLine = iota
	locationColumn
	locationImplicit // this and the rest follow the references in a function's record
	locationNums     = 5
)
