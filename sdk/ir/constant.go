package ir

import (
	"math"
	"slices"

	"github.com/passhost/passhost/sdk/apint"
)

// A ConstantKind says what a [Constant] is. The values are part of the protocol.
type ConstantKind uint8

// The kinds of constant. Constructors choose the canonical one, so equal values are ==.
const (
	IntConst           ConstantKind = iota + 1 // a scalar integer
	FloatConst                                 // a scalar of any floating-point format
	ZeroConst                                  // null, none or zeroinitializer
	UndefConst                                 // undef
	PoisonConst                                // poison
	AggregateConst                             // an array, struct or vector, element by element
	BytesConst                                 // an array of i8 integers
	SplatConst                                 // a vector with one value in every lane
	GlobalConst                                // the address of a global
	ExprConst                                  // a constant expression
	BlockAddressConst                          // blockaddress(@f, %block)
	InlineAsmConst                             // the callee of an inline assembly call
	DSOEquivalentConst                         // dso_local_equivalent @f
	NoCFIConst                                 // no_cfi @f
	PtrAuthConst                               // ptrauth (pointer, key, discriminator, ...)
	DataConst                                  // an array of numbers of 16, 32 or 64 bits
)

// A Constant is an interned value that is known before the program runs.
type Constant struct {
	entity
	constantSpec
	global  *Global
	depth   int32
	hasExpr bool
}

// A constantSpec is the identity of a constant, in one shape for every kind.
type constantSpec struct {
	kind   ConstantKind
	op     Opcode
	flags  Flags
	typ    *Type
	source *Type // a GEP's source element type; inline assembly's function type
	ops    []*Constant
	bits   uint64 // the low word of a number; a block token; inline assembly's options
	text   string // the rest of a number; bytes; inline assembly's text
}

func internConstant(s constantSpec) *Constant {
	m := s.typ.mod
	h := hash(s.bits).word(uint64(s.kind) | uint64(s.op)<<8 | uint64(s.typ.serial)<<32).text(s.text)
	if s.source != nil {
		h = h.word(uint64(s.source.serial))
	}
	for _, op := range s.ops {
		h = h.word(uint64(op.serial))
	}
	return m.constants.intern(h, func(c *Constant) bool {
		return c.typ == s.typ && c.bits == s.bits && c.kind == s.kind && c.op == s.op && c.flags == s.flags &&
			c.source == s.source && c.text == s.text && slices.Equal(c.ops, s.ops)
	}, func() *Constant {
		// To LLVM, a scalable splat of anything but a number is a shufflevector expression.
		shuffled := s.kind == SplatConst && s.typ.IsScalable() && s.typ.Elem().Width() == 0
		c := &Constant{hasExpr: s.kind == ExprConst || shuffled}
		c.serial = m.nextSerial()
		c.constantSpec = constantSpec{s.kind, s.op, s.flags, s.typ, s.source, slices.Clone(s.ops), s.bits, s.text}
		for _, op := range s.ops {
			c.depth = max(c.depth, op.depth+1)
			c.hasExpr = c.hasExpr || op.hasExpr
		}
		return c
	})
}

// ConstInt returns v, truncated or sign-extended to the integer type t. For a vector type it returns a splat.
func ConstInt(t *Type, v int64) *Constant {
	return ConstBits(t, apint.FromInt64(t.Scalar().Width(), v))
}

// ConstBits returns the integer or floating-point constant with the given bits. For a vector type it returns a splat.
func ConstBits(t *Type, bits apint.Int) *Constant {
	if t.IsVector() {
		return Splat(t, ConstBits(t.Elem(), bits))
	}
	s := constantSpec{kind: IntConst, typ: t}
	if t.IsFloat() {
		s.kind = FloatConst
	}
	s.bits, s.text = bits.Parts()
	return internConstant(s)
}

// ConstFloat returns v as a float or a double, or a splat of one. Use [ConstBits] for the other formats.
func ConstFloat(t *Type, v float64) *Constant {
	switch t.Scalar().kind {
	case FloatType:
		return ConstBits(t, apint.New(32, uint64(math.Float32bits(float32(v)))))
	case DoubleType:
		return ConstBits(t, apint.New(64, math.Float64bits(v)))
	}
	panic("ir: ConstFloat needs float or double")
}

// Bool returns true or false.
func (m *Module) Bool(v bool) *Constant {
	if v {
		return ConstInt(m.Int(1), 1)
	}
	return ConstInt(m.Int(1), 0)
}

// Zero returns the value of t with no bit set.
func Zero(t *Type) *Constant {
	if t.IsInt() || t.IsFloat() {
		return ConstBits(t, apint.New(t.Width(), 0))
	}
	return internConstant(constantSpec{kind: ZeroConst, typ: t})
}

