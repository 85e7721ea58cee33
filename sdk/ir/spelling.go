package ir

import (
	"slices"
	"strconv"
)

// spell returns the spelling of an enumerator, given a table indexed by value.
func spell[T ~uint8](words []string, value T) string {
	if int(value) < len(words) {
		return words[value]
	}
	return "?" + strconv.Itoa(int(value))
}

// lookupSpelling is the inverse of spell.
func lookupSpelling[T ~uint8](words []string, word string) (T, bool) {
	if i := slices.Index(words, word); i >= 0 && word != "" {
		return T(i), true
	}
	return 0, false
}
