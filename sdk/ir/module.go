package ir

import (
	"iter"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
)

// A Module is one translation unit: its globals, and the entities they are made of.
type Module struct {
	Header

	globals []*Global
	byName  map[string]*Global
	suffix  int         // the last number that made a name unique
	frozen  atomic.Bool // function passes are running

	pendingMu sync.Mutex
	pending   map[string]*Global // declared, and not yet listed

	link      *Link      // in a plugin, the way to what is still in the host
	graveyard *graveyard // nil except in tests of passes

	layout atomic.Pointer[DataLayout] // the last one parsed

	_       cacheLine
	serials atomic.Uint32
	_       cacheLine

	primitives [PPCFP128Type + 1]*Type
	ints       [65]*Type
	ptr        *Type
	types      internTable[Type]
	constants  internTable[Constant]
	attrSets   internTable[AttrSet]
	attrLists  internTable[AttrList]
	metadata   internTable[Metadata]
}

// A Header is what a module holds besides its globals. Module passes may assign to it.
type Header struct {
	ID             string // the file that it was read from
	SourceFilename string
	Triple         string
	DataLayout     string
	Asm            string // module-level inline assembly, each line ended by a newline
	NamedMetadata  []NamedMetadata
}

// NewModule returns an empty module.
func NewModule() *Module {
	m := &Module{byName: map[string]*Global{}, pending: map[string]*Global{}}
	for kind := VoidType; kind <= PPCFP128Type; kind++ {
		m.primitives[kind] = m.internType(typeSpec{kind: kind})
	}
	for _, width := range []int{1, 8, 16, 32, 64} {
		m.ints[width] = m.Int(width)
	}
	m.ptr = m.Pointer(0)
	return m
}

func (m *Module) nextSerial() uint32 { return m.serials.Add(1) }

// Globals returns the globals of every kind, in order.
func (m *Module) Globals() []*Global { return slices.Clip(m.globals) }

// Global returns the global with the given name, or nil.
func (m *Module) Global(name string) *Global { return m.byName[name] }

// Definitions yields the functions that have a body.
func (m *Module) Definitions() iter.Seq[*Global] {
	return func(yield func(*Global) bool) {
		for _, g := range m.globals {
			if g.HasBody() && g.listed && !yield(g) {
				return
			}
		}
	}
}

// EditFunctions opens each definition in turn, calls edit, and keeps what it changed. It stops at the first error.
func (m *Module) EditFunctions(edit func(*Function) error) error {
	for g := range m.Definitions() {
		f := g.Open()
		if err := edit(f); err != nil {
			f.Discard()
			return err
		}
		if err := f.Close(); err != nil {
			return err
		}
	}
	return nil
}

