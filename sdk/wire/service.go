package wire

import (
	"os"
	"runtime/debug"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Service is a plugin that is linked into the program: what it offers, and how it serves a session.
type Service struct {
	Manifest *pb.Manifest
	Serve    func(Stream, hclog.Logger) error
}

// ballast is never touched, so it takes no memory, but the collector counts it as live.
var ballast []byte

// TuneCollector spares a short-lived process the many collections of a small
// heap: nearly all that it allocates stays live. GOGC overrides it.
func TuneCollector() {
	if os.Getenv("GOGC") == "" {
		percent := debug.SetGCPercent(-1)
		ballast = make([]byte, 48<<20)
		debug.SetGCPercent(percent)
	}
}
