package terminal

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		p := NewProgress(&screen, 4)
		fmt.Fprintln(p, "early")
		p.Advance()
		time.Sleep(frameTime * 3 / 2)
		fmt.Fprint(p, "half a ")
		time.Sleep(frameTime)
		fmt.Fprintln(p, "line")
		p.Advance()
		time.Sleep(frameTime)
		p.Close()
		time.Sleep(frameTime)

		want := "early\n" +
			"\r[######                  ] 1/4 files" + eraseLine + "half a line\n" +
			"\r[############            ] 2/4 files" + eraseLine
		if got := screen.String(); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	})
}
