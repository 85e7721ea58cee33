package remark

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// document returns a remark as LLVM lays it out. Tools read that layout line by
// line as often as they parse it, and no YAML library writes it.
func document(tag, pass string, note *pb.Note) string {
	var doc strings.Builder
	field := func(key, value string) { fmt.Fprintf(&doc, "%-16s %s\n", key+":", value) }
	fmt.Fprintf(&doc, "--- !%s\n", tag)
	field("Pass", scalar(pass))
	field("Name", scalar(note.GetName()))
	if file := note.GetFile(); len(file) > 0 {
		field("DebugLoc", fmt.Sprintf("{ File: %s, Line: %d, Column: %d }", scalar(string(file)), note.GetLine(), note.GetColumn()))
	}
	field("Function", scalar(string(note.GetFunction())))
	doc.WriteString("Args:\n  - ")
	field("String", scalar(string(note.GetText())))
	doc.WriteString("...\n")
	return doc.String()
}

var (
	plainScalar  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A[A-Za-z_][\w.-]*\z`) })
	reservedWord = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\A(null|true|false|yes|no|on|off)\z`) })
)

// scalar quotes text unless YAML would read it back as that same string.
func scalar(text string) string {
	switch {
	case plainScalar().MatchString(text) && !reservedWord().MatchString(text):
		return text
	case strconv.CanBackquote(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text) // Go's escapes are a subset of YAML's
}
