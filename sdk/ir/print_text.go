package ir

import (
	"encoding/binary"
	"math/bits"
	"strconv"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A printer appends IR text to a buffer. It takes code that has not been
// verified, since error messages quote it.
type printer struct {
	buf []byte

	// When a module is written, workers share its numbering and each has a
	// cache. Otherwise both are nil, and numbers are handed out on demand.
	module *numbering
	cache  *textCache
	adHoc  adHocNumbering

	locals localNumbering
	preds  predecessors
}

func (p *printer) char(c byte)    { p.buf = append(p.buf, c) }
func (p *printer) text(s string)  { p.buf = append(p.buf, s...) }
func (p *printer) signed(n int64) { p.buf = strconv.AppendInt(p.buf, n, 10) }
func (p *printer) boolean(v bool) { p.buf = strconv.AppendBool(p.buf, v) }

// makeRoom prepares for a list of operands. A very long one would grow the buffer step by step.
func (p *printer) makeRoom(operands int) {
	const bytesPerOperand = 48
	p.buf = alloc.Grow(p.buf, bytesPerOperand*operands)
}

// unsigned appends n in decimal. A branch for each digit would mostly be mispredicted, so it works out eight at once.
func (p *printer) unsigned(n uint64) {
	if n >= 1e8 {
		p.buf = strconv.AppendUint(p.buf, n, 10)
		return
	}
	// Each step splits every lane into its leading and trailing digits, dividing by multiplication.
	lanes := n/1e4 | n%1e4<<32
	leading := lanes * 10486 >> 20 & 0x7f_0000007f
	lanes = leading | (lanes-100*leading)<<16
	leading = lanes * 103 >> 10 & 0x000f_000f_000f_000f
	lanes = leading | (lanes-10*leading)<<8
	zeros := bits.TrailingZeros64(lanes|1<<56) / 8
	p.buf = binary.LittleEndian.AppendUint64(p.buf, (lanes|0x3030303030303030)>>(8*zeros))
	p.buf = p.buf[:len(p.buf)-zeros]
}

// comma separates item i of a list from the one before it.
func (p *printer) comma(i int) {
	if i > 0 {
		p.buf = append(p.buf, ',', ' ')
	}
}

// keyword appends word and a space, if there is a word.
func (p *printer) keyword(word string) {
	if word != "" {
		p.text(word)
		p.char(' ')
	}
}

func (p *printer) textIf(present bool, s string) {
	if present {
		p.text(s)
	}
}

// quotedIf appends label and then s in quotes, unless s is empty.
func (p *printer) quotedIf(label, s string) {
	if s != "" {
		p.text(label)
		p.quoted(s)
	}
}

// hex appends the low digits of n in upper case.
func (p *printer) hex(n uint64, digits int) {
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		p.char("0123456789ABCDEF"[n>>shift&15])
	}
}

// The places where a byte may stand without an escape.
const (
	plainInString = 1 << iota
	plainInName
)

var plainBytes = func() (places [256]uint8) {
	for c := byte(' '); c <= '~'; c++ {
		if c != '"' && c != '\\' {
			places[c] = plainInString
		}
		if isDecimalDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '-' || c == '.' || c == '_' {
			places[c] |= plainInName
		}
	}
	return places
}()

func isDecimalDigit(c byte) bool { return '0' <= c && c <= '9' }

// plainPrefix returns how many bytes at the start of s may stand in a place as they are.
func plainPrefix(s string, place uint8) int {
	for i := range len(s) {
		if plainBytes[s[i]]&place == 0 {
			return i
		}
	}
	return len(s)
}

func (p *printer) quoted(s string) {
	p.char('"')
	for {
		n := plainPrefix(s, plainInString)
		p.text(s[:n])
		if n == len(s) {
			break
		}
		if s[n] == '\\' {
			p.text(`\\`)
		} else {
			p.escape(s[n])
		}
		s = s[n+1:]
	}
	p.char('"')
}

func (p *printer) escape(c byte) {
	p.char('\\')
	p.hex(uint64(c), 2)
}

// name appends the name of a value, type or comdat, in quotes if it needs them.
func (p *printer) name(name string) {
	if isDecimalDigit(name[0]) || plainPrefix(name, plainInName) < len(name) {
		p.quoted(name)
	} else {
		p.text(name)
	}
}

// metadataName appends "!" and a name, which has escapes but never quotes.
func (p *printer) metadataName(name string) {
	p.char('!')
	for i := range len(name) {
		if c := name[i]; plainBytes[c]&plainInName == 0 && c != '$' || i == 0 && isDecimalDigit(c) {
			p.escape(c)
		} else {
			p.char(c)
		}
	}
}

// A textCache holds the text of recently printed types, constants and
// attribute sets, each at the place that its serial picks. It never allocates.
type textCache [1024]struct {
	serial uint32
	length uint8
	text   [123]byte
}

// recall appends the text of e, if the cache has it.
func (p *printer) recall(e *entity) bool {
	if p.cache == nil {
		return false
	}
	entry := &p.cache[e.serial%uint32(len(p.cache))]
	if entry.serial != e.serial {
		return false
	}
	// Most texts are short, and a copy of fixed size needs no call.
	const short = 16
	if end := len(p.buf) + int(entry.length); entry.length <= short && len(p.buf)+short <= cap(p.buf) {
		text := [short]byte(entry.text[:])
		*(*[short]byte)(p.buf[len(p.buf):cap(p.buf)]) = text
		p.buf = p.buf[:end]
	} else {
		p.buf = append(p.buf, entry.text[:entry.length]...)
	}
	return true
}

// remember notes that the buffer from start on is the text of e.
func (p *printer) remember(e *entity, start int) {
	if p.cache == nil {
		return
	}
	if entry := &p.cache[e.serial%uint32(len(p.cache))]; len(p.buf)-start <= len(entry.text) {
		entry.serial, entry.length = e.serial, uint8(copy(entry.text[:], p.buf[start:]))
	}
}
