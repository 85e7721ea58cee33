package ir

import (
	"strconv"
	"strings"
)

// Keywords is a table of words and the numbers they stand for. The reader
// uses it in one direction and the writer in the other.
type Keywords struct {
	what   string
	prefix string    // common to all words, and left out of the table
	words  []keyword // in print order
	values map[string]uint64
	names  map[uint64]string
}

type keyword struct {
	name  string
	value uint64
}

// newKeywords indexes a table. Of two words for one number, the first is printed.
func newKeywords(what, prefix string, words []keyword) *Keywords {
	k := &Keywords{
		what:   what,
		prefix: prefix,
		words:  words,
		values: make(map[string]uint64, len(words)),
		names:  make(map[uint64]string, len(words)),
	}
	for _, word := range words {
		k.values[word.name] = word.value
		if _, taken := k.names[word.value]; !taken {
			k.names[word.value] = word.name
		}
	}
	return k
}

// String says what the words are, for messages: "DWARF tag".
func (k *Keywords) String() string { return k.what }

// Lookup returns the number that a word stands for.
func (k *Keywords) Lookup(word string) (uint64, bool) {
	name, ok := strings.CutPrefix(word, k.prefix)
	if !ok {
		return 0, false
	}
	value, ok := k.values[name]
	return value, ok
}

// Name returns the word for a number.
func (k *Keywords) Name(value uint64) (string, bool) {
	name, ok := k.names[value]
	if !ok {
		return "", false
	}
	return k.prefix + name, true
}

// appendWord appends the word for a number, or its digits if it has none.
func (k *Keywords) appendWord(b []byte, value uint64) []byte {
	if name, ok := k.names[value]; ok {
		return append(append(b, k.prefix...), name...)
	}
	return strconv.AppendUint(b, value, 10)
}

// appendFlags appends the words whose union is bits, then any bits left over as a number.
func (k *Keywords) appendFlags(b []byte, bits uint64, separator string) []byte {
	for _, word := range k.words {
		if word.value == 0 || bits&word.value != word.value {
			continue
		}
		b = append(append(b, k.prefix...), word.name...)
		if bits &^= word.value; bits == 0 {
			return b
		}
		b = append(b, separator...)
	}
	return strconv.AppendUint(b, bits, 10)
}

// set returns the numbers of some words, given without the prefix and apart by spaces.
func (k *Keywords) set(names string) map[uint64]bool {
	values := make(map[uint64]bool)
	for name := range strings.FieldsSeq(names) {
		values[k.values[name]] = true
	}
	return values
}
