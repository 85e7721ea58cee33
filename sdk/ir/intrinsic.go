package ir

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

const intrinsicPrefix = "llvm."

// An Intrinsic describes one of LLVM's built-in functions, such as llvm.smin, for all the types it is overloaded on.
type Intrinsic struct {
	Name string // without the types that a declaration appends

	row       *intrinsicRow
	parseOnce sync.Once
	parsed    *signaturePattern
}

// intrinsicsByName is built on first use, and each signature is parsed on its own first use.
var intrinsicsByName = sync.OnceValue(func() map[string]*Intrinsic {
	byName := make(map[string]*Intrinsic, 600)
	for _, family := range intrinsicFamilies {
		for i := range family.rows {
			row := &family.rows[i]
			for name := range strings.FieldsSeq(row.names) {
				x := &Intrinsic{Name: family.prefix + name, row: row}
				byName[x.Name] = x
			}
		}
	}
	return byName
})

// LookupIntrinsic returns the intrinsic that a function name such as
// "llvm.smin.i32" denotes. It returns nil if there is none in the table, which
// holds the target-independent intrinsics and those of DirectX.
func LookupIntrinsic(name string) *Intrinsic {
	if !strings.HasPrefix(name, intrinsicPrefix) {
		return nil
	}
	byName := intrinsicsByName()
	for base := name; len(base) > len(intrinsicPrefix); base = base[:strings.LastIndexByte(base, '.')] {
		if x := byName[base]; x != nil {
			if base != name && x.numOverloads() == 0 {
				return nil
			}
			return x
		}
	}
	return nil
}

// IsIntrinsic reports whether g is a function with a name that LLVM reserves, whether or not the table has it.
func (g *Global) IsIntrinsic() bool {
	return g.IsFunction() && strings.HasPrefix(g.name, intrinsicPrefix)
}

// notInTable is what a global remembers of a lookup that failed.
var notInTable = new(Intrinsic)

// Intrinsic returns the intrinsic that g declares, or nil.
func (g *Global) Intrinsic() *Intrinsic {
	if !g.IsIntrinsic() {
		return nil
	}
	x := g.intrinsic.Load()
	if x == nil {
		if x = LookupIntrinsic(g.name); x == nil {
			x = notInTable
		}
		g.intrinsic.Store(x)
	}
	if x == notInTable {
		return nil
	}
	return x
}

// Intrinsic returns the intrinsic that in calls, or nil.
func (in *Instruction) Intrinsic() *Intrinsic {
	if g := in.CalledFunction(); g != nil {
		return g.Intrinsic()
	}
	return nil
}

// IntrinsicName returns the [Intrinsic.Name] of what in calls, or "" if it calls no known intrinsic.
func (in *Instruction) IntrinsicName() string {
	if x := in.Intrinsic(); x != nil {
		return x.Name
	}
	return ""
}

func (x *Intrinsic) pattern() *signaturePattern {
	x.parseOnce.Do(func() { x.parsed = parseSignaturePattern(x.row.signature) })
	return x.parsed
}

func (x *Intrinsic) has(traits intrinsicTraits) bool { return x.row.traits&traits != 0 }

// numOverloads returns how many types a declaration of x chooses, and appends to its name.
func (x *Intrinsic) numOverloads() int { return x.pattern().overloads }

// IsLanewise reports whether a call on vectors equals one scalar call for each lane.
func (x *Intrinsic) IsLanewise() bool { return x.has(lanewise) }

// IsScalarArg reports whether argument i of a lanewise intrinsic is one scalar that all lanes share.
func (x *Intrinsic) IsScalarArg(i int) bool {
	p := x.pattern().params[i]
	return p.scalar || p.form == fixedType
}

// IsImmArg reports whether argument i must be a literal number.
func (x *Intrinsic) IsImmArg(i int) bool {
	params := x.pattern().params
	return i < len(params) && params[i].immediate
}

// Memory returns the memory that a call may access.
func (x *Intrinsic) Memory() MemoryEffects {
	access := AccessReadWrite
	switch {
	case x.has(noMem):
		return MemoryNone
	case x.has(onlyReads):
		access = AccessRead
	case x.has(onlyWrites):
		access = AccessWrite
	}
	if !x.has(argMem | hiddenMem) {
		return access.Everywhere()
	}
	effects := MemoryNone
	if x.has(argMem) {
		effects = effects.With(ArgMem, access)
	}
	if x.has(hiddenMem) {
		effects = effects.With(InaccessibleMem, access)
	}
	return effects
}