// Undef returns the undef of t.
func Undef(t *Type) *Constant { return internConstant(constantSpec{kind: UndefConst, typ: t}) }

// Poison returns the poison of t.
func Poison(t *Type) *Constant { return internConstant(constantSpec{kind: PoisonConst, typ: t}) }

// uniform returns the zero, undef or poison of t if elem is that of its own type, and otherwise nil.
func uniform(t *Type, elem *Constant) *Constant {
	switch {
	case elem.IsZero():
		return Zero(t)
	case elem.IsUndefOrPoison():
		return internConstant(constantSpec{kind: elem.kind, typ: t})
	}
	return nil
}

// Splat returns the vector of type t with lane in every lane.
func Splat(t *Type, lane *Constant) *Constant {
	if c := uniform(t, lane); c != nil && t.Member(0) == lane.typ {
		return c
	}
	return internConstant(constantSpec{kind: SplatConst, typ: t, ops: []*Constant{lane}})
}

// Aggregate returns the array, struct or fixed vector of type t with the given elements.
func Aggregate(t *Type, elems []*Constant) *Constant {
	spec := constantSpec{kind: AggregateConst, typ: t, ops: elems}
	if uint64(len(elems)) != t.Len() || t.IsScalable() {
		return internConstant(spec) // kept as it is, for the verifier to refuse
	}
	if len(elems) == 0 {
		return Zero(t)
	}
	first := elems[0]
	same, alike, numbers := true, true, t.IsDataArray()
	for i, elem := range elems {
		if elem.typ != t.Member(uint64(i)) {
			return internConstant(spec)
		}
		same = same && elem == first
		alike = alike && (first.IsZero() && elem.IsZero() || first.IsUndefOrPoison() && elem.kind == first.kind)
		numbers = numbers && (elem.kind == IntConst || elem.kind == FloatConst)
	}
	switch {
	case alike:
		return uniform(t, first)
	case same && t.IsVector():
		return Splat(t, first)
	case numbers:
		data := make([]uint64, len(elems))
		for i, elem := range elems {
			data[i] = elem.bits
		}
		return Data(t, data)
	}
	return internConstant(spec)
}

// An Expr describes a constant expression.
type Expr struct {
	Op       Opcode
	Flags    Flags
	Type     *Type // of the result
	Source   *Type // the source element type of a getelementptr
	Operands []*Constant
	InRange  [2]*Constant // the bounds of a getelementptr's inrange, or nil
}

// ConstExpr returns the expression e, unfolded unless it spells a splat.
func ConstExpr(e Expr) *Constant {
	if lane := e.splatLane(); lane != nil {
		return Splat(e.Type, lane)
	}
	s := constantSpec{kind: ExprConst, op: e.Op, flags: e.Flags, typ: e.Type, source: e.Source, ops: e.Operands}
	if e.InRange[0] != nil {
		s.ops, s.bits = append(slices.Clip(s.ops), e.InRange[0], e.InRange[1]), 2
	}
	return internConstant(s)
}

// splatLane returns x if e is shufflevector (insertelement (v, x, 0), w, zeroinitializer), which is how LLVM holds a
// scalable splat, and otherwise nil.
func (e Expr) splatLane() *Constant {
	if e.Op != ShuffleVector {
		return nil
	}
	insert, other, mask := e.Operands[0], e.Operands[1], e.Operands[2]
	if insert.op != InsertElement || other.typ != insert.typ || !mask.IsZero() || !e.Type.IsVector() {
		return nil
	}
	if lane, index := insert.ops[1], insert.ops[2]; index.kind == IntConst && index.IsZero() && lane.typ == e.Type.Elem() {
		return lane
	}
	return nil
}

// BlockAddress returns the address of the block of fn that has the given token; see [Block.Token].
func BlockAddress(fn *Global, token uint32) *Constant {
	return internConstant(constantSpec{kind: BlockAddressConst, typ: fn.addr.typ, ops: []*Constant{fn.addr}, bits: uint64(token)})
}

// Wrap returns a [DSOEquivalentConst], [NoCFIConst] or [PtrAuthConst] of a pointer.
func Wrap(kind ConstantKind, pointer *Constant, rest ...*Constant) *Constant {
	return internConstant(constantSpec{kind: kind, typ: pointer.typ, ops: append([]*Constant{pointer}, rest...)})
}

// InlineAsm describes a piece of inline assembly.
type InlineAsm struct {
	Signature                             *Type
	Text, Constraints                     string
	SideEffect, AlignStack, Intel, Unwind bool
}

