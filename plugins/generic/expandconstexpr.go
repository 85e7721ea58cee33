package generic

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// expandConstexpr turns constant expressions into instructions, also those inside vectors, arrays and structs.
//
//	store <2 x i64> <i64 7, i64 ptrtoint (ptr @g to i64)>, ptr %p
//	=>
//	%1 = ptrtoint ptr @g to i64
//	%2 = insertelement <2 x i64> <i64 7, i64 poison>, i64 %1, i32 1
//	store <2 x i64> %2, ptr %p
var expandConstexpr = &sdk.FunctionPass{
	Name:     "expand-constexpr",
	Doc:      "replace constant expressions with instructions, for back ends that cannot lower them",
	Required: true,
	Needs:    sdk.Needs{Features: ir.HasConstantExpr},
	Run:      runExpandConstexpr,
}

func runExpandConstexpr(pass *sdk.Pass, f *ir.Function) error {
	if made := transform.ExpandConstantExprs(f, nil); made > 0 {
		pass.CountN("Number of instructions made", made)
		pass.Passed(nil, "Expanded", "expanded constant expressions into %d instructions", made)
	}
	for in := range f.Instructions() {
		for i, operand := range in.Operands() {
			if c, ok := operand.(*ir.Constant); ok && c.ContainsExpr() {
				pass.Missed(in, "MustStayConstant", "operand %d of this %s must stay a constant", i, in.Op())
			}
		}
	}
	return nil
}