// Named returns the nodes of the named metadata !name.
func (m *Module) Named(name string) []*Metadata {
	for _, named := range m.NamedMetadata {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// Flag returns the value of a module flag, or nil.
func (m *Module) Flag(name string) *Metadata {
	for _, flag := range m.Named("llvm.module.flags") {
		if flag.Operand(1).Text() == name {
			return flag.Operand(2)
		}
	}
	return nil
}

// AddGlobal appends a global with default properties. A name that is taken gets a numeric suffix.
func (m *Module) AddGlobal(kind GlobalKind, name string, valueType *Type, addrSpace uint32) *Global {
	g := m.NewGlobal(kind, name, addrSpace)
	g.ValueType = valueType
	m.add(g)
	return g
}

// AddGlobals appends globals from [Module.NewGlobal]. A name that is taken gets a numeric suffix. It returns the
// index of the first global that this happened to, or -1.
func (m *Module) AddGlobals(globals []*Global) (firstRenamed int) {
	if len(m.byName) == 0 {
		m.byName = make(map[string]*Global, len(globals))
	}
	m.globals, firstRenamed = slices.Grow(m.globals, len(globals)), -1
	for i, g := range globals {
		name := g.name
		if m.add(g); g.name != name && firstRenamed < 0 {
			firstRenamed = i
		}
	}
	return firstRenamed
}

func (m *Module) add(g *Global) {
	m.mustBeEditable()
	m.claimName(g)
	g.listed, m.globals = true, append(m.globals, g)
}

// SetName renames g. A name that is taken gets a numeric suffix.
func (g *Global) SetName(name string) {
	m := g.mod
	m.mustBeEditable()
	if g.name != "" && m.byName[g.name] == g {
		delete(m.byName, g.name)
	}
	g.name = name
	g.intrinsic.Store(nil)
	m.claimName(g)
}

func (m *Module) claimName(g *Global) {
	name := g.name
	if name == "" {
		return
	}
	for m.declared(g.name) != nil {
		m.suffix++
		g.name = name + "." + strconv.Itoa(m.suffix)
	}
	m.byName[g.name] = g
}

// RemoveGlobals removes the globals that remove accepts. Only metadata may still name them, debug records
// included, and it loses those operands.
func (m *Module) RemoveGlobals(remove func(*Global) bool) {
	m.mustBeEditable()
	m.globals = slices.DeleteFunc(slices.Clone(m.globals), func(g *Global) bool {
		if remove(g) {
			g.listed = false
			delete(m.byName, g.name)
		}
		return !g.listed
	})
}

func (m *Module) mustBeEditable() {
	if m.frozen.Load() {
		panic("ir: a function pass may add a global only with Declare; use a module pass")
	}
}

// Declare returns the global called name, first declaring it as a function if
// there is none. It is the one way for a function pass to add a global.
//
// Functions are worked on in parallel, so a new declaration does not join
// [Module.Globals] at once: [Module.ListDeclarations] lists it, if it is used.
func (m *Module) Declare(name string, signature *Type, attrs *AttrList) *Global {
	if g := m.byName[name]; g != nil {
		return g
	}
	m.pendingMu.Lock()
	defer m.pendingMu.Unlock()
	g := m.pending[name]
	if g == nil {
		g = m.NewGlobal(GlobalFunction, name, 0)
		g.ValueType, g.Attrs = signature, attrs
		m.pending[name] = g
	}
	return g
}

// declared returns the global with the given name, whether or not it is listed yet, or nil.
func (m *Module) declared(name string) *Global {
	if g := m.byName[name]; g != nil {
		return g
	}
	return m.pendingDeclaration(name)
}

func (m *Module) pendingDeclaration(name string) *Global {
	m.pendingMu.Lock()
	defer m.pendingMu.Unlock()
	return m.pending[name]
}

// List appends g to the globals if it is a new declaration from [Module.Declare], and reports whether it was one.
// It is for a reader that has an order of its own, and must not be called while workers run.
func (g *Global) List() bool {
	m := g.mod
	if g.listed || m.pending[g.name] != g {
		return false
	}
	delete(m.pending, g.name)
	g.listed, m.byName[g.name] = true, g
	m.globals = append(m.globals, g)
	return true
}

// ListDeclarations appends the new declarations that are used to the globals, in
// order of first use, and reports whether there were any. Readers and the pass
// manager call it when their workers are done.
func (m *Module) ListDeclarations() bool {
	if len(m.pending) == 0 {
		return false
	}
	before := len(m.globals)
	m.eachUsedGlobal(func(g *Global) { g.List() })
	return len(m.globals) > before
}

// eachUsedGlobal visits the globals that bodies and initializers refer to, in order of first use.
func (m *Module) eachUsedGlobal(visit func(*Global)) {
	var seen EntityMap[bool]
	var walk func(c *Constant)
	walk = func(c *Constant) {
		if c == nil || seen.Get(c) {
			return
		}
		seen.Set(c, true)
		if c.global != nil {
			visit(c.global)
		}
		for _, op := range c.ops {
			walk(op)
		}
	}
	for _, g := range m.globals {
		for _, c := range g.constants() {
			walk(c)
		}
		if g.body == nil {
			continue
		}
		for _, ref := range g.body.Refs {
			if c, ok := ref.(*Constant); ok {
				walk(c)
			}
		}
	}
}
