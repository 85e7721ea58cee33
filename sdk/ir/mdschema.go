package ir

import (
	"math"
	"math/bits"
	"slices"
	"strings"
)

// A Schema describes the fields of one kind of debug-info node, and where the
// node keeps each: among its references or among its numbers. Readers and
// writers work from it, so that none needs code for a particular kind.
type Schema struct {
	Fields []Field // in print order
	Refs   int     // how many references a node has, not counting a FieldNodeList
	Nums   int     // how many numbers a node has

	places   [1 << 8]uint8 // an index into Fields, plus one
	defaults []uint64
}

// FieldForm says how a field is spelled and stored.
type FieldForm uint8

// The forms of fields that are stored as numbers.
const (
	FieldUint  FieldForm = iota // line: 7
	FieldInt                    // thisAdjustment: -8, in two's complement
	FieldBool                   // isLocal: true
	FieldEnum                   // tag: DW_TAG_member; one of Keywords, or a number
	FieldFlags                  // flags: DIFlagPublic | 64; a union of Keywords and numbers
)

// The forms of fields that are stored as references. An absent field is nil.
const (
	FieldNode       FieldForm = iota + FieldFlags + 1 // scope: !3; any metadata, or null
	FieldString                                       // name: "x"; an MDString, nil if empty unless KeepEmpty
	FieldUintOrNode                                   // size: 32; a number is an MDValue of type i64
	FieldIntOrNode                                    // count: -1; a number is an MDValue of type i64
	FieldIntOrExpr                                    // stride: 4; a number is !DIExpression(DW_OP_consts, 4)
	FieldWideInt                                      // value: -1; an MDValue of an integer type that is wide enough
	FieldNodeList                                     // operands: {!1, null}; all references from Slot on
)

// A Field is one "name: value" of a debug-info node.
type Field struct {
	Name     string
	Form     FieldForm
	Slot     int       // index into the node's references or numbers; references are in LLVM's operand order
	Keywords *Keywords // of a FieldEnum or FieldFlags
	Default  uint64    // the number that an absent field has
	Max      uint64    // the largest number allowed; a FieldInt also goes down to -Max-1

	Required  bool // must be present in text
	NonNull   bool // may not be null or an empty string
	KeepEmpty bool // an empty string differs from an absent one

	mask     uint64    // nonzero for an older spelling of some bits of another field
	shown    condition // when the field is printed although it has its default value
	hidden   bool      // never printed
	typed    bool      // a FieldIntOrNode prints a number as "i64 1"
	unsigned condition // when a FieldWideInt is unsigned
}

// IsRef reports whether the field is stored as a reference.
func (f *Field) IsRef() bool { return f.Form >= FieldNode }

// IsAlias reports whether the field is an older spelling of some bits of another, whose slot it shares.
func (f *Field) IsAlias() bool { return f.mask != 0 }

// SetNum stores the field's value in a node's numbers. An older spelling such
// as a subprogram's isLocal changes only its own bits of the slot.
func (f *Field) SetNum(nums []uint64, value uint64) {
	if f.mask != 0 {
		value = nums[f.Slot]&^f.mask | value<<bits.TrailingZeros64(f.mask)&f.mask
	}
	nums[f.Slot] = value
}

// Field returns the field with the given name.
func (s *Schema) Field(name string) (*Field, bool) {
	if i := s.Index(name); i >= 0 {
		return &s.Fields[i], true
	}
	return nil, false
}

// Index returns the position among Fields of the one with the given name, or -1.
func (s *Schema) Index(name string) int { return int(*s.placeOf(name)) - 1 }

// placeOf finds a name in the hash table of fields, or else where it belongs. Passes read fields by name all the time.
func (s *Schema) placeOf(name string) *uint8 {
	i := uint8(len(name))
	if name != "" {
		i = 16*i + 3*name[0] + name[len(name)-1]
	}
	for s.places[i] != 0 && s.Fields[s.places[i]-1].Name != name {
		i++
	}
	return &s.places[i]
}

