package ir

import "math"

// MetadataKind says what a [Metadata] is. The values travel to plugins, so new
// kinds go at the end.
type MetadataKind uint8

// The kinds of metadata. Those after MDTuple are debug-info nodes.
const (
	MDString MetadataKind = iota + 1 // !"text"
	MDValue                          // a constant, as in i32 1
	MDTuple                          // !{...}
	DILocation
	DIExpression // has no fields: its numbers are its elements
	DIAssignID
	GenericDINode
	DISubrange
	DIGenericSubrange
	DIEnumerator
	DIBasicType
	DIFixedPointType
	DIStringType
	DIDerivedType
	DISubrangeType
	DICompositeType
	DISubroutineType
	DIFile
	DICompileUnit
	DISubprogram
	DILexicalBlock
	DILexicalBlockFile
	DINamespace
	DICommonBlock
	DIModule
	DITemplateTypeParameter
	DITemplateValueParameter
	DIGlobalVariable
	DIGlobalVariableExpression
	DILocalVariable
	DILabel
	DIObjCProperty
	DIImportedEntity
	DIMacro
	DIMacroFile
)

// LookupMetadataKind returns the kind of debug-info node that a name such as "DIFile" spells.
func LookupMetadataKind(name string) (MetadataKind, bool) {
	kind, ok := debugInfoKinds[name]
	return kind, ok
}

var debugInfoKinds = func() map[string]MetadataKind {
	kinds := make(map[string]MetadataKind, len(metadataKinds))
	for kind := DILocation; int(kind) < len(metadataKinds); kind++ {
		kinds[kind.String()] = kind
	}
	return kinds
}()

// String returns the kind's name. It is empty for a number that names no kind.
func (k MetadataKind) String() string {
	if int(k) >= len(metadataKinds) {
		return ""
	}
	return metadataKinds[k].name
}

// Schema returns the fields of a kind. Strings, values, tuples, expressions
// and unknown kinds have an empty schema.
func (k MetadataKind) Schema() *Schema {
	if int(k) >= len(metadataKinds) {
		return noFields
	}
	return metadataKinds[k].schema
}

// absent is the default of a 32-bit field for which zero is a real value.
const absent = math.MaxUint32

// Fields that many kinds share.
var (
	noFields = newSchema("")

	tagField        = enumField("tag", dwarfTags, 0xffff)
	nameField       = textField("name")
	scopeField      = nodeField("scope")
	localScopeField = scopeField.required().nonNull()
	fileField       = nodeField("file")
	lineField       = uintField("line", 32)
	sizeField       = refField("size", FieldUintOrNode)
	offsetField     = refField("offset", FieldUintOrNode)
	alignField      = uintField("align", 32)
	encodingField   = enumField("encoding", dwarfEncodings, 0xff)
	diFlagsField    = flagsField("flags", debugInfoFlags)
	macroTypeField  = enumField("type", dwarfMacroTypes, 0xff)

	isPtrAuth = fieldIs("tag", tagPtrAuthType)
)

func ratioField(name string) Field {
	return refField(name, FieldWideInt).
		shownIf(fieldIs("kind", fixedPointRational)).
		unsignedIf(fieldIsNot("encoding", encodingSignedFixed))
}

