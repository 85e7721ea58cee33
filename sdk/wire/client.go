package wire

import (
	"errors"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Client is the host's end of a session with one plugin. Any number of modules can be open on it.
type Client struct {
	conn *Conn
	// Manifest is what the plugin says it offers.
	Manifest *pb.Manifest

	mu         sync.Mutex
	lastModule uint32
	modules    map[uint32]*Mirror
}

// Connect greets the plugin at the other end of stream.
func Connect(stream Stream) (*Client, error) {
	c := &Client{conn: NewConn(stream), modules: map[uint32]*Mirror{}}
	go func() { _ = c.conn.Run(hostHandler{c}) }() // every call returns the error

	hello := new(pb.Hello)
	for op := range ir.Opcodes() {
		info := op.Info()
		hello.Opcodes = append(hello.Opcodes, &pb.Opcode{Code: uint32(op), Name: info.Name, Traits: uint32(info.Traits), Flags: uint32(info.Flags)})
	}
	reply, err := c.conn.Call(0, &pb.Request{Kind: &pb.Request_Hello{Hello: hello}}, nil)
	if err != nil {
		return nil, err
	}
	if c.Manifest = reply.GetResponse().GetManifest(); c.Manifest == nil {
		return nil, errors.New("it did not say what it offers")
	}
	return c, nil
}

// hostHandler serves a plugin's requests.
type hostHandler struct{ *Client }

func (hostHandler) Decode(*pb.Envelope) (*ir.Decoded, error) { return nil, nil }

func (h hostHandler) Serve(request Message) {
	h.mu.Lock()
	mirror := h.modules[request.GetModule()]
	h.mu.Unlock()
	switch fetch := request.GetRequest().GetFetch(); {
	case mirror == nil:
		h.conn.Refuse(request, errors.New("no such module is open"))
	case fetch != nil:
		mirror.answer(request, fetch.GetEntity())
	case request.GetRequest().GetAskCosts() != nil:
		h.conn.ServeCosts(request, mirror.costs)
	default:
		h.conn.Refuse(request, errors.New("the host does not know this request"))
	}
}