// ConstAsm returns the callee for a call to a.
func ConstAsm(a InlineAsm) *Constant {
	bits := uint64(len(a.Text))<<8 | bitsOf(a.SideEffect, a.AlignStack, a.Intel, a.Unwind)
	typ := a.Signature.mod.Pointer(0)
	return internConstant(constantSpec{kind: InlineAsmConst, typ: typ, source: a.Signature, bits: bits, text: a.Text + a.Constraints})
}

// bitsOf returns a word whose bit i is flags[i].
func bitsOf(flags ...bool) (word uint64) {
	for i, flag := range flags {
		if flag {
			word |= 1 << i
		}
	}
	return word
}

// Kind returns the kind of c.
func (c *Constant) Kind() ConstantKind { return c.kind }

// Type returns the type of c.
func (c *Constant) Type() *Type { return c.typ }

// Bits returns the value of an [IntConst] or the encoding of a [FloatConst].
func (c *Constant) Bits() apint.Int { return apint.FromParts(c.typ.Width(), c.bits, c.text) }

// Global returns the global whose address c is, or nil.
func (c *Constant) Global() *Global { return c.global }

// Operands returns the constants that c is directly made of. A [BytesConst] or [DataConst] has none; see [Constant.Element].
func (c *Constant) Operands() []*Constant {
	if c.kind == ExprConst {
		return c.ops[:len(c.ops)-int(c.bits)]
	}
	return c.ops
}

// WithOperands returns a constant like c that is made of other operands.
func (c *Constant) WithOperands(operands []*Constant) *Constant {
	s := c.constantSpec
	s.ops = append(slices.Clip(operands), c.ops[len(c.Operands()):]...)
	return canonicalConstant(s)
}

// canonicalConstant interns s in the form that its constructor would choose.
func canonicalConstant(s constantSpec) *Constant {
	switch s.kind {
	case IntConst, FloatConst:
		return ConstBits(s.typ, apint.FromParts(s.typ.Width(), s.bits, s.text))
	case ZeroConst:
		return Zero(s.typ)
	case AggregateConst:
		return Aggregate(s.typ, s.ops)
	case BytesConst:
		return s.typ.mod.Bytes(s.text)
	case DataConst:
		return packedArray(s.typ, s.text)
	case SplatConst:
		return Splat(s.typ, s.ops[0])
	}
	return internConstant(s)
}

// Op returns the opcode of an [ExprConst], and 0 for any other constant.
func (c *Constant) Op() Opcode { return c.op }

// Expr describes an [ExprConst].
func (c *Constant) Expr() Expr {
	e := Expr{Op: c.op, Flags: c.flags, Type: c.typ, Source: c.source, Operands: c.Operands()}
	copy(e.InRange[:], c.ops[len(e.Operands):])
	return e
}

// Asm describes an [InlineAsmConst].
func (c *Constant) Asm() InlineAsm {
	split := c.bits >> 8
	return InlineAsm{c.source, c.text[:split], c.text[split:], c.bits&1 != 0, c.bits&2 != 0, c.bits&4 != 0, c.bits&8 != 0}
}

// BlockAddress returns the function and the block token of a [BlockAddressConst].
func (c *Constant) BlockAddress() (fn *Global, token uint32) { return c.ops[0].global, uint32(c.bits) }

// IsZero reports whether c has no bit set. Negative zero has one.
func (c *Constant) IsZero() bool {
	return c.kind == ZeroConst || (c.kind == IntConst || c.kind == FloatConst) && c.bits == 0 && c.text == ""
}

// IsUndefOrPoison reports whether the whole of c is undef or poison.
func (c *Constant) IsUndefOrPoison() bool { return c.kind == UndefConst || c.kind == PoisonConst }

// ContainsExpr reports whether c is a constant expression or has one inside.
func (c *Constant) ContainsExpr() bool { return c.hasExpr }

// Depth returns how deep c nests: 0 if it has no operands.
func (c *Constant) Depth() int { return int(c.depth) }

// Element returns element, field or lane i of c, or nil if there is none or c is an expression.
func (c *Constant) Element(i uint64) *Constant {
	t := c.typ.Member(i)
	if t == nil {
		return nil
	}
	switch c.kind {
	case ZeroConst:
		return Zero(t)
	case UndefConst:
		return Undef(t)
	case PoisonConst:
		return Poison(t)
	case AggregateConst:
		return c.ops[i]
	case BytesConst, DataConst:
		return ConstBits(t, apint.New(t.Width(), c.dataAt(i)))
	case SplatConst:
		return c.ops[0]
	}
	return nil
}

// SplatValue returns the value in every lane of a vector, c itself if it is no vector, or nil if the lanes differ.
func (c *Constant) SplatValue() *Constant {
	switch {
	case !c.typ.IsVector():
		return c
	case c.kind == AggregateConst:
		return nil
	}
	return c.Element(0)
}
