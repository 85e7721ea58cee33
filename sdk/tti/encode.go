package tti

import (
	"encoding/binary"
	"errors"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// Append appends the encoding of q to buf. Types are spelled by structure, so
// the bytes mean the same in any module or process, and serve as a cache key.
// A new field goes at the end: a reader skips those it does not know.
func (q *Query) Append(buf []byte) []byte {
	e := encoder{buf: buf}
	e.uints(uint64(q.Op), uint64(q.Flags), uint64(q.Predicate), q.Align, uint64(q.Hints), uint64(q.Immediate))
	e.text(q.Intrinsic)
	e.typ(q.Type)
	e.typ(q.Access)
	e.uints(uint64(len(q.Operands)))
	for _, o := range q.Operands {
		e.typ(o.Type)
		e.uints(uint64(o.Info.Kind), uint64(o.Info.Properties), uint64(o.Origin), uint64(o.Repeats), uint64(o.Int.Width()))
		if o.Int.Width() > 0 {
			low, high := o.Int.Parts()
			e.uints(low)
			e.text(high)
		}
	}
	e.uints(uint64(len(q.Mask)))
	for _, lane := range q.Mask {
		e.uints(uint64(lane + 1))
	}
	e.uints(bit(q.Address.Global), bit(q.Address.Complex), uint64(q.Address.Offset), uint64(q.Address.Scale))
	return e.buf
}

// DecodeQuery reads what [Query.Append] wrote, and makes its types in m.
func DecodeQuery(m *ir.Module, data []byte) (*Query, error) {
	d := decoder{module: m, data: data}
	q := &Query{
		Op: ir.Opcode(d.uint()), Flags: ir.Flags(d.uint()), Predicate: ir.Predicate(d.uint()), Align: d.uint(),
		Hints: Hints(d.uint()), Immediate: d.upTo(len(data)), Intrinsic: d.text(), Type: d.typ(0), Access: d.typ(0),
	}
	q.Operands = make([]Operand, d.count())
	for i := range q.Operands {
		o := &q.Operands[i]
		o.Type = d.part(0)
		o.Info = OperandValueInfo{OperandValueKind(d.uint()), OperandValueProperties(d.uint())}
		o.Origin, o.Repeats = Origin(d.uint()), d.upTo(i)
		if width := d.upTo(ir.MaxIntWidth); width > 0 {
			o.Int = apint.FromParts(width, d.uint(), d.text())
		}
	}
	q.Mask = make(Mask, d.count())
	for i := range q.Mask {
		q.Mask[i] = d.upTo(2*ir.MaxLanes) - 1
	}
	q.Address = Address{Global: d.uint() != 0, Complex: d.uint() != 0, Offset: int64(d.uint()), Scale: int64(d.uint())}
	if d.failed {
		return nil, errors.New("malformed cost query")
	}
	return q, q.Check()
}

// Two codes stand where a type's kind would.
const (
	noType       = 0
	repeatedType = 127 // an aggregate spelled before, by number: nested ones could otherwise grow exponentially
)

type encoder struct {
	buf        []byte
	aggregates map[*ir.Type]uint64
}

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func (e *encoder) uints(values ...uint64) {
	for _, v := range values {
		e.buf = binary.AppendUvarint(e.buf, v)
	}
}

func (e *encoder) text(s string) {
	e.uints(uint64(len(s)))
	e.buf = append(e.buf, s...)
}

func (e *encoder) typ(t *ir.Type) {
	if t == nil {
		e.uints(noType)
		return
	}
	if number, ok := e.aggregates[t]; ok {
		e.uints(repeatedType, number)
		return
	}
	e.uints(uint64(t.Kind()))
	switch t.Kind() {
	case ir.IntType:
		e.uints(uint64(t.Width()))
	case ir.PointerType:
		e.uints(uint64(t.AddrSpace()))
	case ir.VectorType, ir.ArrayType:
		e.uints(t.Len(), bit(t.IsVector() && t.IsScalable()))
		e.typ(t.Elem())
	case ir.StructType:
		e.uints(bit(t.IsPacked()), uint64(len(t.Fields())))
		for _, field := range t.Fields() {
			e.typ(field)
		}
	case ir.TargetType:
		e.text(t.Name())
	}
	if t.IsAggregate() {
		if e.aggregates == nil {
			e.aggregates = map[*ir.Type]uint64{}
		}
		e.aggregates[t] = uint64(len(e.aggregates))
	}
}

// A decoder reads zeros once it has failed.
type decoder struct {
	module     *ir.Module
	data       []byte
	aggregates []*ir.Type
	failed     bool
}

func (d *decoder) fail() { d.failed, d.data = true, nil }

func (d *decoder) uint() uint64 {
	v, size := binary.Uvarint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return v
}

func (d *decoder) upTo(limit int) int {
	v := d.uint()
	if v > uint64(limit) {
		d.fail()
		return 0
	}
	return int(v)
}

// count reads the length of a list whose items take at least a byte each.
func (d *decoder) count() int {
	n := d.upTo(len(d.data))
	if n > len(d.data) {
		d.fail()
		return 0
	}
	return n
}

func (d *decoder) text() string {
	n := d.count()
	s := string(d.data[:n])
	d.data = d.data[n:]
	return s
}

// part reads a type that must be there.
func (d *decoder) part(depth int) *ir.Type {
	if t := d.typ(depth); t != nil {
		return t
	}
	d.fail()
	return d.module.Int(1)
}

func (d *decoder) typ(depth int) *ir.Type {
	if depth > ir.MaxDepth {
		d.fail()
	}
	switch kind := ir.TypeKind(d.upTo(repeatedType)); {
	case kind == noType:
		return nil
	case kind <= ir.PPCFP128Type:
		return d.module.Primitive(kind)
	case kind == ir.IntType:
		return d.module.Int(max(1, d.upTo(ir.MaxIntWidth)))
	case kind == ir.PointerType:
		return d.module.Pointer(uint32(d.upTo(1<<24 - 1)))
	case kind == ir.VectorType:
		lanes := uint64(max(1, d.upTo(ir.MaxLanes)))
		if d.uint() != 0 {
			return ir.ScalableVectorOf(lanes, d.part(depth+1))
		}
		return ir.VectorOf(lanes, d.part(depth+1))
	case kind == ir.ArrayType:
		length, _ := d.uint(), d.uint()
		return d.remember(ir.ArrayOf(length, d.part(depth+1)))
	case kind == ir.StructType:
		packed := d.uint() != 0
		var fields []*ir.Type
		for n := d.count(); n > 0 && !d.failed; n-- {
			fields = append(fields, d.part(depth+1))
		}
		return d.remember(d.module.Struct(fields, packed))
	case kind == ir.TargetType:
		return d.module.Target(d.text(), nil, nil)
	case kind == repeatedType:
		if number := d.uint(); number < uint64(len(d.aggregates)) {
			return d.aggregates[number]
		}
	}
	d.fail()
	return nil
}

func (d *decoder) remember(t *ir.Type) *ir.Type {
	d.aggregates = append(d.aggregates, t)
	return t
}
