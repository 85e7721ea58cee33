package bitstream

import (
	"encoding/binary"
	"maps"
	"slices"
)

// innerWidth is the width of an abbreviation ID in the blocks that a Writer makes.
const innerWidth = 4

// A Writer builds a stream, or a piece of one, in memory.
type Writer struct {
	earlier [][]byte // what comes before data, once there has been a [Writer.Link]
	base    int      // the bytes in that
	data    []byte   // whole words
	pending uint64   // the bits after them
	count   uint64   // of those; less than a word

	info    Info
	width   uint64
	abbrevs []Abbrev
	outer   []openBlock
}

type openBlock struct {
	segment int // the index in earlier that the data with its length has, or will have
	offset  int // there, of its length
	start   int // in the stream, of the byte after that
	width   uint64
	abbrevs []Abbrev
}

// NewWriter returns a writer that is outside all blocks. Its abbreviations are those of info, at most 12 for a
// block: each has a literal code, and none has a [Char6].
func NewWriter(info Info) *Writer { return &Writer{info: info, width: outerWidth} }

// StartPiece empties w, to write entries that [Writer.Append] will put in a block with the given ID. A piece that holds
// blocks has to be appended on a word boundary.
func (w *Writer) StartPiece(id uint64) {
	*w = Writer{data: w.data[:0], info: w.info, width: innerWidth, abbrevs: w.info[id], outer: w.outer[:0]}
}

// Len returns the number of bits written.
func (w *Writer) Len() uint64 { return 8*uint64(w.base+len(w.data)) + w.count }

// Grow makes room for a number of bits.
func (w *Writer) Grow(bits uint64) { w.data = slices.Grow(w.data, int(bits/8)) }

// Segments pads the stream to a whole word, and returns it in parts.
func (w *Writer) Segments() [][]byte {
	w.align()
	return append(slices.Clip(w.earlier), w.data)
}

// Bytes is like [Writer.Segments], but joins the parts.
func (w *Writer) Bytes() []byte {
	if w.align(); len(w.earlier) == 0 {
		return w.data
	}
	return slices.Concat(w.Segments()...)
}

// Link adds the parts of some data, which must not change afterwards, without a copy. It pads the stream to a whole
// word on both sides. A stream with links cannot be appended to another.
func (w *Writer) Link(parts ...[]byte) {
	w.align()
	size := totalLen(parts)
	w.earlier, w.base = append(append(w.earlier, w.data), parts...), w.base+len(w.data)+size
	w.data = append(w.data[len(w.data):], make([]byte, -size&3)...)
}

func totalLen(parts [][]byte) (size int) {
	for _, part := range parts {
		size += len(part)
	}
	return size
}

// Fixed writes a value that fits in width bits, at most 32.
func (w *Writer) Fixed(value, width uint64) {
	// Whether a word fills up is unpredictable. So it is always stored, and kept only if it is full.
	pending, count := w.pending|value<<(w.count&63), w.count+width
	full := count & wordBits
	w.data = binary.LittleEndian.AppendUint32(w.data, uint32(pending))[:len(w.data)+int(full/8)]
	w.pending, w.count = pending>>full, count-full
}

// VBR writes a value in chunks of width bits.
func (w *Writer) VBR(value, width uint64) {
	more := uint64(1) << ((width - 1) & 63)
	for ; value >= more; value >>= (width - 1) & 63 {
		w.Fixed(value&(more-1)|more, width)
	}
	w.Fixed(value, width)
}

// vbr6s is the counterpart of [Cursor.vbr6s].
func (w *Writer) vbr6s(values []uint64) {
	const moreBits = 1<<5 | 1<<11 | 1<<17 | 1<<23
	spread := func(v uint64) uint64 { return v&31 | v&(31<<5)<<1 | v&(31<<10)<<2 | v&(31<<15)<<3 }
	for _, value := range values {
		for ; value >= 1<<20; value >>= 20 {
			w.Fixed(spread(value)|moreBits, 24)
		}
		// Each term is 1 if the value needs one more chunk.
		extra := 6 * ((1<<5-1-value)>>63 + (1<<10-1-value)>>63 + (1<<15-1-value)>>63)
		w.Fixed(spread(value)|moreBits&(1<<(extra&63)-1), extra+6)
	}
}

func (w *Writer) align() {
	if w.count > 0 {
		w.Fixed(0, wordBits-w.count)
	}
}

// Append writes all that piece holds.
func (w *Writer) Append(piece *Writer) {
	if w.count == 0 {
		w.data = append(w.data, piece.data...)
	} else {
		for i := 0; i < len(piece.data); i += 4 {
			w.Fixed(uint64(binary.LittleEndian.Uint32(piece.data[i:])), wordBits)
		}
	}
	w.Fixed(piece.pending, piece.count)
}

