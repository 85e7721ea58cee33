package verify

import (
	"slices"
	"strings"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
)

// A kindSet is a set of kinds of metadata.
type kindSet uint64

func (s kindSet) has(n *ir.Metadata) bool { return s&(1<<n.Kind()) != 0 }

const (
	null        kindSet = 1
	tuples      kindSet = 1 << ir.MDTuple
	files       kindSet = 1 << ir.DIFile
	expressions kindSet = 1 << ir.DIExpression
	subprograms kindSet = 1 << ir.DISubprogram
	variables   kindSet = 1<<ir.DILocalVariable | 1<<ir.DIGlobalVariable
	localScopes         = subprograms | 1<<ir.DILexicalBlock | 1<<ir.DILexicalBlockFile
	types       kindSet = 1<<ir.DIBasicType | 1<<ir.DIFixedPointType | 1<<ir.DIStringType | 1<<ir.DIDerivedType |
		1<<ir.DISubrangeType | 1<<ir.DICompositeType | 1<<ir.DISubroutineType
	scopes             = types | localScopes | files | 1<<ir.DICompileUnit | 1<<ir.DINamespace | 1<<ir.DICommonBlock | 1<<ir.DIModule
	parameters kindSet = 1<<ir.DITemplateTypeParameter | 1<<ir.DITemplateValueParameter
	macros     kindSet = 1<<ir.DIMacro | 1<<ir.DIMacroFile
	bounds             = null | 1<<ir.MDValue | variables | expressions
	anything           = ^kindSet(0)
)

// A fieldRule says what a field of a debug-info node may refer to.
type fieldRule struct {
	kinds    kindSet
	elements kindSet // of a list; 0 if they are free
}

func oneOf(kinds kindSet) fieldRule    { return fieldRule{kinds: kinds} }
func optional(kinds kindSet) fieldRule { return fieldRule{kinds: null | kinds} }
func listOf(kinds kindSet) fieldRule   { return fieldRule{null | tuples, kinds} }

// commonFields holds the rules that go with a field's name, in any node that has no rule of its own for it.
var commonFields = map[string]fieldRule{
	"file": optional(files), "scope": optional(scopes), "type": optional(types), "baseType": optional(types),
	"vtableHolder": optional(types), "containingType": optional(types), "templateParams": listOf(parameters),
	"count": oneOf(bounds), "lowerBound": oneOf(bounds), "upperBound": oneOf(bounds), "stride": oneOf(bounds),
}

// A nodeRule holds what is particular to one kind of debug-info node.
type nodeRule struct {
	tags   string // those allowed, without "DW_TAG_"
	fields map[string]fieldRule
}

var nodeRules = map[ir.MetadataKind]nodeRule{
	ir.DILocation:   {fields: map[string]fieldRule{"scope": oneOf(localScopes), "inlinedAt": optional(1 << ir.DILocation)}},
	ir.DIBasicType:  {tags: "base_type unspecified_type string_type"},
	ir.DIStringType: {tags: "string_type"},
	ir.DIDerivedType: {tags: "typedef pointer_type ptr_to_member_type reference_type rvalue_reference_type const_type " +
		"immutable_type volatile_type restrict_type atomic_type LLVM_ptrauth_type member variable " +
		"inheritance friend set_type template_alias"},
	ir.DISubrangeType: {fields: map[string]fieldRule{
		"lowerBound": oneOf(bounds | types), "upperBound": oneOf(bounds | types), "stride": oneOf(bounds | types),
	}},
	ir.DICompositeType: {
		tags:   "array_type structure_type union_type enumeration_type class_type variant_part variant namelist",
		fields: map[string]fieldRule{"elements": listOf(anything &^ null), "discriminator": optional(1 << ir.DIDerivedType)},
	},
	ir.DISubroutineType: {fields: map[string]fieldRule{"types": listOf(null | types)}},
	ir.DICompileUnit: {fields: map[string]fieldRule{
		"enums": listOf(1 << ir.DICompositeType), "retainedTypes": listOf(types | subprograms),
		"globals": listOf(1 << ir.DIGlobalVariableExpression), "imports": listOf(1 << ir.DIImportedEntity), "macros": listOf(macros),
	}},
	ir.DISubprogram: {fields: map[string]fieldRule{
		"type": optional(1 << ir.DISubroutineType), "declaration": optional(subprograms), "unit": optional(1 << ir.DICompileUnit),
		"retainedNodes": listOf(1<<ir.DILocalVariable | 1<<ir.DILabel | 1<<ir.DIImportedEntity | types), "thrownTypes": listOf(types),
	}},
	ir.DILexicalBlock:     {fields: map[string]fieldRule{"scope": oneOf(localScopes)}},
	ir.DILexicalBlockFile: {fields: map[string]fieldRule{"scope": oneOf(localScopes)}},
	ir.DILabel:            {fields: map[string]fieldRule{"scope": oneOf(localScopes)}},
	ir.DILocalVariable: {fields: map[string]fieldRule{
		"scope": oneOf(localScopes), "type": optional(types &^ (1 << ir.DISubroutineType)),
	}},
	ir.DIModule:                 {fields: map[string]fieldRule{"scope": oneOf(anything), "file": oneOf(anything)}},
	ir.DITemplateValueParameter: {tags: "template_value_parameter GNU_template_template_param GNU_template_parameter_pack"},
	ir.DIGlobalVariable:         {fields: map[string]fieldRule{"declaration": optional(1 << ir.DIDerivedType)}},
	ir.DIGlobalVariableExpression: {fields: map[string]fieldRule{
		"var": oneOf(1 << ir.DIGlobalVariable), "expr": optional(expressions),
	}},
	ir.DIImportedEntity: {tags: "imported_module imported_declaration"},
	ir.DIMacroFile:      {fields: map[string]fieldRule{"nodes": listOf(macros)}},
}

