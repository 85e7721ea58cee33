package wire

import (
	"io"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// Pipe returns the two ends of a session within one process, and the function
// that ends it. Messages are marshalled as they would be between processes.
func Pipe() (host, plugin Stream, end func()) {
	down, up, closed := make(chan []byte), make(chan []byte), make(chan struct{})
	return pipeEnd{down, up, closed}, pipeEnd{up, down, closed}, sync.OnceFunc(func() { close(closed) })
}

type pipeEnd struct {
	out    chan<- []byte
	in     <-chan []byte
	closed <-chan struct{}
}

func (p pipeEnd) Send(envelope *pb.Envelope) error {
	data, err := proto.Marshal(envelope)
	if err != nil {
		return err
	}
	select {
	case p.out <- data:
		return nil
	case <-p.closed:
		return io.ErrClosedPipe
	}
}

func (p pipeEnd) Recv() (*pb.Envelope, error) {
	select {
	case data := <-p.in:
		envelope := new(pb.Envelope)
		return envelope, proto.Unmarshal(data, envelope)
	case <-p.closed:
		return nil, io.EOF
	}
}
