// Package flowgraph draws control-flow graphs of both levels of IR, with their
// loops marked. It writes Graphviz's language, and runs Graphviz for layouts.
package flowgraph

import (
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/mir"
)

// A Graph is the control flow of a function. It holds nothing of the function itself.
type Graph struct {
	Blocks []Block `json:"blocks"` // the entry first
	Loops  []Loop  `json:"loops"`  // each after the loop around it
}

// A Block is a basic block.
type Block struct {
	Name string `json:"name"`
	// Size is the number of its instructions, apart from debug info.
	Size int `json:"size"`
	// Code is the text of those instructions, if it was asked for.
	Code  []string `json:"-"`
	Succs []Edge   `json:"succs,omitempty"`
	// Loop is the index of the innermost loop that it is in, or [NoLoop].
	Loop int `json:"-"`
}

// An Edge leads to the block with the index To.
type Edge struct {
	To    int    `json:"to"`
	Label string `json:"label,omitempty"`
}

// A Loop is a natural loop.
type Loop struct {
	Header int `json:"header"` // a block
	Parent int `json:"-"`      // a loop, or [NoLoop]
}

// NoLoop stands for the function outside all loops.
const NoLoop = -1

// Of returns the graph of f, with the code of its blocks if asked.
func Of(f *ir.Function, withCode bool) *Graph {
	var printer ir.Printer
	index := indexBlocks(f)
	g := new(Graph)
	for b := range f.Blocks() {
		block := Block{Name: strings.TrimPrefix(printer.Operand(b), "%"), Loop: NoLoop}
		for in := range b.Instructions() {
			if block.Size++; withCode {
				block.Code = append(block.Code, printer.Instruction(in))
			}
		}
		exit := b.Terminator()
		for i := range exit.NumSuccs() {
			block.Succs = append(block.Succs, Edge{index[exit.Succ(i).ID()], edgeLabel(&printer, exit, i)})
		}
		g.Blocks = append(g.Blocks, block)
	}
	g.markLoops(f)
	return g
}

// indexBlocks returns the position of each block, by its ID.
func indexBlocks(f *ir.Function) []int {
	index, next := make([]int, f.NumBlockIDs()), 0
	for b := range f.Blocks() {
		index[b.ID()] = next
		next++
	}
	return index
}

func edgeLabel(printer *ir.Printer, exit *ir.Instruction, i int) string {
	switch {
	case exit.IsCondBr():
		return []string{"T", "F"}[i]
	case exit.Op() == ir.Invoke && i == 1:
		return "unwind"
	case exit.Op() == ir.Switch && i == 0:
		return "default"
	case exit.Op() == ir.Switch:
		value, _ := exit.Case(i - 1)
		return printer.Operand(value)
	}
	return ""
}

// OfMachine is [Of] for the text of a machine function, which must have been checked.
func OfMachine(text string, withCode bool) *Graph {
	f, err := mir.ParseFunction(text)
	if err != nil {
		panic(err)
	}
	index := map[*mir.Block]int{}
	g := &Graph{Blocks: make([]Block, len(f.Blocks))}
	for i, b := range f.Blocks {
		index[b], g.Blocks[i] = i, Block{Name: strings.TrimPrefix(b.String(), "%"), Loop: NoLoop}
	}
	for b, in := range f.Instructions() {
		if block := &g.Blocks[index[b]]; !in.IsDebug() {
			if block.Size++; withCode {
				block.Code = append(block.Code, in.String())
			}
		}
	}
	for i, b := range f.Blocks {
		for _, succ := range machineSuccessors(b) {
			g.Blocks[i].Succs = append(g.Blocks[i].Succs, Edge{To: index[succ]})
		}
	}
	g.markMachineLoops()
	return g
}

// machineSuccessors goes by the branches of a block that lists none. Only the target knows whether it also falls through.
func machineSuccessors(b *mir.Block) (succs []*mir.Block) {
	for _, succ := range b.Successors {
		succs = append(succs, succ.Block)
	}
	if b.Successors != nil {
		return succs
	}
	for _, in := range b.Instructions {
		for _, operand := range in.Operands {
			if operand.Kind == mir.BlockOperand && !strings.HasSuffix(in.Opcode, "PHI") {
				succs = append(succs, operand.Block)
			}
		}
	}
	return succs
}

// Size returns the number of instructions.
func (g *Graph) Size() (size int) {
	for _, b := range g.Blocks {
		size += b.Size
	}
	return size
}

// isBackEdge reports whether an edge leads to the header of a loop from inside it.
func (g *Graph) isBackEdge(from, to int) bool {
	target := g.Blocks[to].Loop
	if target == NoLoop || g.Loops[target].Header != to {
		return false
	}
	loop := g.Blocks[from].Loop
	for loop > target {
		loop = g.Loops[loop].Parent
	}
	return loop == target
}
