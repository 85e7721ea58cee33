package host

import (
	"maps"
	"slices"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/sdk/ir"
)

// CheckConfig returns the first unknown pass, option or cost model that the
// configuration gives for IR. A run checks only the pipeline that it uses.
func (h *Host) CheckConfig() error {
	if _, err := manager.NewPlan(h.config.Passes, h.plugins, h.opt, nil); err != nil {
		return err
	}
	for _, target := range byKey(h.config.Targets) {
		plan, err := manager.NewPlan(target.Pipeline, h.plugins, h.opt, target.Options)
		if err != nil {
			return err
		}
		if _, err := h.costModelFor(target, plan); err != nil {
			return err
		}
	}
	return nil
}

// checkLayouts blames a malformed data layout on the configuration, before the reader can blame the input.
func checkLayouts(c *config.Config) error {
	for _, target := range byKey(c.Targets) {
		for _, layout := range byKey(target.DataLayouts) {
			if layout.Origin.Layer == config.Defaults {
				continue
			}
			if _, err := ir.ParseDataLayout(layout.Value); err != nil {
				return layout.Origin.Errorf("%v", err)
			}
		}
	}
	return nil
}

// byKey returns the values of m in the order of their keys.
func byKey[V any](m map[string]V) []V {
	values := make([]V, 0, len(m))
	for _, key := range slices.Sorted(maps.Keys(m)) {
		values = append(values, m[key])
	}
	return values
}
