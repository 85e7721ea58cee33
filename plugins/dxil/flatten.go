package dxil

import (
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// flattenArrays makes nested arrays one-dimensional. No byte moves, so a getelementptr
// can be converted alone; a chain that starts at a flattened object is folded into one.
//
//	%row = getelementptr [2 x [3 x i32]], ptr @g, i32 0, i32 %i
//	%p = getelementptr i8, ptr %row, i32 8
//	=>
//	%1 = mul i32 %i, 3
//	%2 = add i32 %1, 2
//	%p = getelementptr [6 x i32], ptr @g.1dim, i32 0, i32 %2
var flattenArrays = &sdk.ModulePass{
	Name:     "dxil-flatten-arrays",
	Doc:      "make nested arrays in globals, allocas and addresses one-dimensional",
	Required: true,
	Run:      runFlattenArrays,
}

type flattener struct {
	types *typeMap
	// The flattened objects, with their new types.
	globals, allocas map[ir.Value]*ir.Type
}

func runFlattenArrays(pass *sdk.Pass, m *ir.Module) error {
	fl := flattener{withoutNesting(), map[ir.Value]*ir.Type{}, nil}
	for _, g := range m.Globals() {
		fl.note(fl.globals, g.Addr(), g.ValueType)
	}
	r := retyper{pass: pass, types: fl.types, address: fl.address}
	r.globals(m)
	return m.EditFunctions(func(f *ir.Function) error {
		splitAccesses(f, func(in *ir.Instruction) bool { return fl.types.changes(in.AccessType()) })
		fl.allocas = map[ir.Value]*ir.Type{}
		for in := range f.Instructions() {
			if in.Op() == ir.Alloca {
				fl.note(fl.allocas, in, in.SourceType())
			}
		}
		transform.EraseDead(r.function(f)...)
		return nil
	})
}

func (fl *flattener) note(objects map[ir.Value]*ir.Type, object ir.Value, t *ir.Type) {
	if t.IsArray() && t.Elem().IsArray() {
		objects[object] = fl.types.of(t)
	}
}

func (fl *flattener) typeOfObject(v ir.Value) *ir.Type {
	if t := fl.globals[v]; t != nil {
		return t
	}
	return fl.allocas[v]
}

func (fl *flattener) address(b *ir.Builder, g gep) (gep, bool) {
	for _, index := range g.operands[1:] {
		if _, isLiteral := literal(index); !isLiteral && (b == nil || index.Type().IsVector()) {
			return g, false // no arithmetic for these; dxil-verify reports what is left
		}
	}
	pointer := g.operands[0].Type()
	sum := indexSum{b, pointer.Module().Layout().IndexType(pointer.Scalar())}
	if folded, ok := fl.foldChain(sum, g); ok {
		return folded, true
	}
	if !fl.types.changes(g.source) {
		return g, false
	}
	return fl.mergeIndices(sum, g), true
}

// foldChain makes g one index into a flattened object, if it moves by whole elements from there or from such an index.
func (fl *flattener) foldChain(sum indexSum, g gep) (gep, bool) {
	object, flags := g.operands[0], g.flags
	var index ir.Value = ir.Zero(sum.t)
	if base, ok := asGEP(object); ok && len(base.operands) == 3 && base.operands[1] == index && base.source == fl.typeOfObject(base.operands[0]) {
		object, index, flags = base.operands[0], base.operands[2], flags&base.flags
	}
	flat := fl.typeOfObject(object)
	if flat == nil || sizeOf(flat.Elem()) == 0 || index.Type() != sum.t {
		return g, false
	}
	size := sizeOf(flat.Elem())
	step, ok := offsetOf(g, wholeIndex)
	if !ok || step.bytes%size != 0 || slices.ContainsFunc(step.terms, func(t term) bool { return t.stride%size != 0 }) {
		return g, false
	}
	for _, t := range step.terms {
		index = sum.add(index, t.index, t.stride/size)
	}
	index = sum.add(index, ir.ConstInt(sum.t, step.bytes/size), 1)
	return gep{flat, []ir.Value{object, ir.Zero(sum.t), index}, inBoundsOnly(flags)}, true
}

// mergeIndices turns each run of indices into nested arrays into one index.
func (fl *flattener) mergeIndices(sum indexSum, g gep) gep {
	first := min(2, len(g.operands))
	merged, indices := slices.Clone(g.operands[:first]), g.operands[first:]
	for t := g.source; len(indices) > 0; {
		index := indices[0]
		if !t.IsArray() || !t.Elem().IsArray() {
			field, _ := literal(index)
			if !t.IsStruct() {
				field = 0
			}
			t, indices = t.Subtypes()[field], indices[1:]
		} else {
			for index = ir.Zero(sum.t); t.IsArray() && len(indices) > 0; t, indices = t.Elem(), indices[1:] {
				_, row := elementsOf(t.Elem())
				index = sum.add(index, indices[0], row)
			}
		}
		merged = append(merged, index)
	}
	return gep{fl.types.of(g.source), merged, inBoundsOnly(g.flags)}
}

// inBoundsOnly returns the flags that still hold when the same address is summed up in another way.
func inBoundsOnly(flags ir.Flags) ir.Flags {
	if flags&ir.InBounds == 0 {
		return 0
	}
	return ir.InBounds | ir.NUSW
}

// An indexSum does arithmetic as a getelementptr does, in the index type t. It needs no builder for literals.
type indexSum struct {
	b *ir.Builder
	t *ir.Type
}

// add returns sum + index*scale.
func (s indexSum) add(sum, index ir.Value, scale int64) ir.Value {
	if n, ok := literal(index); ok {
		return s.binary(ir.Add, sum, ir.ConstInt(s.t, n*scale))
	}
	return s.binary(ir.Add, sum, s.binary(ir.Mul, s.b.Resize(index, s.t, true), ir.ConstInt(s.t, scale)))
}

func (s indexSum) binary(op ir.Opcode, x, y ir.Value) ir.Value {
	if v := fold.Binary(op, x, y); v != nil {
		return v
	}
	return s.b.Binary(op, x, y)
}
