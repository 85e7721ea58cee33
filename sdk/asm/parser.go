package asm

import (
	"fmt"
	"math"
	"math/bits"
	"strconv"

	"github.com/passhost/passhost/sdk/ir"
)

// A parser reads one entity at a time, by recursive descent. It belongs to one worker, and keeps its buffers and
// caches from entity to entity so that it seldom allocates.
type parser struct {
	lexer
	*reader

	depth      int
	skimming   bool // the text will be read again, so references to globals and nodes need not resolve
	incomplete bool // a reference in this entity did not resolve

	firstUnresolved int // in any entity; those after it are not worth a message

	// Stacks for the elements of lists, which nest.
	types     []*ir.Type
	constants []*ir.Constant
	refs      []*ir.Metadata
	nums      []uint64
	attrs     []ir.Attr

	keywords keywordCache
	ints     intCache
	attrSets map[string]*ir.AttrSet // by source text
	vectors  map[string]*ir.Type    // by source text

	typeState
	metadataState
	bodyState
	intrinsicState
}

func newParser(r *reader, crlf bool) *parser {
	p := &parser{reader: r, lexer: lexer{crlf: crlf}}
	p.keywords.all = map[string]*keyword{}
	p.attrSets = map[string]*ir.AttrSet{}
	p.expressions = map[string]*ir.Metadata{}
	p.vectors = map[string]*ir.Type{}
	p.callees = map[intrinsicKey]*intrinsicCallee{}
	return p
}

// A bailout is the panic that abandons an entity, once the cause has been reported.
type bailout struct{}

// run calls parse at the first token of e. The parser sees the end of e as the end of the input.
func (p *parser) run(e entity, i int, parse func(p *parser, i int)) {
	defer p.recover()
	p.src, p.incomplete = p.source.Text[:e.end], false
	p.seek(int(e.start))
	parse(p, i)
}

func (p *parser) recover() {
	cause := recover()
	if cause == nil {
		return
	}
	if cause != (bailout{}) {
		p.report(fault{faultSyntax, p.pos, fmt.Sprint("internal error: ", cause)})
	}
	p.depth, p.skimming = 0, false
	p.types, p.constants, p.refs, p.nums, p.attrs = nil, nil, nil, nil, nil
	p.leaveFunction()
}

// failAt reports a fault of syntax and abandons the entity.
func (p *parser) failAt(pos int, format string, args ...any) {
	p.report(fault{faultSyntax, pos, fmt.Sprintf(format, args...)})
	panic(bailout{})
}

func (p *parser) fail(format string, args ...any) { p.failAt(p.pos, format, args...) }

// unresolved reports a bad reference. Reading goes on, since the cause may be a fault of syntax further down.
func (p *parser) unresolved(pos int, format string, args ...any) {
	p.incomplete = true
	if p.firstUnresolved == 0 || pos <= p.firstUnresolved {
		p.firstUnresolved = pos
		p.report(fault{faultReference, pos, fmt.Sprintf(format, args...)})
	}
}

// expected fails because the current token is not what the grammar needs.
func (p *parser) expected(what string) {
	switch {
	case p.tok == tokInvalid:
		p.fail("%s", p.text)
	case p.tok != tokEOF:
		p.fail("expected %s, found '%s'", what, p.spelling())
	case p.pos == len(p.source.Text):
		p.fail("expected %s, found the end of the file", what)
	}
	p.fail("expected %s", what)
}

// spelling returns the current token as it is written.
func (p *parser) spelling() string { return p.src[p.pos:p.end] }

// spellingAt returns the token at pos as it is written.
func (r *reader) spellingAt(pos int) string {
	l := lexer{src: r.source.Text}
	l.seek(pos)
	return l.src[l.pos:l.end]
}

// nest and unnest bound the recursion of the parser.
func (p *parser) nest() {
	if p.depth++; p.depth > ir.MaxDepth {
		p.tooDeep(p.pos)
	}
}

func (p *parser) unnest() { p.depth-- }

func (p *parser) tooDeep(pos int) {
	p.failAt(pos, "nesting is too deep (the limit is %d levels)", ir.MaxDepth)
}

func (p *parser) accept(tok token) bool {
	if p.tok != tok {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(punctuation token) {
	if p.tok != punctuation {
		p.expected("'" + string(rune(punctuation)) + "'")
	}
	p.next()
}

func (p *parser) expectEnd() {
	if p.tok != tokEOF {
		p.expected("a top-level entity")
	}
}

func (p *parser) isWord(word string) bool { return p.tok == tokWord && p.text == word }

func (p *parser) acceptWord(word string) bool {
	if !p.isWord(word) {
		return false
	}
	p.next()
	return true
}

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.expected("'" + word + "'")
	}
}

