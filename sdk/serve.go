package sdk

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Serve runs the program as a plugin. It is all that main has to call.
func Serve(p Plugin) { wire.Serve(p.Service().Serve) }

// Service returns p as a host sees it. It is for hosts and test drivers; a plugin has no use
// for it, and it may change with package wire.
func (p Plugin) Service() wire.Service {
	serve := func(strict bool) func(wire.Stream, hclog.Logger) error {
		return func(stream wire.Stream, log hclog.Logger) error {
			s := &session{plugin: p, strict: strict, log: log, conn: wire.NewConn(stream), mirrors: map[uint32]*ir.Link{}}
			if err := s.conn.Run(s); !errors.Is(err, wire.ErrClosed) {
				return err
			}
			return nil
		}
	}
	return wire.Service{Manifest: p.describe(), Serve: serve(false), ServeStrictly: serve(true)}
}

// A session is the plugin's end of its connection to the host.
type session struct {
	plugin Plugin
	strict bool // see [wire.Service.ServeStrictly]
	log    hclog.Logger
	conn   *wire.Conn

	mu             sync.Mutex
	mirrors        map[uint32]*ir.Link
	uncheckedBytes int // see worthChecking

	costs     wire.CostCache // what the plugin's passes have been told
	providing sync.Mutex
	providers map[providerKey]*provider
}

func (s *session) mirror(module uint32) *ir.Link {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mirrors[module] == nil {
		s.mirrors[module] = ir.NewMirror(remote{s.conn, module})
		if s.strict {
			s.mirrors[module].WatchPointers()
		}
	}
	return s.mirrors[module]
}

// Decode implements [wire.Handler].
func (s *session) Decode(envelope *pb.Envelope) (*ir.Decoded, error) {
	if envelope.GetRecords() == nil {
		return new(ir.Decoded), nil
	}
	return s.mirror(envelope.GetModule()).Decode(wire.FromProto(envelope.GetRecords()))
}

var encoders = sync.Pool{New: func() any { return new(ir.Encoder) }}

// Serve implements [wire.Handler].
func (s *session) Serve(request wire.Message) {
	start, response := time.Now(), new(pb.Response)
	encoder := encoders.Get().(*ir.Encoder)
	defer encoders.Put(encoder)
	encoder.Reset()
	var results *pb.Results
	var err error
	switch kind := request.GetRequest().GetKind().(type) {
	case *pb.Request_Hello:
		for _, op := range kind.Hello.GetOpcodes() {
			info := ir.OpcodeInfo{Name: op.GetName(), Traits: ir.Traits(op.GetTraits()), Flags: ir.Flags(op.GetFlags())}
			ir.LearnOpcode(ir.Opcode(op.GetCode()), info)
		}
		response.Kind = &pb.Response_Manifest{Manifest: s.plugin.describe()}
	case *pb.Request_RunFunctions:
		results, err = s.runFunctions(request.GetModule(), kind.RunFunctions, request.Decoded.Bodies, encoder)
	case *pb.Request_RunModule:
		results, err = s.runModule(request.GetModule(), kind.RunModule, encoder)
	case *pb.Request_RunMachine:
		results, err = s.runMachine(kind.RunMachine)
	case *pb.Request_AskCosts:
		s.conn.ServeCosts(request, s.provideCosts)
		return
	case *pb.Request_CloseModule:
		s.mu.Lock()
		delete(s.mirrors, request.GetModule())
		s.mu.Unlock()
	default:
		err = errors.New("the plugin does not know this request; rebuild it with a newer SDK")
	}
	if err == nil && results != nil && s.strict {
		err = s.mirror(request.GetModule()).CheckNoPointerKept()
	}
	if err != nil {
		s.conn.Refuse(request, err)
		return
	}
	if timing := results.GetTiming(); timing != nil {
		timing.Start, timing.End = start.UnixNano(), time.Now().UnixNano()
	}
	if results != nil {
		response.Kind = &pb.Response_Results{Results: results}
	}
	s.conn.Reply(request, response, nil)
}

// findPass returns the plugin's pass of type P that a step names.
func findPass[P any](plugin Plugin, step *pb.Step) (pass P, err error) {
	i := slices.IndexFunc(plugin.Passes, func(p AnyPass) bool { return p.name() == step.GetPass() })
	if i >= 0 {
		if pass, ok := plugin.Passes[i].(P); ok {
			return pass, nil
		}
	}
	return pass, fmt.Errorf("the plugin has no pass %q of this kind", step.GetPass())
}

// remote fetches what the host has kept back of one module.
type remote struct {
	conn   *wire.Conn
	module uint32
}

// Fetch implements [ir.Remote]. Its panic fails the pass that needed the entity.
func (r remote) Fetch(entity uint32) *ir.Decoded {
	reply, err := r.conn.Call(r.module, &pb.Request{Kind: &pb.Request_Fetch{Fetch: &pb.Fetch{Entity: entity}}}, nil)
	if err != nil {
		panic(fmt.Errorf("fetching from the host: %w", err))
	}
	return reply.Decoded
}
