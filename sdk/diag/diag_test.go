package diag_test

import (
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/diag"
)

func TestErrorf(t *testing.T) {
	long := strings.Repeat("x", 120)
	for _, test := range []struct{ name, before, after, want string }{
		{"plain", "a\nbc ", "d\ne", "f:2:4: error: bad\nbc d\n   ^"},
		{"CRLF", "a\r\nbc ", "d\r\ne", "f:2:4: error: bad\nbc d\n   ^"},
		{"end of text", "a", "", "f:1:2: error: bad\na\n ^"},
		{"controls", "\t\x1bé", "\xff\u202e", "f:1:5: error: bad\n \\1Bé\\FF\\E2\\80\\AE\n     ^"},
		{"long", "a" + long, long + "b", "f:1:122: error: bad\n..." + long + long + "...\n" + strings.Repeat(" ", 123) + "^"},
	} {
		source := diag.Source{Name: "f", Text: test.before + test.after}
		if got := source.Errorf(len(test.before), "bad").Error(); got != test.want {
			t.Errorf("%s: got\n%s\nwant\n%s", test.name, got, test.want)
		}
	}
}

func TestWarningEscapesNameAndMessage(t *testing.T) {
	got := diag.Source{Name: "a\nb"}.Warnf(0, "no %s", "\x07").Error()
	if want := "a\\0Ab:1:1: warning: no \\07\n\n^"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
