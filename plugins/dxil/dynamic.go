package dxil

import (
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
)

// dynamicLaneIndex returns the index of an extractelement or insertelement if only the run decides it, or else nil.
func dynamicLaneIndex(in *ir.Instruction) ir.Value {
	if in.Op() != ir.ExtractElement && in.Op() != ir.InsertElement || !in.Operand(0).Type().IsFixedVector() {
		return nil
	}
	index := in.Operand(in.NumOperands() - 1)
	if c, ok := index.(*ir.Constant); ok && !c.ContainsExpr() {
		return nil
	}
	return index
}

// lowerDynamicLanes makes each run-time lane index go through an array, and returns their number.
// All uses of a vector share one array, which is filled where the vector is defined.
func lowerDynamicLanes(f *ir.Function) int {
	var dynamic []*ir.Instruction
	for in := range f.Instructions() {
		if dynamicLaneIndex(in) != nil && in.Operand(0).Type().Len() <= maxParts {
			dynamic = append(dynamic, in)
		}
	}
	if len(dynamic) == 0 {
		return 0
	}

	// Every array is filled first, while the vectors are still the original values.
	arrays, shared := make([]*ir.Instruction, len(dynamic)), map[ir.Value]*ir.Instruction{}
	for i, in := range dynamic {
		vector := in.Operand(0)
		if arrays[i] = shared[vector]; arrays[i] != nil {
			continue
		}
		arrays[i] = newLaneArray(f, vector)
		switch def, ok := vector.(*ir.Instruction); {
		case !ok:
			fillLaneArray(ir.After(arrays[i]), arrays[i], vector)
		case def.Op().IsTerminator(), def.Block().Terminator().Op() == ir.CatchSwitch: // nothing can follow it
			fillLaneArray(ir.Before(in), arrays[i], vector)
			continue
		default:
			fillLaneArray(ir.After(def), arrays[i], vector)
		}
		shared[vector] = arrays[i]
	}
	for i, in := range dynamic {
		in.ReplaceAllUsesWith(throughArray(in, arrays[i]).Named(in.Name()))
		in.Erase()
	}
	return len(dynamic)
}

func newLaneArray(f *ir.Function, vector ir.Value) *ir.Instruction {
	layout, t := f.Module().Layout(), ir.ArrayOf(vector.Type().Len(), vector.Type().Elem())
	array := ir.AtStart(f.Entry()).Alloca(t, layout.PreferredAlign(t), layout.AllocaAddrSpace())
	if name := ir.NameOf(vector); name != "" {
		array.SetName(name + ".lanes")
	}
	return array
}

func fillLaneArray(b *ir.Builder, array *ir.Instruction, vector ir.Value) {
	for i := range vector.Type().Len() {
		index := literalIndex(b, i)
		lane := fold.ExtractElement(vector, index)
		if _, constant := lane.(*ir.Constant); !constant {
			lane = b.ExtractElement(vector, index)
		}
		b.Store(lane, laneAddress(b, array, index), laneAlign(array))
	}
}

// throughArray computes in from the array that holds its vector, and leaves the array as it was.
func throughArray(in, array *ir.Instruction) *ir.Instruction {
	b, vector, align := ir.Before(in), in.Operand(0).Type(), laneAlign(array)
	selected := laneAddress(b, array, clampIndex(b, dynamicLaneIndex(in), vector.Len()))
	old := b.Load(vector.Elem(), selected, align)
	if in.Op() == ir.ExtractElement {
		return old
	}
	b.Store(in.Operand(1), selected, align)
	result := buildVector(b, vector, func(i uint64) ir.Value {
		return b.Load(vector.Elem(), laneAddress(b, array, literalIndex(b, i)), align)
	})
	b.Store(old, selected, align)
	return result
}

// clampIndex returns an i32 that is index if that selects a lane, and some lane otherwise.
// An index that is out of range or poison only made a poison value; in an address it would do harm.
func clampIndex(b *ir.Builder, index ir.Value, lanes uint64) ir.Value {
	i32 := b.Module().Int(32)
	index = b.Resize(b.Freeze(index), i32, false)
	last := ir.ConstInt(i32, int64(lanes-1))
	if lanes&(lanes-1) == 0 {
		return b.Binary(ir.And, index, last)
	}
	return b.Select(b.Cmp(ir.ULT, index, last), index, last)
}

func laneAddress(b *ir.Builder, array *ir.Instruction, index ir.Value) ir.Value {
	return b.GEP(array.SourceType(), array, literalIndex(b, 0), index).With(ir.InBounds | ir.NUSW)
}

func laneAlign(array *ir.Instruction) uint64 {
	return array.Type().Module().Layout().ABIAlign(array.SourceType().Elem())
}

func literalIndex(b *ir.Builder, i uint64) ir.Value { return ir.ConstInt(b.Module().Int(32), int64(i)) }

func buildVector(b *ir.Builder, t *ir.Type, lane func(i uint64) ir.Value) *ir.Instruction {
	vector := b.InsertElement(ir.Poison(t), lane(0), literalIndex(b, 0))
	for i := uint64(1); i < t.Len(); i++ {
		vector = b.InsertElement(vector, lane(i), literalIndex(b, i))
	}
	return vector
}
