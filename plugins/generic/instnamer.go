package generic

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// instnamer names every numbered value, so that a file can be edited without renumbering it.
//
//	%2 = add i32 %0, 1   =>   %i = add i32 %arg, 1
var instnamer = &sdk.FunctionPass{
	Name: "instnamer",
	Doc:  "give a name to every numbered argument, block and instruction",
	Run:  runInstnamer,
}

func runInstnamer(pass *sdk.Pass, f *ir.Function) error {
	named := 0
	name := func(v ir.Local, base string) {
		if v.Name() == "" && !v.Type().IsVoid() {
			v.SetName(base)
			named++
		}
	}
	for _, arg := range f.Args() {
		name(arg, "arg")
	}
	for b := range f.Blocks() {
		name(b, "bb")
		for in := range b.Instructions() {
			name(in, "i")
		}
	}
	pass.CountN("Number of values named", named)
	return nil
}
