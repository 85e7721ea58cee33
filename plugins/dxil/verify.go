package dxil

import (
	"fmt"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// verify reports the vectors and nested arrays that legalization has left. Signatures, those of
// intrinsics too, and resources may have them, and so may the instructions that only fill and empty those.
var verify = &sdk.ModulePass{
	Name:     "dxil-verify",
	Doc:      "report each vector or nested array outside resource accesses and signatures",
	Required: true,
	Run:      runVerify,
}

type verifier struct {
	flat      *typeMap
	constants map[*ir.Constant]string // their faults
}

func runVerify(pass *sdk.Pass, m *ir.Module) error {
	v := verifier{withoutNesting(), map[*ir.Constant]string{}}
	for _, g := range m.Globals() {
		fault := v.typeFault(g.ValueType)
		if fault == "" && g.Init != nil {
			fault = v.constantFault(g.Init)
		}
		if fault != "" {
			pass.Errorf(g.Addr(), "DXIL does not allow %s: @%s", fault, g.Name())
		}
	}
	return m.EditFunctions(func(f *ir.Function) error {
		var printer ir.Printer
		for in := range f.Instructions() {
			if fault := v.instructionFault(in); fault != "" {
				pass.Errorf(in, "DXIL does not allow %s: %s", fault, printer.Instruction(in))
			}
		}
		return nil
	})
}

// typeFault says what is wrong with a type, or returns "".
func (v *verifier) typeFault(t *ir.Type) string {
	switch {
	case t.Kind() == ir.FunctionType:
		return ""
	case t.ContainsVector():
		return fmt.Sprintf("the vector data in %s", t)
	case v.flat.changes(t):
		return fmt.Sprintf("the nested array in %s", t)
	}
	return ""
}

func (v *verifier) constantFault(c *ir.Constant) string {
	if !c.ContainsExpr() {
		return ""
	}
	fault, seen := v.constants[c]
	if seen {
		return fault
	}
	if c.Op() == ir.GetElementPtr {
		fault = v.typeFault(c.Expr().Source)
	}
	for _, operand := range c.Operands() {
		if fault == "" {
			fault = v.constantFault(operand)
		}
	}
	v.constants[c] = fault
	return fault
}

func (v *verifier) instructionFault(in *ir.Instruction) string {
	for _, operand := range in.Operands() {
		if c, ok := operand.(*ir.Constant); ok && v.constantFault(c) != "" {
			return v.constantFault(c)
		}
	}
	switch op := in.Op(); {
	case dynamicLaneIndex(in) != nil:
		return "a run-time index into a vector"
	case op == ir.Ret, op == ir.InsertElement, op == ir.ExtractElement, op == ir.InsertValue, op == ir.ExtractValue:
		return ""
	case op.IsCall() && (in.Intrinsic() == nil || !in.Intrinsic().IsLanewise()):
		return ""
	case in.Pointer() != nil && isInResource(in.Pointer()):
		return ""
	case op == ir.Alloca, op == ir.GetElementPtr && !in.Type().IsVector():
		return v.typeFault(in.SourceType())
	}
	fault := v.typeFault(in.Type())
	for _, operand := range in.Operands() {
		if fault == "" {
			fault = v.typeFault(operand.Type())
		}
	}
	return fault
}

// isInResource reports whether a pointer plainly points into a resource.
func isInResource(pointer ir.Value) bool {
	const maxChain = 16
	for range maxChain {
		if offset := ir.AsOp(pointer, ir.GetElementPtr); offset != nil {
			pointer = offset.Pointer()
		}
	}
	call := ir.AsOp(pointer, ir.Call)
	return call != nil && call.IntrinsicName() == "llvm.dx.resource.getpointer"
}
