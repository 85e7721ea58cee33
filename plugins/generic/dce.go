package generic

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// dce erases the instructions that have no use and no effect.
//
//	%a = load i32, ptr %p
//	%b = add i32 %a, 1      =>   ret void
//	ret void
var dce = &sdk.FunctionPass{
	Name: "dce",
	Doc:  "erase instructions that have no use and no effect",
	Run:  runDCE,
}

func runDCE(pass *sdk.Pass, f *ir.Function) error {
	var dead []ir.Value
	for in := range f.Instructions() {
		if transform.IsDead(in) {
			pass.Passed(in, "Erased", "erased an unused %s", in.Op())
			dead = append(dead, in)
		}
	}
	pass.CountN("Number of instructions erased", transform.EraseDead(dead...))
	return nil
}
