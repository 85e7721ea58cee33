package sdk

import (
	"fmt"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Cost returns what some instructions of one function cost together, according to the
// target's cost model. They need not be in a block, so a pass can price code before it commits to it.
//
// The pass must declare UsesCosts. Answers are cached, and what is new in one call
// makes one trip to the model's process. If the model fails, the pass is stopped by a panic.
func (p *Pass) Cost(kind tti.Kind, instructions ...*ir.Instruction) tti.Cost {
	total := tti.Free
	for _, costs := range p.Costs(instructions...) {
		total = total.Plus(costs[kind])
	}
	return total
}

// Costs is like [Pass.Cost], but returns each instruction's cost, in every kind.
func (p *Pass) Costs(instructions ...*ir.Instruction) []tti.Costs {
	if len(instructions) == 0 {
		return nil
	}
	return mustAnswer(p.costs.tableFor(instructions[0].Function()).LookupInstructions(p.costs.ask, instructions))
}

// QueryCosts is like [Pass.Costs] for operations that are no instructions, were they in f.
func (p *Pass) QueryCosts(f *ir.Function, queries ...*tti.Query) []tti.Costs {
	for _, query := range queries {
		if err := query.Check(); err != nil { // or the model would get the blame
			panic(err)
		}
	}
	return mustAnswer(p.costs.tableFor(f).Lookup(p.costs.ask, len(queries), func(i int) *tti.Query { return queries[i] }))
}

func mustAnswer(costs []tti.Costs, err error) []tti.Costs {
	if err != nil {
		panic(fmt.Errorf("asking for costs: %w", err))
	}
	return costs
}

// A costAsker is a pass's way to the cost model.
type costAsker struct {
	session *session
	module  uint32
	target  *pb.Target

	// Feature strings are long, and most functions have the attributes of the one before.
	attrs *ir.AttrSet
	table *wire.CostTable
}

func (s *session) newCostAsker(module uint32, target *pb.Target) *costAsker {
	return &costAsker{session: s, module: module, target: target}
}

func (a *costAsker) tableFor(f *ir.Function) *wire.CostTable {
	if a == nil {
		panic("a pass that asks for costs must declare UsesCosts")
	}
	if attrs := f.Attrs.Function(); a.table == nil || attrs != a.attrs {
		subtarget := tti.SubtargetOf(f.Global, a.target.GetCpu(), a.target.GetFeatures())
		a.attrs, a.table = attrs, a.session.costs.Table(a.target.GetCostModel(), subtarget)
	}
	return a.table
}

func (a *costAsker) ask(ask *pb.AskCosts) (*pb.Costs, error) {
	return a.session.conn.AskCosts(a.module, ask)
}
