package bitcode

import (
	"math"
	"slices"
	"strings"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

func isNumber(c *ir.Constant) bool { return c.Kind() == ir.IntConst || c.Kind() == ir.FloatConst }

// isData reports whether an aggregate is a vector that is written as a plain list of numbers.
func isData(c *ir.Constant) bool {
	return c.Type().IsVector() && isDataElement(c.Type().Elem()) &&
		!slices.ContainsFunc(c.Operands(), func(elem *ir.Constant) bool { return !isNumber(elem) })
}

// partsOf returns the constants that the record of c refers to.
func partsOf(c *ir.Constant) []*ir.Constant {
	parts, t := c.Operands(), c.Type()
	switch m := t.Module(); c.Kind() {
	case ir.AggregateConst:
		if isData(c) {
			return nil
		}
	case ir.SplatConst:
		switch lane := parts[0]; {
		case isNumber(lane):
			return nil
		case t.IsScalable(): // a shuffle of lane 0
			operands := []*ir.Constant{ir.Poison(t), lane, ir.Zero(m.Int(64))}
			insert := ir.ConstExpr(ir.Expr{Op: ir.InsertElement, Type: t, Operands: operands})
			return []*ir.Constant{insert, ir.Poison(t), ir.Zero(t.WithScalar(m.Int(32)))}
		}
		return slices.Repeat(parts, int(t.Len()))
	case ir.PtrAuthConst:
		defaults := []*ir.Constant{2: ir.Zero(m.Int(64)), ir.Zero(m.Pointer(0)), ir.Zero(m.Pointer(0))}
		return slices.Concat(parts, defaults[len(parts):])
	}
	return parts
}

// constantBatch is about how many bits of constants a worker encodes at a time.
const constantBatch = 256 << 10

// constantBits guesses at the size of the record of c. Chunks of six bits make at most twelve of a byte.
func constantBits(c *ir.Constant) int { return 64 + 12*len(c.Bytes()) + 24*len(c.Operands()) }

func (e *encoder) constantRecords(run parallel.Batch[*ir.Constant]) *bitstream.Writer {
	piece := e.startPiece(blockConstants, run.Weight)
	var current *ir.Type
	for _, c := range run.Items {
		if c.Type() != current {
			current = c.Type()
			e.out.Record(constSetType, e.typeID(current))
		}
		if c.Kind() == ir.BytesConst {
			e.out.TextRecord(stringRecord(c.Bytes()))
		} else {
			e.emit(e.constantRecord(c))
		}
	}
	return piece
}

// stringRecord returns the code and the characters of the record of an array of bytes.
func stringRecord(data string) (code uint64, chars string) {
	text, terminated := strings.CutSuffix(data, "\x00")
	if terminated && !strings.ContainsFunc(text, func(r rune) bool { return r > math.MaxInt8 }) {
		return constCString, text
	}
	return constString, data
}

func (e *encoder) putParts(parts ...*ir.Constant) {
	for _, part := range parts {
		e.put(e.constantID(part))
	}
}

func (e *encoder) putTypedParts(parts ...*ir.Constant) {
	for _, part := range parts {
		e.put(e.typeID(part.Type()), e.constantID(part))
	}
}

// constantRecord puts the operands of a constant's record, and returns its code.
func (e *encoder) constantRecord(c *ir.Constant) uint64 {
	switch parts := partsOf(c); c.Kind() {
	case ir.IntConst, ir.FloatConst:
		return e.numberRecord(c)
	case ir.UndefConst:
		return constUndef
	case ir.PoisonConst:
		return constPoison
	case ir.AggregateConst, ir.SplatConst:
		return e.aggregateRecord(c, parts)
	case ir.DataConst:
		e.ops = slices.AppendSeq(slices.Grow(e.ops, int(c.Type().Len())), c.Data())
		return constData
	case ir.ExprConst:
		return e.expressionRecord(c.Expr())
	case ir.BlockAddressConst:
		e.putTypedParts(parts...)
		e.put(e.blocks.of(c))
		return constBlockAddress
	case ir.DSOEquivalentConst:
		e.putTypedParts(parts...)
		return constDSOLocal
	case ir.NoCFIConst:
		e.putTypedParts(parts...)
		return constNoCFI
	case ir.PtrAuthConst:
		e.putParts(parts...)
		return constPtrAuth2
	case ir.InlineAsmConst:
		a := c.Asm()
		e.put(e.typeID(a.Signature), boolean(a.SideEffect)|boolean(a.AlignStack)<<1|boolean(a.Intel)<<2|boolean(a.Unwind)<<3)
		for _, text := range [...]string{a.Text, a.Constraints} {
			e.put(uint64(len(text)))
			e.putText(text)
		}
		return constAsm
	}
	return constZero
}

func (e *encoder) numberRecord(c *ir.Constant) uint64 {
	value, t := c.Bits(), c.Type()
	switch {
	case t.IsInt() && t.Width() <= 64:
		e.put(encodeSigned(value.Int64()))
		return constInt
	case t.IsInt():
		e.putWideInt(value)
		return constWideInt
	case t.Width() <= 64:
		e.put(value.Uint64())
	case t.Kind() == ir.FP80Type: // the top 64 bits come first
		e.put(value.LShr(16).Trunc(64).Uint64(), value.Trunc(16).Uint64())
	default:
		e.put(value.Trunc(64).Uint64(), value.LShr(64).Uint64())
	}
	return constFloat
}

func (e *encoder) aggregateRecord(c *ir.Constant, parts []*ir.Constant) uint64 {
	switch {
	case len(parts) > 0:
		if e.putParts(parts...); c.Type().IsScalable() {
			return constShuffle
		}
		return constAggregate
	case c.Kind() == ir.SplatConst:
		return e.numberRecord(c.Operands()[0])
	}
	e.ops = slices.Grow(e.ops, len(c.Operands()))
	for _, elem := range c.Operands() {
		e.put(elem.Bits().Uint64())
	}
	return constData
}

func (e *encoder) expressionRecord(x ir.Expr) uint64 {
	switch parts := x.Operands; {
	case x.Op.IsCast():
		e.putOpcode(castOps, x.Op)
		e.putTypedParts(parts...)
		return constCast
	case x.Op.IsBinary():
		e.putOpcode(binaryOps(x.Type), x.Op)
		e.putParts(parts...)
		e.putFlags(x.Op, x.Flags)
		return constBinary
	case x.Op == ir.ExtractElement:
		e.putTypedParts(parts...)
		return constExtract
	case x.Op == ir.InsertElement:
		e.putParts(parts[:2]...)
		e.putTypedParts(parts[2])
		return constInsert
	case x.Op == ir.ShuffleVector:
		e.putType(parts[0].Type())
		e.putParts(parts...)
		return constTypedShuffle
	}
	code := uint64(constGEP)
	e.put(e.typeID(x.Source), encodeFlags(x.Op, x.Flags))
	if x.InRange[0] != nil {
		width := e.mod.Layout().IndexWidth(x.Type.AddrSpace())
		lower, upper := x.InRange[0].Bits().Int64(), x.InRange[1].Bits().Int64()
		e.putRanges([]apint.Int{apint.FromInt64(width, lower), apint.FromInt64(width, upper)})
		code = constGEPInRange
	}
	e.putTypedParts(x.Operands...)
	return code
}

func (e *encoder) putOpcode(list []ir.Opcode, op ir.Opcode) { e.put(uint64(slices.Index(list, op))) }

// putFlags puts the flags of an operation, if it has any.
func (e *encoder) putFlags(op ir.Opcode, flags ir.Flags) {
	if flags != 0 {
		e.put(encodeFlags(op, flags))
	}
}

// blockIndexes holds, for some functions, the position of each block by its token.
type blockIndexes map[*ir.Global]map[uint32]uint64

// of returns the position of the block that a blockaddress names.
func (indexes blockIndexes) of(address *ir.Constant) uint64 {
	g, token := address.BlockAddress()
	if indexes[g] == nil {
		f := g.Open()
		defer f.Discard()
		indexes[g] = map[uint32]uint64{}
		for b := range f.Blocks() {
			indexes[g][b.Token()] = uint64(b.ID())
		}
	}
	return indexes[g][token]
}

// findAddressUsers returns, for each function, the others whose code takes the address of one of its blocks. A linker
// that loads functions one by one has to load these with it.
func (w *writer) findAddressUsers() map[*ir.Global][]*ir.Global {
	holders := map[*ir.Constant]bool{} // the blockaddresses, and the constants that contain one
	for _, c := range w.constants {
		holds := func(part *ir.Constant) bool { return holders[part] }
		if c.Kind() == ir.BlockAddressConst || len(holders) > 0 && slices.ContainsFunc(c.Operands(), holds) {
			holders[c] = true
		}
	}
	if len(holders) == 0 {
		return nil
	}
	users := map[*ir.Global][]*ir.Global{}
	for user := range w.mod.Definitions() {
		seen := map[*ir.Constant]bool{}
		var visit func(c *ir.Constant)
		visit = func(c *ir.Constant) {
			if seen[c] || !holders[c] {
				return
			}
			seen[c] = true
			if c.Kind() != ir.BlockAddressConst {
				for _, part := range c.Operands() {
					visit(part)
				}
			} else if g, _ := c.BlockAddress(); g != user && !slices.Contains(users[g][max(len(users[g])-1, 0):], user) {
				users[g] = append(users[g], user)
			}
		}
		for _, ref := range user.Body().Refs {
			if c, ok := ref.(*ir.Constant); ok {
				visit(c)
			}
		}
	}
	return users
}
