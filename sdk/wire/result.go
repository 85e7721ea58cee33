package wire

import (
	"fmt"
	"time"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Result is what became of one function or module.
type Result struct {
	// Store puts the verified new body in its function. It is nil if the function did not change.
	Store func()
	Notes []*pb.Note
	// Err is a [*PassError] or an [*InvalidError]. Nothing has changed if it is set.
	Err error
}

// A Tally is what a reply says of a request as a whole.
type Tally struct {
	Counters []*pb.Counter
	// Timing is the plugin's own account, if a step asked for it. It is unchecked.
	Timing *pb.Timing
	// Received is when the reply came, before the host verified it.
	Received time.Time
}

// A PassError is a pass that returned an error or panicked.
type PassError struct {
	Step    int
	Message string
	Stack   string // set after a panic
}

func (e *PassError) Error() string { return e.Message }

// An InvalidError is a change that the host refused.
type InvalidError struct{ Err error }

func (e *InvalidError) Error() string { return "it returned invalid IR: " + e.Err.Error() }

func (e *InvalidError) Unwrap() error { return e.Err }

type runReply struct {
	Tally
	outcomes []*pb.Outcome
}

// run makes a request to run passes, and returns results with the expected number of outcomes.
func (c *Client) run(module uint32, request *pb.Request, attach Attach, outcomes int) (*runReply, error) {
	reply, err := c.conn.Call(module, request, attach)
	if err != nil {
		return nil, err
	}
	results := reply.GetResponse().GetResults()
	if got := len(results.GetOutcomes()); got != outcomes {
		return nil, fmt.Errorf("it returned %d outcomes, not %d", got, outcomes)
	}
	return &runReply{Tally{results.GetCounters(), results.GetTiming(), time.Now()}, results.GetOutcomes()}, nil
}

// newResult reads an outcome. It asks accept to check any changes, and for the way to store them.
func newResult(outcome *pb.Outcome, accept func(*pb.Records) (store func(), err error)) Result {
	result := Result{Notes: outcome.GetNotes()}
	if failure := outcome.GetFailure(); failure != nil {
		result.Err = &PassError{int(failure.GetStep()), excerpt(failure.GetMessage()), excerpt(failure.GetStack())}
	} else if changes := outcome.GetChanges(); changes != nil {
		if store, err := accept(changes); err != nil {
			result.Err = &InvalidError{err}
		} else {
			result.Store = store
		}
	}
	return result
}

// excerpt returns as much of a peer's account of a failure as anyone would read.
func excerpt[T string | []byte](text T) string { return string(text[:min(len(text), 16<<10)]) }

// Locate gives a note the source position of a debug-info node, which may be nil.
func Locate(note *pb.Note, loc *ir.Metadata) {
	scope := loc
	if loc.Kind() == ir.DILocation {
		scope = loc.Ref("scope")
	}
	note.File, note.Line, note.Column = []byte(scope.Ref("file").Ref("filename").Text()), uint32(loc.Num("line")), uint32(loc.Num("column"))
}
