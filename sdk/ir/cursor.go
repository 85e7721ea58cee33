package ir

import (
	"errors"
	"fmt"
	"runtime"
)

// A cursor reads words, and the strings whose lengths they give. It panics if it runs off the end.
type cursor struct {
	words []uint32
	next  int
	text  string
}

func (c *cursor) word() uint32 {
	w := c.words[c.next]
	c.next++
	return w
}

func (c *cursor) long() uint64 { return uint64(c.word()) | uint64(c.word())<<32 }

// count reads the number of things that follow, each of which takes a word at least.
func (c *cursor) count() int {
	n := int(c.word())
	if n > len(c.words)-c.next {
		panic(malformed("a count exceeds what follows it"))
	}
	return n
}

func (c *cursor) run(n int) []uint32 {
	words := c.words[c.next:len(c.words):len(c.words)][:n:n]
	c.next += n
	return words
}

func (c *cursor) bytes(n uint32) string {
	s := c.text[:n]
	c.text = c.text[n:]
	return s
}

func (c *cursor) string() string { return c.bytes(c.word()) }

func (c *cursor) done() bool { return c.next == len(c.words) }

// record reads one of a run of [Records].
func (c *cursor) record() (recordTag, cursor) {
	tag, words, bytes := recordTag(c.word()), c.count(), c.word()
	return tag, cursor{words: c.run(words), text: c.bytes(bytes)}
}

var errMalformed = errors.New("malformed IR")

// catchMalformed turns a decoder's failed bounds check or type assertion into an
// error. Go makes those checks anyway, so decoders do not repeat them.
func catchMalformed(err *error) {
	switch failure := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("%w: %w", errMalformed, failure)
	case malformed:
		*err = fmt.Errorf("%w: %s", errMalformed, string(failure))
	default:
		panic(failure)
	}
}

// malformed is what a decoder panics with when a check of its own fails.
type malformed string
