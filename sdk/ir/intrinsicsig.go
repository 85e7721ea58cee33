package ir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/passhost/passhost/sdk/apint"
)

// A signaturePattern is the parsed signature of an intrinsicRow.
type signaturePattern struct {
	results   []typePattern // several make a struct
	params    []typePattern
	variadic  bool
	overloads int
}

// A typePattern describes one result or parameter.
type typePattern struct {
	form     typeForm
	overload int        // the overloaded type that it introduces, or else derives from
	like     int        // the overloaded type that anyPointers has the lanes of
	fixed    fixedShape // of fixedType; the lane of withLane
	parts    uint64     // of vectorPart

	attrs     []Attr
	immediate bool
	scalar    bool
	ordering  bool
}

type typeForm uint8

const (
	fixedType  typeForm = iota // i32
	sameType                   // $0
	laneType                   // $0.elem
	withLane                   // $0.i1
	vectorPart                 // $0/2

	anyType
	anyInt
	anyFloat
	anyVector
	anyPointer
	anyPointers // $0.anyptrs
)

// overloads reports whether the form introduces an overloaded type.
func (f typeForm) overloads() bool { return f >= anyType }

// A fixedShape is a type that the table spells out, in terms that suit any module.
type fixedShape struct {
	kind  TypeKind
	width int
	lanes uint64
}

var overloadForms = map[string]typeForm{
	"any": anyType, "anyint": anyInt, "anyfloat": anyFloat, "anyvector": anyVector, "anyptr": anyPointer,
}

var fixedShapes = map[string]fixedShape{
	"void": {kind: VoidType}, "token": {kind: TokenType}, "metadata": {kind: MetadataType}, "ptr": {kind: PointerType},
	"half": {kind: HalfType}, "float": {kind: FloatType}, "double": {kind: DoubleType},
	"i1": {IntType, 1, 0}, "i8": {IntType, 8, 0}, "i16": {IntType, 16, 0}, "i32": {IntType, 32, 0}, "i64": {IntType, 64, 0},
	"i32x4": {IntType, 32, 4},
}

func (s fixedShape) in(m *Module) *Type {
	switch {
	case s.lanes != 0:
		return VectorOf(s.lanes, m.Int(s.width))
	case s.kind == IntType:
		return m.Int(s.width)
	case s.kind == PointerType:
		return m.Pointer(0)
	}
	return m.Primitive(s.kind)
}

func parseSignaturePattern(text string) *signaturePattern {
	s := new(signaturePattern)
	results, params, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	for result := range strings.SplitSeq(strings.Trim(results, "{}"), ",") {
		s.results = append(s.results, s.parseType(strings.Fields(result)))
	}
	params, s.variadic = strings.CutSuffix(params, "...")
	for param := range strings.SplitSeq(params, ",") {
		if words := strings.Fields(param); len(words) > 0 {
			s.params = append(s.params, s.parseType(words))
		}
	}
	return s
}

func (s *signaturePattern) parseType(words []string) typePattern {
	var p typePattern
	if word := words[0]; word[0] == '$' {
		p = parseDerivedType(int(word[1]-'0'), word[2:])
	} else {
		p = typePattern{form: overloadForms[word], fixed: fixedShapes[word]}
	}
	if p.form.overloads() {
		p.overload = s.overloads
		s.overloads++
	}
	for _, word := range words[1:] {
		switch word {
		case "scalar":
			p.scalar = true
		case "ordering":
			p.ordering = true
		case "nocapture":
			p.attrs = append(p.attrs, Attr{Kind: AttrCaptures})
		default:
			kind, _ := LookupAttr(word)
			p.attrs = append(p.attrs, Attr{Kind: kind})
			p.immediate = p.immediate || kind == AttrImmArg
		}
	}
	return p
}

func parseDerivedType(from int, how string) typePattern {
	switch {
	case how == "":
		return typePattern{form: sameType, overload: from}
	case how == ".elem":
		return typePattern{form: laneType, overload: from}
	case how == ".anyptrs":
		return typePattern{form: anyPointers, like: from}
	case how[0] == '/':
		parts, _ := strconv.ParseUint(how[1:], 10, 8)
		return typePattern{form: vectorPart, overload: from, parts: parts}
	}
	return typePattern{form: withLane, overload: from, fixed: fixedShapes[how[1:]]}
}

