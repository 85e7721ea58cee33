package asm

import (
	"math"
	"strconv"
	"strings"
)

// token is the kind of a lexical element. A punctuation token is its own character.
type token uint8

const (
	tokEOF          token = iota
	tokInvalid            // text is the complaint
	tokWord               // keyword; num is its hash
	tokIntType            // i32
	tokInt                // 42, -1; num is the magnitude, saturated
	tokHexInt             // u0xFF, s0xFF
	tokFloat              // 1.0e3, 0x3FF0000000000000, 0xH3C00
	tokString             // "text"
	tokLabel              // name: or "name":
	tokLabelID            // 7:
	tokLocal              // %name
	tokLocalID            // %7
	tokGlobal             // @name
	tokGlobalID           // @7
	tokMetadataName       // !name
	tokMetadataID         // !7
	tokComdat             // $name
	tokRecord             // #dbg_value
	tokGroupID            // #7
	tokSummaryID          // ^7
	tokEllipsis           // ...
)

// lexer holds the current token. It is a small value, so looking ahead is copying it. It allocates only for text
// with escapes.
type lexer struct {
	src  string
	crlf bool // lines end in CRLF, also those inside a string

	tok      token
	pos, end int    // the token is src[pos:end]
	text     string // without sigil, quotes and escapes
	num      uint64
}

// Character classes.
const (
	classDigit = 1 << iota
	classHex
	classLetter // starts a keyword
	classWord   // in a keyword
	className   // in a name or label
	classSpace
)

var classes = func() (table [256]uint8) {
	for class, members := range map[uint8]string{
		classDigit | classHex | classWord | className:  "0123456789",
		classHex | classLetter | classWord | className: "abcdefABCDEF",
		classLetter | classWord | className:            "ghijklmnopqrstuvwxyzGHIJKLMNOPQRSTUVWXYZ_",
		className:                                      "-$.",
		classSpace:                                     " \t\r\n\x00",
	} {
		for _, c := range []byte(members) {
			table[c] = class
		}
	}
	return table
}()

// span returns the end of the run of characters of a class that starts at i.
func span(src string, i int, class uint8) int {
	for uint(i) < uint(len(src)) && classes[src[i]]&class != 0 {
		i++
	}
	return i
}

// at returns src[i], or 0 past the end.
func at(src string, i int) byte {
	if uint(i) < uint(len(src)) {
		return src[i]
	}
	return 0
}

// maxShortDigits is how many digits always fit in a uint64.
const maxShortDigits = 19

// decimal reads the digits at i. If there are more than maxShortDigits, the value is MaxUint64.
func decimal(src string, i int) (value uint64, end int) {
	for end = i; uint(end) < uint(len(src)) && src[end]-'0' <= 9; end++ {
		value = value*10 + uint64(src[end]-'0')
	}
	if end-i > maxShortDigits {
		value = math.MaxUint64
	}
	return value, end
}

// seek makes the first token at or after offset the current one.
func (l *lexer) seek(offset int) {
	l.end = offset
	l.next()
}

// peek returns the lexer as it will be after the current token.
func (l *lexer) peek() lexer {
	ahead := *l
	ahead.next()
	return ahead
}

// next moves to the following token.
func (l *lexer) next() {
	src, i := l.src, l.end
	if at(src, i) == ' ' {
		i++
	}
	for {
		if uint(i) >= uint(len(src)) {
			l.tok, l.pos, l.end = tokEOF, i, i
			return
		}
		c := src[i]
		if classes[c]&classSpace != 0 {
			i++
			continue
		}
		l.pos = i
		if classes[c]&classLetter != 0 {
			l.scanWord()
			return
		}
		switch c {
		case '=', ',', '*', '[', ']', '{', '}', '(', ')', '<', '>', '|', ':':
			l.tok, l.end = token(c), i+1
		case '%':
			l.scanName(tokLocal, tokLocalID)
		case '@':
			l.scanName(tokGlobal, tokGlobalID)
		case '!':
			l.scanMetadata()
		case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9', '-', '+':
			l.scanNumber()
		case '"':
			l.scanString()
		case '#', '^', '$', '.':
			l.scanRare(c)
		case ';', '/':
			if i = skipComment(src, i); i > l.pos {
				continue
			}
			l.invalid(len(src), "expected a comment from '/*' to '*/'")
		default:
			l.invalid(i+1, "unexpected character")
		}
		return
	}
}

// skipComment returns the end of the comment at i, or i if there is no complete one.
func skipComment(src string, i int) int {
	if src[i] == ';' {
		for i < len(src) && src[i] != '\n' && src[i] != '\r' {
			i++
		}
		return i
	}
	if at(src, i+1) == '*' {
		if n := strings.Index(src[i+2:], "*/"); n >= 0 {
			return i + n + len("/**/")
		}
	}
	return i
}

func (l *lexer) invalid(end int, complaint string) {
	l.tok, l.end, l.text = tokInvalid, end, complaint
}

// scanLabel takes the token as a label if it is one. Its characters up to i are known to be name characters.
func (l *lexer) scanLabel(i int) bool {
	i = span(l.src, i, className)
	if at(l.src, i) != ':' {
		return false
	}
	l.tok, l.text, l.end = tokLabel, l.src[l.pos:i], i+1
	return true
}

