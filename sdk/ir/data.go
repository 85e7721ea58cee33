package ir

import (
	"encoding/binary"
	"iter"
	"strings"
)

// IsDataArray reports whether t is an array of integers or floating-point numbers of 8, 16, 32 or 64 bits. A table of
// such numbers can have millions, so it is kept packed, and not as a [Constant] for each.
func (t *Type) IsDataArray() bool {
	if !t.IsArray() {
		return false
	}
	width := t.Elem().Width()
	return width == 8 || width == 16 || width == 32 || width == 64
}

// Data returns the array of type t whose elements have the given bits. See [Type.IsDataArray].
func Data(t *Type, elems []uint64) *Constant {
	if !t.IsDataArray() || t.Len() != uint64(len(elems)) {
		panic("ir: Data needs an array of numbers, and the bits of each")
	}
	size := t.Elem().Width() / 8
	var data strings.Builder
	data.Grow(size * len(elems))
	var word [8]byte
	for _, elem := range elems {
		binary.LittleEndian.PutUint64(word[:], elem)
		data.Write(word[:size])
	}
	return packedArray(t, data.String())
}

// Bytes returns the array of i8 that holds data.
func (m *Module) Bytes(data string) *Constant {
	return packedArray(ArrayOf(uint64(len(data)), m.Int(8)), data)
}

// packedArray returns the array of type t whose elements are in data, little-endian.
func packedArray(t *Type, data string) *Constant {
	if strings.TrimLeft(data, "\x00") == "" {
		return Zero(t)
	}
	s := constantSpec{kind: DataConst, typ: t, text: data}
	if t.Elem().Width() == 8 {
		s.kind = BytesConst
	}
	return internConstant(s)
}

// fillsDataArray reports whether s has just the bytes of an array of its type.
func (s *constantSpec) fillsDataArray() bool {
	if !s.typ.IsDataArray() {
		return false
	}
	size := s.typ.Elem().Width() / 8
	return len(s.text)%size == 0 && uint64(len(s.text)/size) == s.typ.Len()
}

// Bytes returns the contents of a [BytesConst], or the little-endian elements of a [DataConst], and otherwise "".
func (c *Constant) Bytes() string {
	if c.kind != BytesConst && c.kind != DataConst {
		return ""
	}
	return c.text
}

// Data yields the bits of each element of a [DataConst] or a [BytesConst].
func (c *Constant) Data() iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for i := range c.typ.Len() {
			if !yield(c.dataAt(i)) {
				return
			}
		}
	}
}

func (c *Constant) dataAt(i uint64) uint64 {
	switch c.typ.Elem().Width() {
	case 8:
		return uint64(c.text[i])
	case 16:
		return uint64(binary.LittleEndian.Uint16([]byte(c.text[2*i:][:2])))
	case 32:
		return uint64(binary.LittleEndian.Uint32([]byte(c.text[4*i:][:4])))
	}
	return binary.LittleEndian.Uint64([]byte(c.text[8*i:][:8]))
}
