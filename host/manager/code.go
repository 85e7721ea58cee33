package manager

import (
	"io"

	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Code is what a plan runs on. The manager treats every level of IR alike; see [IR] and [Machine].
type Code interface {
	// file returns the name by which messages know the code.
	file() string
	// view returns the code as observers see it.
	view() View
	// accepts says why a kind of pass cannot run on the code, if it cannot.
	accepts(pb.Pass_Kind) error
	// functions returns the definitions, in order.
	functions() []function
	// open starts to work with a plugin.
	open(*wire.Client, wire.CostSource) session
	// stored is told when new bodies have been stored.
	stored()
	// extension is that of a file that holds such code.
	extension() string
	// writeReproducer writes the code with as little as it can besides f, or whole if f is nil.
	writeReproducer(w io.Writer, f function) error
}

// A function is one definition in some [Code].
type function interface {
	Name() string
	view() Function
	// size returns the bytes that it takes on the wire.
	size() int
	isOptNone() bool
	hasWorkFor(*pb.Pass) bool
}

// A session is one plugin process's hold on some [Code].
type session interface {
	// runFunctions makes one trip. It may be called from several goroutines, and stores nothing.
	runFunctions(*pb.RunFunctions, []function) ([]wire.Result, wire.Tally, error)
	// runModule runs a module pass, and applies its edit.
	runModule(*pb.RunModule) (wire.Result, wire.Tally, error)
	Close() error
}
