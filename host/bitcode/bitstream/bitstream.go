// Package bitstream reads and writes LLVM's bitstream container: nested blocks of records, each a code and a list of
// numbers, packed bit by bit. It knows nothing of what the records mean.
//
// A block states its length, and starts and ends on a 32-bit word. So a [Cursor] steps over inner blocks and leaves
// them for another to open, and a [Writer] takes pieces from others, which is what lets both work on every core.
package bitstream

import "fmt"

// The abbreviation IDs that every block has. Those that a stream defines follow them.
const (
	endBlock = iota
	enterBlock
	defineAbbrev
	unabbreviated
	firstAbbrev
)

// InfoBlock is the ID of the block that defines abbreviations for other blocks.
const InfoBlock = 0

const (
	setBlockID = 1 // the record of the info block that says which block the next abbreviations are for
	outerWidth = 2 // of an abbreviation ID outside all blocks
	wordBits   = 32
)

// An Encoding says how a [Field] is stored.
type Encoding uint8

// The encodings.
const (
	Literal Encoding = iota // not at all: it is always Value
	Fixed                   // in Value bits
	VBR                     // in chunks of Value bits, of which the highest says that another follows
	Array                   // as a count, and that many of the next field, which is the last
	Char6                   // in six bits, as one of [a-zA-Z0-9._]
	Blob                    // as a count, and that many bytes between word boundaries
)

// A Field is one part of an [Abbrev].
type Field struct {
	Encoding Encoding
	Value    uint64
}

// An Abbrev is a compact layout for records. Its first field is the record's code.
type Abbrev []Field

// Info holds the abbreviations that blocks start out with, by block ID.
type Info map[uint64][]Abbrev

// An Error is a fault in a stream. A [Cursor] panics with it, which spares its callers a test for each number.
type Error struct {
	Bit     uint64 // where the faulty entry starts
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("at byte %d: %s", e.Bit/8, e.Message) }

func alignUp(bit uint64) uint64 { return (bit + wordBits - 1) &^ (wordBits - 1) }
