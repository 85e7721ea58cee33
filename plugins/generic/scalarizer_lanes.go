package generic

import "github.com/passhost/passhost/sdk/ir"

// This file has the scalarizer's rules for the instructions that move data between lanes.

// constantLane returns the lane that an index selects, if it is a literal: -1 if it is out of range.
func constantLane(index ir.Value, how vectorSplit) (int, bool) {
	n, ok := ir.AsInt(index)
	switch {
	case !ok:
		return 0, false
	case n.ActiveBits() > 32 || n.Uint64() >= how.vector.Len():
		return -1, true
	}
	return int(n.Uint64()), true
}

// selectable returns how many lanes an index is wide enough to select.
func selectable(index ir.Value, how vectorSplit) int {
	return min(how.count, 1<<min(index.Type().Width(), 30))
}

func isLane(b *ir.Builder, index ir.Value, lane int) ir.Value {
	return namePart(b.Cmp(ir.EQ, index, ir.ConstInt(index.Type(), int64(lane))), index, ".is", lane)
}

func (s *splitter) extractElement(in *ir.Instruction) bool {
	vector, index := in.Operand(0), s.whole(in.Operand(1))
	how, ok := s.splitOf(vector.Type())
	if !ok || !s.canScatterOperands(in) {
		return false
	}
	var result ir.Value = ir.Poison(in.Type())
	switch lane, literal := constantLane(index, how); {
	case !literal && (!s.variableIndex || how.packed > 1):
		return false
	case !literal:
		b := ir.Before(in)
		result = s.part(vector, 0) // also for an index out of range, where any value will do
		for i := 1; i < selectable(index, how); i++ {
			result = namePart(b.Select(isLane(b, index, i), s.part(vector, i), result), in, ".upto", i)
		}
	case s.replacement(vector) == nil:
		return false // this is the glue that would be made for it
	case lane >= 0:
		result = s.part(vector, lane/how.packed)
		if result.Type().IsVector() {
			result = ir.Before(in).ExtractElement(result, s.laneIndex(lane%how.packed)).Named(in.Name())
		}
	}
	s.replace(in, 1)[0] = result
	return true
}

func (s *splitter) insertElement(in *ir.Instruction, how vectorSplit) bool {
	vector, element, index := in.Operand(0), s.whole(in.Operand(1)), s.whole(in.Operand(2))
	lane, literal := constantLane(index, how)
	if lane < 0 || !literal && (!s.variableIndex || how.packed > 1) {
		return false
	}
	b, parts := ir.Before(in), s.replace(in, how.count)
	if !literal {
		for i := range parts {
			parts[i] = s.part(vector, i)
			if i < selectable(index, how) {
				parts[i] = namePart(b.Select(isLane(b, index, i), element, parts[i]), in, ".i", i)
			}
		}
		return true
	}
	i := lane / how.packed
	if how.lanesIn(i) > 1 {
		element = namePart(b.InsertElement(s.part(vector, i), element, s.laneIndex(lane%how.packed)), in, ".i", i)
	}
	s.inherit(in, vector)
	parts[i] = element
	return true
}

func (s *splitter) shuffle(in *ir.Instruction, how vectorSplit) bool {
	from, ok := s.splitOf(in.Operand(0).Type())
	if !ok || from.packed > 1 || how.packed > 1 {
		return false
	}
	parts := s.replace(in, how.count)
	for i, lane := range in.Mask() {
		if lane < 0 {
			parts[i] = ir.Poison(in.Type().Elem())
		} else {
			parts[i] = s.part(in.Operand(lane/from.count), lane%from.count)
		}
	}
	return true
}

// reinterpret splits a bitcast that changes the number of lanes into shifts. Either side may be a scalar.
func (s *splitter) reinterpret(in *ir.Instruction) bool {
	source := in.Operand(0)
	from, to := source.Type().Scalar(), in.Type().Scalar()
	if !s.hasPlainLanes(source.Type()) || !s.hasPlainLanes(in.Type()) || !s.canScatterOperands(in) {
		return false
	}
	fromBits, toBits := from.Width(), to.Width()
	if fromBits%toBits != 0 && toBits%fromBits != 0 {
		return false
	}

	b, parts := ir.Before(in), s.replace(in, max(int(in.Type().Len()), 1))
	narrow, wide := min(fromBits, toBits), s.module.Int(max(fromBits, toBits))
	group := wide.Width() / narrow
	shift := func(op ir.Opcode, v ir.Value, position int) ir.Value {
		if s.module.Layout().IsBigEndian() {
			position = group - 1 - position
		}
		if position == 0 {
			return v
		}
		return b.Binary(op, v, ir.ConstInt(wide, int64(position*narrow)))
	}
	laneBits := func(i int) ir.Value {
		if !source.Type().IsVector() {
			return bitCast(b, s.whole(source), s.module.Int(fromBits))
		}
		return bitCast(b, s.part(source, i), s.module.Int(fromBits))
	}

	var bits ir.Value
	for i := range parts {
		if toBits < fromBits {
			if i%group == 0 {
				bits = laneBits(i / group)
			}
			parts[i] = bitCast(b, b.Cast(ir.Trunc, shift(ir.LShr, bits, i%group), s.module.Int(toBits)), to)
			continue
		}
		bits = shift(ir.Shl, b.Resize(laneBits(i*group), wide, false), 0)
		for k := 1; k < group; k++ {
			bits = b.Binary(ir.Or, bits, shift(ir.Shl, b.Resize(laneBits(i*group+k), wide, false), k))
		}
		parts[i] = bitCast(b, bits, to)
	}
	return true
}

// hasPlainLanes reports whether t is a number, or a vector that splits into single numbers.
func (s *splitter) hasPlainLanes(t *ir.Type) bool {
	how, ok := s.splitOf(t)
	return t.Scalar().Width() > 0 && t.Scalar().Kind() != ir.PPCFP128Type && (!t.IsVector() || ok && how.packed == 1)
}

func bitCast(b *ir.Builder, v ir.Value, to *ir.Type) ir.Value {
	if v.Type() == to {
		return v
	}
	return b.Cast(ir.BitCast, v, to)
}
