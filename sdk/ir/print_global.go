package ir

func (p *printer) globalName(g *Global) {
	p.char('@')
	if g.name != "" {
		p.name(g.name)
	} else {
		p.numberOrBadRef(p.globalSlot(g))
	}
}

func (p *printer) global(g *Global) {
	switch {
	case g.HasBody():
		f := g.Open()
		defer f.Discard()
		p.definition(f)
	case g.kind == GlobalFunction:
		p.declaration(g)
	case g.kind == GlobalVariable:
		p.variable(g)
	default:
		p.indirectSymbol(g)
	}
}

// linkage appends the keywords that say who sees g, each followed by a space.
func (p *printer) linkage(g *Global) {
	if g.Linkage != ExternalLinkage {
		p.keyword(g.Linkage.String())
	}
	implied := g.ImpliesDSOLocal()
	p.textIf(g.DSOLocal && !implied, "dso_local ")
	if g.Visibility != DefaultVisibility {
		p.keyword(g.Visibility.String())
	}
	p.keyword(g.DLLStorage.String())
}

// symbol appends what variables, aliases and ifuncs begin with.
func (p *printer) symbol(g *Global) {
	p.globalName(g)
	p.text(" = ")
	p.textIf(g.Init == nil && g.Linkage == ExternalLinkage, "external ")
	p.linkage(g)
	switch g.ThreadLocal {
	case NotThreadLocal:
	case GeneralDynamicTLS:
		p.text("thread_local ")
	default:
		p.text("thread_local(")
		p.text(g.ThreadLocal.String())
		p.text(") ")
	}
	p.keyword(g.UnnamedAddr.String())
}

func (p *printer) variable(g *Global) {
	p.symbol(g)
	if space := g.AddrSpace(); space != 0 {
		p.text("addrspace(")
		p.unsigned(uint64(space))
		p.text(") ")
	}
	p.textIf(g.ExternallyInitialized, "externally_initialized ")
	if g.IsConstant {
		p.text("constant ")
	} else {
		p.text("global ")
	}
	p.typ(g.ValueType)
	if g.Init != nil {
		p.char(' ')
		p.constant(g.Init)
	}
	p.quotedIf(", section ", g.Section)
	p.quotedIf(", partition ", g.Partition)
	p.quotedIf(", code_model ", g.CodeModel)
	p.textIf(g.Sanitizers&NoSanitizeAddress != 0, ", no_sanitize_address")
	p.textIf(g.Sanitizers&NoSanitizeHWAddress != 0, ", no_sanitize_hwaddress")
	p.textIf(g.Sanitizers&SanitizeMemtag != 0, ", sanitize_memtag")
	p.textIf(g.Sanitizers&SanitizeAddressDynInit != 0, ", sanitize_address_dyninit")
	p.comdatRef(", comdat", g)
	p.align(", align ", g.Align)
	p.attachments(", ", sortedAttachments(g.Attachments))
	p.groupRef(g.Attrs.Function())
	p.char('\n')
}

// indirectSymbol appends an alias or an ifunc.
func (p *printer) indirectSymbol(g *Global) {
	p.symbol(g)
	if g.kind == GlobalAlias {
		p.text("alias ")
	} else {
		p.text("ifunc ")
	}
	p.typ(g.ValueType)
	p.text(", ")
	switch {
	case g.Init == nil:
		p.operand(nil)
	case g.Init.kind == ExprConst:
		p.constant(g.Init)
	default:
		p.typedConstant(g.Init)
	}
	p.quotedIf(", partition ", g.Partition)
	p.attachments(", ", sortedAttachments(g.Attachments))
	p.char('\n')
}

func (p *printer) align(label string, align uint64) {
	if align != 0 {
		p.text(label)
		p.unsigned(align)
	}
}

func (p *printer) comdatRef(label string, g *Global) {
	if g.Comdat.Name == "" {
		return
	}
	p.text(label)
	if g.Comdat.Name != g.name {
		p.text("($")
		p.name(g.Comdat.Name)
		p.char(')')
	}
}

func (p *printer) comdat(c Comdat) {
	p.char('$')
	p.name(c.Name)
	p.text(" = comdat ")
	p.text(c.Selection.String())
	p.char('\n')
}

func (p *printer) declaration(g *Global) {
	p.attrComment(g.Attrs.Function())
	p.text("declare")
	p.attachments(" ", sortedAttachments(g.Attachments))
	p.char(' ')
	p.prototype(g, nil)
	p.char('\n')
}

// prototype appends a function from its linkage to its personality. A declaration has no args.
func (p *printer) prototype(g *Global, args []*Argument) {
	p.linkage(g)
	if g.CallConv != CallConvC {
		p.keyword(g.CallConv.String())
	}
	if result := g.Attrs.Result(); result != nil {
		p.attrSet(result)
		p.char(' ')
	}
	p.typ(g.ValueType.Result())
	p.char(' ')
	p.globalName(g)
	p.parameters(g, args)
	if g.UnnamedAddr != NamedAddr {
		p.char(' ')
		p.text(g.UnnamedAddr.String())
	}
	p.codeAddrSpace(g.addr.typ)
	p.groupRef(g.Attrs.Function())
	p.quotedIf(" section ", g.Section)
	p.quotedIf(" partition ", g.Partition)
	p.comdatRef(" comdat", g)
	p.align(" align ", g.Align)
	p.quotedIf(" gc ", g.GC)
	p.constantIf(" prefix ", g.Prefix)
	p.constantIf(" prologue ", g.Prologue)
	p.constantIf(" personality ", g.Personality)
}

func (p *printer) parameters(g *Global, args []*Argument) {
	params := g.ValueType.Params()
	p.char('(')
	for i, t := range params {
		p.comma(i)
		p.typ(t)
		p.spacedAttrs(g.Attrs.Param(i))
		if i < len(args) {
			p.char(' ')
			p.operand(args[i])
		}
	}
	p.ellipsis(g.ValueType, len(params))
	p.char(')')
}

func (p *printer) constantIf(label string, c *Constant) {
	if c != nil {
		p.text(label)
		p.typedConstant(c)
	}
}

// codeAddrSpace appends the address space of a pointer to code, unless both it and the layout's default are 0.
func (p *printer) codeAddrSpace(pointer *Type) {
	if pointer.IsPointer() && (pointer.size != 0 || pointer.mod.Layout().ProgramAddrSpace() != 0) {
		p.addrSpace(pointer.AddrSpace())
	}
}