// AppendDefaults appends the numbers of a node whose fields are all absent.
func (s *Schema) AppendDefaults(nums []uint64) []uint64 { return append(nums, s.defaults...) }

// A condition tests one number of a node. The zero condition never holds.
type condition struct {
	field string
	test  func(value uint64) bool // nil if the outcome is constant
	slot  int
	fixed bool // the outcome if there is no test
}

func (c *condition) holds(nums []uint64) bool {
	if c.test == nil {
		return c.fixed
	}
	return c.test(nums[c.slot])
}

func fieldIs(field string, want uint64) condition {
	return condition{field: field, test: func(value uint64) bool { return value == want }}
}

func fieldIsNot(field string, other uint64) condition {
	return condition{field: field, test: func(value uint64) bool { return value != other }}
}

func fieldHas(field string, mask uint64) condition {
	return condition{field: field, test: func(value uint64) bool { return value&mask != 0 }}
}

// newSchema gives each field its slot. operands names the references in LLVM's
// operand order, which decides how nodes are numbered.
func newSchema(operands string, fields ...Field) *Schema {
	s := &Schema{Fields: fields}
	order := strings.Fields(operands)
	for i := range fields {
		*s.placeOf(fields[i].Name) = uint8(i + 1)
		switch f := &fields[i]; {
		case f.IsRef():
			f.Slot = slices.Index(order, f.Name)
			if f.Form != FieldNodeList {
				s.Refs++
			}
		case f.mask != 0:
			f.Slot = s.Nums - 1
		default:
			f.Slot = s.Nums
			s.Nums, s.defaults = s.Nums+1, append(s.defaults, f.Default)
		}
	}
	for i := range fields {
		for _, c := range [...]*condition{&fields[i].shown, &fields[i].unsigned} {
			if tested, ok := s.Field(c.field); ok {
				c.slot = tested.Slot
			}
		}
	}
	return s
}

// The vocabulary of the table in mdkind.go.

func nodeField(name string) Field { return Field{Name: name, Form: FieldNode} }
func textField(name string) Field { return Field{Name: name, Form: FieldString} }
func boolField(name string) Field { return Field{Name: name, Form: FieldBool, Max: 1} }

func refField(name string, form FieldForm) Field {
	return Field{Name: name, Form: form, Max: math.MaxUint64}
}

func uintField(name string, width int) Field {
	return Field{Name: name, Form: FieldUint, Max: math.MaxUint64 >> (64 - width)}
}

func int32Field(name string) Field { return Field{Name: name, Form: FieldInt, Max: math.MaxInt32} }

func enumField(name string, words *Keywords, limit uint64) Field {
	return Field{Name: name, Form: FieldEnum, Keywords: words, Max: limit}
}

func flagsField(name string, words *Keywords) Field {
	return Field{Name: name, Form: FieldFlags, Keywords: words, Max: math.MaxUint32}
}

// required implies always, or else the text could not be read back.
func (f Field) required() Field {
	f.Required = true
	return f.always()
}

func (f Field) nonNull() Field {
	f.NonNull = true
	return f
}

func (f Field) keepEmpty() Field {
	f.KeepEmpty = true
	return f
}

func (f Field) orElse(value uint64) Field {
	f.Default = value
	return f
}

func (f Field) always() Field { return f.shownIf(condition{fixed: true}) }

func (f Field) shownIf(c condition) Field {
	f.shown = c
	return f
}

func (f Field) unsignedIf(c condition) Field {
	f.unsigned = c
	return f
}

func (f Field) withType() Field {
	f.typed = true
	return f
}

func (f Field) never() Field {
	f.hidden = true
	return f
}

// bitsOfPrevious makes the field an older spelling of part of the number before it.
func (f Field) bitsOfPrevious(mask uint64) Field {
	f.mask = mask
	return f.never()
}
