// Package diag points at a place in a source text. The readers of IR and machine IR share it, so that every complaint
// about an input looks the same and is safe to print on a terminal.
package diag

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Severity says whether a diagnostic stopped the reader.
type Severity uint8

// The severities.
const (
	Error Severity = iota
	Warning
)

func (s Severity) String() string {
	if s == Warning {
		return "warning"
	}
	return "error"
}

// Diagnostic is a message about one place in a file.
type Diagnostic struct {
	File     string
	Line     int // from 1; 0 if the file is not text
	Column   int // from 1, in bytes
	Severity Severity
	Message  string
	// Before and After are the text of the line on either side of the place, clipped if it is long.
	Before, After string
}

// Error returns "file:line:col: error: message", the source line, and a caret under the place.
func (d *Diagnostic) Error() string {
	if d.Line == 0 {
		return fmt.Sprintf("%s: %s: %s", escape(d.File), d.Severity, escape(d.Message))
	}
	before := escape(d.Before)
	return fmt.Sprintf("%s:%d:%d: %s: %s\n%s%s\n%*s",
		escape(d.File), d.Line, d.Column, d.Severity, escape(d.Message),
		before, escape(d.After), utf8.RuneCountInString(before)+1, "^")
}

// Source is a named text that diagnostics point into.
type Source struct {
	Name string
	Text string
}

// Errorf returns an error at a byte offset of the text.
func (s Source) Errorf(offset int, format string, args ...any) *Diagnostic {
	return s.at(offset, Error, fmt.Sprintf(format, args...))
}

// Warnf returns a warning at a byte offset of the text.
func (s Source) Warnf(offset int, format string, args ...any) *Diagnostic {
	return s.at(offset, Warning, fmt.Sprintf(format, args...))
}

const (
	maxContext = 120  // bytes of the line shown on each side of the caret
	maxMessage = 1000 // a message may quote a name or a type, which can be of any length
)

func (s Source) at(offset int, severity Severity, message string) *Diagnostic {
	offset = min(max(offset, 0), len(s.Text))
	lineStart := strings.LastIndexByte(s.Text[:offset], '\n') + 1
	after, _, _ := strings.Cut(s.Text[offset:], "\n")
	return &Diagnostic{
		File:     s.Name,
		Line:     strings.Count(s.Text[:lineStart], "\n") + 1,
		Column:   offset - lineStart + 1,
		Severity: severity,
		Message:  head(message, maxMessage),
		Before:   tail(s.Text[lineStart:offset], maxContext),
		After:    head(strings.TrimSuffix(after, "\r"), maxContext),
	}
}

// head returns about the first n bytes of s, and marks a cut.
func head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return s[:runeStart(s, n)] + "..."
}

// tail returns about the last n bytes of s, and marks a cut.
func tail(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return "..." + s[runeStart(s, len(s)-n):]
}

// runeStart returns the offset of the character that s[i] is part of.
func runeStart(s string, i int) int {
	for start := i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(s[start]) {
			return start
		}
	}
	return i
}

// escape makes text safe for one line of a terminal. A tab becomes a space; other unprintable characters and
// invalid UTF-8 become \XX, as in IR strings.
func escape(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == '\t':
			out.WriteByte(' ')
		case strconv.IsPrint(r) && r != utf8.RuneError:
			out.WriteRune(r)
		default:
			for i := range size {
				fmt.Fprintf(&out, `\%02X`, text[i])
			}
		}
		text = text[size:]
	}
	return out.String()
}
