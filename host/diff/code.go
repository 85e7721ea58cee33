package diff

import "strings"

// Code is like [Lines], but it also pairs lines that differ only in their local
// names and metadata numbers. Such a pair is Renamed if each name stands for the
// same value as before, and otherwise Edited:
//
//	%3 = load i32, ptr %p                       Removed
//	%4 = mul i32 %3, 2   %3 = mul i32 %x, 2     Edited
//	ret i32 %4           ret i32 %3             Renamed
func Code(before, after string) []Row {
	a, b := scanAll(before), scanAll(after)
	inBefore, inAfter := definitions(a), definitions(b)
	keys := func(lines []line) (keys []string) {
		for _, l := range lines {
			key := l.shape
			if name := l.defined(); len(name) == 1 && !isNumbered(name[0]) && inBefore[name[0]] && inAfter[name[0]] {
				key += name[0] // a name that both texts have is the best clue
			}
			keys = append(keys, key)
		}
		return keys
	}
	pairs := commonLines(keys(a), keys(b))

	r := renaming{became: make(map[string]string, len(inBefore)), defined: inBefore}
	for _, p := range pairs {
		now := b[p.b].defined()
		for i, name := range a[p.a].defined() {
			r.became[name] = now[i]
		}
	}
	return merge(split(before), split(after), pairs, func(p pair) Kind { return r.classify(a[p.a], b[p.b]) })
}

// A renaming says what the names of the old text became.
type renaming struct {
	became  map[string]string
	defined map[string]bool // in the old text
}

func (r renaming) classify(before, after line) Kind {
	for i, name := range before.names {
		if r.became[name] == "" && !r.defined[name] {
			r.became[name] = name // a type
			if isNumbered(name) {
				r.became[name] = after.names[i] // metadata, or an entry block without a label
			}
		}
		if r.became[name] != after.names[i] {
			return Edited
		}
	}
	return Renamed
}

func definitions(lines []line) map[string]bool {
	names := make(map[string]bool, len(lines))
	for _, l := range lines {
		for _, name := range l.defined() {
			names[name] = true
		}
	}
	return names
}

// A line is a line of IR taken apart. Lines of one shape have equally many names.
type line struct {
	shape string   // the text, with a hole for each name and without the comment on a label
	names []string // with their % or !
}

// A hole follows the sigil of the name that it stands for.
const hole = "\n"

// defined returns the names that the line defines: a result, a label or the arguments.
func (l line) defined() []string {
	switch shape := strings.TrimLeft(l.shape, " "); {
	case strings.HasPrefix(shape, "%"+hole):
		return l.names[:1]
	case strings.HasPrefix(shape, "define "):
		var arguments []string
		for i, rest := range strings.Split(shape, hole)[1:] {
			if l.names[i][0] == '%' && (strings.HasPrefix(rest, ",") || strings.HasPrefix(rest, ")")) {
				arguments = append(arguments, l.names[i])
			}
		}
		return arguments
	}
	return nil
}

func scanAll(text string) (lines []line) {
	for _, l := range split(text) {
		lines = append(lines, scan(l))
	}
	return lines
}

func scan(text string) (l line) {
	if n := nameLength(text); n > 0 && strings.HasPrefix(text[n:], ":") && isCommentOrNothing(text[n+1:]) {
		return line{"%" + hole + ":", []string{"%" + text[:n]}}
	}
	var shape strings.Builder
	shape.Grow(len(text))
	for {
		next := strings.IndexAny(text, `%!"`)
		if next < 0 {
			shape.WriteString(text)
			l.shape = shape.String()
			return l
		}
		shape.WriteString(text[:next])
		text = text[next:]
		n := 1 + nameLength(text[1:])
		switch {
		case text[0] == '"':
			n = nameLength(text)
			shape.WriteString(text[:n])
		case n > 1 && (text[0] == '%' || isNumbered(text[:n])):
			l.names = append(l.names, text[:n])
			shape.WriteString(text[:1] + hole)
		default:
			shape.WriteString(text[:n])
		}
		text = text[n:]
	}
}

func isCommentOrNothing(text string) bool {
	text = strings.TrimLeft(text, " ")
	return text == "" || text[0] == ';'
}

// nameLength returns the length of the name or quoted string that text starts with.
func nameLength(text string) int {
	if strings.HasPrefix(text, `"`) {
		return 2 + strings.IndexByte(text[1:], '"')
	}
	for i, c := range text {
		isAlphanumeric := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !isAlphanumeric && !strings.ContainsRune("$._-", c) {
			return i
		}
	}
	return len(text)
}

func isNumbered(name string) bool { return '0' <= name[1] && name[1] <= '9' }
