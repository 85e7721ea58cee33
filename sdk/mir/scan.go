package mir

import (
	"iter"
	"strings"
)

// MIR is read by cutting lines apart. Every piece stays a substring of the
// source, which saves copying it and lets an error find its place.

// indexOutside returns the position of the first byte c that is outside all brackets, quotes and comments, or -1.
func indexOutside(text string, c byte) int {
	depth, i := 0, 0
	for ; i < len(text); i++ {
		switch b := text[i]; {
		case b == c && depth == 0:
			return i
		case !nests[b]:
		case b == '"' || b == '`':
			i += skipPast(text[i+1:], text[i:i+1])
		case b == '/' && strings.HasPrefix(text[i:], "/*"):
			i += skipPast(text[i+1:], "*/")
		case b == '(' || b == '<' || b == '[':
			depth++
		case b == ')' || b == '>' || b == ']':
			depth--
		}
	}
	if c == endOfText && depth == 0 && i == len(text) {
		return i
	}
	return -1
}

// nests marks the bytes that may open or close something.
var nests = [256]bool{'"': true, '`': true, '/': true, '(': true, ')': true, '<': true, '>': true, '[': true, ']': true}

// endOfText is found by indexOutside if the brackets and quotes match. No line holds it.
const endOfText = '\n'

// skipPast returns the length of text up to and with end, or more than it has.
func skipPast(text, end string) int {
	if i := strings.Index(text, end); i >= 0 {
		return i + len(end)
	}
	return len(text) + 1
}

// cut is strings.Cut for a byte outside brackets and quotes. It trims both parts.
func cut(text string, c byte) (before, after string, found bool) {
	if strings.IndexByte(text, c) >= 0 {
		if i := indexOutside(text, c); i >= 0 {
			return strings.TrimSpace(text[:i]), strings.TrimSpace(text[i+1:]), true
		}
	}
	return text, text[len(text):], false
}

// items yields the parts of a comma-separated list.
func items(list string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := list != ""; more; {
			var item string
			if item, list, more = cut(list, ','); !yield(item) {
				return
			}
		}
	}
}

// cutCall returns the text between the parentheses of name(...).
func cutCall(text, name string) (inside string, ok bool) {
	if rest, ok := strings.CutPrefix(text, name); ok && len(rest) >= 2 && rest[0] == '(' && rest[len(rest)-1] == ')' {
		return rest[1 : len(rest)-1], true
	}
	return "", false
}

// cutAt splits text before the first of some bytes, or at its end.
func cutAt(text, bytes string) (before, rest string) {
	i := strings.IndexAny(text, bytes)
	if i < 0 {
		i = len(text)
	}
	return text[:i], text[i:]
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

// indentOf returns the indentation of a YAML line, or -1 if it is blank or a comment.
func indentOf(line string) int {
	content := strings.TrimLeft(line, " ")
	if content == "" || content[0] == '\n' || content[0] == '#' {
		return -1
	}
	return len(line) - len(content)
}

// findKey finds a key among the outermost ones of a YAML block mapping. It returns where the key's
// line starts, or -1, where its entry ends, and all the text that belongs to its value.
//
// A YAML library would take longer over each function's fifty keys than all the
// rest of a run, and only this much is needed to pass them through.
func findKey(text, key string) (start, end int, value string) {
	start = -1
	level, offset, valueStart := -1, 0, 0
	for line := range strings.Lines(text) {
		indent := indentOf(line)
		if level < 0 {
			level = indent
		}
		if indent >= 0 && indent <= level {
			content := line[indent:]
			if start >= 0 && !strings.HasPrefix(content, "- ") {
				break
			}
			if strings.HasPrefix(content, key) && strings.HasPrefix(content[len(key):], ":") {
				start, valueStart = offset, offset+indent+len(key)+1
			}
		}
		offset += len(line)
	}
	if start < 0 {
		return -1, -1, ""
	}
	return start, offset, text[valueStart:offset]
}
