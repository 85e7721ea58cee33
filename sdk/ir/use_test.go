package ir_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

// TestUseListsFollowRandomEdits compares the lists with a count of the operands, wherever in the edits they are first built.
func TestUseListsFollowRandomEdits(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		f := newFunction()
		block, arg := f.AddBlock("entry"), f.Args()[0]
		phi := ir.AtEnd(block).Phi(arg.Type())
		values := []ir.Local{arg, phi}
		pick := func() ir.Local { return values[rng.IntN(len(values))] }
		for range 40 {
			switch in := ir.AsOp(pick(), ir.Add); {
			case in == nil:
				values = append(values, ir.AtEnd(block).Binary(ir.Add, pick(), pick()))
				phi.AddIncoming(pick(), block)
			case rng.IntN(3) == 0:
				in.SetOperand(rng.IntN(2), pick())
			case rng.IntN(2) == 0 && phi.NumIncoming() > 0:
				phi.RemoveIncoming(rng.IntN(phi.NumIncoming()))
			default:
				values = slices.DeleteFunc(values, func(v ir.Local) bool { return v == in })
				in.ReplaceAllUsesWith(pick())
				in.Erase()
			}
		}

		want := map[ir.Value]int{}
		for in := range f.Instructions() {
			for _, v := range in.Operands() {
				want[v]++
			}
		}
		for _, v := range values {
			uses := slices.Collect(v.Uses())
			if len(uses) != want[v] || slices.ContainsFunc(uses, func(u *ir.Use) bool { return u.Value() != v }) {
				t.Fatalf("seed %d: a value has %d uses in its list and %d in the code", seed, len(uses), want[v])
			}
		}
		if err := f.Close(); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func TestWalkSurvivesErasingAhead(t *testing.T) {
	f := newFunction()
	defer f.Discard()
	b := ir.AtEnd(f.AddBlock("entry"))
	for _, name := range []string{"a", "b", "c", "d"} {
		b.Freeze(f.Args()[0]).Named(name)
	}
	var visited []string
	for in := range f.Instructions() {
		if visited = append(visited, in.Name()); in.Name() == "a" {
			in.Next().Erase()
			in.Next().Erase()
			in.Erase()
		}
	}
	if want := []string{"a", "d"}; !slices.Equal(visited, want) {
		t.Errorf("visited %v, want %v", visited, want)
	}
}

func TestCloseRefusesAnErasedOperand(t *testing.T) {
	f := newFunction()
	b := ir.AtEnd(f.AddBlock("entry"))
	gone := b.Freeze(f.Args()[0]).Named("gone")
	b.Freeze(gone)
	b.Ret()
	gone.Erase()
	if err := f.Close(); err == nil || !strings.Contains(err.Error(), "%gone") {
		t.Errorf("Close returned %v, want an error that names %%gone", err)
	}
	if f.HasBody() {
		t.Error("the broken body was stored")
	}
}

func TestNewNamesGiveWayToOldOnes(t *testing.T) {
	f := newFunction()
	b := ir.AtEnd(f.AddBlock("entry"))
	b.Freeze(f.Args()[0]).Named("x")
	b.Freeze(f.Args()[0]).Named("x1")
	b.Ret()
	if err := f.Close(); err != nil {
		t.Fatal(err)
	}

	f = f.Open()
	defer f.Discard()
	ir.AtStart(f.Entry()).Freeze(f.Args()[0]).Named("x")
	f.UniqueNames()
	var names []string
	for in := range f.Instructions() {
		names = append(names, in.Name())
	}
	if want := []string{"x2", "x", "x1", ""}; !slices.Equal(names, want) {
		t.Errorf("the names are %q, want %q", names, want)
	}
}
