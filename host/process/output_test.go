package process

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
)

func TestFaultInTheCollectorIsLackOfMemory(t *testing.T) {
	for frame, want := range map[string]bool{"runtime.(*spanQueue).tryDrain(0x1)": true, "main.crash()": false} {
		o := newOutput(hclog.NewNullLogger(), nil)
		fmt.Fprintf(&o.stderr, "SIGSEGV: segmentation violation\n\n%s\n%s", frame, strings.Repeat("caller()\n", 2*maxTailLines))
		if tail := o.close(); !strings.Contains(tail, frame) || ranOutOfMemory(tail) != want {
			t.Errorf("want %s, and out of memory to be %v, in\n%s", frame, want, tail)
		}
	}
}
