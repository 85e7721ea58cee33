package sdk

import "github.com/passhost/passhost/sdk/wire/pb"

// A TargetDefinition tells the host what to do with the modules of some triples.
// Users can override each part under `targets` in their configuration.
type TargetDefinition struct {
	Name string
	// Triples are patterns in which * stands for any text.
	Triples []string
	// Pipeline and MachinePipeline are the default passes, written as for -passes.
	// A name in them means this plugin's pass if it has one, and otherwise a bundled one.
	Pipeline, MachinePipeline string
	// CostModel names the cost model that passes consult; by default the generic one.
	CostModel string
	// DataLayout is given to a module that states none.
	DataLayout string
}

func (t TargetDefinition) describe() *pb.TargetDefinition {
	return &pb.TargetDefinition{
		Name: t.Name, Triples: t.Triples, Pipeline: t.Pipeline, MachinePipeline: t.MachinePipeline,
		CostModel: t.CostModel, DataLayout: t.DataLayout,
	}
}
