package sdk

import (
	"fmt"
	"slices"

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
	costs, inquiry := make([]tti.Costs, len(instructions)), p.asker().inquire(instructions[0].Function().Global)
	for i, in := range instructions {
		inquiry.AddInstruction(in, &costs[i])
	}
	finish(inquiry)
	return costs
}

// QueryCosts is like [Pass.Costs] for operations that are no instructions, were they in f.
func (p *Pass) QueryCosts(f *ir.Function, queries ...*tti.Query) []tti.Costs {
	costs, inquiry := make([]tti.Costs, len(queries)), p.asker().inquire(f.Global)
	for i, query := range queries {
		if err := query.Check(); err != nil { // or the model would get the blame
			panic(err)
		}
		inquiry.Add(query, &costs[i])
	}
	finish(inquiry)
	return costs
}

// FunctionCosts is like [Pass.Costs] for all of f's [ir.Function.Instructions]. It is for
// a pass that prices every function: one trip also serves those that the pass will get next.
func (p *Pass) FunctionCosts(f *ir.Function) []tti.Costs {
	asker := p.asker()
	if !f.Changed() {
		if costs, ok := asker.priceBatch()[f.Global]; ok {
			return costs
		}
	}
	return p.Costs(slices.Collect(f.Instructions())...)
}

func (p *Pass) asker() *costAsker {
	if p.costs == nil {
		panic("a pass that asks for costs must declare UsesCosts")
	}
	return p.costs
}

func finish(inquiry *wire.Inquiry) {
	if err := inquiry.Finish(); err != nil {
		panic(fmt.Errorf("asking for costs: %w", err))
	}
}

// A costAsker is a pass's way to the cost model.
type costAsker struct {
	session *session
	module  uint32
	target  *pb.Target

	batch  []ir.Definition            // of a function pass
	priced map[*ir.Global][]tti.Costs // the batch's functions as they came, once one is wanted

	// Feature strings are long, and most functions have the attributes of the one before.
	attrs *ir.AttrSet
	table *wire.CostTable
}

func (a *costAsker) tableFor(function *ir.Global) *wire.CostTable {
	if attrs := function.Attrs.Function(); a.table == nil || attrs != a.attrs {
		subtarget := tti.SubtargetOf(function, a.target.GetCpu(), a.target.GetFeatures())
		a.attrs, a.table = attrs, a.session.costs.Table(a.target.GetCostModel(), subtarget)
	}
	return a.table
}

func (a *costAsker) inquire(function *ir.Global) *wire.Inquiry {
	return a.tableFor(function).Inquire(func(ask *pb.AskCosts) (*pb.Costs, error) { return a.session.conn.AskCosts(a.module, ask) })
}

// priceBatch makes one inquiry for each subtarget in the batch.
func (a *costAsker) priceBatch() map[*ir.Global][]tti.Costs {
	if a.priced != nil {
		return a.priced
	}
	priced, inquiries := map[*ir.Global][]tti.Costs{}, map[*wire.CostTable]*wire.Inquiry{}
	for _, definition := range a.batch {
		table := a.tableFor(definition.Global)
		if inquiries[table] == nil {
			inquiries[table] = a.inquire(definition.Global)
		}
		f := definition.Open()
		priced[f.Global] = inquiries[table].AddFunction(f)
		f.Discard()
	}
	for _, inquiry := range inquiries {
		finish(inquiry)
	}
	a.priced = priced
	return priced
}
