package bitcode

import (
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
)

// typ returns the type that the next operand numbers.
func (d *decoder) typ() *ir.Type { return element(d, d.types, d.take(), "type") }

func (d *decoder) typeList(ops []uint64) []*ir.Type {
	types := make([]*ir.Type, len(ops))
	for i, op := range ops {
		types[i] = element(d, d.types, op, "type")
	}
	return types
}

// maxTypeParts bounds the size of a type once all that it shares is spelled out, as text and error messages do.
const maxTypeParts = 1 << 24

func (d *decoder) typeTable(b bitstream.Block) {
	var name string
	var spelling ir.EntityMap[int]
	for code := range d.records(b) {
		switch code {
		case typeCount:
			d.take()
			continue
		case typeName:
			name = d.text()
			continue
		}
		t := d.typeRecord(code, name)
		parts := 1 + len(t.Name())
		if !t.IsIdentified() {
			for _, sub := range t.Subtypes() {
				parts += spelling.Get(sub)
			}
		}
		if t.Depth() > ir.MaxDepth || parts > maxTypeParts {
			d.fail("a type is too large (the limits are %d levels and %d parts)", ir.MaxDepth, maxTypeParts)
		}
		spelling.Set(t, parts)
		d.types, name = append(d.types, t), ""
	}
}

// typeRecord returns a type, which has the given name if it is of a kind that has one.
func (d *decoder) typeRecord(code uint64, name string) *ir.Type {
	m, id := d.mod, ir.StructName{Name: name}
	if name == "" {
		id.Number = uint64(len(d.types))
	}
	switch code {
	case typeInt:
		return m.Int(d.width(d.take()))
	case typePointer:
		return m.Pointer(d.uint32())
	case typeArray:
		return ir.ArrayOf(d.take(), d.typ())
	case typeVector:
		lanes, lane := d.take(), d.typ()
		if lanes > ir.MaxLanes {
			d.fail("a vector has too many lanes (the limit is %d)", ir.MaxLanes)
		}
		if d.optional() != 0 {
			return ir.ScalableVectorOf(lanes, lane)
		}
		return ir.VectorOf(lanes, lane)
	case typeMMX:
		return ir.VectorOf(1, m.Int(64))
	case typeFunction:
		variadic, result := d.flag(), d.typ()
		return ir.FunctionOf(result, d.typeList(d.rest()), variadic)
	case typeStruct:
		packed := d.flag()
		return m.Struct(d.typeList(d.rest()), packed)
	case typeNamedStruct:
		packed := d.flag()
		return m.NamedStruct(id, d.typeList(d.rest()), packed)
	case typeOpaque:
		d.optional()
		return m.OpaqueStruct(id)
	case typeTarget:
		types := d.typeList(d.run(d.take()))
		return m.Target(name, types, slices.Clone(d.uint32s()))
	case typeTypedPointer:
		d.refuse("typed pointers are not supported")
	}
	return m.Primitive(decode(d, &primitiveCodes, code))
}
