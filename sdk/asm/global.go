package asm

import (
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// A globalDef is the declaration or definition of a global, as it goes through the steps of reading. Its head is all
// that refers to no global and no node, and ends with what is needed to make the global. The tail is the rest.
type globalDef struct {
	name    symbol
	namePos int
	params  []localName // of a function definition
	defines bool        // there is a body or an initializer

	global           *ir.Global // nil if the head is faulty
	tailPos, bodyPos int
	body             *ir.Body
}

func (p *parser) comdatDefinition() {
	name := p.text
	if _, taken := p.comdats[name]; taken {
		p.fail("redefinition of comdat '%s'", p.spelling())
	}
	p.next()
	p.expect('=')
	p.expectWord("comdat")
	p.comdats[name] = ir.Comdat{Name: name, Selection: expectOneOf(p, ir.LookupComdatSelection, "a selection kind")}
	p.expectEnd()
}

// readHeads makes the globals.
func (r *reader) readHeads() {
	r.globals = make([]globalDef, len(r.entities[entityGlobal]))
	r.inParallel(entityGlobal, func(p *parser, i int) {
		def := &r.globals[i]
		if p.tok == tokWord {
			p.functionHead(def)
		} else {
			p.variableHead(def)
		}
	})

	var numbers numbering
	globals := make([]*ir.Global, 0, len(r.globals))
	for i := range r.globals {
		def := &r.globals[i]
		if def.global == nil {
			continue
		}
		name, ok := numbers.assign(def.name)
		if !ok {
			r.report(fault{faultSyntax, def.namePos, fmt.Sprintf("expected the number @%d or a greater one", numbers.next)})
			def.global = nil
			continue
		}
		if name.name == "" {
			r.unnamed[name.id] = def.global
		}
		globals = append(globals, def.global)
	}
	if i := r.mod.AddGlobals(globals); i >= 0 {
		pos := r.globals[slices.IndexFunc(r.globals, func(def globalDef) bool { return def.global == globals[i] })].namePos
		r.report(fault{faultSyntax, pos, "redefinition of global '" + r.spellingAt(pos) + "'"})
	}
}

// endHead makes the global, once all of its head has been read.
func (p *parser) endHead(def *globalDef, kind ir.GlobalKind, addrSpace uint32, props *ir.Properties) {
	def.global = p.mod.NewGlobal(kind, def.name.name, addrSpace)
	def.global.Properties = *props
	if def.defines && kind == ir.GlobalFunction {
		def.global.SetBody(unread)
	}
}

func (p *parser) globalName(def *globalDef) {
	if p.tok != tokGlobal && p.tok != tokGlobalID {
		p.expected("the name of a function")
	}
	def.name, def.namePos = p.symbol(), p.pos
	p.next()
}

// linkage reads the words that every global starts with, and reports whether a linkage is among them.
func (p *parser) linkage(props *ir.Properties) (written bool) {
	props.Linkage, written = acceptOneOf(p, ir.LookupLinkage)
	pos := p.pos
	if props.DSOLocal = p.acceptWord("dso_local"); !props.DSOLocal {
		p.acceptWord("dso_preemptable")
	}
	props.Visibility, _ = acceptOneOf(p, ir.LookupVisibility)
	props.DLLStorage, _ = acceptOneOf(p, ir.LookupDLLStorage)
	if props.DSOLocal && props.DLLStorage == ir.DLLImport {
		p.failAt(pos, "a dllimport global cannot be dso_local")
	}
	props.DSOLocal = props.DSOLocal || props.ImpliesDSOLocal()
	return written
}

// variableHead reads the head of a variable, an alias or an ifunc.
func (p *parser) variableHead(def *globalDef) {
	props := new(ir.Properties)
	p.globalName(def)
	p.expect('=')
	written := p.linkage(props)
	def.defines = !written || props.Linkage != ir.ExternalLinkage && props.Linkage != ir.ExternWeakLinkage
	if p.acceptWord("thread_local") {
		props.ThreadLocal = ir.GeneralDynamicTLS
		if p.accept('(') {
			props.ThreadLocal = expectOneOf(p, ir.LookupTLSModel, "'localdynamic', 'initialexec' or 'localexec'")
			p.expect(')')
		}
	}
	props.UnnamedAddr, _ = acceptOneOf(p, ir.LookupUnnamedAddr)

	switch {
	case p.acceptWord("alias"):
		p.aliasHead(def, ir.GlobalAlias, props)
	case p.acceptWord("ifunc"):
		p.aliasHead(def, ir.GlobalIFunc, props)
	default:
		addrSpace := p.addrSpace(0)
		props.ExternallyInitialized = p.acceptWord("externally_initialized")
		if props.IsConstant = p.acceptWord("constant"); !props.IsConstant && !p.acceptWord("global") {
			p.expected("'global' or 'constant'")
		}
		props.ValueType = p.typ()
		def.tailPos = p.pos
		p.endHead(def, ir.GlobalVariable, addrSpace, props)
	}
}

// aliasHead skims the aliasee, whose address space the alias shares.
func (p *parser) aliasHead(def *globalDef, kind ir.GlobalKind, props *ir.Properties) {
	props.ValueType = p.typ()
	p.expect(',')
	def.tailPos, p.skimming = p.pos, true
	t := p.aliasee().Type()
	if p.skimming = false; !t.IsPointer() {
		p.failAt(def.tailPos, "an alias or ifunc must have pointer type")
	}
	p.endHead(def, kind, t.AddrSpace(), props)
}

func (p *parser) aliasee() *ir.Constant {
	if p.keyword().op != 0 {
		return p.expression()
	}
	return p.typedConstant()
}

func (p *parser) functionHead(def *globalDef) {
	props := new(ir.Properties)
	def.defines = p.text == "define"
	p.next()
	if !def.defines {
		p.skimming = true
		p.globalAttachments()
		p.skimming = false
	}
	p.linkage(props)
	props.CallConv = p.callConv()
	resultAttrs := p.valueAttrs()
	result := p.typeOrVoid()
	p.globalName(def)

	base := len(p.types)
	p.paramAttrs, p.paramNames = p.paramAttrs[:0], p.paramNames[:0]
	variadic := p.parameters(func() {
		p.pushType(p.typ())
		p.paramAttrs = append(p.paramAttrs, p.valueAttrs())
		p.paramNames = append(p.paramNames, p.optionalLocalName())
	})
	props.ValueType = ir.FunctionOf(result, pop(&p.types, base), variadic)
	if def.defines {
		def.params = p.nameStore.Clone(p.paramNames)
	}

	props.UnnamedAddr, _ = acceptOneOf(p, ir.LookupUnnamedAddr)
	addrSpace := p.addrSpace(p.layout.ProgramAddrSpace())
	attrs := p.functionAttrs()
	if align, ok := attrs.Get(ir.AttrAlign); ok {
		props.Align, attrs = align.Int, p.mod.AttrSet(attrs.Without(ir.AttrAlign)...)
	}
	props.Attrs = p.mod.AttrList(attrs, resultAttrs, p.paramAttrs...)
	def.tailPos = p.pos
	p.endHead(def, ir.GlobalFunction, addrSpace, props)
}

func (p *parser) globalTail(def *globalDef) {
	g := def.global
	switch {
	case g == nil:
		return
	case g.IsFunction():
		p.functionTail(def)
		return
	}
	p.seek(def.tailPos)
	if g.Kind() != ir.GlobalVariable {
		g.Init = p.aliasee()
	} else if def.defines {
		g.Init = p.constant(g.ValueType)
	}
	for p.accept(',') {
		switch {
		case p.acceptWord("partition"):
			g.Partition = p.stringLiteral()
		case p.tok == tokMetadataName && g.Kind() != ir.GlobalAlias:
			g.Attachments = append(g.Attachments, p.attachment())
		case g.Kind() != ir.GlobalVariable:
			p.expected("'partition'")
		default:
			p.variableProperty(g)
		}
	}
	if g.Kind() == ir.GlobalVariable {
		g.Attrs = p.mod.AttrList(p.functionAttrs(), nil)
	}
	p.expectEnd()
}

var sanitizerWords = map[string]ir.Sanitizers{
	"no_sanitize_address": ir.NoSanitizeAddress, "no_sanitize_hwaddress": ir.NoSanitizeHWAddress,
	"sanitize_memtag": ir.SanitizeMemtag, "sanitize_address_dyninit": ir.SanitizeAddressDynInit,
}

func (p *parser) variableProperty(g *ir.Global) {
	switch {
	case p.acceptWord("align"):
		g.Align = p.alignment()
	case p.acceptWord("section"):
		g.Section = p.stringLiteral()
	case p.isWord("comdat"):
		g.Comdat = p.comdat(g)
	case p.acceptWord("code_model"):
		pos := p.pos
		switch g.CodeModel = p.stringLiteral(); g.CodeModel {
		case "tiny", "small", "kernel", "medium", "large":
		default:
			p.failAt(pos, "unknown code model '%s'", g.CodeModel)
		}
	case p.tok == tokWord && sanitizerWords[p.text] != 0:
		g.Sanitizers |= sanitizerWords[p.text]
		p.next()
	default:
		p.expected("a property of a global variable")
	}
}

func (p *parser) comdat(g *ir.Global) ir.Comdat {
	pos, name := p.pos, g.Name()
	if p.next(); p.accept('(') {
		if pos, name = p.pos, p.text; !p.accept(tokComdat) {
			p.expected("the name of a comdat")
		}
		p.expect(')')
	} else if name == "" {
		p.failAt(pos, "the comdat of an unnamed global needs a name")
	}
	comdat, ok := p.comdats[name]
	if !ok {
		p.unresolved(pos, "use of undefined comdat '$%s'", name)
	}
	return comdat
}

func (p *parser) functionTail(def *globalDef) {
	g := def.global
	if !def.defines {
		p.next()
		g.Attachments = p.globalAttachments()
	}
	p.seek(def.tailPos)
	if p.acceptWord("section") {
		g.Section = p.stringLiteral()
	}
	if p.acceptWord("partition") {
		g.Partition = p.stringLiteral()
	}
	if p.isWord("comdat") {
		g.Comdat = p.comdat(g)
	}
	if p.acceptWord("align") {
		g.Align = p.alignment()
	}
	if p.acceptWord("gc") {
		g.GC = p.stringLiteral()
	}
	g.Prefix = p.constantAfter("prefix")
	g.Prologue = p.constantAfter("prologue")
	g.Personality = p.constantAfter("personality")
	if !def.defines {
		p.expectEnd()
		return
	}
	if g.Attachments = p.globalAttachments(); p.tok != '{' {
		p.expected("'{'")
	}
	def.bodyPos = p.end
}

func (p *parser) constantAfter(word string) *ir.Constant {
	if !p.acceptWord(word) {
		return nil
	}
	return p.typedConstant()
}

func (p *parser) globalAttachments() (attachments []ir.Attachment) {
	for p.tok == tokMetadataName {
		attachments = append(attachments, p.attachment())
	}
	return attachments
}
