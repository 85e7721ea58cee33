package mirfile

import (
	"iter"
	"strings"
)

// documents yields the bounds of each YAML document, from its "---" up to the next marker. The text ends in a newline.
func documents(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for start := 0; start < len(text); {
			second := start + strings.IndexByte(text[start:], '\n') + 1
			if strings.HasPrefix(text[start:], "...") {
				start = second
				continue
			}
			end := nextMarker(text, second)
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// nextMarker returns the start of the first line, from a line's start on, that begins or ends a document, or len(text).
func nextMarker(text string, from int) int {
	for line := range strings.Lines(text[from:]) {
		if strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...") {
			break
		}
		from += len(line)
	}
	return from
}

// isBlank reports whether YAML has nothing but comments.
func isBlank(yaml string) bool {
	for line := range strings.Lines(yaml) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

// withoutTrailingComments cuts a block scalar at the YAML comment that ends it, if one does.
func withoutTrailingComments(block string) string {
	block, _, _ = strings.Cut(block, "\n#")
	return block
}
