package bitstream

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
)

// Limits that keep the time to read a stream in proportion to its size. LLVM stays far below both.
const (
	maxFields  = 64  // of an abbreviation; a literal takes no input
	maxAbbrevs = 256 // of a block
)

// A Block is the place of a block in its stream.
type Block struct {
	ID         uint64
	Start, End uint64 // in bits
	width      uint64
}

// An Entry is what a [Cursor] has come to.
type Entry uint8

// The kinds of entry.
const (
	End      Entry = iota // of the block
	Record                // see [Cursor.Code]
	SubBlock              // see [Cursor.Block]
)

// A Cursor reads the entries of one block at a time. Its methods panic with an [*Error] if the stream is faulty.
type Cursor struct {
	// The last record. The slices are valid until the next.
	Code uint64
	Ops  []uint64
	Blob []byte
	// Block is the last inner block, which the cursor has stepped over.
	Block Block
	// Start is the bit at which the last entry begins.
	Start uint64
	// Texts lists the codes of records that may be long strings. If such a record is just an array of at most eight
	// bits an element, that comes as its Blob, at an eighth of the size.
	Texts []uint64

	data     []byte
	pos, end uint64
	width    uint64
	info     Info
	abbrevs  []Abbrev
	chars    []byte
}

// NewCursor returns a cursor that is outside all blocks, after the four bytes of data's magic number. It adds what
// [Cursor.ReadInfo] finds to info, and takes the abbreviations of the blocks that it opens from there.
func NewCursor(data []byte, info Info) *Cursor {
	end := 8 * uint64(len(data))
	if len(data) < 8 {
		data = append(slices.Clip(data), make([]byte, 8)...) // peek loads that many
	}
	return &Cursor{data: data, info: info, pos: wordBits, end: end, width: outerWidth}
}

// Open moves to the start of a block.
func (c *Cursor) Open(b Block) {
	c.pos, c.end, c.width, c.abbrevs = b.Start, b.End, b.width, slices.Clip(c.info[b.ID])
}

// Follow moves to a bit in the block that other is in, with the abbreviations that other has by now.
func (c *Cursor) Follow(other *Cursor, bit uint64) {
	c.pos, c.end, c.width, c.abbrevs = bit, other.end, other.width, slices.Clip(other.abbrevs)
	if c.Start = other.Start; bit > c.end {
		c.fail("an offset points outside its block")
	}
}

// Pos returns the bit at which the next entry begins.
func (c *Cursor) Pos() uint64 { return c.pos }

// Left returns the number of bits from there to the end of the block.
func (c *Cursor) Left() uint64 { return c.end - min(c.pos, c.end) }

// AtPadding reports whether a cursor outside all blocks has only padding, or nothing, before it.
func (c *Cursor) AtPadding() bool { return c.Left() < 2*wordBits || uint32(c.peek(c.pos)) == 0 }

func (c *Cursor) fail(format string, args ...any) {
	panic(&Error{c.Start, fmt.Sprintf(format, args...)})
}

// peek returns at least 57 bits from pos on. Past the end of the data they are zero, so it is enough to check the
// position once for each entry.
func (c *Cursor) peek(pos uint64) uint64 {
	at := min(pos/8, uint64(len(c.data)-8))
	return binary.LittleEndian.Uint64(c.data[at:]) >> (pos - 8*at)
}

func (c *Cursor) fixed(width uint64) uint64 {
	value := c.peek(c.pos) & (1<<(width&63) - 1)
	c.pos += width
	return value
}

func (c *Cursor) vbr(width uint64) (value uint64) {
	more := uint64(1) << ((width - 1) & 63)
	for shift := uint64(0); shift < 64; shift += width - 1 {
		chunk := c.fixed(width)
		if value |= chunk &^ more << shift; chunk < more {
			return value
		}
	}
	c.fail("a number has more than 64 bits")
	return 0
}

