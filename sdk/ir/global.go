package ir

import "sync/atomic"

// A GlobalKind says what a [Global] is. The values are part of the protocol.
type GlobalKind uint8

// The kinds of global, in the order that a module lists them.
const (
	GlobalVariable GlobalKind = iota + 1
	GlobalAlias
	GlobalIFunc
	GlobalFunction
)

// A Global is a variable, alias, ifunc or function.
//
// Code refers to it by [Global.Addr], an opaque pointer, so changing its name,
// type or initializer in place needs no rewrite of its uses. Module passes may
// assign to its properties; to function passes they are read-only.
type Global struct {
	entity
	Properties
	kind   GlobalKind
	listed bool // see [Module.Declare]
	name   string
	mod    *Module
	addr   *Constant
	body   *Body

	intrinsic atomic.Pointer[Intrinsic] // what the name denotes, once asked
}

// Properties is all of a global but its name, address space and body.
type Properties struct {
	ValueType   *Type // a function's is its signature
	Linkage     Linkage
	Visibility  Visibility
	DLLStorage  DLLStorage
	ThreadLocal TLSModel
	UnnamedAddr UnnamedAddr
	DSOLocal    bool
	Align       uint64 // in bytes; 0 if not given
	Section     string
	Partition   string
	Comdat      Comdat
	Attrs       *AttrList // a variable's are in the function slot
	Attachments []Attachment

	// Init is a variable's initializer (nil in a declaration), an alias's aliasee or an ifunc's resolver.
	Init *Constant

	// Variables only.
	IsConstant            bool
	ExternallyInitialized bool
	Sanitizers            Sanitizers
	CodeModel             string

	// Functions only.
	CallConv                      CallConv
	GC                            string
	Prefix, Prologue, Personality *Constant
}

// NewGlobal returns a global that is not in m until [Module.AddGlobals] adds it. It is for a reader, whose workers
// may call it at once; a pass calls [Module.AddGlobal].
func (m *Module) NewGlobal(kind GlobalKind, name string, addrSpace uint32) *Global {
	both := &struct {
		Global
		address Constant
	}{}
	g, addr := &both.Global, &both.address
	g.serial, g.kind, g.name, g.mod, g.addr = m.nextSerial(), kind, name, m, addr
	addr.serial, addr.kind, addr.typ, addr.global = m.nextSerial(), GlobalConst, m.Pointer(addrSpace), g
	return g
}

// Kind returns the kind of g.
func (g *Global) Kind() GlobalKind { return g.kind }

// Module returns the module that g belongs to.
func (g *Global) Module() *Module { return g.mod }

// Name returns the name of g without the "@", or "" if it is numbered.
func (g *Global) Name() string { return g.name }

// Addr returns the address of g, which is how instructions and other constants use it.
func (g *Global) Addr() *Constant { return g.addr }

// AddrSpace returns the address space that g lives in.
func (g *Global) AddrSpace() uint32 { return g.addr.typ.AddrSpace() }

// IsFunction reports whether g is a function, defined or declared.
func (g *Global) IsFunction() bool { return g.kind == GlobalFunction }

// IsDeclaration reports whether g is defined in another module.
func (g *Global) IsDeclaration() bool { return g.body == nil && g.Init == nil }

// HasBody reports whether g is a function definition.
func (g *Global) HasBody() bool { return g.body != nil }

// InModule reports whether the module holds g: it has not been removed.
func (g *Global) InModule() bool { return g.listed || g.mod.pendingDeclaration(g.name) == g }

// HasAttr reports whether g has a function attribute.
func (g *Global) HasAttr(kind AttrKind) bool { return g.Attrs.Function().Has(kind) }

// HasOptSize reports whether g is to be small rather than fast: it is optsize or minsize.
func (g *Global) HasOptSize() bool { return g.HasAttr(AttrOptSize) || g.HasAttr(AttrMinSize) }

// Metadata returns the first attachment of a kind, such as "dbg", or nil.
func (g *Global) Metadata(kind string) *Metadata { return findAttachment(g.Attachments, kind) }

// Body returns the packed body of g, or nil if it has none.
func (g *Global) Body() *Body {
	if g.body == remoteBody {
		g.mod.link.fetchBody(g)
	}
	return g.body
}

// SetBody replaces the body of g. A nil body makes it a declaration.
func (g *Global) SetBody(body *Body) { g.body = body }

// constants returns the constants among the properties, some of which are nil.
func (p *Properties) constants() [4]*Constant {
	return [...]*Constant{p.Init, p.Prefix, p.Prologue, p.Personality}
}

// ImpliesDSOLocal reports whether the linkage or the visibility makes a global dso_local, whatever it says.
func (p *Properties) ImpliesDSOLocal() bool {
	return p.Linkage.IsLocal() || p.Visibility != DefaultVisibility && p.Linkage != ExternWeakLinkage
}