// Attrs returns the attributes that LLVM gives to a declaration of x with a signature that x matches.
func (x *Intrinsic) Attrs(signature *Type) *AttrList {
	m, pattern := signature.mod, x.pattern()
	var fn []Attr
	for _, implied := range traitAttrs {
		if x.has(implied.trait) {
			fn = append(fn, Attr{Kind: implied.kind})
		}
	}
	if !x.has(unwinds) {
		fn = append(fn, Attr{Kind: AttrNoUnwind})
	}
	if effects := x.Memory(); effects != MemoryReadWrite {
		fn = append(fn, Attr{Kind: AttrMemory, Int: uint64(effects)})
	}
	params := make([]*AttrSet, len(pattern.params))
	for i := range params {
		params[i] = pattern.params[i].attrSet(signature.Params()[i])
	}
	return m.AttrList(m.AttrSet(fn...), pattern.results[0].attrSet(signature.Result()), params...)
}

// Mangle returns the name of the declaration of x for the given overloaded
// types. The name is not unique if one of them has a nameless struct in it; LLVM
// then tells the declarations apart by a further suffix, .0, .1 and so on.
func (x *Intrinsic) Mangle(overloads ...*Type) (name string, unique bool) {
	m := mangler{name: []byte(x.Name)}
	for _, t := range overloads {
		m.text(".")
		m.typ(t)
	}
	return string(m.name), !m.nameless
}

// DeclareIntrinsic returns the declaration of an intrinsic, such as "llvm.smin",
// for the given overloaded types. It panics if there is no such intrinsic.
func (m *Module) DeclareIntrinsic(base string, overloads ...*Type) *Global {
	x := mustLookupIntrinsic(base)
	signature := x.Signature(m, overloads...)
	if signature == nil {
		panic(fmt.Sprintf("ir: %s cannot be overloaded on the %d types given", base, len(overloads)))
	}
	name, unique := x.Mangle(overloads...)
	if unique {
		if g := m.declared(name); g != nil { // which spares working out the attributes
			return g
		}
		return m.Declare(name, signature, x.Attrs(signature))
	}
	for suffix := 0; ; suffix++ {
		if g := m.Declare(name+"."+strconv.Itoa(suffix), signature, x.Attrs(signature)); g.ValueType == signature {
			return g
		}
	}
}

// Intrinsic inserts a call to an intrinsic, such as "llvm.smin", overloaded on the
// types of args. Where they leave the result's type open, use [Module.DeclareIntrinsic].
func (b *Builder) Intrinsic(base string, args ...Value) *Instruction {
	pattern := mustLookupIntrinsic(base).pattern()
	overloads := make([]*Type, pattern.overloads)
	for i, p := range pattern.params[:min(len(args), len(pattern.params))] {
		if p.form == sameType || p.form.overloads() {
			overloads[p.overload] = args[i].Type()
		}
	}
	return b.Call(b.Module().DeclareIntrinsic(base, overloads...), args...)
}

func mustLookupIntrinsic(base string) *Intrinsic {
	x := intrinsicsByName()[base]
	if x == nil {
		panic("ir: unknown intrinsic " + strconv.Quote(base))
	}
	return x
}

// A mangler spells types as they appear in the names of intrinsics.
type mangler struct {
	name     []byte
	nameless bool
}

var mangledPrimitives = [...]string{
	VoidType: "isVoid", LabelType: "label", MetadataType: "Metadata", TokenType: "token", AMXType: "x86amx",
	HalfType: "f16", BFloatType: "bf16", FloatType: "f32", DoubleType: "f64",
	FP80Type: "f80", FP128Type: "f128", PPCFP128Type: "ppcf128",
}

func (m *mangler) text(s string) { m.name = append(m.name, s...) }

func (m *mangler) number(prefix string, n uint64) {
	m.name = strconv.AppendUint(append(m.name, prefix...), n, 10)
}

func (m *mangler) types(separator string, types []*Type) {
	for _, t := range types {
		m.text(separator)
		m.typ(t)
	}
}

func (m *mangler) typ(t *Type) {
	switch t.kind {
	case IntType:
		m.number("i", t.size)
	case PointerType:
		m.number("p", t.size)
	case ArrayType:
		m.number("a", t.size)
		m.typ(t.Elem())
	case VectorType:
		if t.IsScalable() {
			m.text("nx")
		}
		m.number("v", t.size)
		m.typ(t.Elem())
	case StructType:
		if t.IsIdentified() {
			m.text("s_" + t.name)
			m.nameless = m.nameless || t.name == ""
		} else {
			m.text("sl_")
			m.types("", t.elems)
		}
		m.text("s")
	case FunctionType:
		m.text("f_")
		m.types("", t.elems)
		if t.IsVariadic() {
			m.text("vararg")
		}
		m.text("f")
	case TargetType:
		m.text("t" + t.name)
		m.types("_", t.elems)
		for _, n := range t.ints {
			m.number("_", uint64(n))
		}
		m.text("t")
	default:
		if int(t.kind) < len(mangledPrimitives) {
			m.text(mangledPrimitives[t.kind])
		}
	}
}