// vbr6s fills values with numbers in chunks of six bits, which is most of any stream. Their lengths are
// unpredictable, so up to four chunks are decoded without a branch.
func (c *Cursor) vbr6s(values []uint64) {
	const moreBits = 1<<5 | 1<<11 | 1<<17 | 1<<23
	gather := func(word uint64) uint64 { return word&31 | word>>1&(31<<5) | word>>2&(31<<10) | word>>3&(31<<15) }
	pos := c.pos
	for i := range values {
		word, low, shift := c.peek(pos), uint64(0), uint64(0)
		for ; word&moreBits == moreBits && shift < 60; shift += 20 {
			low |= gather(word) << shift
			pos += 24
			word = c.peek(pos)
		}
		if shift == 60 && word&(1<<5) != 0 {
			c.fail("a number has more than 64 bits")
		}
		last := ^word & moreBits
		values[i] = low | gather(word&(last^(last-1)))<<(shift&63)
		pos += uint64(bits.TrailingZeros64(last)) + 1
	}
	c.pos = pos
}

// Next reads an entry.
func (c *Cursor) Next() Entry {
	for {
		entry, abbrev := c.entry()
		if abbrev == nil {
			return entry
		}
		c.abbrevs = c.add(c.abbrevs, abbrev)
	}
}

func (c *Cursor) add(abbrevs []Abbrev, abbrev Abbrev) []Abbrev {
	if len(abbrevs) == maxAbbrevs {
		c.fail("a block has too many abbreviations (the limit is %d)", maxAbbrevs)
	}
	return append(abbrevs, abbrev)
}

// entry reads an entry, or else the definition of an abbreviation.
func (c *Cursor) entry() (entry Entry, defined Abbrev) {
	c.Start = c.pos
	switch id := c.fixed(c.width); id {
	case endBlock:
		if c.pos = alignUp(c.pos); c.pos < c.end {
			c.fail("a block ends before its stated length")
		}
	case enterBlock:
		entry = SubBlock
		c.skipBlock()
	case defineAbbrev:
		defined = c.definition()
	case unabbreviated:
		var head [2]uint64
		c.vbr6s(head[:])
		entry, c.Code, c.Ops, c.Blob = Record, head[0], c.Ops[:0], nil
		c.vbr6s(c.extend(head[1], 6))
	default:
		if id-firstAbbrev >= uint64(len(c.abbrevs)) {
			c.fail("abbreviation %d is not defined", id)
		}
		entry = Record
		c.abbreviated(c.abbrevs[id-firstAbbrev])
	}
	if c.pos > c.end {
		c.fail("an entry goes past the end of its block")
	}
	return entry, defined
}

func (c *Cursor) skipBlock() {
	id, width := c.vbr(8), c.vbr(4)
	c.pos = alignUp(c.pos)
	length := c.fixed(wordBits) * wordBits
	switch {
	case width < outerWidth || width > wordBits:
		c.fail("a block cannot have abbreviation IDs of %d bits", width)
	case length > c.Left():
		c.fail("the data is cut short: a block of %d bytes has only %d", length/8, c.Left()/8)
	}
	c.Block = Block{id, c.pos, c.pos + length, width}
	c.pos += length
}

// fitting returns count, if that many operands of at least width bits fit in the block.
func (c *Cursor) fitting(count, width uint64) int {
	if left := c.Left(); count > left || count*width > left {
		c.fail("a record of %d operands does not fit in its block", count)
	}
	return int(count)
}

// extend adds count operands, each of which will take at least width bits, and returns them.
func (c *Cursor) extend(count, width uint64) []uint64 {
	had := len(c.Ops)
	c.Ops = slices.Grow(c.Ops, c.fitting(count, width))[:had+int(count)]
	return c.Ops[had:]
}

