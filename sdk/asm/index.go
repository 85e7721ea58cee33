package asm

import (
	"slices"
	"strings"
	"sync"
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

// index finds the entities of src, on the given number of goroutines.
//
// Each scans from a guess at where an entity starts. A guess is confirmed when the scan before it stops exactly
// there, and its work is redone otherwise, so line layout affects only speed.
func index(src string, chunks int) entityIndex {
	bounds := make([]int, chunks+1)
	for i := 1; i < chunks; i++ {
		bounds[i] = guessEntity(src, max(bounds[i-1], len(src)/chunks*i))
	}
	bounds[chunks] = len(src)

	found, stops := make([]entityIndex, chunks), make([]int, chunks)
	var scans sync.WaitGroup
	for i := 1; i < chunks; i++ {
		scans.Go(func() { found[i], stops[i] = scanEntities(src, bounds[i], bounds[i+1]) })
	}
	found[0], stops[0] = scanEntities(src, 0, bounds[1])
	scans.Wait()

	all := found[0]
	for i := 1; i < chunks; i++ {
		if stops[i-1] != bounds[i] {
			found[i], stops[i] = scanEntities(src, stops[i-1], bounds[i+1])
		}
		for kind := range all {
			all[kind] = append(all[kind], found[i][kind]...)
		}
	}
	return all
}

// guessEntity returns the first line start after i that looks like the start of an entity.
func guessEntity(src string, i int) int {
	for line := range strings.Lines(src[i:]) {
		i += len(line)
		if c := at(src, i); c == '!' || c == '@' || strings.HasPrefix(src[i:], "define ") {
			break
		}
	}
	return i
}

// scanEntities lists the entities from offset from, where one starts, to the first that starts at or after until,
// whose offset it returns as well.
func scanEntities(src string, from, until int) (found entityIndex, stop int) {
	l := lexer{src: src}
	l.seek(from)
	start, id := l.pos, l.num
	for kind := l.skipToken(); start < until; {
		e, entities := entity{start: int32(start), id: uint32(id)}, &found[kind]
		for kind = entityUnknown; kind == entityUnknown && start < len(src); kind = l.skipToken() {
			start, id = l.pos, l.num
		}
		e.end = int32(start)
		if len(*entities) == cap(*entities) { // append's own steps would leave four times as much behind
			*entities = slices.Grow(*entities, len(*entities))
		}
		*entities = append(*entities, e)
	}
	return found, start
}

// definedBy gives the entity that starts with a token followed by '='.
var definedBy = [256]entityKind{
	tokLocal: entityType, tokLocalID: entityType,
	tokGlobal: entityGlobal, tokGlobalID: entityGlobal,
	tokMetadataName: entityNamedNode, tokMetadataID: entityNode,
	tokComdat: entityComdat, tokSummaryID: entitySummary,
}

// skipToken passes over a token or a bracketed text, and returns the kind of entity that starts there, if any.
func (l *lexer) skipToken() entityKind {
	tok, text := l.tok, l.text
	switch tok {
	case '(':
		l.end = parens.skip(l.src, l.end)
	case '[':
		l.end = squares.skip(l.src, l.end)
	case '{':
		l.end = braces.skip(l.src, l.end)
	}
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
	stops       [256]uint8
}

var parens, squares, braces = newBrackets('(', ')'), newBrackets('[', ']'), newBrackets('{', '}')

func newBrackets(opening, closing byte) *brackets {
	b := &brackets{open: opening, close: closing}
	for _, c := range []byte{opening, closing, '"', ';', '/'} {
		b.stops[c] = 1
	}
	return b
}

// skip returns the offset after the bracket that closes the one before i, or the end of src.
func (b *brackets) skip(src string, i int) int {
	for depth := 1; depth > 0; {
		if i += b.plain(src[i:]); i == len(src) {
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

// plain returns the length of the prefix of s that has no character to stop at.
func (b *brackets) plain(s string) int {
	stops, rest := &b.stops, s
	for len(rest) >= 8 && stops[rest[0]]|stops[rest[1]]|stops[rest[2]]|stops[rest[3]]|
		stops[rest[4]]|stops[rest[5]]|stops[rest[6]]|stops[rest[7]] == 0 {
		rest = rest[8:]
	}
	i := len(s) - len(rest)
	for i < len(s) && stops[s[i]] == 0 {
		i++
	}
	return i
}
