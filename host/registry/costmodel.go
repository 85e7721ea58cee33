package registry

import (
	"fmt"
	"slices"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A CostModel is a cost model and the plugin that provides it.
type CostModel struct {
	*pb.CostModel
	Plugin *Plugin
}

// QualifiedName returns the name that tells m from a namesake in another plugin.
func (m CostModel) QualifiedName() string { return m.Plugin.Name() + "." + m.GetName() }

// CostModel finds the cost model that a setting names, alone or as plugin.model.
func (r *Registry) CostModel(name config.Setting) (CostModel, error) {
	var found []CostModel
	var known []string
	for _, plugin := range r.plugins {
		for _, offered := range plugin.Manifest.GetCostModels() {
			model := CostModel{offered, plugin}
			if known = append(known, model.GetName()); name.Value == model.GetName() || name.Value == model.QualifiedName() {
				found = append(found, model)
			}
		}
	}
	if len(found) == 0 {
		return CostModel{}, name.Origin.Errorf("unknown cost model %q%s", name.Value, config.DidYouMean(name.Value, known))
	}
	precedence := r.For(name.Origin).precedence
	slices.SortStableFunc(found, func(a, b CostModel) int { return precedence(b.Plugin) - precedence(a.Plugin) })
	if len(found) > 1 && precedence(found[0].Plugin) == precedence(found[1].Plugin) {
		return CostModel{}, name.Origin.Errorf("more than one plugin has a cost model %q; write %s or %s",
			name.Value, found[0].QualifiedName(), found[1].QualifiedName())
	}
	return found[0], nil
}

// A CostError is a cost model that did not answer: it panicked or answered nonsense, or its plugin crashed or hung.
type CostError struct {
	Model CostModel
	Err   error
}

func (e *CostError) Error() string {
	return fmt.Sprintf("plugin %s failed in cost model %s: %v", e.Model.Plugin.Name(), e.Model.GetName(), e.Err)
}

func (e *CostError) Unwrap() error { return e.Err }

// Ask passes queries to the model's plugin, which it starts if need be. Any error is a [*CostError],
// after which the next call gets a new process.
func (m CostModel) Ask(ask *pb.AskCosts) (*pb.Costs, error) {
	client, err := m.Plugin.Client()
	if err != nil {
		return nil, &CostError{m, err}
	}
	costs, err := client.AskCosts(m.GetName(), ask)
	if err != nil {
		m.Plugin.Abandon(client)
		return nil, &CostError{m, err}
	}
	return costs, nil
}
