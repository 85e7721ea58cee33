package dxil

import (
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// dataScalarization takes vector types out of memory. Where an array is laid out
// otherwise than the vector was, as here under x86's layout, offsets move with the data.
//
//	@g = global [2 x <3 x float>] zeroinitializer
//	%y = load float, ptr getelementptr (i8, ptr @g, i64 20)
//	=>
//	@g.scalarized = global [2 x [3 x float]] zeroinitializer, align 16
//	%y = load float, ptr getelementptr (i8, ptr @g.scalarized, i64 16)
var dataScalarization = &sdk.ModulePass{
	Name:     "dxil-data-scalarization",
	Doc:      "turn vectors in globals, allocas and addresses into arrays",
	Required: true,
	Run:      runDataScalarization,
}

func runDataScalarization(pass *sdk.Pass, m *ir.Module) error {
	types := withoutVectors()
	err := m.EditFunctions(func(f *ir.Function) error {
		if f.Body().Has(ir.HasVector) {
			transform.EraseUnreachable(f) // the scalarizer would leave the vectors there
		}
		splitAccesses(f, func(in *ir.Instruction) bool {
			t := in.AccessType()
			return types.changes(t) && (t.IsAggregate() || in.Has(ir.Volatile))
		})
		return nil
	})
	if err != nil {
		return err
	}
	if layouts := newLayouts(types); layouts.differIn(m) {
		if err := relayout(pass, m, layouts); err != nil {
			return err
		}
	}

	r := retyper{pass: pass, types: types, address: func(_ *ir.Builder, g gep) (gep, bool) {
		return gep{types.of(g.source), slices.Clone(g.operands), g.flags}, types.changes(g.source)
	}}
	r.globals(m)
	return m.EditFunctions(func(f *ir.Function) error {
		r.function(f)
		if lowered := lowerDynamicLanes(f); lowered > 0 {
			pass.CountN("Number of run-time lane indices lowered", lowered)
		}
		return nil
	})
}
