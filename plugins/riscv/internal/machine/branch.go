package machine

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/mir"
)

// A Graph is the control-flow graph of a function. Blocks are known by their position in it.
type Graph []Node

// A Node is one block and its edges.
type Node struct {
	*mir.Block
	Succs, Preds []int
	// Branch is the equality test that decides between two successors, or nil.
	Branch *mir.Instruction
	// Equal is the successor that control goes to if Branch finds its operands equal.
	Equal int
	// EnteredMidway is set if control can come from anywhere but the end of a predecessor.
	EnteredMidway bool
}

// NewGraph analyzes the branches of f.
func NewGraph(f *mir.Function) Graph {
	g, positions := make(Graph, len(f.Blocks)), make(map[*mir.Block]int, len(f.Blocks))
	for i, b := range f.Blocks {
		g[i].Block, g[i].EnteredMidway, positions[b] = b, b.HasHiddenEntry(), i
	}
	for i := range g {
		g.findEdges(i, positions)
		for _, succ := range g[i].Succs {
			g[succ].Preds = append(g[succ].Preds, i)
		}
	}
	return g
}

func (g Graph) findEdges(i int, positions map[*mir.Block]int) {
	n := &g[i]
	body, branches := splitBranches(n.Instructions)
	named := targets(body, positions)
	for _, target := range named {
		g[target].EnteredMidway = true
	}
	ends := targets(branches, positions)
	fallsThrough := i+1 < len(g) && !endsInBarrier(n.Instructions)
	if fallsThrough {
		ends = append(ends, i+1)
	}

	if n.Successors == nil {
		n.Succs = slices.Concat(named, ends)
	}
	for _, succ := range n.Successors {
		n.Succs = append(n.Succs, positions[succ.Block])
	}
	if len(ends) != 2 || ends[0] == ends[1] || len(branches) == 0 {
		return
	}
	switch branches[0].Opcode {
	case "BEQ", "BEQI", "QC_BEQI", "QC_E_BEQI", "NDS_BEQC", "CV_BEQIMM":
		n.Branch, n.Equal = branches[0], ends[0]
	case "BNE", "BNEI", "QC_BNEI", "QC_E_BNEI", "NDS_BNEC", "CV_BNEIMM":
		n.Branch, n.Equal = branches[0], ends[1]
	}
}

// splitBranches cuts off the direct branches that a block ends in, which write no register.
func splitBranches(code []*mir.Instruction) (body, branches []*mir.Instruction) {
	start := len(code)
	for i := len(code) - 1; i >= 0 && (code[i].IsDebug() || isDirectBranch(code[i])); i-- {
		if !code[i].IsDebug() {
			start = i
		}
	}
	return code[:start], code[start:]
}

func isDirectBranch(in *mir.Instruction) bool {
	return len(in.Bundled) == 0 && in.Opcode != "INLINEASM_BR" && Writes(in) == 0 &&
		slices.ContainsFunc(in.Operands, func(o mir.Operand) bool { return o.Kind == mir.BlockOperand })
}

// targets returns the blocks that the instructions name.
func targets(code []*mir.Instruction, positions map[*mir.Block]int) (named []int) {
	for _, outer := range code {
		for in := range outer.WithBundled() {
			for i := range in.Operands {
				if o := &in.Operands[i]; o.Kind == mir.BlockOperand && in.Opcode != "PHI" {
					named = append(named, positions[o.Block])
				}
			}
		}
	}
	return named
}

// endsInBarrier reports whether control cannot fall off the end of a block.
func endsInBarrier(code []*mir.Instruction) bool {
	for _, in := range slices.Backward(code) {
		if !in.IsDebug() {
			return slices.ContainsFunc([]string{"PseudoBR", "PseudoJump", "PseudoRET", "PseudoTAIL", "MRET", "SRET"},
				func(prefix string) bool { return strings.HasPrefix(in.Opcode, prefix) })
		}
	}
	return false
}
