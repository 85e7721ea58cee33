package ir_test

import (
	"math/rand/v2"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

// newFunction starts the body of void @f(i32).
func newFunction() *ir.Function {
	m := ir.NewModule()
	return m.AddGlobal(ir.GlobalFunction, "f", ir.FunctionOf(m.Void(), []*ir.Type{m.Int(32)}, false), 0).Define()
}

// randomGraph gives f blocks that switch to up to three others each, and never to the entry.
func randomGraph(f *ir.Function, rng *rand.Rand) []*ir.Block {
	blocks := make([]*ir.Block, 2+rng.IntN(14))
	for i := range blocks {
		blocks[i] = f.AddBlock("")
	}
	pick := func() *ir.Block { return blocks[1+rng.IntN(len(blocks)-1)] }
	for _, b := range blocks {
		term := ir.AtEnd(b).New(ir.Switch, f.Module().Void(), f.Args()[0], pick())
		for i := range rng.IntN(3) {
			term.AddOperands(ir.ConstInt(f.Args()[0].Type(), int64(i)), pick())
		}
	}
	return blocks
}

// reachableWithout returns the blocks that paths from the entry reach when they avoid one.
func reachableWithout(f *ir.Function, avoided *ir.Block) map[*ir.Block]bool {
	seen := map[*ir.Block]bool{}
	var visit func(b *ir.Block)
	visit = func(b *ir.Block) {
		if b != avoided && !seen[b] {
			seen[b] = true
			for succ := range b.Succs() {
				visit(succ)
			}
		}
	}
	visit(f.Entry())
	return seen
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	for seed := range uint64(2000) {
		f := newFunction()
		blocks := randomGraph(f, rand.New(rand.NewPCG(seed, 0)))
		tree := f.Dominators()
		for _, a := range blocks {
			reached := reachableWithout(f, a)
			for _, b := range blocks {
				if got, want := tree.Dominates(a, b), !reached[b]; got != want {
					t.Fatalf("seed %d: Dominates(%d, %d) = %v, want %v", seed, a.ID(), b.ID(), got, want)
				}
			}
		}
		if got, want := len(tree.ReversePostorder()), len(reachableWithout(f, nil)); got != want {
			t.Fatalf("seed %d: the order has %d blocks, want %d", seed, got, want)
		}
		f.Discard()
	}
}

func TestDominatorsFollowEdits(t *testing.T) {
	f := newFunction()
	defer f.Discard()
	entry, middle, exit := f.AddBlock("entry"), f.AddBlock("middle"), f.AddBlock("exit")
	branch := ir.AtEnd(entry).Br(middle)
	ir.AtEnd(middle).Br(exit)
	ir.AtEnd(exit).Ret()

	before := f.Dominators()
	branch.SetSucc(0, exit)
	if got := f.Dominators().Idom(exit); got != entry {
		t.Errorf("after the edit, exit's dominator is %s, want entry", got.Name())
	}
	if got := before.Idom(exit); got != middle {
		t.Errorf("in the old tree, exit's dominator is %s, want middle", got.Name())
	}
}
