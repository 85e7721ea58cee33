package bitcode

import (
	"math"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A constantSlot is a numbered constant.
type constantSlot struct {
	value    *ir.Constant // nil until it is built
	compound int32        // until then, its index among the compounds
	parts    int32        // how many constants it holds, spelled out
}

// notConstant marks the slot of an argument.
const notConstant = -1

// A compound is the record of a constant that is made of others. They may come later in the block.
type compound struct {
	code     uint64
	typ      *ir.Type
	at       uint64
	from, to int // its operands, in compoundOps
}

// constantState is what a decoder needs to read a block of constants.
type constantState struct {
	earlier, slots []constantSlot // those of the enclosing block, and those that follow them
	compounds      []compound
	compoundOps    []uint64
	elements       []*ir.Constant // a stack
	depth          int
	parts          int // of the compound being built
}

// A blockUse is a blockaddress constant.
type blockUse struct {
	index uint32
	at    uint64
}

var stringCodes = []uint64{constString, constCString}

// constantBlock appends the constants of a block to slots, whose numbers follow those of earlier.
func (d *decoder) constantBlock(b bitstream.Block, earlier, slots []constantSlot) []constantSlot {
	d.compounds, d.compoundOps, d.elements, d.depth = d.compounds[:0], d.compoundOps[:0], d.elements[:0], 0
	first, t := len(slots), d.mod.Int(32)
	d.inner.Texts = stringCodes
	for code := range d.records(b) {
		if code == constSetType {
			t = d.typ()
			continue
		}
		slot := constantSlot{compound: int32(len(d.compounds)), parts: int32(min(len(d.ops)+len(d.inner.Blob), math.MaxInt32))}
		if slot.value = d.simpleConstant(code, t); slot.value == nil {
			from := len(d.compoundOps)
			d.compoundOps = alloc.Append(d.compoundOps, d.rest()...)
			d.compounds = alloc.Append(d.compounds, compound{code, t, d.at, from, len(d.compoundOps)})
		}
		slots = alloc.Append(slots, slot)
	}
	d.earlier, d.slots, d.inner.Texts = earlier, slots, nil
	for i := first; i < len(slots); i++ {
		if slots[i].value == nil {
			d.build(&slots[i])
		}
	}
	return slots
}

func (d *decoder) require(ok bool, t *ir.Type) {
	if !ok {
		d.fail("a constant of this kind cannot have the type '%s'", t)
	}
}

// simpleConstant returns a constant that refers to no other, and nil for any other record.
func (d *decoder) simpleConstant(code uint64, t *ir.Type) *ir.Constant {
	switch code {
	case constZero:
		d.require(t.HasConstants(), t)
		return ir.Zero(t)
	case constUndef:
		d.require(t.HasConstants(), t)
		return ir.Undef(t)
	case constPoison:
		d.require(t.HasConstants(), t)
		return ir.Poison(t)
	case constInt, constWideInt:
		width := t.Scalar().Width()
		d.require(t.Scalar().IsInt() && (code == constWideInt || width <= 64), t)
		return ir.ConstBits(t, d.wideInt(width, d.rest()))
	case constFloat:
		d.require(t.Scalar().IsFloat(), t)
		return ir.ConstBits(t, d.floatBits(t.Scalar()))
	case constString, constCString:
		text := appendChars(slices.Clip(d.inner.Blob), d.rest())
		terminator := ""
		if code == constCString {
			terminator = "\x00"
		}
		c := d.mod.Bytes(string(text) + terminator)
		d.require(c.Type() == t, t)
		return c
	case constData:
		return d.numbers(t)
	case constAsm:
		return d.inlineAsm()
	}
	return nil
}

func (d *decoder) floatBits(t *ir.Type) apint.Int {
	width, low := t.Width(), d.take()
	if width <= 64 {
		return apint.New(width, low)
	}
	high := d.take()
	if t.Kind() == ir.FP80Type { // the top 64 bits come first
		low, high = low<<16|high&math.MaxUint16, low>>48
	}
	return apint.New(width, high).Shl(64).Or(apint.New(width, low))
}

// numbers returns an array or a vector whose elements are the record's operands.
func (d *decoder) numbers(t *ir.Type) *ir.Constant {
	d.require((t.IsArray() || t.IsFixedVector()) && t.Len() == uint64(len(d.ops)) && isDataElement(t.Elem()), t)
	if t.IsArray() {
		return ir.Data(t, d.rest())
	}
	d.elements = slices.Grow(d.elements[:0], len(d.ops))
	elem := t.Elem()
	for _, op := range d.rest() {
		d.elements = append(d.elements, ir.ConstBits(elem, apint.New(elem.Width(), op)))
	}
	return ir.Aggregate(t, d.elements)
}

// isDataElement reports whether an array or a vector of t can be a plain list of numbers.
func isDataElement(t *ir.Type) bool {
	width := t.Width()
	return width == 8 || width == 16 || width == 32 || width == 64
}

func (d *decoder) inlineAsm() *ir.Constant {
	signature, options := d.typ(), d.upTo(15, "options of inline assembly")
	d.require(signature.Kind() == ir.FunctionType, signature)
	return ir.ConstAsm(ir.InlineAsm{
		Signature: signature, Text: d.spell(d.run(d.take())), Constraints: d.spell(d.run(d.take())),
		SideEffect: options&1 != 0, AlignStack: options&2 != 0, Intel: options&4 != 0, Unwind: options&8 != 0,
	})
}

// baseConstantParts, and more for a large file, bounds the size of a constant once all that it shares is spelled out.
const baseConstantParts = 1 << 26

// build builds a compound constant, and first those that it is made of.
func (d *decoder) build(slot *constantSlot) {
	record := &d.compounds[slot.compound]
	outerAt, outerOps, outerParts, base := d.at, d.ops, d.parts, len(d.elements)
	d.at, d.ops, d.parts = record.at, d.compoundOps[record.from:record.to], 0
	if d.depth++; d.depth > ir.MaxDepth {
		d.fail("a constant contains itself, or nests deeper than the limit of %d", ir.MaxDepth)
	}
	c := d.compound(record.code, record.typ)
	switch limit := min(baseConstantParts+allowancePerByte*len(d.data), math.MaxInt32); {
	case d.more():
		d.refuse("a constant has %d operands too many", len(d.ops))
	case c.Depth() > ir.MaxDepth || d.parts > limit:
		d.fail("a constant is too large (the limits are %d levels and %d parts)", ir.MaxDepth, limit)
	}
	d.require(c.Type() == record.typ, record.typ)
	slot.value, slot.parts = c, int32(d.parts)
	d.at, d.ops, d.parts, d.elements = outerAt, outerOps, outerParts, d.elements[:base]
	d.depth--
}

// part returns the constant that the next operand numbers.
func (d *decoder) part() *ir.Constant {
	var slot *constantSlot
	switch number, earlier := d.take(), uint64(len(d.earlier)); {
	case number < earlier:
		slot = &d.earlier[number]
	case number-earlier < uint64(len(d.slots)):
		slot = &d.slots[number-earlier]
	default:
		d.fail("value %d is not defined", number)
	}
	if slot.compound == notConstant {
		d.fail("a constant refers to an argument")
	}
	if slot.value == nil {
		d.build(slot)
	}
	d.parts += int(slot.parts) + 1
	return slot.value
}

// typedPart is like part, for a constant that follows its type.
func (d *decoder) typedPart() *ir.Constant {
	d.typ()
	return d.part()
}

// restParts returns the constants in the rest of the record. They are valid until [decoder.build] returns.
func (d *decoder) restParts(part func(*decoder) *ir.Constant) []*ir.Constant {
	base := len(d.elements)
	for d.more() {
		c := part(d)
		d.elements = append(d.elements, c)
	}
	return d.elements[base:]
}

func (d *decoder) compound(code uint64, t *ir.Type) *ir.Constant {
	switch code {
	case constAggregate:
		d.require((t.IsAggregate() || t.IsFixedVector()) && t.Len() == uint64(len(d.ops)), t)
		return ir.Aggregate(t, d.restParts((*decoder).part))
	case constBlockAddress:
		return d.blockAddress()
	case constDSOLocal:
		return ir.Wrap(ir.DSOEquivalentConst, d.typedPart())
	case constNoCFI:
		return ir.Wrap(ir.NoCFIConst, d.typedPart())
	case constPtrAuth, constPtrAuth2:
		pointer, rest := d.part(), d.restParts((*decoder).part)
		for len(rest) > 1 && rest[len(rest)-1].IsZero() { // as the text leaves them out
			rest = rest[:len(rest)-1]
		}
		return ir.Wrap(ir.PtrAuthConst, pointer, rest...)
	}
	return ir.ConstExpr(d.expression(code, t))
}

func (d *decoder) expression(code uint64, t *ir.Type) ir.Expr {
	e := ir.Expr{Type: t}
	switch code {
	case constCast:
		e.Op, e.Operands = d.opcode(castOps), []*ir.Constant{d.typedPart()}
	case constBinary:
		e.Op, e.Operands = d.opcode(binaryOps(t)), []*ir.Constant{d.part(), d.part()}
		if e.Flags = d.flags(e.Op); !slices.Contains([]ir.Opcode{ir.Add, ir.Sub, ir.Xor}, e.Op) {
			d.refuse("LLVM %d has no constant expressions with '%s'", newestRelease, e.Op)
		}
	case constExtract:
		e.Op, e.Operands = ir.ExtractElement, []*ir.Constant{d.typedPart(), d.typedPart()}
	case constInsert:
		e.Op, e.Operands = ir.InsertElement, []*ir.Constant{d.part(), d.part(), d.typedPart()}
	case constShuffle:
		e.Op, e.Operands = ir.ShuffleVector, []*ir.Constant{d.part(), d.part(), d.part()}
	case constTypedShuffle:
		e.Op, e.Operands = ir.ShuffleVector, []*ir.Constant{d.typedPart(), d.part(), d.part()}
	case constGEP, constGEPInRange:
		e.Op, e.Source, e.Flags = ir.GetElementPtr, d.typ(), d.flags(ir.GetElementPtr)
		if code == constGEPInRange {
			lower, upper := d.bounds(d.width(d.take()))
			e.InRange = [...]*ir.Constant{ir.ConstInt(d.mod.Int(64), lower.Int64()), ir.ConstInt(d.mod.Int(64), upper.Int64())}
		}
		e.Operands = d.restParts((*decoder).typedPart)
	default:
		d.refuse("unknown kind of constant %d", code)
	}
	return e
}

// blockAddress makes a block's index its token. The block gets it once all bodies are read.
func (d *decoder) blockAddress() *ir.Constant {
	fn, index := d.typedPart().Global(), d.uint32()
	if fn == nil || !fn.HasBody() {
		d.fail("a blockaddress needs a function definition")
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.addressed[fn] = append(d.addressed[fn], blockUse{index, d.at})
	return ir.BlockAddress(fn, index+1)
}