// A slotRules is a nodeRule and the common rules, resolved against a schema.
type slotRules struct {
	fields  []slotRule
	tags    []uint64
	tagSlot int
}

type slotRule struct {
	fieldRule
	*ir.Field
}

var rulesByKind = sync.OnceValue(func() (byKind []slotRules) {
	for kind := ir.MetadataKind(0); kind == 0 || kind.String() != ""; kind++ {
		byKind = append(byKind, resolveRules(nodeRules[kind], kind.Schema()))
	}
	return byKind
})

func resolveRules(own nodeRule, schema *ir.Schema) (rules slotRules) {
	for i := range schema.Fields {
		field := &schema.Fields[i]
		rule, ok := own.fields[field.Name]
		if !ok {
			rule, ok = commonFields[field.Name]
		}
		if ok && field.IsRef() {
			rules.fields = append(rules.fields, slotRule{rule, field})
		}
	}
	for name := range strings.FieldsSeq(own.tags) {
		field, _ := schema.Field("tag")
		tag, _ := field.Keywords.Lookup("DW_TAG_" + name)
		rules.tags, rules.tagSlot = append(rules.tags, tag), field.Slot
	}
	return rules
}

// The DWARF numbers and debug-info flags that the rules below depend on.
const (
	tagArray           = 0x01
	tagPointer         = 0x0f
	tagReference       = 0x10
	tagVariantPart     = 0x33
	tagRValueReference = 0x42

	flagReservedBit4  = 0x10
	flagArtificial    = 0x40
	flagVector        = 0x800
	flagAnyReference  = 0x6000
	flagAnyPassing    = 0xc00000
	flagCallsDescribe = 0x20000000

	subprogramDefinition = 0x08
	noAddressSpace       = 1<<32 - 1
)

func isDefinition(subprogram *ir.Metadata) bool {
	return subprogram.Num("spFlags")&subprogramDefinition != 0
}

// debugNode checks what one debug-info node means, given that all nodes in reach have the right shape.
func (c *checker) debugNode(n *ir.Metadata) {
	rules, refs := &rulesByKind()[n.Kind()], n.Operands()
	for _, rule := range rules.fields {
		ref := refs[rule.Slot]
		if !rule.kinds.has(ref) || rule.elements != 0 && !all(ref.Operands(), rule.elements.has) {
			c.fail("the field '%s' of a %s refers to the wrong kind of metadata", rule.Name, n.Kind())
		}
	}
	if rules.tags != nil && !slices.Contains(rules.tags, n.Numbers()[rules.tagSlot]) {
		c.fail("a %s cannot have this tag", n.Kind())
	}
	switch n.Kind() {
	case ir.DILocation:
		c.codeScope(n.Operand(locationScope))
	case ir.DILexicalBlock, ir.DILexicalBlockFile:
		c.codeScope(n.Ref("scope"))
	case ir.DIExpression:
		c.require(ir.ValidExpression(n.Numbers()), "the DIExpression is not valid")
	case ir.DISubrange, ir.DIGenericSubrange:
		c.subrange(n)
	case ir.DIDerivedType:
		if tag := n.Num("tag"); tag != tagPointer && tag != tagReference && tag != tagRValueReference {
			c.require(n.Num("dwarfAddressSpace") == noAddressSpace, "only a pointer or reference type has an address space")
		}
	case ir.DICompositeType:
		c.compositeType(n)
	case ir.DISubroutineType:
		c.referenceFlags(n)
	case ir.DISubprogram:
		c.subprogram(n)
	case ir.DICompileUnit:
		c.require(n.Ref("file").Ref("filename").Text() != "", "a compile unit needs a file with a name")
	case ir.DIGlobalVariable:
		c.require(n.Num("isDefinition") == 0 || n.Ref("type") != nil, "the definition of a global variable needs a type")
	case ir.DIGlobalVariableExpression:
		c.fragment(n.Ref("var"), n.Ref("expr"))
	}
}

