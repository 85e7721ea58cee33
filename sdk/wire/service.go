package wire

import (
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
