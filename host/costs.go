package host

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// CostModel returns the cost model for a triple.
func (h *Host) CostModel(triple string) (registry.CostModel, error) {
	target, err := h.config.Target(triple)
	if err != nil {
		return registry.CostModel{}, err
	}
	return h.plugins.CostModel(h.costModelName(target))
}

func (h *Host) costModelName(target *config.Target) config.Setting {
	if h.config.CostModel.IsSet() {
		return h.config.CostModel
	}
	return target.CostModel
}

// costModelFor checks the name of a target's cost model. A default one may have
// left with an unbundled plugin, which is no fault unless the plan needs it.
func (h *Host) costModelFor(target *config.Target, plan manager.Plan) (registry.CostModel, error) {
	name := h.costModelName(target)
	if name.Origin.Layer == config.Defaults && !plan.UsesCosts() {
		return registry.CostModel{}, nil
	}
	return h.plugins.CostModel(name)
}

// passOptions returns the options that the configuration gives to passes, -cost-kind among them.
func (h *Host) passOptions(target *config.Target) map[string]map[string]config.Setting {
	const printer = "print<cost-model>"
	if _, err := h.plugins.Lookup(printer); err != nil || !h.config.CostKind.IsSet() {
		return target.Options
	}
	options := map[string]map[string]config.Setting{}
	maps.Copy(options, target.Options)
	options[printer] = map[string]config.Setting{"kind": h.config.CostKind}
	return options
}

// A FunctionCost is the sum of the costs of a function's instructions, each counted once, in every kind.
type FunctionCost struct {
	Function *ir.Global
	Total    tti.Costs
}

// Costs returns the cost of each function that m defines, in order, under the cost model for m's triple.
func (h *Host) Costs(m *ir.Module) ([]FunctionCost, error) {
	return h.CostsOf(m, slices.Collect(m.Definitions()))
}

// CostsOf is like Costs, for some of m's definitions. Nothing may change them meanwhile.
func (h *Host) CostsOf(m *ir.Module, functions []*ir.Global) ([]FunctionCost, error) {
	model, err := h.CostModel(m.Triple)
	if err != nil {
		return nil, err
	}
	costs := make([]FunctionCost, len(functions))
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0) + 1) // one more, to work while another waits for the model
	for i, g := range functions {
		if failed.Err() != nil {
			break
		}
		group.Go(func() (err error) {
			costs[i], err = h.functionCost(model, g)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return costs, nil
}

func (h *Host) functionCost(model registry.CostModel, g *ir.Global) (FunctionCost, error) {
	f := g.Open()
	defer f.Discard()
	table := h.costs.Table(model.QualifiedName(), tti.SubtargetOf(g, h.config.CPU, h.config.Features))
	inquiry := table.Inquire(model.Ask)
	each := inquiry.AddFunction(f)
	if err := inquiry.Finish(); err != nil {
		return FunctionCost{}, err
	}
	cost := FunctionCost{Function: g}
	for _, costs := range each {
		cost.Total = cost.Total.Plus(costs)
	}
	return cost, nil
}
