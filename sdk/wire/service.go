package wire

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Service is a plugin that is linked into the program: what it offers, and how it serves a session.
type Service struct {
	Manifest *pb.Manifest
	Serve    func(Stream, hclog.Logger) error
	// ServeStrictly also makes the checks on passes that only a test has time for.
	ServeStrictly func(Stream, hclog.Logger) error
}

// TuneCollector spares a short-lived process the many collections of a small
// heap, since nearly all that it allocates stays live. The first one comes at
// about 100 MB, and the usual pace holds from then on. GOGC overrides it.
func TuneCollector() {
	if os.Getenv("GOGC") == "" {
		usual := debug.SetGCPercent(2500)
		runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
	}
}
