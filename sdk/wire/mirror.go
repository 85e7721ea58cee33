package wire

import (
	"errors"
	"slices"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Mirror is the host's handle on a plugin's copy of a module. It trusts
// nothing that comes back: a change counts only once it has been verified.
type Mirror struct {
	client *Client
	id     uint32
	link   *ir.Link
	costs  CostSource
	synced bool // the plugin has the module's current globals

	// The host changes the module between calls, so a plugin may fetch from it only during one.
	mu    sync.RWMutex
	calls int
}

// Open starts a mirror of m, whose passes get their costs from a source. Nothing is sent until a pass runs.
func (c *Client) Open(m *ir.Module, costs CostSource) *Mirror {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastModule++
	mirror := &Mirror{client: c, id: c.lastModule, link: ir.NewLink(m), costs: costs}
	mirror.link.VerifyDeclaration = verify.Declaration
	c.modules[mirror.id] = mirror
	return mirror
}

// Close lets the plugin forget the module.
func (m *Mirror) Close() error {
	_, err := m.client.conn.Call(m.id, &pb.Request{Kind: &pb.Request_CloseModule{CloseModule: &pb.CloseModule{}}}, nil)
	m.client.mu.Lock()
	defer m.client.mu.Unlock()
	delete(m.client.modules, m.id)
	return err
}

// GlobalsChanged says that the module's header or globals are no longer as they were sent. No pass may be running.
func (m *Mirror) GlobalsChanged() { m.synced = false }

func (m *Mirror) answer(request Message, entity uint32) {
	response := new(pb.Response)
	m.client.conn.Reply(request, response, func(e *ir.Encoder) ir.Records {
		m.mu.RLock()
		defer m.mu.RUnlock()
		if m.calls == 0 {
			response.Error = "no pass is running on the module"
			return ir.Records{}
		}
		return m.link.Encode(e, func() {
			if err := e.Answer(entity); err != nil {
				response.Error = err.Error()
			}
		})
	})
}

func (m *Mirror) addCalls(n int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls += n
}

// call sends a request with the bodies of functions.
func (m *Mirror) call(request *pb.Request, functions []*ir.Global, outcomes int) (*runReply, error) {
	m.addCalls(1)
	defer m.addCalls(-1)
	return m.client.run(m.id, request, func(e *ir.Encoder) ir.Records {
		return m.link.Encode(e, func() {
			size := 0
			for _, g := range functions {
				size += g.Body().Size()
			}
			if m.synced {
				e.Reserve(size)
			} else {
				const bytesPerGlobal = 200 // with its address and a short initializer
				e.Reserve(size + bytesPerGlobal*len(m.link.Module().Globals()))
				e.Module()
				m.synced = true
			}
			for _, g := range functions {
				e.Body(g, g.Body())
			}
		})
	}, outcomes)
}

// result reads an outcome, and hands its decoded changes to accept.
func (m *Mirror) result(outcome *pb.Outcome, accept func(*ir.Decoded) (store func(), err error)) Result {
	return newResult(outcome, func(changes *pb.Records) (func(), error) {
		decoded, err := m.link.Decode(FromProto(changes))
		if err != nil {
			return nil, err
		}
		return accept(decoded)
	})
}

// HasWork reports whether the function g has what a pass says it needs.
func HasWork(pass *pb.Pass, g *ir.Global) bool {
	opcodes, features := pass.GetNeedsOpcodes(), ir.Features(pass.GetNeedsFeatures())
	return len(opcodes) == 0 && features == 0 || g.Body().Has(features) ||
		slices.ContainsFunc(opcodes, func(op uint32) bool { return g.Body().HasOpcode(ir.Opcode(op)) })
}

// RunFunctions runs function passes on a batch of functions, and returns a result
// for each. It may be called from several goroutines. It changes no function: when
// all batches are back, the caller stores the new bodies and lists new declarations.
func (m *Mirror) RunFunctions(run *pb.RunFunctions, functions []*ir.Global) ([]Result, Tally, error) {
	reply, err := m.call(&pb.Request{Kind: &pb.Request_RunFunctions{RunFunctions: run}}, functions, len(functions))
	if err != nil {
		return nil, Tally{}, err
	}
	results := make([]Result, len(functions))
	for i, outcome := range reply.outcomes {
		results[i] = m.result(outcome, func(decoded *ir.Decoded) (func(), error) {
			if len(decoded.Bodies) != 1 || decoded.Bodies[0].Global != functions[i] || decoded.Module != nil {
				return nil, errors.New("a function pass may change its own function only")
			}
			body, err := verifiedBody(decoded.Bodies[0])
			return func() { functions[i].SetBody(body) }, err
		})
	}
	return results, reply.Tally, nil
}

// verifiedBody returns a body for the host to keep, if the plugin's is valid.
func verifiedBody(d ir.Definition) (*ir.Body, error) {
	f, err := d.Global.OpenUntrusted(d.Body)
	if err != nil {
		return nil, err
	}
	defer f.Discard()
	if err := verify.Function(f); err != nil {
		return nil, err
	}
	if err := keepsAddressedBlocks(f); err != nil {
		return nil, err
	}
	body, err := f.Pack()
	if err != nil {
		return nil, err
	}
	return body, verify.References(f, body)
}

// keepsAddressedBlocks checks that f still has the blocks that blockaddress constants, wherever they are, may name.
func keepsAddressedBlocks(f *ir.Function) error {
	if !f.Body().Has(ir.HasAddressedBlock) {
		return nil
	}
	kept := map[uint32]int{}
	for b := range f.Blocks() {
		kept[b.Token()]++
	}
	old := f.Open()
	defer old.Discard()
	for b := range old.Blocks() {
		if b.Token() != 0 && kept[b.Token()] != 1 {
			return errors.New("a block whose address is taken was removed or duplicated")
		}
	}
	return nil
}

// RunModule runs a module pass, and applies its edit if the module is valid afterwards.
func (m *Mirror) RunModule(run *pb.RunModule) (Result, Tally, error) {
	reply, err := m.call(&pb.Request{Kind: &pb.Request_RunModule{RunModule: run}}, nil, 1)
	m.GlobalsChanged() // whatever happened, the pass has had its way with the plugin's copy
	if err != nil {
		return Result{}, Tally{}, err
	}
	return m.result(reply.outcomes[0], func(decoded *ir.Decoded) (func(), error) {
		if decoded.Module == nil {
			return nil, errors.New("the changes lack the module")
		}
		return nil, decoded.Module.Apply(decoded.Bodies, verify.Module)
	}), reply.Tally, nil
}