// acceptOneOf takes the current token if it is a word that lookup knows.
func acceptOneOf[T any](p *parser, lookup func(string) (T, bool)) (value T, ok bool) {
	if p.tok != tokWord {
		return value, false
	}
	found, ok := lookup(p.text)
	if !ok {
		return value, false
	}
	p.next()
	return found, true
}

func expectOneOf[T any](p *parser, lookup func(string) (T, bool), what string) T {
	value, ok := acceptOneOf(p, lookup)
	if !ok {
		p.expected(what)
	}
	return value
}

// list reads items separated by commas, up to and including the closing bracket.
func (p *parser) list(closing token, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(','); {
		item()
	}
	if !p.accept(closing) {
		p.expected("',' or '" + string(rune(closing)) + "'")
	}
}

// pop removes and returns what lies above base on a stack. It is valid until the next push.
func pop[T any](stack *[]T, base int) []T {
	top := (*stack)[base:]
	*stack = (*stack)[:base]
	return top
}

// symbol returns the name or number of the current token.
func (p *parser) symbol() symbol {
	switch p.tok {
	case tokLocalID, tokGlobalID, tokLabelID:
		return symbol{id: uint32(p.num)}
	}
	if p.text == "" {
		return anonymous
	}
	return symbol{name: p.text}
}

// anonymous is the symbol of a definition that has neither name nor number, and so takes the next number.
var anonymous = symbol{id: math.MaxUint32}

// A numbering hands out the numbers of unnamed values, which may skip but never go back.
type numbering struct{ next uint32 }

// assign returns the symbol that a definition gets, or false if its number is out of order.
func (n *numbering) assign(s symbol) (symbol, bool) {
	if s == anonymous {
		s.id = n.next
	}
	if s.name != "" {
		return s, true
	}
	if s.id < n.next || s == anonymous {
		return s, false
	}
	n.next = s.id + 1
	return s, true
}

// fieldName reads "name:".
func (p *parser) fieldName() (name string, pos int) {
	name, pos = p.text, p.pos
	if p.tok != tokLabel {
		if p.tok != tokWord || p.peek().tok != ':' {
			p.expected("a field name")
		}
		p.next()
	}
	p.next()
	return name, pos
}

func (p *parser) stringLiteral() string {
	if p.tok != tokString {
		p.expected("a string")
	}
	text := p.text
	p.next()
	return text
}

// unsigned reads a number from 0 to limit.
func (p *parser) unsigned(limit uint64) uint64 {
	value, fits := p.num, true
	switch {
	case p.tok == tokHexInt && p.text[0] == 'u':
		var err error
		value, err = strconv.ParseUint(p.text[len("u0x"):], 16, 64)
		fits = err == nil
	case p.tok != tokInt || p.text[0] == '-':
		p.expected("an unsigned integer")
	case value == math.MaxUint64:
		var err error
		value, err = strconv.ParseUint(p.text, 10, 64)
		fits = err == nil
	}
	if !fits || value > limit {
		p.fail("number is too large (the limit is %d)", limit)
	}
	p.next()
	return value
}

func (p *parser) uint32() uint32 { return uint32(p.unsigned(math.MaxUint32)) }

func (p *parser) uint64() uint64 { return p.unsigned(math.MaxUint64) }

// signed reads a number from -limit-1 to limit.
func (p *parser) signed(limit int64) int64 {
	if p.tok != tokInt {
		p.expected("an integer")
	}
	value, err := strconv.ParseInt(p.text, 10, 64)
	if err != nil || value > limit || value < -limit-1 {
		p.fail("number is out of range (the limits are %d and %d)", -limit-1, limit)
	}
	p.next()
	return value
}

// alignment reads a power of two.
func (p *parser) alignment() uint64 {
	pos := p.pos
	align := p.unsigned(1 << 32)
	if bits.OnesCount64(align) != 1 {
		p.failAt(pos, "alignment is not a power of two")
	}
	return align
}

// addrSpace reads an optional addrspace(...).
func (p *parser) addrSpace(otherwise uint32) uint32 {
	if !p.acceptWord("addrspace") {
		return otherwise
	}
	p.expect('(')
	var space uint32
	if p.tok == tokString {
		var ok bool
		if space, ok = p.layout.NamedAddrSpace(p.text); !ok || !p.hasLayout {
			p.fail("the module needs a data layout that gives the address space %s", p.spelling())
		}
		p.next()
	} else {
		space = uint32(p.unsigned(1<<24 - 1))
	}
	p.expect(')')
	return space
}
