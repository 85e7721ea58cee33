package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/costtable"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/tti"
)

const costUsage = `Usage: passhost cost [flags] [file]

Adds up the costs of each function's instructions, after the passes of -passes if it is given.
Any -vs- flag shows the totals under a second setting beside those under the first.`

func printCosts(ctx context.Context, args []string) error {
	f := newFlags(costUsage)
	f.sources.Flags = []config.Flag{{Name: "-passes", Key: "passes"}} // not the target's pipeline
	var versus []config.Flag
	for name, key := range map[string]string{"mtriple": "triple", "mcpu": "cpu", "mattr": "features", "cost-model": "cost_model", "passes": "passes"} {
		f.Func("vs-"+name, "compare with this `value` of -"+name, func(value string) error {
			versus = append(versus, config.Flag{Name: "-vs-" + name, Key: key, Value: value})
			return nil
		})
	}
	inputs, err := f.parse(args)
	if err != nil {
		return err
	} else if len(inputs) > 1 {
		return fmt.Errorf("passhost cost reads one file, not %s and %s", inputs[0], inputs[1])
	}
	input := append(inputs, host.Stdin)[0]
	tuneHeap(input)
	name, source, err := host.Load(input)
	if err != nil {
		return err
	}
	settings := [][]config.Flag{f.sources.Flags}
	if versus != nil {
		settings = append(settings, slices.Concat(f.sources.Flags, versus))
	}
	var table costtable.Table
	for _, f.sources.Flags = range settings {
		if err := f.addCosts(ctx, &table, name, source); err != nil {
			return err
		}
	}
	return table.Write(os.Stdout)
}

// addCosts adds to the table what a module costs under the configuration that the flags select.
func (f *flags) addCosts(ctx context.Context, table *costtable.Table, name string, source []byte) error {
	h, cfg, err := f.newHost(ctx, &remark.Reporter{Stderr: os.Stderr})
	if err != nil {
		return err
	}
	defer h.Close()
	m, err := h.Read(name, source)
	if err != nil {
		return err
	}
	if m, err = h.Run(m); err != nil {
		return err
	}
	model, err := h.CostModel(m.Triple)
	if err != nil {
		return err
	}
	setting := fmt.Sprintf("cost model %s, for %s", model.GetName(), cmp.Or(m.Triple, "no triple"))
	for _, flag := range [][2]string{{"mcpu", cfg.CPU}, {"mattr", cfg.Features}, {"passes", cfg.Passes.Value}} {
		if flag[1] != "" {
			setting += fmt.Sprintf(" -%s=%s", flag[0], flag[1])
		}
	}
	if kind, one := tti.LookupKind(cfg.CostKind.Value); one {
		table.Kinds = []tti.Kind{kind}
	}
	costs, err := h.Costs(m)
	table.Add(setting, costs)
	return err
}
