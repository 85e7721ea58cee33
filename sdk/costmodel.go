package sdk

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A CostModel tells the passes of every plugin what instructions cost. A target
// chooses it by name, in the configuration or in a [TargetDefinition].
type CostModel struct {
	Name string
	Doc  string
	// For returns the provider for a subtarget. It is called once for each, and never concurrently.
	// Answers are cached, so a provider must always give the same one to the same query.
	For func(tti.Subtarget) tti.Provider
}

type providerKey struct {
	model     string
	subtarget tti.Subtarget
}

// A provider answers for one model and subtarget.
type provider struct {
	tti.Context
	types *ir.Module // holds those of the queries
}

func (s *session) provider(key providerKey) (*provider, error) {
	s.providing.Lock()
	defer s.providing.Unlock()
	if known := s.providers[key]; known != nil {
		return known, nil
	}
	i := slices.IndexFunc(s.plugin.CostModels, func(model CostModel) bool { return model.Name == key.model })
	if i < 0 {
		return nil, fmt.Errorf("the plugin has no cost model %q", key.model)
	}
	m := ir.NewModule()
	m.Triple, m.DataLayout = key.subtarget.Triple, key.subtarget.DataLayout
	if s.providers == nil {
		s.providers = map[providerKey]*provider{}
	}
	s.providers[key] = &provider{tti.Context{Provider: s.plugin.CostModels[i].For(key.subtarget), Layout: m.Layout()}, m}
	return s.providers[key], nil
}

// provideCosts is the [wire.CostSource] of the plugin's own models.
func (s *session) provideCosts(ask *pb.AskCosts) (_ *pb.Costs, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("panic: %v\n%s", failure, bytes.TrimSpace(debug.Stack()))
		}
	}()
	p, err := s.provider(providerKey{ask.GetModel(), wire.SubtargetFromProto(ask.GetSubtarget())})
	if err != nil {
		return nil, err
	}
	answer := &pb.Costs{Costs: make([]int64, 0, int(tti.NumKinds)*len(ask.GetQueries()))}
	for _, data := range ask.GetQueries() {
		query, err := tti.DecodeQuery(p.types, data)
		if err != nil {
			return nil, err
		}
		for _, cost := range p.Costs(query) {
			answer.Costs = append(answer.Costs, int64(cost))
		}
	}
	return answer, nil
}
