package generic

import (
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// lcssa makes each value that is used after its loop pass through a phi at the exit.
//
//	loop: %x = ...               loop: %x = ...
//	exit: ret i32 %x      =>     exit: %x.lcssa = phi i32 [ %x, %loop ]
//	                                   ret i32 %x.lcssa
var lcssa = &sdk.FunctionPass{
	Name:  "lcssa",
	Doc:   "put loops in loop-closed SSA form",
	Needs: sdk.Needs{Features: ir.HasCycle},
	Run: func(pass *sdk.Pass, f *ir.Function) error {
		outermost := slices.DeleteFunc(slices.Clone(analysis.Loops(f).All()), func(l *analysis.Loop) bool { return l.Parent != nil })
		pass.CountN("Number of phis added", transform.FormLCSSA(outermost...))
		return nil
	},
}