func (c *checker) codeScope(scope *ir.Metadata) {
	c.require(scope.Kind() != ir.DISubprogram || isDefinition(scope),
		"code cannot be in the scope of a subprogram's declaration")
}

func (c *checker) referenceFlags(n *ir.Metadata) {
	flags := n.Num("flags")
	c.require(flags&flagAnyReference != flagAnyReference, "a reference is an lvalue or an rvalue, not both")
	c.require(flags&flagAnyPassing != flagAnyPassing, "a type is passed by value or by reference, not both")
}

func (c *checker) subrange(n *ir.Metadata) {
	count := n.Ref("count")
	c.require(count == nil || n.Ref("upperBound") == nil, "a subrange has a count or an upper bound, not both")
	c.require(!isInteger(count) || count.Constant().Bits().Int64() >= -1, "the count of a subrange cannot be below -1")
	if n.Kind() == ir.DIGenericSubrange {
		c.require(n.Ref("lowerBound") != nil && n.Ref("stride") != nil, "a generic subrange needs a lower bound and a stride")
	}
}

func (c *checker) compositeType(n *ir.Metadata) {
	c.referenceFlags(n)
	tag, flags := n.Num("tag"), n.Num("flags")
	c.require(flags&flagReservedBit4 == 0, "the type has a flag that is no longer supported")
	if flags&flagVector != 0 {
		elements := n.Ref("elements").Operands()
		c.require(len(elements) == 1 && elements[0].Kind() == ir.DISubrange,
			"the one element of a vector type must be a subrange")
	}
	c.require(tag == tagVariantPart || n.Ref("discriminator") == nil, "only a variant part has a discriminator")
	if tag == tagArray {
		c.require(n.Ref("baseType") != nil, "an array type needs a base type")
		return
	}
	for _, field := range [...]string{"dataLocation", "associated", "allocated", "rank"} {
		if n.Ref(field) != nil {
			c.fail("only an array type has the field '%s'", field)
		}
	}
}

func (c *checker) subprogram(n *ir.Metadata) {
	c.referenceFlags(n)
	c.require(n.Ref("file") != nil || n.Num("line") == 0, "a subprogram with a line needs a file")
	declaration := n.Ref("declaration")
	if !isDefinition(n) {
		c.require(n.Ref("unit") == nil && declaration == nil,
			"the declaration of a subprogram cannot have a unit or a declaration")
		c.require(n.Num("flags")&flagCallsDescribe == 0, "only the definition of a subprogram can describe its calls")
		return
	}
	c.require(n.Ref("unit") != nil, "the definition of a subprogram needs a compile unit")
	c.require(declaration == nil || !isDefinition(declaration), "the declaration of a subprogram cannot be a definition")
	c.require(declaration != nil || n.Ref("scope").Ref("identifier") == nil,
		"the definition of a member of an identified type needs a declaration")
}

// fragment checks the part of a variable that an expression describes, if it describes only a part.
func (c *checker) fragment(variable, expression *ir.Metadata) {
	const opFragment = 0x1000
	elements := expression.Numbers()
	for len(elements) > 0 && elements[0] != opFragment {
		elements = elements[min(len(elements), 1+ir.ExpressionOperands(elements[0])):]
	}
	if len(elements) < 3 || variable.Num("flags")&flagArtificial != 0 {
		return
	}
	if whole := sizeOf(variable.Ref("type")); whole != 0 {
		offset, size := elements[1], elements[2]
		c.require(offset+size <= whole && size != whole, "a fragment must be within its variable, and not all of it")
	}
}

// sizeOf returns the bits in a debug-info type, or 0 if they are not known.
func sizeOf(t *ir.Metadata) uint64 {
	const maxTypedefs = 64 // each debug record walks them anew
	for range maxTypedefs {
		if size := t.Ref("size"); isInteger(size) && literal(size.Constant()) != 0 {
			return literal(size.Constant())
		}
		if t.Kind() != ir.DIDerivedType {
			break
		}
		t = t.Ref("baseType")
	}
	return 0
}
