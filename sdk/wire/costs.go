package wire

import (
	"fmt"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A CostSource is the next stop on the way from a pass to a cost model.
type CostSource func(*pb.AskCosts) (*pb.Costs, error)

// AskCosts sends queries to the other side, and returns an answer that is well formed.
func (c *Conn) AskCosts(module uint32, ask *pb.AskCosts) (*pb.Costs, error) {
	reply, err := c.Call(module, &pb.Request{Kind: &pb.Request_AskCosts{AskCosts: ask}}, nil)
	if err != nil {
		return nil, err
	}
	answer := reply.GetResponse().GetCosts()
	if got, want := len(answer.GetCosts()), int(tti.NumKinds)*len(ask.GetQueries()); got != want {
		return nil, fmt.Errorf("it returned %d costs, not %d", got, want)
	}
	return answer, nil
}

// ServeCosts answers an AskCosts request from a source.
func (c *Conn) ServeCosts(request Message, source CostSource) {
	if costs, err := source(request.GetRequest().GetAskCosts()); err != nil {
		c.Refuse(request, err)
	} else {
		c.Reply(request, &pb.Response{Kind: &pb.Response_Costs{Costs: costs}}, nil)
	}
}

// AskCosts asks one of the plugin's cost models.
func (c *Client) AskCosts(model string, ask *pb.AskCosts) (*pb.Costs, error) {
	return c.conn.AskCosts(0, &pb.AskCosts{Model: model, Subtarget: ask.GetSubtarget(), Queries: ask.GetQueries()})
}

func subtargetToProto(s tti.Subtarget) *pb.Subtarget {
	return &pb.Subtarget{
		Triple: []byte(s.Triple), Cpu: []byte(s.CPU), TuneCpu: []byte(s.TuneCPU), Features: []byte(s.Features),
		DataLayout: []byte(s.DataLayout), MinVscale: s.MinVScale, MaxVscale: s.MaxVScale,
	}
}

// SubtargetFromProto returns the subtarget in a message.
func SubtargetFromProto(s *pb.Subtarget) tti.Subtarget {
	return tti.Subtarget{
		Triple: string(s.GetTriple()), CPU: string(s.GetCpu()), TuneCPU: string(s.GetTuneCpu()), Features: string(s.GetFeatures()),
		DataLayout: string(s.GetDataLayout()), MinVScale: s.GetMinVscale(), MaxVScale: s.GetMaxVscale(),
	}
}

// A CostCache keeps the answers that an asker has had, across functions and modules.
// It is safe for concurrent use. The zero CostCache is empty.
type CostCache struct {
	mu     sync.Mutex
	tables map[costKey]*CostTable
}

type costKey struct {
	model     string
	subtarget tti.Subtarget
}

// Table returns the answers of one model for one subtarget.
func (c *CostCache) Table(model string, subtarget tti.Subtarget) *CostTable {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tables == nil {
		c.tables = map[costKey]*CostTable{}
	}
	key := costKey{model, subtarget}
	if c.tables[key] == nil {
		c.tables[key] = &CostTable{subtarget: subtargetToProto(subtarget), known: map[string]tti.Costs{}}
	}
	return c.tables[key]
}

// A CostTable is a part of a [CostCache].
type CostTable struct {
	subtarget *pb.Subtarget

	mu    sync.RWMutex
	known map[string]tti.Costs // by encoded query
}

// maxAskBytes keeps each request quick to answer, however large the function.
const maxAskBytes = 256 << 10

// Lookup returns the costs of n queries, and asks source about the new ones together.
// What query returns need only last until its next call.
func (t *CostTable) Lookup(source CostSource, n int, query func(i int) *tti.Query) ([]tti.Costs, error) {
	costs := make([]tti.Costs, n)
	var key []byte
	var missing missingCosts
	for i := range n {
		key = query(i).Append(key[:0])
		var ok bool
		if costs[i], ok = t.get(key); !ok {
			missing.add(key, &costs[i])
		}
		if missing.bytes >= maxAskBytes || missing.bytes > 0 && i == n-1 {
			if err := t.fetch(source, missing); err != nil {
				return nil, err
			}
			missing = missingCosts{}
		}
	}
	return costs, nil
}

func (t *CostTable) get(key []byte) (tti.Costs, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	costs, ok := t.known[string(key)]
	return costs, ok
}

// missingCosts are distinct queries, and the places that wait for the answer to each.
type missingCosts struct {
	queries [][]byte
	bytes   int
	waiting map[string][]*tti.Costs
}

func (m *missingCosts) add(key []byte, into *tti.Costs) {
	if m.waiting == nil {
		m.waiting = map[string][]*tti.Costs{}
	}
	query := string(key)
	if m.waiting[query] == nil {
		m.queries, m.bytes = append(m.queries, []byte(query)), m.bytes+len(query)
	}
	m.waiting[query] = append(m.waiting[query], into)
}

func (t *CostTable) fetch(source CostSource, missing missingCosts) error {
	answer, err := source(&pb.AskCosts{Subtarget: t.subtarget, Queries: missing.queries})
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, query := range missing.queries {
		var costs tti.Costs
		for kind := range costs {
			costs[kind] = tti.Cost(answer.GetCosts()[i*len(costs)+kind])
		}
		t.known[string(query)] = costs
		for _, into := range missing.waiting[string(query)] {
			*into = costs
		}
	}
	return nil
}

// LookupInstructions is Lookup for the queries that describe instructions.
func (t *CostTable) LookupInstructions(source CostSource, instructions []*ir.Instruction) ([]tti.Costs, error) {
	var query tti.Query
	return t.Lookup(source, len(instructions), func(i int) *tti.Query {
		query.Describe(instructions[i])
		return &query
	})
}
