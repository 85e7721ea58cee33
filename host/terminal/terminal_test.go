package terminal

import "testing"

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"plain\ttext\n":    "plain\ttext\n",
		"größe 関数 \ufffd":  "größe 関数 \ufffd",
		"\x1b]0;title\a":   `\1B]0;title\07`,
		"over\rwrite\b":    `over\0Dwrite\08`,
		"\u009b2J \x7f":    `\C2\9B2J \7F`,
		"\x9b2J \xff":      `\9B2J \FF`,
		"left\u202ethgir.": `left\E2\80\AEthgir.`,
	} {
		if got := Safe(text); got != want {
			t.Errorf("Safe(%q) = %q, want %q", text, got, want)
		}
		if again := Safe(want); again != want {
			t.Errorf("Safe(%q) = %q, want it unchanged", want, again)
		}
	}
}