// resolve returns the type that p stands for, or nil if the overloaded types do not suit it.
func (p *typePattern) resolve(m *Module, overloads []*Type) *Type {
	if p.form == fixedType {
		return p.fixed.in(m)
	}
	t, suits := overloads[p.overload], true
	switch p.form {
	case laneType:
		t, suits = t.Scalar(), t.IsVector()
	case withLane:
		t = t.WithScalar(p.fixed.in(m))
	case vectorPart:
		if suits = t.IsVector() && t.size%p.parts == 0; suits {
			t = m.internType(typeSpec{kind: VectorType, traits: t.traits, size: t.size / p.parts, elems: t.elems})
		}
	case anyInt:
		suits = t.Scalar().IsInt()
	case anyFloat:
		suits = t.Scalar().IsFloat()
	case anyVector:
		suits = t.IsVector()
	case anyPointer:
		suits = t.IsPointer()
	case anyPointers:
		suits = t.IsVector() && t.Elem().IsPointer() && t == overloads[p.like].WithScalar(t.Elem())
	}
	if !suits {
		return nil
	}
	return t
}

// attrSet returns the attributes of a value of type t that stands in p's place.
func (p *typePattern) attrSet(t *Type) *AttrSet {
	if width := t.Scalar().Width(); p.ordering && width >= 2 {
		return t.mod.AttrSet(Attr{Kind: AttrRange, Bounds: []apint.Int{apint.FromInt64(width, -1), apint.New(width, 2)}})
	}
	return t.mod.AttrSet(p.attrs...)
}

// Signature returns the function type of x for the given overloaded types, or nil if they do not suit it.
func (x *Intrinsic) Signature(m *Module, overloads ...*Type) *Type {
	s := x.pattern()
	if len(overloads) != s.overloads || slices.Contains(overloads, nil) {
		return nil
	}
	var types []*Type
	for _, p := range slices.Concat(s.results, s.params) {
		t := p.resolve(m, overloads)
		if t == nil {
			return nil
		}
		types = append(types, t)
	}
	result := types[0]
	if len(s.results) > 1 {
		result = m.Struct(types[:len(s.results)], false)
	}
	return FunctionOf(result, types[len(s.results):], s.variadic)
}

// Match reports whether x can have the given function type, and returns the types that it is then overloaded on.
func (x *Intrinsic) Match(signature *Type) (overloads []*Type, ok bool) {
	overloads = make([]*Type, x.numOverloads())
	if !x.pattern().match(signature, overloads) {
		return nil, false
	}
	return overloads, true
}

// Accepts reports whether x can have the given function type. Unlike Match, it does not allocate.
func (x *Intrinsic) Accepts(signature *Type) bool {
	var overloads [maxOverloads]*Type
	return x.pattern().match(signature, overloads[:])
}

// maxOverloads is the most overloaded types that a row of the table has.
const maxOverloads = 9

func (s *signaturePattern) match(signature *Type, overloads []*Type) bool {
	if signature.kind != FunctionType || signature.IsVariadic() != s.variadic {
		return false
	}
	results, params := signature.elems[:1], signature.Params()
	if len(s.results) > 1 {
		result := signature.Result()
		if !result.IsStruct() || result.IsIdentified() || result.IsPacked() {
			return false
		}
		results = result.Fields()
	}
	if len(results) != len(s.results) || len(params) != len(s.params) {
		return false
	}
	bindOverloads(s.results, results, overloads)
	bindOverloads(s.params, params, overloads)
	return resolveTo(s.results, results, overloads) && resolveTo(s.params, params, overloads)
}

func bindOverloads(patterns []typePattern, types, overloads []*Type) {
	for i := range patterns {
		if p := &patterns[i]; p.form.overloads() {
			overloads[p.overload] = types[i]
		}
	}
}

func resolveTo(patterns []typePattern, types, overloads []*Type) bool {
	for i, t := range types {
		if patterns[i].resolve(t.mod, overloads) != t {
			return false
		}
	}
	return true
}
