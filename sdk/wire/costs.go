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

func (t *CostTable) get(key []byte) (tti.Costs, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	costs, ok := t.known[string(key)]
	return costs, ok
}

// An Inquiry looks up many costs, and gathers those that its table lacks into as few requests as it can.
// The costs are all in place once Finish has succeeded.
type Inquiry struct {
	table  *CostTable
	source CostSource
	err    error

	query tti.Query // scratch
	key   []byte    // scratch

	missing [][]byte
	bytes   int // of missing
	waiting map[string][]*tti.Costs
}

// Inquire starts an inquiry that gets what is new from source.
func (t *CostTable) Inquire(source CostSource) *Inquiry {
	return &Inquiry{table: t, source: source, waiting: map[string][]*tti.Costs{}}
}

// maxAskBytes keeps each request quick to answer, however large the function.
const maxAskBytes = 256 << 10

// Add asks for the costs of a query to be put in a place.
func (q *Inquiry) Add(query *tti.Query, into *tti.Costs) {
	q.key = query.Append(q.key[:0])
	var known bool
	if *into, known = q.table.get(q.key); known || q.err != nil {
		return
	}
	key := string(q.key)
	if q.waiting[key] == nil {
		q.missing, q.bytes = append(q.missing, []byte(key)), q.bytes+len(key)
	}
	if q.waiting[key] = append(q.waiting[key], into); q.bytes >= maxAskBytes {
		q.send()
	}
}

// AddInstruction is Add for the query that describes an instruction.
func (q *Inquiry) AddInstruction(in *ir.Instruction, into *tti.Costs) {
	q.query.Describe(in)
	q.Add(&q.query, into)
}

// AddFunction adds each instruction of f, which may then be closed, and returns the places of their costs.
func (q *Inquiry) AddFunction(f *ir.Function) []tti.Costs {
	costs := make([]tti.Costs, 0, f.NumValueIDs()) // so that it never moves
	for in := range f.Instructions() {
		costs = costs[:len(costs)+1]
		q.AddInstruction(in, &costs[len(costs)-1])
	}
	return costs
}

// Finish waits for the answers that are still missing, and returns the source's error, if it failed.
func (q *Inquiry) Finish() error {
	if len(q.missing) > 0 {
		q.send()
	}
	return q.err
}

func (q *Inquiry) send() {
	queries := q.missing
	q.missing, q.bytes = nil, 0
	defer clear(q.waiting)
	var answer *pb.Costs
	if answer, q.err = q.source(&pb.AskCosts{Subtarget: q.table.subtarget, Queries: queries}); q.err != nil {
		return
	}
	q.table.mu.Lock()
	defer q.table.mu.Unlock()
	for i, query := range queries {
		var costs tti.Costs
		for kind := range costs {
			costs[kind] = tti.Cost(answer.GetCosts()[i*len(costs)+kind])
		}
		q.table.known[string(query)] = costs
		for _, into := range q.waiting[string(query)] {
			*into = costs
		}
	}
}
