package wire

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// ErrClosed is what a call fails with when the session has ended.
var ErrClosed = errors.New("the connection closed")

// A closedError is ErrClosed with a cause, which is all that a user needs to read.
type closedError struct{ cause error }

func (e closedError) Error() string {
	if errors.Is(e.cause, io.EOF) {
		return ErrClosed.Error()
	}
	return e.cause.Error()
}

func (e closedError) Unwrap() []error { return []error{ErrClosed, e.cause} }

// A Message is an envelope, and what its records held.
type Message struct {
	*pb.Envelope
	Decoded *ir.Decoded
}

// A Handler is what one side does with the envelopes that it receives.
type Handler interface {
	// Decode reads an envelope's records. It sees every envelope, in order, and must not wait for another.
	Decode(*pb.Envelope) (*ir.Decoded, error)
	// Serve answers a request with [Conn.Reply], on a goroutine of its own.
	Serve(Message)
}

// A Conn makes and serves requests on a stream, any number at once and in both directions.
type Conn struct {
	stream  Stream
	sending sync.Mutex
	encoder ir.Encoder // of what is being sent

	mu      sync.Mutex
	lastID  uint64
	waiting map[uint64]chan Message
	err     error // why the session ended
}

// NewConn returns a connection over stream. It receives nothing until Run is called.
func NewConn(stream Stream) *Conn { return &Conn{stream: stream, waiting: map[uint64]chan Message{}} }

// Run receives until the session ends, and returns why it did.
func (c *Conn) Run(handler Handler) error {
	err := c.receive(handler)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = err
	for _, response := range c.waiting {
		close(response)
	}
	clear(c.waiting)
	return err
}

func (c *Conn) receive(handler Handler) error {
	for {
		envelope, err := c.stream.Recv()
		if err != nil {
			return closedError{err}
		}
		message := Message{Envelope: envelope}
		if message.Decoded, err = handler.Decode(envelope); err != nil {
			return err
		}
		if envelope.GetRequest() != nil {
			go handler.Serve(message)
			continue
		}
		c.mu.Lock()
		response, ok := c.waiting[envelope.GetId()]
		delete(c.waiting, envelope.GetId())
		c.mu.Unlock()
		if !ok {
			return fmt.Errorf("it answered request %d, which is not open", envelope.GetId())
		}
		response <- message
	}
}

// An Attach gives the records that go with a message. It is called just before
// the message is sent, so records are sent in the order they are made. It may be nil.
type Attach func(*ir.Encoder) ir.Records

func (c *Conn) send(envelope *pb.Envelope, attach Attach) error {
	c.sending.Lock()
	defer c.sending.Unlock()
	if attach != nil {
		c.encoder.Reset()
		envelope.Records = ToProto(attach(&c.encoder))
	}
	if err := c.stream.Send(envelope); err != nil {
		return closedError{err}
	}
	return nil
}

// Call makes a request about a module, and waits for the response.
func (c *Conn) Call(module uint32, request *pb.Request, attach Attach) (Message, error) {
	response := make(chan Message, 1)
	c.mu.Lock()
	c.lastID++
	id, err := c.lastID, c.err
	c.waiting[id] = response
	c.mu.Unlock()
	if err != nil {
		return Message{}, err
	}
	if err := c.send(&pb.Envelope{Id: id, Module: module, Message: &pb.Envelope_Request{Request: request}}, attach); err != nil {
		return Message{}, err
	}
	message, ok := <-response
	if !ok {
		return Message{}, c.err
	}
	if refusal := message.GetResponse().GetError(); refusal != "" {
		return Message{}, errors.New(excerpt(refusal))
	}
	return message, nil
}

// Reply answers a request. If that fails the session is over, which Run reports.
func (c *Conn) Reply(to Message, response *pb.Response, attach Attach) {
	_ = c.send(&pb.Envelope{Id: to.GetId(), Module: to.GetModule(), Message: &pb.Envelope_Response{Response: response}}, attach)
}

// Refuse answers a request that cannot be served.
func (c *Conn) Refuse(to Message, err error) { c.Reply(to, &pb.Response{Error: err.Error()}, nil) }

// ToProto returns records as a message.
func ToProto(records ir.Records) *pb.Records {
	return &pb.Records{Words: records.Words, Text: records.Text}
}

// FromProto returns the records in a message.
func FromProto(records *pb.Records) ir.Records {
	return ir.Records{Words: records.GetWords(), Text: records.GetText()}
}
