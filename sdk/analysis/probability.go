package analysis

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// The weights that an edge has when the branch carries none.
const (
	coldWeight   = 1
	exitWeight   = 64
	normalWeight = 31 * exitWeight // so a loop is taken to run 32 times
)

// BranchProbabilities estimates how often each edge of a function is taken.
//
// A branch's own weights decide, where it has them. Otherwise an edge is very
// unlikely if it leads only to cold or noreturn calls, to exception handlers or
// to unreachable, and unlikely if it leaves a loop.
type BranchProbabilities struct {
	nest *LoopNest
	cold []bool // by block ID
}

// Probabilities estimates the branches of f, whose loops are nest.
func Probabilities(f *ir.Function, nest *LoopNest) *BranchProbabilities {
	p := &BranchProbabilities{nest, make([]bool, f.NumBlockIDs())}
	for _, b := range slices.Backward(f.Dominators().ReversePostorder()) {
		p.cold[b.ID()] = p.leadsOnlyToCold(b) || isCold(b)
	}
	return p
}

func (p *BranchProbabilities) leadsOnlyToCold(b *ir.Block) bool {
	for succ := range b.Succs() {
		if !p.IsCold(succ) {
			return false
		}
	}
	return b.Terminator().NumSuccs() > 0
}

func isCold(b *ir.Block) bool {
	if b.IsPad() || b.Terminator().Op() == ir.Unreachable {
		return true
	}
	for in := range b.Instructions() {
		if in.Op().IsCall() && (in.HasAttr(ir.AttrCold) || in.HasAttr(ir.AttrNoReturn) || in.IntrinsicName() == "llvm.experimental.deoptimize") {
			return true
		}
	}
	return false
}

// IsCold reports whether b is expected to run hardly ever.
func (p *BranchProbabilities) IsCold(b *ir.Block) bool { return b.ID() < len(p.cold) && p.cold[b.ID()] }

// Of returns the probability of each edge of a terminator, and whether they come from its own weights.
func (p *BranchProbabilities) Of(term *ir.Instruction) (edges []float64, weighted bool) {
	edges = branchWeights(term)
	if weighted = edges != nil; !weighted {
		edges = p.estimate(term)
	}
	total := 0.0
	for _, weight := range edges {
		total += weight
	}
	for i := range edges {
		edges[i] /= total
	}
	return edges, weighted
}

func (p *BranchProbabilities) estimate(term *ir.Instruction) (weights []float64) {
	l := p.nest.LoopOf(term.Block())
	for succ := range term.Block().Succs() {
		switch {
		case p.IsCold(succ):
			weights = append(weights, coldWeight)
		case l != nil && !l.Contains(succ):
			weights = append(weights, exitWeight)
		default:
			weights = append(weights, normalWeight)
		}
	}
	return weights
}

// branchWeights returns the !prof weights of term, or nil if it has no usable ones.
func branchWeights(term *ir.Instruction) (weights []float64) {
	prof := term.Metadata("prof")
	if prof == nil || prof.Operand(0).Text() != "branch_weights" {
		return nil
	}
	for _, operand := range prof.Operands() {
		if c := operand.Constant(); c != nil && c.Kind() == ir.IntConst {
			weights = append(weights, float64(c.Bits().Uint64()))
		}
	}
	if len(weights) == 0 || len(weights) != term.NumSuccs() || slices.Max(weights) == 0 {
		return nil
	}
	return weights
}
