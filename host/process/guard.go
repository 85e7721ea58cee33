package process

import (
	"fmt"
	"sync"
	"time"

	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/proto"

	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Limits bound what a plugin can cost the host. Zero means no limit.
type Limits struct {
	// Time is how long it may take to answer a request.
	Time time.Duration
	// Output is how many bytes it may print, and how many it may send about each module.
	Output int64
}

// maxOpenRequests is far more than a plugin with one for each of its workers makes.
const maxOpenRequests = 4096

// A guard watches the envelopes of a session, and stops a plugin that passes its limits.
type guard struct {
	wire.Codec
	Limits
	child *child

	mu           sync.Mutex
	deadlines    map[uint64]*time.Timer // of the host's open requests
	openRequests int                    // of the plugin
	received     map[uint32]int64       // bytes, for each module that the host has named, and 0 for the rest
}

func newGuard(c *child) *guard {
	return &guard{Limits: c.spec.Limits, child: c, deadlines: map[uint64]*time.Timer{}, received: map[uint32]int64{}}
}

// sending is told of an envelope before it is sent, and returns what to call afterwards.
func (g *guard) sending(envelope *pb.Envelope) (sent func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	request := envelope.GetRequest()
	if request == nil {
		g.openRequests--
	} else if module := envelope.GetModule(); request.GetCloseModule() != nil {
		delete(g.received, module)
	} else {
		g.received[module] += 0
	}
	limit := g.Time
	if limit == 0 {
		return func() {}
	} else if request.GetHello() != nil {
		limit = startTimeout
	} else if request.GetAskCosts() != nil {
		limit /= 2 // or the pass that waits for the answer would run out of time first
	}
	deadline := time.AfterFunc(limit, func() {
		g.child.interrupt(fmt.Errorf("it did not answer within %v (-plugin-timeout sets the limit)", limit))
	})
	if request == nil { // a plugin that does not read would block the send for ever
		return func() { deadline.Stop() }
	}
	g.deadlines[envelope.GetId()] = deadline
	return func() {}
}

// Unmarshal implements gRPC's codec, which is the only place to see a message before it is expanded.
func (g *guard) Unmarshal(data mem.BufferSlice, into any) error {
	buffer := g.Join(data)
	defer buffer.Free()
	envelope := into.(*pb.Envelope)
	size, err := decodedSize(buffer.ReadOnlyData(), envelope.ProtoReflect().Descriptor(), 0)
	if err == nil && g.Output > 0 && size > g.Output {
		return g.child.stop(g.tooMuch("sent"))
	}
	if err == nil {
		err = proto.Unmarshal(buffer.ReadOnlyData(), envelope)
	}
	if err != nil {
		return g.child.stop(fmt.Errorf("it sent a malformed message: %w", err))
	}
	if err := g.admit(envelope, size); err != nil {
		return g.child.stop(err)
	}
	return nil
}

func (g *guard) admit(envelope *pb.Envelope, size int64) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if envelope.GetRequest() != nil {
		if g.openRequests++; g.openRequests > maxOpenRequests {
			return fmt.Errorf("it made more than %d requests at once", maxOpenRequests)
		}
	} else if deadline := g.deadlines[envelope.GetId()]; deadline != nil {
		deadline.Stop()
		delete(g.deadlines, envelope.GetId())
	}
	module := envelope.GetModule()
	if _, named := g.received[module]; !named {
		module = 0
	}
	if g.received[module] += size; g.Output > 0 && g.received[module] > g.Output {
		return g.tooMuch("sent")
	}
	return nil
}

func (l Limits) tooMuch(verb string) error {
	return fmt.Errorf("it %s more than %d MiB (-plugin-output sets the limit)", verb, l.Output>>20)
}
