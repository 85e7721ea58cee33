package asm

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// entityKind says what a top-level entity is.
type entityKind uint8

const (
	entityUnknown   entityKind = iota // text before the first entity, which is an error
	entityTarget                      // target triple, target datalayout, source_filename, module asm
	entityType                        // %t = type
	entityComdat                      // $c = comdat
	entityGroup                       // attributes #0 =
	entityGlobal                      // @g =, declare, define
	entityNode                        // !0 =
	entityNamedNode                   // !name =
	entityUseList                     // uselistorder, uselistorder_bb
	entitySummary                     // ^0 =
	entityKinds
)

// entity is the place of a top-level entity in the source. The entities cover all its tokens, so whatever the index
// passed over is still read by the parser, which alone reports errors.
type entity struct {
	start, end int32
	id         uint32 // of a node
}

// An entityIndex lists the entities of each kind, in order.
type entityIndex [entityKinds][]entity

func (x *entityIndex) equal(y *entityIndex) bool { return slices.EqualFunc(x[:], y[:], slices.Equal) }

// A stride moves a lexer from one place where an entity may start to the next, and says which starts at the first.
type stride func(*lexer) entityKind

// index finds the entities of src.
func index(src string, step stride) *entityIndex {
	found, l := new(entityIndex), lexer{src: src}
	l.next()
	start, id := l.pos, l.num
	for kind := step(&l); start < len(src); {
		e, own := entity{start: int32(start), id: uint32(id)}, kind
		for kind = entityUnknown; kind == entityUnknown && start < len(src); kind = step(&l) {
			start, id = l.pos, l.num
		}
		e.end = int32(start)
		found[own] = alloc.Append(found[own], e)
	}
	return found
}

// skipLine is a stride for text that is laid out as LLVM writes it: an entity starts a line, and a body ends in a line
// that starts with '}'. It is many times as fast as skipToken. Where it is wrong, some entity is cut short or runs on
// into another, which is a fault of syntax; an entity that starts a line cannot be the rest of a comment.
func (l *lexer) skipLine() entityKind {
	start, isDefinition := l.pos, l.tok == tokWord && l.text == "define"
	kind := l.startedEntity()
	if !startsLine(l.src, start) {
		kind = entityUnknown
	}
	end := after(l.src, l.end, '\n')
	for isDefinition && end < len(l.src) && (l.src[end-1] != '}' || !startsLine(l.src, end-1)) {
		end = after(l.src, end, '}')
	}
	l.seek(end)
	return kind
}

// startsLine reports whether only indentation comes before offset i on its line.
func startsLine(src string, i int) bool {
	for i > 0 && src[i-1] == ' ' {
		i--
	}
	return i == 0 || src[i-1] == '\n'
}

// after returns the offset that follows the first c from i on, or the end of src.
func after(src string, i int, c byte) int {
	if n := strings.IndexByte(src[i:], c); n >= 0 {
		return i + n + 1
	}
	return len(src)
}

// definedBy gives the entity that starts with a token followed by '='.
var definedBy = [256]entityKind{
	tokLocal: entityType, tokLocalID: entityType,
	tokGlobal: entityGlobal, tokGlobalID: entityGlobal,
	tokMetadataName: entityNamedNode, tokMetadataID: entityNode,
	tokComdat: entityComdat, tokSummaryID: entitySummary,
}

// skipToken is a stride for any text. It passes over a token or a bracketed text.
func (l *lexer) skipToken() entityKind {
	switch l.tok {
	case '(':
		l.end = parens.skip(l.src, l.end)
	case '[':
		l.end = squares.skip(l.src, l.end)
	case '{':
		l.end = braces.skip(l.src, l.end)
	}
	return l.startedEntity()
}

// startedEntity passes over a token, and returns the kind of entity that starts there, if any.
func (l *lexer) startedEntity() entityKind {
	tok, text := l.tok, l.text
	l.next()
	if tok != tokWord {
		if l.tok == '=' {
			return definedBy[tok]
		}
		return entityUnknown
	}
	switch text {
	case "define", "declare":
		return entityGlobal
	case "source_filename", "module":
		return entityTarget
	case "target":
		if l.tok != '(' {
			return entityTarget
		}
	case "attributes":
		return entityGroup
	case "uselistorder", "uselistorder_bb":
		return entityUseList
	}
	return entityUnknown
}

// brackets skips text in one kind of bracket. Other kinds need no counting, which leaves few characters to stop at.
type brackets struct {
	open, close byte
	stops       [256]bool
}

var parens, squares, braces = newBrackets('(', ')'), newBrackets('[', ']'), newBrackets('{', '}')

func newBrackets(opening, closing byte) *brackets {
	b := &brackets{open: opening, close: closing}
	for _, c := range []byte{opening, closing, '"', ';', '/'} {
		b.stops[c] = true
	}
	return b
}

// skip returns the offset after the bracket that closes the one before i, or the end of src.
func (b *brackets) skip(src string, i int) int {
	for depth := 1; depth > 0; {
		for i < len(src) && !b.stops[src[i]] {
			i++
		}
		if i == len(src) {
			break
		}
		var next int
		switch src[i] {
		case b.open:
			depth, next = depth+1, i+1
		case b.close:
			depth, next = depth-1, i+1
		case '"':
			if n := strings.IndexByte(src[i+1:], '"'); n >= 0 {
				next = i + n + 2
			}
		default:
			next = skipComment(src, i)
		}
		if next <= i { // an unfinished string or comment
			return len(src)
		}
		i = next
	}
	return i
}
