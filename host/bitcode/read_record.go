package bitcode

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"math/big"
	"math/bits"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

var errShortRecord = errors.New("a record has too few operands")

// A decoder is one worker of a reader. It gives up by a panic, which [decoder.try] catches.
type decoder struct {
	*reader
	outer *bitstream.Cursor // in a function block
	inner *bitstream.Cursor // in a block that holds no others

	at    uint64   // the bit where the current record starts
	ops   []uint64 // its operands that have not been taken yet
	chars []byte

	constantState
	metadataState
	bodyState
}

func (r *reader) newDecoder() *decoder {
	return &decoder{reader: r, outer: bitstream.NewCursor(r.data, r.info), inner: bitstream.NewCursor(r.data, r.info)}
}

func (d *decoder) fail(format string, args ...any) {
	panic(d.errorAt(d.at, fmt.Sprintf(format, args...)))
}

// refuse gives up on what another release of LLVM may have written.
func (d *decoder) refuse(format string, args ...any) {
	err := d.errorAt(d.at, fmt.Sprintf(format, args...))
	err.Unsupported = true
	panic(err)
}

// next reads an entry, once all of the last record has been taken: an operand that nothing asks for has a meaning
// that would be lost.
func (d *decoder) next(c *bitstream.Cursor) bitstream.Entry {
	if len(d.ops) > 0 {
		d.refuse("a record has %d operands too many", len(d.ops))
	}
	entry := c.Next()
	if d.at = c.Start; entry == bitstream.Record {
		d.ops = c.Ops
	}
	return entry
}

// records yields the code of each record of a block that holds no others.
func (d *decoder) records(b bitstream.Block) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		d.inner.Open(b)
		for {
			entry := d.next(d.inner)
			if entry == bitstream.End || entry == bitstream.Record && !yield(d.inner.Code) {
				return
			}
		}
	}
}

func (d *decoder) more() bool { return len(d.ops) > 0 }

// take returns the next operand.
func (d *decoder) take() uint64 {
	if len(d.ops) == 0 {
		panic(errShortRecord)
	}
	op := d.ops[0]
	d.ops = d.ops[1:]
	return op
}

// optional returns the next operand, or 0 if there is none.
func (d *decoder) optional() uint64 {
	if !d.more() {
		return 0
	}
	return d.take()
}

// run returns the next count operands.
func (d *decoder) run(count uint64) []uint64 {
	if count > uint64(len(d.ops)) {
		panic(errShortRecord)
	}
	run := d.ops[:count]
	d.ops = d.ops[count:]
	return run
}

func (d *decoder) rest() []uint64 { return d.run(uint64(len(d.ops))) }

// upTo returns the next operand, which is one of an enumeration.
func (d *decoder) upTo(last uint64, what string) uint64 {
	op := d.take()
	if op > last {
		d.refuse("unknown %s %d", what, op)
	}
	return op
}

func (d *decoder) flag() bool { return d.upTo(1, "flag") != 0 }

func (d *decoder) uint32() uint32 {
	op := d.take()
	if op > math.MaxUint32 {
		d.fail("%d does not fit in 32 bits", op)
	}
	return uint32(op)
}

func (d *decoder) alignment(encoded uint64) uint64 {
	if encoded > 33 {
		d.fail("the alignment is too large")
	}
	return 1 << encoded >> 1
}

// text returns the rest of the record as a string.
func (d *decoder) text() string { return d.spell(d.rest()) }

func (d *decoder) spell(ops []uint64) string {
	d.chars = appendChars(d.chars[:0], ops)
	return string(d.chars)
}

func appendChars(chars []byte, ops []uint64) []byte {
	for _, op := range ops {
		chars = append(chars, byte(op))
	}
	return chars
}

// element returns an entry of one of the tables.
func element[T any](d *decoder, table []T, index uint64, what string) T {
	if index >= uint64(len(table)) {
		d.fail("%s %d is not defined", what, index)
	}
	return table[index]
}

// optionalElement returns the entry whose index plus one is the next operand, or the zero T.
func optionalElement[T any](d *decoder, table []T, what string) (entry T) {
	if op := d.take(); op != 0 {
		return element(d, table, op-1, what)
	}
	return entry
}

// decode returns the value that a table has for a number.
func decode[T ~uint8](d *decoder, table *codeTable[T], code uint64) T {
	value, ok := table.lookup(code)
	if !ok {
		d.refuse("unknown %s %d", table.what, code)
	}
	return value
}

// opcode returns the operation of a list that the next operand selects.
func (d *decoder) opcode(list []ir.Opcode) ir.Opcode {
	code := d.take()
	if code >= uint64(len(list)) || list[code] == 0 {
		d.refuse("unknown operation %d", code)
	}
	return list[code]
}

// flags returns the flags of an operation, which may be left out at the end of a record.
func (d *decoder) flags(op ir.Opcode) ir.Flags {
	word := d.optional()
	if word == 0 {
		return 0
	}
	flags, ok := decodeFlags(op, word)
	if !ok {
		d.refuse("unknown flags %#x on '%s'", word, op)
	}
	return flags | bitIf(flags&ir.InBounds != 0, ir.NUSW)
}

func (d *decoder) width(width uint64) int {
	if width == 0 || width > ir.MaxIntWidth {
		d.fail("an integer cannot have %d bits", width)
	}
	return int(width)
}

// wideInt returns the integer of the given words, lowest first, each of which is signed on its own.
func (d *decoder) wideInt(width int, words []uint64) apint.Int {
	if len(words) == 1 {
		return apint.New(width, uint64(decodeSigned(words[0])))
	}
	d.spend(width / 512)
	var digits []big.Word
	for _, word := range words {
		for shift := 0; shift < 64; shift += bits.UintSize {
			digits = append(digits, big.Word(uint64(decodeSigned(word))>>shift))
		}
	}
	return apint.FromBig(width, new(big.Int).SetBits(digits))
}

// bounds returns the ends of a range of integers.
func (d *decoder) bounds(width int) (lower, upper apint.Int) {
	if width <= 64 {
		return d.wideInt(width, d.run(1)), d.wideInt(width, d.run(1))
	}
	counts := d.take()
	return d.wideInt(width, d.run(counts&math.MaxUint32)), d.wideInt(width, d.run(counts>>32))
}
