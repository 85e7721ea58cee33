package asm

import (
	"math"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

func (p *parser) typedConstant() *ir.Constant { return p.constant(p.typ()) }

// constant reads a constant of type t.
func (p *parser) constant(t *ir.Type) *ir.Constant {
	switch p.tok {
	case tokInt, tokHexInt:
		p.require(t.IsInt(), t)
		return p.intConstant(t)
	case tokFloat:
		p.require(t.IsFloat(), t)
		return ir.ConstBits(t, p.float(t))
	case tokGlobal, tokGlobalID:
		return p.globalAddress(t)
	case tokWord:
		return p.wordConstant(t)
	case '[', '{', '<':
		return p.aggregate(t)
	case tokLocal, tokLocalID:
		p.fail("a local value cannot be part of a constant or of a metadata node")
	}
	p.expected("a value")
	return nil
}

// An intCache holds recent integer constants. Code has the same few over and over, and this is quicker than interning.
type intCache [512]struct {
	value    uint64
	constant *ir.Constant
}

func (p *parser) intConstant(t *ir.Type) *ir.Constant {
	if p.tok != tokInt || p.text[0] == '-' || p.num == math.MaxUint64 {
		return ir.ConstBits(t, p.integer(t.Width()))
	}
	recent := &p.ints[(5*p.num+uint64(t.Width())/16)%uint64(len(p.ints))]
	if recent.constant != nil && recent.value == p.num && recent.constant.Type() == t {
		p.next()
	} else {
		value := p.num
		recent.value, recent.constant = value, ir.ConstBits(t, p.integer(t.Width()))
	}
	return recent.constant
}

// require fails unless the constant that starts at the current token can be of type t.
func (p *parser) require(ok bool, t *ir.Type) {
	if !ok {
		p.fail("'%s' cannot start a constant of type '%s'", p.spelling(), t)
	}
}

func (p *parser) wordConstant(t *ir.Type) *ir.Constant {
	var c *ir.Constant
	switch p.text {
	case "true", "false":
		p.require(t.IsBool(), t)
		c = p.mod.Bool(p.text == "true")
	case "null":
		p.require(t.IsPointer(), t)
		c = ir.Zero(t)
	case "none":
		p.require(t.Kind() == ir.TokenType, t)
		c = ir.Zero(t)
	case "zeroinitializer":
		p.require(t.HasConstants(), t)
		c = ir.Zero(t)
	case "undef":
		p.require(t.HasConstants(), t)
		c = ir.Undef(t)
	case "poison":
		p.require(t.HasConstants(), t)
		c = ir.Poison(t)
	default:
		pos := p.pos
		if c = p.compoundConstant(t); c.Type() != t && !p.incomplete {
			p.failAt(pos, "constant has type '%s' but '%s' is expected", c.Type(), t)
		}
		return c
	}
	p.next()
	return c
}

// compoundConstant reads a constant that starts with a word and has more to it. It should turn out to be a t.
func (p *parser) compoundConstant(t *ir.Type) *ir.Constant {
	p.nest()
	defer p.unnest()
	switch p.text {
	case "c":
		p.next()
		return p.mod.Bytes(p.stringLiteral())
	case "splat":
		p.require(t.IsVector(), t)
		p.next()
		p.expect('(')
		lane := p.member(t, 0)
		p.expect(')')
		return ir.Splat(t, lane)
	case "blockaddress":
		return p.blockAddress(t)
	case "dso_local_equivalent":
		p.next()
		return ir.Wrap(ir.DSOEquivalentConst, p.globalAddress(t))
	case "no_cfi":
		p.next()
		return ir.Wrap(ir.NoCFIConst, p.globalAddress(t))
	case "ptrauth":
		p.next()
		operands := p.constantOperands(2, 5)
		return ir.Wrap(ir.PtrAuthConst, operands[0], operands[1:]...)
	}
	return p.expression()
}

func (p *parser) aggregate(t *ir.Type) *ir.Constant {
	start, closing, packed := p.pos, token('}'), false
	switch {
	case p.tok == '[':
		p.require(t.IsArray(), t)
		if c := p.data(t); c != nil {
			return c
		}
		closing = ']'
	case p.tok == '{':
		p.require(t.IsStruct() && !t.IsOpaque() && !t.IsPacked(), t)
	case t.IsPacked():
		if p.next(); p.tok != '{' {
			p.expected("'{'")
		}
		packed = true
	default:
		p.require(t.IsFixedVector(), t)
		closing = '>'
	}
	p.next()

	base := len(p.constants)
	p.nest()
	p.list(closing, func() { p.pushConstant(p.member(t, uint64(len(p.constants)-base))) })
	p.unnest()
	if packed {
		p.expect('>')
	}
	elems := pop(&p.constants, base)
	switch {
	case uint64(len(elems)) != t.Len():
		p.failAt(start, "constant has %d elements but '%s' has %d", len(elems), t, t.Len())
	case len(elems) == 0 && t.IsArray():
		return ir.Poison(t) // as LLVM reads []
	}
	return ir.Aggregate(t, elems)
}

// data reads an array that is just numbers, without making a constant of each. At anything else, such as an undef or a
// mistake, it goes back to the bracket and returns nil.
func (p *parser) data(t *ir.Type) *ir.Constant {
	if !t.IsDataArray() || t.Len() == 0 {
		return nil
	}
	const leastText = len("i8 0,")
	start, elem := p.pos, t.Elem()
	elems := make([]uint64, 0, min(t.Len(), uint64((len(p.src)-start)/leastText)))
	for separator := token('['); p.accept(separator) && p.tok != ']' && p.typ() == elem; separator = ',' {
		if p.tok == tokInt && elem.IsInt() {
			elems = append(elems, p.integer(elem.Width()).Uint64())
		} else if p.tok == tokFloat && elem.IsFloat() {
			elems = append(elems, p.float(elem).Uint64())
		} else {
			break
		}
		if uint64(len(elems)) == t.Len() && p.accept(']') {
			return ir.Data(t, elems)
		}
	}
	p.seek(start)
	return nil
}

func (p *parser) pushConstant(c *ir.Constant) { p.constants = alloc.Append(p.constants, c) }

// member reads element i of a constant of type t.
func (p *parser) member(t *ir.Type, i uint64) *ir.Constant {
	pos := p.pos
	written := p.typ()
	switch want := t.Member(i); {
	case want == nil:
		p.failAt(pos, "too many elements for '%s'", t)
	case want != written:
		p.failAt(pos, "element has type '%s' but '%s' is expected", written, want)
	}
	return p.constant(written)
}

// constantOperands reads a list of typed constants in parentheses.
func (p *parser) constantOperands(least, most int) []*ir.Constant {
	base := len(p.constants)
	p.expect('(')
	for count := 1; ; count++ {
		p.pushConstant(p.typedConstant())
		if count < least {
			p.expect(',')
		} else if count == most || !p.accept(',') {
			break
		}
	}
	p.expect(')')
	return pop(&p.constants, base)
}

// expression reads a constant expression, which spells its own type.
func (p *parser) expression() *ir.Constant {
	pos, e := p.pos, ir.Expr{Op: p.keyword().op}
	if e.Op == 0 {
		p.expected("a value")
	}
	p.next()
	switch e.Op {
	case ir.Trunc, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.BitCast, ir.AddrSpaceCast:
		p.expect('(')
		e.Operands = []*ir.Constant{p.typedConstant()}
		p.expectWord("to")
		e.Type = p.typ()
		p.expect(')')
	case ir.Add, ir.Sub, ir.Xor:
		e.Flags = p.flags(e.Op.Info().Flags)
		e.Operands = p.constantOperands(2, 2)
		e.Type = e.Operands[0].Type()
	case ir.GetElementPtr:
		p.gepExpression(&e)
	case ir.ExtractElement, ir.InsertElement, ir.ShuffleVector:
		count := fixedOperands(e.Op)
		e.Operands = p.constantOperands(count, count)
		e.Type = ir.ResultType(e.Op, e.Operands)
	default:
		p.failAt(pos, "there are no constant expressions with '%s'", e.Op)
	}
	return fold(e)
}

func (p *parser) gepExpression(e *ir.Expr) {
	e.Flags = p.flags(e.Op.Info().Flags)
	if p.acceptWord("inrange") {
		i64 := p.mod.Int(64)
		p.expect('(')
		e.InRange[0] = p.constant(i64)
		p.expect(',')
		e.InRange[1] = p.constant(i64)
		p.expect(')')
	}
	p.expect('(')
	e.Source = p.typ()
	base := len(p.constants)
	for p.expect(','); ; {
		p.pushConstant(p.typedConstant())
		if !p.accept(',') {
			break
		}
	}
	p.expect(')')
	e.Operands = pop(&p.constants, base)
	e.Type = ir.GEPResultType(e.Operands)
}

// global reads a reference to a global. It returns nil if there is no such global, or while skimming.
func (p *parser) global() *ir.Global {
	var g *ir.Global
	switch {
	case p.tok != tokGlobal && p.tok != tokGlobalID:
		p.expected("the name of a global")
	case p.skimming:
		p.next()
		return nil
	case p.tok == tokGlobalID:
		g = p.unnamed[uint32(p.num)]
	default:
		if g = p.mod.Global(p.text); g == nil && p.retired[p.text] != nil {
			g = p.retired[p.text].Callee
		}
	}
	if g == nil {
		p.unresolved(p.pos, "use of undefined value '%s'", p.spelling())
	}
	p.next()
	return g
}

// globalAddress reads a reference to a global whose address is a t.
func (p *parser) globalAddress(t *ir.Type) *ir.Constant {
	pos := p.pos
	g := p.global()
	switch {
	case g == nil:
		return ir.Poison(t)
	case g.Addr().Type() != t:
		p.wrongType(pos, g.Addr().Type(), t)
		return ir.Poison(t)
	}
	return g.Addr()
}

func (p *parser) wrongType(pos int, defined, written *ir.Type) {
	p.unresolved(pos, "'%s' is defined with type '%s' but '%s' is expected", p.spellingAt(pos), defined, written)
}

// inlineAsm reads the callee of an inline assembly call, all but its signature.
func (p *parser) inlineAsm() (a ir.InlineAsm) {
	p.expectWord("asm")
	a.SideEffect = p.acceptWord("sideeffect")
	a.AlignStack = p.acceptWord("alignstack")
	a.Intel = p.acceptWord("inteldialect")
	a.Unwind = p.acceptWord("unwind")
	a.Text = p.stringLiteral()
	p.expect(',')
	a.Constraints = p.stringLiteral()
	return a
}
