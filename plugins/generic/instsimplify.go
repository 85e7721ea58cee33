package generic

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// instsimplify replaces instructions with constants or with values that exist already, and erases dead ones.
//
//	%a = sub i32 4, 3
//	%b = mul i32 %x, %a   =>   ret i32 %x
//	ret i32 %b
var instsimplify = &sdk.FunctionPass{
	Name: "instsimplify",
	Doc:  "fold constants and identities, without making new instructions",
	Run:  runInstsimplify,
}

func runInstsimplify(pass *sdk.Pass, f *ir.Function) error {
	dom := f.Dominators()
	seen := make([]bool, f.NumValueIDs())
	var again transform.Worklist
	var dead []ir.Value
	simplify := func(in *ir.Instruction) {
		if !in.HasUses() {
			if transform.IsDead(in) {
				dead = append(dead, in)
			}
			return
		}
		simpler := fold.Instruction(in, dom)
		if simpler == nil {
			return
		}
		for user := range in.Users() {
			if seen[user.ID()] {
				again.Add(user)
			}
		}
		in.ReplaceAllUsesWith(simpler)
		dead = append(dead, in)
		pass.Count("Number of instructions simplified")
		pass.Passed(in, "Simplified", "replaced a redundant %s", in.Op())
	}
	// In this order only a loop's phis are seen before their operands. Unreachable code, which may use itself, is left out.
	for _, b := range dom.ReversePostorder() {
		for in := range b.Instructions() {
			seen[in.ID()] = true
			simplify(in)
		}
	}
	for in := range again.Drain() {
		simplify(in)
	}
	pass.CountN("Number of instructions erased", transform.EraseDead(dead...))
	return nil
}
