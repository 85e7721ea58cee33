package flowgraph

import (
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
)

// markLoops finds the loops of g in f, which has the same blocks and edges.
func (g *Graph) markLoops(f *ir.Function) {
	position := indexBlocks(f)
	index := map[*analysis.Loop]int{nil: NoLoop}
	for i, loop := range analysis.Loops(f).All() {
		index[loop] = i
		g.Loops = append(g.Loops, Loop{Header: position[loop.Header.ID()], Parent: index[loop.Parent]})
		for _, b := range loop.OwnBlocks() {
			g.Blocks[position[b.ID()]].Loop = i
		}
	}
}

// markMachineLoops copies the edges into a function of IR, which is what the analysis takes.
func (g *Graph) markMachineLoops() {
	if len(g.Blocks) == 0 {
		return
	}
	m := ir.NewModule()
	f := m.Declare("edges", ir.FunctionOf(m.Void(), nil, false), nil).Define()
	defer f.Discard()
	blocks := make([]*ir.Block, len(g.Blocks))
	for i := range blocks {
		blocks[i] = f.AddBlock("")
	}
	for i, b := range g.Blocks {
		operands := []ir.Value{ir.Poison(m.Pointer(0))}
		for _, edge := range b.Succs {
			operands = append(operands, blocks[edge.To])
		}
		blocks[i].Append(f.NewInstruction(ir.IndirectBr, m.Void(), operands...))
	}
	g.markLoops(f)
}