func (c *Cursor) abbreviated(abbrev Abbrev) {
	c.Code, c.Ops, c.Blob = abbrev[0].Value, c.Ops[:0], nil
	if abbrev[0].Encoding != Literal {
		c.Code = c.scalar(abbrev[0])
	}
	for i, field := range abbrev[1:] {
		switch field.Encoding {
		case Fixed:
			c.Ops = append(c.Ops, c.fixed(field.Value))
		case Array:
			if element := abbrev[i+2]; i == 0 && element.Encoding == Fixed && element.Value <= 8 && slices.Contains(c.Texts, c.Code) {
				c.text(element.Value)
			} else {
				c.array(element)
			}
			return
		case Blob:
			c.blob()
		default:
			c.Ops = append(c.Ops, c.scalar(field))
		}
	}
}

const char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

func (c *Cursor) scalar(field Field) uint64 {
	switch field.Encoding {
	case Fixed:
		return c.fixed(field.Value)
	case VBR:
		return c.vbr(field.Value)
	case Char6:
		return uint64(char6Alphabet[c.fixed(6)])
	}
	return field.Value
}

func (c *Cursor) array(element Field) {
	values := c.extend(c.vbr(6), element.Value)
	if element == (Field{VBR, 6}) {
		c.vbr6s(values)
		return
	}
	for i := range values {
		values[i] = c.scalar(element)
	}
}

func (c *Cursor) text(width uint64) {
	count := c.fitting(c.vbr(6), width)
	c.chars = slices.Grow(c.chars[:0], count)[:count]
	for i := range c.chars {
		c.chars[i] = byte(c.fixed(width))
	}
	c.Blob = c.chars
}

func (c *Cursor) blob() {
	size := c.vbr(6)
	if c.pos = alignUp(c.pos); c.pos > c.end || size > c.Left()/8 {
		c.fail("a blob of %d bytes does not fit in its block", size)
	}
	c.Blob = c.data[c.pos/8:][:size]
	c.pos = alignUp(c.pos + 8*size)
}

func (c *Cursor) definition() Abbrev {
	count := c.vbr(5)
	if count == 0 || count > maxFields {
		c.fail("an abbreviation cannot have %d fields", count)
	}
	abbrev := make(Abbrev, count)
	for i := range abbrev {
		abbrev[i] = c.field()
	}
	for i, field := range abbrev {
		rest := abbrev[i+1:]
		switch field.Encoding {
		case Array:
			if i == 0 || len(rest) != 1 || rest[0].Encoding == Literal || rest[0].Encoding == Array || rest[0].Encoding == Blob {
				c.fail("an abbreviation has a malformed array")
			}
		case Blob:
			if i == 0 || len(rest) != 0 {
				c.fail("an abbreviation has a misplaced blob")
			}
		}
	}
	return abbrev
}

func (c *Cursor) field() Field {
	if c.fixed(1) != 0 {
		return Field{Literal, c.vbr(8)}
	}
	switch encoding := Encoding(c.fixed(3)); encoding {
	case Array, Blob:
		return Field{Encoding: encoding}
	case Char6:
		return Field{Char6, 6}
	case Fixed, VBR:
		width := c.vbr(5)
		if width == 0 {
			return Field{Literal, 0}
		}
		if width <= wordBits && (encoding == Fixed || width > 1) {
			return Field{encoding, width}
		}
	}
	c.fail("an abbreviation has a malformed field")
	return Field{}
}

// ReadInfo reads an [InfoBlock]. No other cursor of the stream may be in use meanwhile.
func (c *Cursor) ReadInfo(b Block) {
	c.Open(b)
	target := uint64(InfoBlock)
	for {
		switch entry, abbrev := c.entry(); {
		case abbrev != nil:
			c.info[target] = c.add(c.info[target], abbrev)
		case entry == End:
			return
		case entry == Record && c.Code == setBlockID && len(c.Ops) > 0:
			target = c.Ops[0]
		}
	}
}

// VBR6s reads count numbers in chunks of six bits from data, which is part of the last record's blob.
// They replace its operands.
func (c *Cursor) VBR6s(data []byte, count uint64) []uint64 {
	inner := NewCursor(data, nil)
	inner.pos, inner.Start, inner.Ops = 0, c.Start, c.Ops[:0]
	inner.vbr6s(inner.extend(count, 6))
	c.Ops = inner.Ops
	return c.Ops
}
