package fold

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

const (
	// maxMembers bounds the constants that are built member by member, since a chain of inserts builds one for each.
	maxMembers = 256
	// maxChain bounds the search through a chain of inserts.
	maxChain = 32
)

// build returns the constant of type t whose members are given by member, or nil if one is no constant.
func build(t *ir.Type, member func(i uint64) ir.Value) ir.Value {
	if t.IsScalable() || t.Len() > maxMembers {
		return nil
	}
	members := make([]*ir.Constant, t.Len())
	for i := range members {
		if members[i], _ = member(uint64(i)).(*ir.Constant); members[i] == nil {
			return nil
		}
	}
	return ir.Aggregate(t, members)
}

// hasMembers reports whether v is a constant whose members can be read.
func hasMembers(v ir.Value) bool {
	c, ok := v.(*ir.Constant)
	return ok && c.Element(0) != nil
}

// lanewise folds an operation on constant vectors one lane at a time. It returns nil for any other operands.
func lanewise(result *ir.Type, fold func(lanes []ir.Value) ir.Value, operands ...ir.Value) ir.Value {
	if !result.IsVector() || slices.ContainsFunc(operands, func(v ir.Value) bool { return !hasMembers(v) }) {
		return nil
	}
	lanes := make([]ir.Value, len(operands))
	return build(result, func(lane uint64) ir.Value {
		for i, operand := range operands {
			lanes[i] = operand.(*ir.Constant).Element(lane)
		}
		return fold(lanes)
	})
}

// laneIndex returns the value of a constant index, saturated.
func laneIndex(index ir.Value) (uint64, bool) {
	n, ok := ir.AsInt(index)
	if !n.IsUint64() {
		return 1<<64 - 1, ok
	}
	return n.Uint64(), ok
}

// ExtractElement folds an extractelement.
func ExtractElement(vector, index ir.Value) ir.Value {
	t := vector.Type()
	lane, known := laneIndex(index)
	if isPoison(index) || known && t.IsFixedVector() && lane >= t.Len() {
		return ir.Poison(t.Elem())
	}
	for range maxChain {
		insert := ir.AsOp(vector, ir.InsertElement)
		if insert == nil {
			break
		}
		inserted, insertedKnown := laneIndex(insert.Operand(2))
		if insert.Operand(2) == index || known && insertedKnown && inserted == lane {
			return insert.Operand(1)
		}
		if !known || !insertedKnown {
			return nil
		}
		vector = insert.Operand(0)
	}
	if !hasMembers(vector) {
		return nil
	}
	c := vector.(*ir.Constant)
	if splat := c.SplatValue(); splat != nil {
		return splat
	}
	if known {
		return c.Element(lane)
	}
	return nil
}

func insertElement(vector, element, index ir.Value) ir.Value {
	t := vector.Type()
	lane, known := laneIndex(index)
	extract := ir.AsOp(element, ir.ExtractElement)
	switch {
	case isPoison(index), known && t.IsFixedVector() && lane >= t.Len():
		return ir.Poison(t)
	case isPoison(element), extract != nil && extract.Operand(0) == vector && extract.Operand(1) == index:
		return vector
	case known:
		return withMember(vector, lane, element)
	}
	return nil
}

// withMember returns the constant whole with member i replaced, or nil unless both are constants.
func withMember(whole ir.Value, i uint64, member ir.Value) ir.Value {
	if c, ok := member.(*ir.Constant); !ok || !hasMembers(whole) || roomAfter(c, maxMembers) < 0 {
		return nil
	}
	return build(whole.Type(), func(at uint64) ir.Value {
		if at == i {
			return member
		}
		return whole.(*ir.Constant).Element(at)
	})
}

// roomAfter takes the parts of c, as text lists them, from room, and stops once that is negative.
// Inserting a constant twice into the next, again and again, would otherwise double the text each time.
func roomAfter(c *ir.Constant, room int) int {
	if c.Kind() == ir.DataConst {
		return room - int(c.Type().Len())
	}
	for _, part := range c.Operands() {
		if room = roomAfter(part, room-1); room < 0 {
			break
		}
	}
	return room
}

func shuffle(in *ir.Instruction) ir.Value {
	t, sources := in.Type(), in.Operands()[:2]
	if t.IsScalable() || t.Len() > maxMembers {
		return nil
	}
	mask, width := in.Mask(), int(sources[0].Type().Len())
	if c := build(t, func(i uint64) ir.Value {
		switch lane := mask[i]; {
		case lane < 0:
			return ir.Poison(t.Elem())
		case hasMembers(sources[lane/width]):
			return sources[lane/width].(*ir.Constant).Element(uint64(lane % width))
		}
		return nil
	}); c != nil {
		return c
	}
	for side, source := range sources {
		identity := source.Type() == t
		for i, lane := range mask {
			identity = identity && (lane < 0 || lane == side*width+i)
		}
		if identity {
			return source
		}
	}
	return nil
}

// ExtractValue folds an extractvalue.
func ExtractValue(aggregate ir.Value, path []uint32) ir.Value {
	for range maxChain {
		if len(path) == 0 {
			return aggregate
		}
		if hasMembers(aggregate) {
			aggregate, path = aggregate.(*ir.Constant).Element(uint64(path[0])), path[1:]
			continue
		}
		insert := ir.AsOp(aggregate, ir.InsertValue)
		if insert == nil {
			break
		}
		inserted := insert.Indices()
		switch shared := min(len(path), len(inserted)); {
		case !slices.Equal(path[:shared], inserted[:shared]):
			aggregate = insert.Operand(0)
		case len(inserted) > len(path): // only part of the member is replaced
			return nil
		default:
			aggregate, path = insert.Operand(1), path[shared:]
		}
	}
	return nil
}

func insertValue(aggregate, member ir.Value, path []uint32) ir.Value {
	extract := ir.AsOp(member, ir.ExtractValue)
	switch {
	case len(path) == 0:
		return member
	case isPoison(member), extract != nil && extract.Operand(0) == aggregate && slices.Equal(extract.Indices(), path):
		return aggregate
	case !hasMembers(aggregate):
		return nil
	}
	i := uint64(path[0])
	return withMember(aggregate, i, insertValue(aggregate.(*ir.Constant).Element(i), member, path[1:]))
}