var metadataKinds = [...]struct {
	name   string
	schema *Schema
}{
	0:        {"", noFields},
	MDString: {"MDString", noFields},
	MDValue:  {"MDValue", noFields},
	MDTuple:  {"MDTuple", noFields},
	DILocation: {"DILocation", newSchema(
		"scope inlinedAt",
		lineField.always(),
		uintField("column", 16),
		localScopeField,
		nodeField("inlinedAt"),
		boolField("isImplicitCode"),
		uintField("atomGroup", 64),
		uintField("atomRank", 8),
	)},
	DIExpression: {"DIExpression", noFields},
	DIAssignID:   {"DIAssignID", noFields},
	GenericDINode: {"GenericDINode", newSchema(
		"header operands",
		tagField.required(),
		textField("header"),
		refField("operands", FieldNodeList),
	)},
	DISubrange: {"DISubrange", newSchema(
		"count lowerBound upperBound stride",
		refField("count", FieldIntOrNode).nonNull(),
		refField("lowerBound", FieldIntOrNode),
		refField("upperBound", FieldIntOrNode),
		refField("stride", FieldIntOrNode),
	)},
	DIGenericSubrange: {"DIGenericSubrange", newSchema(
		"count lowerBound upperBound stride",
		refField("count", FieldIntOrExpr),
		refField("lowerBound", FieldIntOrExpr),
		refField("upperBound", FieldIntOrExpr),
		refField("stride", FieldIntOrExpr),
	)},
	DIEnumerator: {"DIEnumerator", newSchema(
		"name value",
		nameField.required(),
		refField("value", FieldWideInt).required().unsignedIf(fieldIs("isUnsigned", 1)),
		boolField("isUnsigned"),
	)},
	DIBasicType: {"DIBasicType", newSchema(
		"name size",
		tagField.orElse(tagBaseType),
		nameField,
		sizeField,
		alignField,
		uintField("dataSize", 32),
		encodingField,
		uintField("num_extra_inhabitants", 32),
		diFlagsField,
	)},
	DIFixedPointType: {"DIFixedPointType", newSchema(
		"name size numerator denominator",
		tagField.orElse(tagBaseType),
		nameField,
		sizeField,
		alignField,
		encodingField,
		diFlagsField,
		enumField("kind", fixedPointKinds, fixedPointRational).always(),
		int32Field("factor"),
		ratioField("numerator"),
		ratioField("denominator"),
	)},
	DIStringType: {"DIStringType", newSchema(
		"name size stringLength stringLengthExpression stringLocationExpression",
		tagField.orElse(tagStringType),
		nameField,
		nodeField("stringLength"),
		nodeField("stringLengthExpression"),
		nodeField("stringLocationExpression"),
		sizeField,
		alignField,
		encodingField,
	)},
	DIDerivedType: {"DIDerivedType", newSchema(
		"file scope name size offset baseType extraData annotations",
		tagField.required(),
		nameField,
		scopeField,
		fileField,
		lineField,
		nodeField("baseType").required(),
		sizeField,
		alignField,
		offsetField,
		diFlagsField,
		nodeField("extraData"),
		uintField("dwarfAddressSpace", 32).orElse(absent),
		nodeField("annotations"),
		uintField("ptrAuthKey", 3),
		boolField("ptrAuthIsAddressDiscriminated").shownIf(isPtrAuth),
		uintField("ptrAuthExtraDiscriminator", 16),
		boolField("ptrAuthIsaPointer").shownIf(isPtrAuth),
		boolField("ptrAuthAuthenticatesNullValues").shownIf(isPtrAuth),
	)},
	DISubrangeType: {"DISubrangeType", newSchema(
		"file scope name size baseType lowerBound upperBound stride bias",
		nameField,
		scopeField,
		fileField,
		lineField,
		sizeField,
		alignField,
		diFlagsField,
		nodeField("baseType").always(),
		refField("lowerBound", FieldIntOrNode).withType(),
		refField("upperBound", FieldIntOrNode).withType(),
		refField("stride", FieldIntOrNode).withType(),
		refField("bias", FieldIntOrNode).withType(),
	)},
	DICompositeType: {"DICompositeType", newSchema(
		"file scope name size offset baseType elements vtableHolder templateParams identifier "+
			"discriminator dataLocation associated allocated rank annotations specification bitStride",
		tagField.required(),
		nameField,
		scopeField,
		fileField,
		lineField,
		nodeField("baseType"),
		sizeField,
		alignField,
		offsetField,
		uintField("num_extra_inhabitants", 32),
		diFlagsField,
		nodeField("elements"),
		enumField("runtimeLang", dwarfLanguages, 0xffff),
		nodeField("vtableHolder"),
		nodeField("templateParams"),
		textField("identifier"),
		nodeField("discriminator"),
		nodeField("dataLocation"),
		nodeField("associated"),
		nodeField("allocated"),
		refField("rank", FieldIntOrNode),
		nodeField("annotations"),
		nodeField("specification"),
		enumField("enumKind", dwarfEnumKinds, 1).orElse(absent),
		nodeField("bitStride"),
	)},
	DISubroutineType: {"DISubroutineType", newSchema(
		"types",
		diFlagsField,
		enumField("cc", dwarfCallConvs, 0xff),
		nodeField("types").required(),
	)},
	DIFile: {"DIFile", newSchema(
		"filename directory checksum source",
		textField("filename").required(),
		textField("directory").required(),
		enumField("checksumkind", checksumKinds, 3),
		textField("checksum").shownIf(fieldIsNot("checksumkind", 0)),
		textField("source").keepEmpty(),
	)},
	DICompileUnit: {"DICompileUnit", newSchema(
		"file producer flags splitDebugFilename enums retainedTypes globals imports macros sysroot sdk",
		enumField("language", dwarfLanguages, 0xffff).shownIf(fieldIs("sourceLanguageName", 0)),
		enumField("sourceLanguageName", dwarfLanguageNames, 0xffff),
		uintField("sourceLanguageVersion", 32),
		fileField.required().nonNull(),
		textField("producer"),
		boolField("isOptimized").always(),
		textField("flags"),
		uintField("runtimeVersion", 32).always(),
		textField("splitDebugFilename"),
		enumField("emissionKind", emissionKinds, 3).always(),
		nodeField("enums"),
		nodeField("retainedTypes"),
		nodeField("globals"),
		nodeField("imports"),
		nodeField("macros"),
		uintField("dwoId", 64),
		boolField("splitDebugInlining").orElse(1),
		boolField("debugInfoForProfiling"),
		enumField("nameTableKind", nameTableKinds, 3),
		boolField("rangesBaseAddress"),
		textField("sysroot"),
		textField("sdk"),
	)},
	DISubprogram: {"DISubprogram", newSchema(
		"file scope name linkageName type unit declaration retainedNodes containingType "+
			"templateParams thrownTypes annotations targetFuncName",
		nameField,
		textField("linkageName"),
		scopeField.always(),
		fileField,
		lineField,
		nodeField("type"),
		uintField("scopeLine", 32),
		nodeField("containingType"),
		uintField("virtualIndex", 32).shownIf(fieldHas("spFlags", subprogramVirtuality)),
		int32Field("thisAdjustment"),
		diFlagsField,
		flagsField("spFlags", subprogramFlags).orElse(subprogramDefinition).always(),
		enumField("virtuality", dwarfVirtualities, 2).bitsOfPrevious(subprogramVirtuality),
		boolField("isLocal").bitsOfPrevious(subprogramLocal),
		boolField("isDefinition").bitsOfPrevious(subprogramDefinition),
		boolField("isOptimized").bitsOfPrevious(subprogramOptimized),
		nodeField("unit"),
		nodeField("templateParams"),
		nodeField("declaration"),
		nodeField("retainedNodes"),
		nodeField("thrownTypes"),
		nodeField("annotations"),
		textField("targetFuncName"),
		boolField("keyInstructions"),
	)},
	DILexicalBlock: {"DILexicalBlock", newSchema(
		"file scope",
		localScopeField,
		fileField,
		lineField,
		uintField("column", 16),
	)},
	DILexicalBlockFile: {"DILexicalBlockFile", newSchema(
		"file scope",
		localScopeField,
		fileField,
		uintField("discriminator", 32).required(),
	)},
	DINamespace: {"DINamespace", newSchema(
		"scope name",
		nameField,
		scopeField.required(),
		boolField("exportSymbols"),
	)},
	DICommonBlock: {"DICommonBlock", newSchema(
		"scope declaration name file",
		scopeField.required(),
		nodeField("declaration").always(),
		nameField,
		fileField,
		lineField,
	)},
	DIModule: {"DIModule", newSchema(
		"file scope name configMacros includePath apinotes",
		scopeField.required(),
		nameField.required(),
		textField("configMacros"),
		textField("includePath"),
		textField("apinotes"),
		fileField,
		lineField,
		boolField("isDecl"),
	)},
	DITemplateTypeParameter: {"DITemplateTypeParameter", newSchema(
		"name type",
		nameField,
		nodeField("type").required(),
		boolField("defaulted"),
	)},
	DITemplateValueParameter: {"DITemplateValueParameter", newSchema(
		"name type value",
		tagField.orElse(tagTemplateValueParameter),
		nameField,
		nodeField("type"),
		boolField("defaulted"),
		nodeField("value").required(),
	)},
	DIGlobalVariable: {"DIGlobalVariable", newSchema(
		"scope name file type linkageName declaration templateParams annotations",
		nameField.nonNull(),
		textField("linkageName"),
		scopeField.always(),
		fileField,
		lineField,
		nodeField("type"),
		boolField("isLocal").always(),
		boolField("isDefinition").orElse(1).always(),
		nodeField("declaration"),
		nodeField("templateParams"),
		alignField,
		nodeField("annotations"),
	)},
	DIGlobalVariableExpression: {"DIGlobalVariableExpression", newSchema(
		"var expr",
		nodeField("var").required(),
		nodeField("expr").required(),
	)},
	DILocalVariable: {"DILocalVariable", newSchema(
		"scope name file type annotations",
		nameField,
		uintField("arg", 16),
		localScopeField,
		fileField,
		lineField,
		nodeField("type"),
		diFlagsField,
		alignField,
		nodeField("annotations"),
	)},
	DILabel: {"DILabel", newSchema(
		"scope name file",
		localScopeField,
		nameField.required(),
		fileField.required(),
		lineField.required(),
		uintField("column", 16),
		boolField("isArtificial"),
		uintField("coroSuspendIdx", 32).orElse(absent),
	)},
	DIObjCProperty: {"DIObjCProperty", newSchema(
		"name file getter setter type",
		nameField,
		fileField,
		lineField,
		textField("setter"),
		textField("getter"),
		uintField("attributes", 32),
		nodeField("type"),
	)},
	DIImportedEntity: {"DIImportedEntity", newSchema(
		"scope entity name file elements",
		tagField.required(),
		nameField,
		scopeField.required(),
		nodeField("entity"),
		fileField,
		lineField,
		nodeField("elements"),
	)},
	DIMacro: {"DIMacro", newSchema(
		"name value",
		macroTypeField.required(),
		lineField,
		nameField.required(),
		textField("value"),
	)},
	DIMacroFile: {"DIMacroFile", newSchema(
		"file nodes",
		macroTypeField.orElse(macroStartFile).never(),
		lineField,
		fileField.required(),
		nodeField("nodes"),
	)},
}
