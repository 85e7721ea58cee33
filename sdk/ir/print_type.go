package ir

var primitiveNames = [...]string{
	VoidType: "void", LabelType: "label", MetadataType: "metadata", TokenType: "token", AMXType: "x86_amx",
	HalfType: "half", BFloatType: "bfloat", FloatType: "float", DoubleType: "double",
	FP80Type: "x86_fp80", FP128Type: "fp128", PPCFP128Type: "ppc_fp128",
}

func (p *printer) typ(t *Type) {
	if t == nil {
		p.text("<no type>")
	} else if !p.recall(&t.entity) {
		start := len(p.buf)
		p.spellType(t)
		p.remember(&t.entity, start)
	}
}

func (p *printer) spellType(t *Type) {
	switch t.kind {
	case IntType:
		p.char('i')
		p.unsigned(t.size)
	case PointerType:
		p.text("ptr")
		if t.size != 0 {
			p.addrSpace(t.AddrSpace())
		}
	case VectorType:
		p.char('<')
		p.textIf(t.IsScalable(), "vscale x ")
		p.sequence(t)
		p.char('>')
	case ArrayType:
		p.char('[')
		p.sequence(t)
		p.char(']')
	case StructType:
		if t.IsIdentified() {
			p.structName(t)
		} else {
			p.structBody(t)
		}
	case FunctionType:
		p.typ(t.Result())
		p.text(" (")
		p.types(t.Params())
		p.ellipsis(t, len(t.Params()))
		p.char(')')
	case TargetType:
		p.targetType(t)
	default:
		p.text(spell(primitiveNames[:], t.kind))
	}
}

func (p *printer) types(types []*Type) {
	for i, t := range types {
		p.comma(i)
		p.typ(t)
	}
}

func (p *printer) addrSpace(space uint32) {
	p.text(" addrspace(")
	p.unsigned(uint64(space))
	p.char(')')
}

func (p *printer) sequence(t *Type) {
	p.unsigned(t.size)
	p.text(" x ")
	p.typ(t.Elem())
}

// ellipsis ends a list of count items with "..." if signature is variadic.
func (p *printer) ellipsis(signature *Type, count int) {
	if signature.IsVariadic() {
		p.comma(count)
		p.text("...")
	}
}

func (p *printer) structName(t *Type) {
	id := StructName{t.name, t.size}
	if p.module != nil {
		if renamed, ok := p.module.renamed[t]; ok {
			id = renamed
		}
	}
	p.char('%')
	if id.Name == "" {
		p.unsigned(id.Number)
	} else {
		p.name(id.Name)
	}
}

func (p *printer) structBody(t *Type) {
	if t.IsOpaque() {
		p.text("opaque")
		return
	}
	p.textIf(t.IsPacked(), "<")
	if len(t.elems) == 0 {
		p.text("{}")
	} else {
		p.text("{ ")
		p.types(t.elems)
		p.text(" }")
	}
	p.textIf(t.IsPacked(), ">")
}

func (p *printer) targetType(t *Type) {
	p.text("target(")
	p.quoted(t.name)
	p.textIf(len(t.elems) > 0, ", ")
	p.types(t.elems)
	p.indices(t.ints)
	p.char(')')
}

// indices appends each number after a comma.
func (p *printer) indices(numbers []uint32) {
	for _, n := range numbers {
		p.text(", ")
		p.unsigned(uint64(n))
	}
}
