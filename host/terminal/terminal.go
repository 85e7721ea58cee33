// Package terminal keeps text from an input file or a plugin from acting on
// the terminal that shows it.
package terminal

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe returns text with control characters, bidirectional overrides and
// invalid UTF-8 spelled as LLVM spells them in strings: \1B for escape.
// Newlines and tabs stay, so it may be applied to a whole message, and
// applying it twice changes nothing more.
func Safe(text string) string {
	if isPlainASCII(text) {
		return text // as nearly all IR is
	}
	var safe strings.Builder
	safe.Grow(len(text))
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if invalid := r == utf8.RuneError && size == 1; invalid || isActive(r) {
			for i := range size {
				fmt.Fprintf(&safe, `\%02X`, text[i])
			}
		} else {
			safe.WriteString(text[:size])
		}
		text = text[size:]
	}
	return safe.String()
}

func isPlainASCII(text string) bool {
	for i := range len(text) {
		if c := text[i]; c-' ' > '~'-' ' && c != '\n' { // one test for both ends, since a byte wraps
			return false
		}
	}
	return true
}

// isActive reports whether r can move the cursor, start an escape sequence or reorder a line.
func isActive(r rune) bool {
	if r == '\n' || r == '\t' {
		return false
	}
	return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
}
