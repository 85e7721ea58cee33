package generic

import (
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// loopSimplify gives each loop one way in, one way back, and exits of its own.
//
//	a, b -> header        a, b -> header.preheader -> header
//	c, d -> header   =>   c, d -> header.backedge -> header
//	a, d -> exit          a -> exit, d -> exit.loopexit -> exit
var loopSimplify = &sdk.FunctionPass{
	Name:  "loop-simplify",
	Doc:   "give each loop a preheader, a single latch and dedicated exits",
	Needs: sdk.Needs{Features: ir.HasCycle},
	Run:   runLoopSimplify,
}

func runLoopSimplify(pass *sdk.Pass, f *ir.Function) error {
	loops := analysis.Loops(f).All()
	if len(loops) > 0 {
		transform.EraseUnreachable(f)
	}
	for _, l := range slices.Backward(loops) {
		pass.CountN("Number of blocks added", transform.SimplifyLoop(l))
		if !transform.IsSimplified(l) {
			pass.Missed(l.Header, "NotSimplified", "loop not simplified: an edge from an indirectbr or to an exception pad cannot be split")
		}
	}
	return nil
}