func (l *lexer) scanWord() {
	src, start := l.src, l.pos
	end, hash := start, uint64(0)
	for ; uint(end) < uint(len(src)) && classes[src[end]]&classWord != 0; end++ {
		hash = hash*33 + uint64(src[end])
	}
	word := src[start:end]
	if c := at(src, end); c == ':' {
		l.tok, l.text, l.end = tokLabel, word, end+1
		return
	} else if classes[c]&className != 0 && l.scanLabel(end) {
		return
	}
	l.tok, l.text, l.num, l.end = tokWord, word, hash, end
	if len(word) < 2 || word[1]-'0' > 9 {
		return
	}
	switch word[0] {
	case 'i':
		l.tok = tokIntType
		l.num, l.end = decimal(src, start+1)
	case 'u', 's':
		if len(word) > 3 && word[1:3] == "0x" && span(word, 3, classHex) == len(word) {
			l.tok = tokHexInt
		}
	}
}

// scanName reads what follows a sigil: a name, a quoted name or a number.
func (l *lexer) scanName(named, numbered token) {
	src, start := l.src, l.pos+1
	switch c := at(src, start); {
	case c-'0' <= 9:
		l.scanID(numbered, start)
	case classes[c]&className != 0:
		l.end = span(src, start+1, className)
		l.tok, l.text = named, src[start:l.end]
	case c == '"':
		l.scanQuoted(named, start)
		l.checkName()
	default:
		l.invalid(start, "expected a name or a number")
	}
}

func (l *lexer) checkName() {
	if l.tok != tokInvalid && strings.IndexByte(l.text, 0) >= 0 {
		l.invalid(l.end, "a name cannot hold a NUL character")
	}
}

func (l *lexer) scanID(tok token, start int) {
	l.tok = tok
	l.num, l.end = decimal(l.src, start)
	if l.num > math.MaxUint32 {
		l.invalid(l.end, "number is too large (the limit is 4294967295)")
	}
}

func (l *lexer) scanMetadata() {
	src, start := l.src, l.pos+1
	if digits := span(src, start, classSpace); at(src, digits)-'0' <= 9 {
		l.scanID(tokMetadataID, digits)
		return
	}
	end := span(src, start, className)
	if at(src, end) == '\\' {
		for at(src, end) == '\\' {
			end = span(src, end+1, className)
		}
		l.tok, l.text, l.end = tokMetadataName, unescape(src[start:end]), end
		return
	}
	l.tok, l.text, l.end = tokMetadataName, src[start:end], end
	if end == start {
		l.tok = '!'
	}
}

func (l *lexer) scanString() {
	l.scanQuoted(tokString, l.pos)
	if l.tok == tokString && at(l.src, l.end) == ':' {
		l.tok = tokLabel
		l.end++
		l.checkName()
	}
}

func (l *lexer) scanQuoted(tok token, quote int) {
	n := strings.IndexByte(l.src[quote+1:], '"')
	if n < 0 {
		l.invalid(len(l.src), "string has no closing quote")
		return
	}
	text := l.src[quote+1 : quote+1+n]
	if l.crlf {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	l.tok, l.text, l.end = tok, unescape(text), quote+n+2
}

// unescape resolves \\ and \XX. Any other backslash stands for itself.
func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c != '\\':
		case at(text, i+1) == '\\':
			i++
		case classes[at(text, i+1)]&classes[at(text, i+2)]&classHex != 0:
			value, _ := strconv.ParseUint(text[i+1:i+3], 16, 8)
			c = byte(value)
			i += 2
		}
		out.WriteByte(c)
	}
	return out.String()
}

func (l *lexer) scanNumber() {
	src, start := l.src, l.pos
	sign, digits := src[start], start
	if sign == '-' || sign == '+' {
		digits++
	}
	value, end := decimal(src, digits)
	l.tok, l.num = tokInt, value
	switch c := at(src, end); {
	case c == ':' && digits == start:
		l.scanID(tokLabelID, start)
		l.end++
		return
	case (c == ':' || classes[c]&className != 0) && sign != '+' && l.scanLabel(end):
		return
	case end == digits || sign == '+' && c != '.':
		l.invalid(end, "malformed number")
		return
	case c == '.':
		l.tok, end = tokFloat, skipExponent(src, span(src, end+1, classDigit))
	case c == 'x' && src[start:end] == "0":
		l.tok, end = tokFloat, span(src, end, classWord)
	}
	l.text, l.end = src[start:end], end
}

// skipExponent returns the end of the decimal exponent at i, or i if there is none.
func skipExponent(src string, i int) int {
	if c := at(src, i); c != 'e' && c != 'E' {
		return i
	}
	digits := i + 1
	if c := at(src, digits); c == '+' || c == '-' {
		digits++
	}
	if end := span(src, digits, classDigit); end > digits {
		return end
	}
	return i
}

func (l *lexer) scanRare(c byte) {
	src, after := l.src, l.pos+1
	numbered := at(src, after)-'0' <= 9
	switch {
	case c == '#' && numbered:
		l.scanID(tokGroupID, after)
	case c == '#':
		l.end = span(src, after, classWord)
		l.tok, l.text = tokRecord, src[after:l.end]
	case c == '^' && numbered:
		l.scanID(tokSummaryID, after)
	case l.scanLabel(l.pos):
	case c == '$' && !numbered:
		l.scanName(tokComdat, tokInvalid)
	case strings.HasPrefix(src[l.pos:], "..."):
		l.tok, l.end = tokEllipsis, l.pos+len("...")
	default:
		l.invalid(after, "unexpected character")
	}
}