// Begin starts a block.
func (w *Writer) Begin(id uint64) {
	w.Fixed(enterBlock, w.width)
	w.VBR(id, 8)
	w.VBR(innerWidth, 4)
	w.align()
	w.Fixed(0, wordBits)
	w.outer = append(w.outer, openBlock{len(w.earlier), len(w.data) - 4, w.base + len(w.data), w.width, w.abbrevs})
	w.width, w.abbrevs = innerWidth, w.info[id]
}

// End ends the innermost block, which leaves w on a word boundary.
func (w *Writer) End() {
	w.Fixed(endBlock, w.width)
	w.align()
	block := w.outer[len(w.outer)-1]
	segment := w.data
	if block.segment < len(w.earlier) {
		segment = w.earlier[block.segment]
	}
	binary.LittleEndian.PutUint32(segment[block.offset:], uint32((w.base+len(w.data)-block.start)/4))
	w.width, w.abbrevs, w.outer = block.width, block.abbrevs, w.outer[:len(w.outer)-1]
}

// WriteInfo writes the [InfoBlock], which must come before any block that has abbreviations.
func (w *Writer) WriteInfo() {
	w.Begin(InfoBlock)
	for _, id := range slices.Sorted(maps.Keys(w.info)) {
		w.Record(setBlockID, id)
		for _, abbrev := range w.info[id] {
			w.define(abbrev)
		}
	}
	w.End()
}

// Define gives the current block one more abbreviation.
func (w *Writer) Define(abbrev Abbrev) {
	w.define(abbrev)
	w.abbrevs = append(slices.Clip(w.abbrevs), abbrev)
}

func (w *Writer) define(abbrev Abbrev) {
	w.Fixed(defineAbbrev, w.width)
	w.VBR(uint64(len(abbrev)), 5)
	for _, field := range abbrev {
		if field.Encoding == Literal {
			w.Fixed(1, 1)
			w.VBR(field.Value, 8)
			continue
		}
		w.Fixed(uint64(field.Encoding)<<1, 4)
		if field.Encoding == Fixed || field.Encoding == VBR {
			w.VBR(field.Value, 5)
		}
	}
}

// Record writes a record, with the first of the block's abbreviations that can hold it.
func (w *Writer) Record(code uint64, ops ...uint64) {
	if !w.abbreviated(code, ops) {
		w.Fixed(unabbreviated, w.width)
		w.vbr6s([]uint64{code, uint64(len(ops))})
		w.vbr6s(ops)
	}
}

// TextRecord writes a record whose operands are the bytes of text. The block must have an abbreviation for the code
// that is just an array of [Fixed] elements, wide enough for them.
func (w *Writer) TextRecord(code uint64, text string) {
	i := slices.IndexFunc(w.abbrevs, func(abbrev Abbrev) bool { return abbrev[0].Value == code })
	width := w.abbrevs[i][2].Value
	w.Grow(width * uint64(len(text)))
	w.Fixed(firstAbbrev+uint64(i), w.width)
	w.VBR(uint64(len(text)), 6)
	for i := range len(text) {
		w.Fixed(uint64(text[i]), width)
	}
}

// BlobRecord writes a record that ends in a blob, whose parts it adds by [Writer.Link]. The block must have an abbreviation for it.
func (w *Writer) BlobRecord(code uint64, blob [][]byte, ops ...uint64) {
	if !w.abbreviated(code, ops) {
		panic("bitstream: a blob needs an abbreviation")
	}
	w.VBR(uint64(totalLen(blob)), 6)
	w.Link(blob...)
}

// abbreviated writes a record, up to its blob, if some abbreviation can hold it.
func (w *Writer) abbreviated(code uint64, ops []uint64) bool {
	for i, abbrev := range w.abbrevs {
		if abbrev[0].Value == code && holds(abbrev[1:], ops) {
			w.Fixed(firstAbbrev+uint64(i), w.width)
			w.fields(abbrev[1:], ops)
			return true
		}
	}
	return false
}

func holds(fields []Field, ops []uint64) bool {
	for i, field := range fields {
		switch {
		case field.Encoding == Array:
			return !slices.ContainsFunc(ops[i:], func(op uint64) bool { return !fields[i+1].holds(op) })
		case field.Encoding == Blob:
			return i == len(ops)
		case i == len(ops) || !field.holds(ops[i]):
			return false
		}
	}
	return len(fields) == len(ops)
}

func (f Field) holds(value uint64) bool {
	return f.Encoding == VBR || f.Encoding == Fixed && value>>f.Value == 0 || f.Encoding == Literal && value == f.Value
}

func (w *Writer) fields(fields []Field, ops []uint64) {
	for i, field := range fields {
		switch field.Encoding {
		case Fixed, VBR:
			w.scalar(field, ops[i])
		case Array:
			w.VBR(uint64(len(ops)-i), 6)
			for _, op := range ops[i:] {
				w.scalar(fields[i+1], op)
			}
			return
		}
	}
}

func (w *Writer) scalar(field Field, value uint64) {
	if field.Encoding == Fixed {
		w.Fixed(value, field.Value)
	} else {
		w.VBR(value, field.Value)
	}
}
