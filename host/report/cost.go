package report

import (
	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// A costBook keeps the latest cost of each function. The nil costBook knows none.
type costBook struct {
	host     *host.Host
	kind     tti.Kind
	reporter *remark.Reporter
	costs    map[*ir.Global]*tti.Cost // nil once the model has failed
}

func newCostBook(h *host.Host, reporter *remark.Reporter) *costBook {
	kind, _ := tti.LookupKind(h.Config().CostKind.Value) // throughput by default
	return &costBook{h, kind, reporter, map[*ir.Global]*tti.Cost{}}
}

// update asks for the costs of functions as they now are. A model that fails does not fail the run.
func (b *costBook) update(code manager.View, functions []manager.Version) {
	if b == nil || b.costs == nil || len(functions) == 0 {
		return
	}
	globals := make([]*ir.Global, len(functions))
	for i, f := range functions {
		globals[i] = f.IR
	}
	totals, err := b.host.CostsOf(code.Module, globals)
	if err != nil {
		b.costs = nil
		b.reporter.Warnf(code.Name, "the report will lack costs: %v", err)
	}
	for _, total := range totals {
		b.costs[total.Function] = &total.Total[b.kind]
	}
}

func (b *costBook) of(f manager.Version) *tti.Cost {
	if b == nil {
		return nil
	}
	return b.costs[f.IR]
}
