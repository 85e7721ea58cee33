package ir

func (p *printer) typedConstant(c *Constant) {
	p.typ(c.typ)
	p.char(' ')
	p.constant(c)
}

func (p *printer) typedConstants(constants []*Constant) {
	p.makeRoom(len(constants))
	for i, c := range constants {
		p.comma(i)
		p.typedConstant(c)
	}
}

func (p *printer) constant(c *Constant) {
	if !p.recall(&c.entity) {
		start := len(p.buf)
		p.spellConstant(c)
		p.remember(&c.entity, start)
	}
}

func (p *printer) spellConstant(c *Constant) {
	switch c.kind {
	case IntConst:
		p.integer(c)
	case FloatConst:
		p.float(c)
	case ZeroConst:
		p.text(zeroName(c.typ))
	case UndefConst:
		p.text("undef")
	case PoisonConst:
		p.text("poison")
	case AggregateConst:
		p.aggregate(c)
	case BytesConst:
		p.char('c')
		p.quoted(c.text)
	case DataConst:
		p.data(c)
	case SplatConst:
		p.splat(c)
	case GlobalConst:
		p.globalName(c.global)
	case ExprConst:
		p.expr(c.Expr())
	case BlockAddressConst:
		p.blockAddress(c)
	case InlineAsmConst:
		p.inlineAsm(c.Asm())
	case DSOEquivalentConst:
		p.text("dso_local_equivalent ")
		p.constant(c.ops[0])
	case NoCFIConst:
		p.text("no_cfi ")
		p.constant(c.ops[0])
	case PtrAuthConst:
		p.ptrAuth(c.ops)
	default:
		p.text("<unknown constant>")
	}
}

func (p *printer) integer(c *Constant) {
	if c.typ.IsBool() {
		p.boolean(c.bits != 0)
	} else {
		p.buf = c.Bits().AppendSigned(p.buf)
	}
}

func zeroName(t *Type) string {
	switch t.kind {
	case PointerType:
		return "null"
	case TokenType:
		return "none"
	}
	return "zeroinitializer"
}

func (p *printer) aggregate(c *Constant) {
	opening, closing := "{ ", " }"
	switch {
	case c.typ.IsArray():
		opening, closing = "[", "]"
	case c.typ.IsVector():
		opening, closing = "<", ">"
	case c.typ.IsPacked():
		opening, closing = "<{ ", " }>"
	}
	p.text(opening)
	p.typedConstants(c.ops)
	p.text(closing)
}

func (p *printer) data(c *Constant) {
	number := Constant{constantSpec: constantSpec{typ: c.typ.Elem()}} // stands for each in turn, and is not interned
	p.char('[')
	for i := range c.typ.Len() {
		p.comma(int(i))
		p.typ(number.typ)
		p.char(' ')
		if number.bits = c.dataAt(i); number.typ.IsInt() {
			p.integer(&number)
		} else {
			p.float(&number)
		}
	}
	p.char(']')
}

// splat appends a vector of equal lanes. LLVM keeps the short spelling for numbers.
func (p *printer) splat(c *Constant) {
	switch lane := c.ops[0]; {
	case lane.kind == IntConst || lane.kind == FloatConst:
		p.text("splat (")
		p.typedConstant(lane)
		p.char(')')
	case c.typ.IsScalable():
		m, poison := c.typ.mod, Poison(c.typ)
		first := ConstExpr(Expr{Op: InsertElement, Type: c.typ, Operands: []*Constant{poison, lane, Zero(m.Int(64))}})
		p.expr(Expr{Op: ShuffleVector, Operands: []*Constant{first, poison, Zero(c.typ.WithScalar(m.Int(32)))}})
	default:
		p.lanes(c)
	}
}

// lanes appends a fixed vector lane by lane.
func (p *printer) lanes(c *Constant) {
	p.char('<')
	for i := range c.typ.Len() {
		p.comma(int(i))
		p.typedConstant(c.Element(i))
	}
	p.char('>')
}

// mask appends the mask of a shufflevector, which is never a splat and has poison for undef.
func (p *printer) mask(mask *Constant) {
	p.typ(mask.typ)
	p.char(' ')
	switch {
	case mask.kind == UndefConst:
		p.text("poison")
	case mask.kind == SplatConst && !mask.typ.IsScalable():
		p.lanes(mask)
	case mask.kind == AggregateConst:
		p.maskLanes(mask.ops)
	default:
		p.constant(mask)
	}
}

func (p *printer) maskLanes(lanes []*Constant) {
	start, defined := len(p.buf), false
	p.char('<')
	for i, lane := range lanes {
		p.comma(i)
		if lane.IsUndefOrPoison() {
			p.text("i32 poison")
		} else {
			defined = true
			p.typedConstant(lane)
		}
	}
	p.char('>')
	if !defined {
		p.buf = append(p.buf[:start], "poison"...)
	}
}

func (p *printer) expr(e Expr) {
	p.text(e.Op.String())
	p.buf = e.Flags.appendTo(p.buf)
	if e.InRange[0] != nil {
		p.text(" inrange(")
		p.constant(e.InRange[0])
		p.text(", ")
		p.constant(e.InRange[1])
		p.char(')')
	}
	p.text(" (")
	if e.Source != nil {
		p.typ(e.Source)
		p.text(", ")
	}
	if e.Op == ShuffleVector && len(e.Operands) == 3 {
		p.typedConstants(e.Operands[:2])
		p.text(", ")
		p.mask(e.Operands[2])
	} else {
		p.typedConstants(e.Operands)
	}
	if e.Op.IsCast() {
		p.text(" to ")
		p.typ(e.Type)
	}
	p.char(')')
}

// blockAddress appends the address of a block. That of a deleted block is 1, as in LLVM.
func (p *printer) blockAddress(c *Constant) {
	fn, token := c.BlockAddress()
	label, ok := p.blockLabels().of(fn)[token]
	if !ok {
		p.text("inttoptr (i32 1 to ")
		p.typ(c.typ)
		p.char(')')
		return
	}
	p.text("blockaddress(")
	p.globalName(fn)
	p.text(", ")
	p.text(label)
	p.char(')')
}

func (p *printer) inlineAsm(a InlineAsm) {
	p.text("asm ")
	p.textIf(a.SideEffect, "sideeffect ")
	p.textIf(a.AlignStack, "alignstack ")
	p.textIf(a.Intel, "inteldialect ")
	p.textIf(a.Unwind, "unwind ")
	p.quoted(a.Text)
	p.text(", ")
	p.quoted(a.Constraints)
}

// ptrAuth appends a signed pointer, less the zeros that end its optional operands.
func (p *printer) ptrAuth(operands []*Constant) {
	const required = 2
	for len(operands) > required && operands[len(operands)-1].IsZero() {
		operands = operands[:len(operands)-1]
	}
	p.text("ptrauth (")
	p.typedConstants(operands)
	p.char(')')
}
