package asm

import (
	"math"
	"math/bits"
	"strings"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A nodeFrame is the debug-info node whose fields are being read.
type nodeFrame struct {
	schema           *ir.Schema
	refBase, numBase int    // of its fields on the parser's stacks
	written          uint64 // a bit for each of the schema's fields
	flagSlots        uint64 // a bit for each number that is written as flags, which override older spellings such as isLocal
}

func (f *nodeFrame) has(name string) bool { return f.written&(1<<f.schema.Index(name)) != 0 }

// requiredFields has, for each kind of node, a bit for each field that must be written.
var requiredFields = func() (byKind [1 << 8]uint64) {
	for kind := range byKind {
		for i, field := range ir.MetadataKind(kind).Schema().Fields {
			if field.Required {
				byKind[kind] |= 1 << i
			}
		}
	}
	return byKind
}()

// debugInfoNode reads "!DIKind(...)" as the kind's schema describes it, and pushes the fields.
func (p *parser) debugInfoNode(distinct bool) ir.MetadataKind {
	start := p.pos
	kind, ok := ir.LookupMetadataKind(p.text)
	switch {
	case p.text == "DIArgList":
		p.fail("a !DIArgList can only be the location of a debug record")
	case !ok:
		p.fail("unknown kind of metadata node '%s'", p.spelling())
	}
	if p.next(); kind == ir.DIExpression {
		p.expect('(')
		p.list(')', func() { p.nums = append(p.nums, p.expressionElement()) })
		return kind
	}

	f := nodeFrame{schema: kind.Schema(), refBase: len(p.refs), numBase: len(p.nums)}
	p.refs = append(p.refs, make([]*ir.Metadata, f.schema.Refs)...)
	p.nums = f.schema.AppendDefaults(p.nums)
	p.fieldList(&f)
	if missing := requiredFields[kind] &^ f.written; missing != 0 {
		p.failAt(start, "!%s needs the field '%s'", kind, f.schema.Fields[bits.TrailingZeros64(missing)].Name)
	}
	if complaint := p.checkNode(kind, distinct, &f); complaint != "" {
		p.failAt(start, "!%s %s", kind, complaint)
	}
	return kind
}

func (p *parser) expressionElement() uint64 {
	if p.tok == tokWord {
		return expectOneOf(p, ir.LookupExpressionWord, "a valid DWARF operation")
	}
	return p.uint64()
}

// fieldList reads "(name: value, ...)".
func (p *parser) fieldList(f *nodeFrame) {
	if p.tok != '(' {
		p.expected("'('")
	}
	for {
		i, foreseen := p.laterField(f)
		if !foreseen {
			if p.next(); p.tok == ')' && f.written == 0 {
				break
			}
			i = p.anyField(f)
		}
		f.written |= 1 << i
		if p.field(f, &f.schema.Fields[i]); p.tok != ',' {
			break
		}
	}
	if !p.accept(')') {
		p.expected("',' or ')'")
	}
}

// laterField reads the current token and the name of a field, if the schema has that after all those so far. They
// mostly come in that order, and matching a name is quicker than scanning it and looking it up.
func (p *parser) laterField(f *nodeFrame) (index int, ok bool) {
	rest := strings.TrimPrefix(p.src[p.end:], " ")
	for i := bits.Len64(f.written); i < len(f.schema.Fields); i++ {
		if name := f.schema.Fields[i].Name; at(rest, len(name)) == ':' && rest[0] == name[0] && rest[:len(name)] == name {
			p.seek(len(p.src) - len(rest) + len(name) + len(":"))
			return i, true
		}
	}
	return 0, false
}

// anyField reads the name of a field and returns its index.
func (p *parser) anyField(f *nodeFrame) int {
	name, pos := p.fieldName()
	i := f.schema.Index(name)
	if i < 0 {
		p.failAt(pos, "unknown field '%s'", name)
	} else if f.written&(1<<i) != 0 {
		p.failAt(pos, "field '%s' is given twice", name)
	}
	return i
}

func (p *parser) field(f *nodeFrame, field *ir.Field) {
	switch pos := p.pos; {
	case !field.IsRef():
		if value := p.numField(field); f.flagSlots&(1<<field.Slot) == 0 {
			field.SetNum(p.nums[f.numBase:], value)
		}
		if field.Form == ir.FieldFlags {
			f.flagSlots |= 1 << field.Slot
		}
	case field.Form == ir.FieldNodeList:
		p.operandList()
	default:
		ref := p.refField(field)
		if ref == nil && field.NonNull {
			p.failAt(pos, "field '%s' cannot be null or empty", field.Name)
		}
		p.refs[f.refBase+field.Slot] = ref
	}
}

func (p *parser) numField(field *ir.Field) (value uint64) {
	switch field.Form {
	case ir.FieldInt:
		return uint64(p.signed(int64(field.Max)))
	case ir.FieldBool:
		if p.acceptWord("true") {
			return 1
		}
		if !p.acceptWord("false") {
			p.expected("'true' or 'false'")
		}
		return 0
	case ir.FieldEnum:
		return p.enumValue(field)
	case ir.FieldFlags:
		for more := true; more; more = p.accept('|') {
			value |= p.enumValue(field)
		}
		return value
	}
	return p.unsigned(field.Max)
}

func (p *parser) enumValue(field *ir.Field) uint64 {
	if p.tok == tokInt {
		return p.unsigned(field.Max)
	}
	return p.oneOf(field.Keywords)
}

func (p *parser) refField(field *ir.Field) *ir.Metadata {
	switch {
	case field.Form == ir.FieldString:
		if text := p.stringLiteral(); text != "" || field.KeepEmpty {
			return p.mod.MDString(text)
		}
		return nil
	case field.Form == ir.FieldWideInt:
		return p.wideInt()
	case field.Form == ir.FieldNode || p.tok != tokInt:
		return p.metadataOrNull()
	case field.Form == ir.FieldUintOrNode:
		return p.int64Metadata(int64(p.uint64()))
	case field.Form == ir.FieldIntOrNode:
		return p.int64Metadata(p.signed(math.MaxInt64))
	}
	consts, _ := ir.LookupExpressionWord("DW_OP_consts")
	return p.mod.Node(ir.DIExpression, nil, []uint64{consts, uint64(p.signed(math.MaxInt64))})
}

func (p *parser) int64Metadata(value int64) *ir.Metadata {
	return ir.ConstInt(p.mod.Int(64), value).Metadata()
}

// wideInt reads a number of any size, and gives it a type in which it reads the same signed as it is written.
func (p *parser) wideInt() *ir.Metadata {
	if p.tok == tokInt && p.num <= math.MaxInt64 {
		return p.int64Metadata(p.signed(math.MaxInt64))
	}
	value := p.bigInteger()
	width := max(64, value.BitLen()+1)
	return ir.ConstBits(p.mod.Int(width), apint.FromBig(width, value)).Metadata()
}

// checkNode applies the rules that involve more than one field. It returns a complaint, or "".
func (p *parser) checkNode(kind ir.MetadataKind, distinct bool, f *nodeFrame) string {
	num := func(name string) uint64 {
		field, _ := f.schema.Field(name)
		return p.nums[f.numBase+field.Slot]
	}
	switch kind {
	case ir.DIAssignID:
		if !distinct {
			return "must be distinct"
		}
	case ir.DICompileUnit:
		if !distinct {
			return "must be distinct"
		}
		if f.has("language") == f.has("sourceLanguageName") {
			return "needs exactly one of 'language' and 'sourceLanguageName'"
		}
	case ir.DISubprogram:
		if distinct {
			break
		}
		flags, _ := f.schema.Field("spFlags")
		if definition, _ := flags.Keywords.Lookup("DISPFlagDefinition"); num("spFlags")&definition != 0 {
			return "must be distinct if it is a definition"
		}
	case ir.DIFile:
		if f.has("checksumkind") != f.has("checksum") {
			return "needs both 'checksumkind' and 'checksum', or neither"
		}
	case ir.DIEnumerator:
		value, _ := f.schema.Field("value")
		if num("isUnsigned") != 0 && p.refs[f.refBase+value.Slot].Constant().Bits().IsNegative() {
			return "is unsigned but has a negative value"
		}
	}
	return ""
}
