package transform_test

import (
	"slices"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/sdk/transform"
)

func TestSplitEdge(t *testing.T) {
	passtest.Golden(t, "testdata/split-edges", &sdk.FunctionPass{Name: "split-edges", Run: func(_ *sdk.Pass, f *ir.Function) error {
		for _, b := range slices.Collect(f.Blocks()) {
			for i := range b.Terminator().NumSuccs() {
				transform.SplitEdge(b.Terminator(), i, "edge")
			}
		}
		return nil
	}})
}

func TestSplitBlock(t *testing.T) {
	passtest.Golden(t, "testdata/split-blocks", &sdk.FunctionPass{Name: "split-blocks", Run: func(_ *sdk.Pass, f *ir.Function) error {
		for _, in := range slices.Collect(f.Instructions()) {
			if in.Name() == "here" {
				transform.SplitBlock(in, "tail")
			}
		}
		return nil
	}})
}
