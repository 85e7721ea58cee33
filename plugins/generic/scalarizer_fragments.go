package generic

import (
	"slices"
	"strconv"
	"sync"

	"github.com/passhost/passhost/sdk/ir"
)

// A vectorSplit says how a vector type divides into fragments. A fragment is
// one lane, unless min-bits packs several into a smaller vector.
type vectorSplit struct {
	vector *ir.Type
	packed int // lanes in each fragment, but perhaps the last
	count  int
}

func (v vectorSplit) lanesIn(i int) int { return min(v.packed, int(v.vector.Len())-i*v.packed) }

func (v vectorSplit) fragmentType(i int) *ir.Type { return lanesOf(v.vector.Elem(), v.lanesIn(i)) }

func lanesOf(lane *ir.Type, count int) *ir.Type {
	if count == 1 {
		return lane
	}
	return ir.VectorOf(uint64(count), lane)
}

// scattered is what is known of one value of the original function.
type scattered struct {
	parts    []ir.Value // a nil one is yet to be extracted
	source   ir.Value   // of an insertelement: the vector that its nil parts are in
	whole    ir.Value   // the parts put together again, once something has needed that
	replaced bool       // the parts compute the value, rather than being extracted from it
}

// fragments converts between values and their fragments, on demand and at most once each way.
type fragments struct {
	*fragmentTables
	function *ir.Function
	module   *ir.Module
	minBits  int
}

// fragmentTables is the memory that goes on from one function to the next.
type fragmentTables struct {
	values   []scattered // by ID
	slab     []ir.Value
	replaced []*ir.Instruction
}

var spareFragmentTables = sync.Pool{New: func() any { return new(fragmentTables) }}

func (s *fragments) open(f *ir.Function, minBits int) {
	*s = fragments{spareFragmentTables.Get().(*fragmentTables), f, f.Module(), minBits}
	s.values = slices.Grow(s.values, f.NumValueIDs())[:f.NumValueIDs()]
	clear(s.values)
}

func (s *fragments) release() {
	clear(s.slab)
	s.values, s.slab, s.replaced = s.values[:0], s.slab[:0], s.replaced[:0]
	spareFragmentTables.Put(s.fragmentTables)
}

func (s *fragments) newParts(count int) []ir.Value {
	if len(s.slab)+count > cap(s.slab) {
		s.slab = make([]ir.Value, 0, 2*cap(s.slab)+count)
	}
	s.slab = s.slab[:len(s.slab)+count]
	return s.slab[len(s.slab)-count:]
}

// splitOf reports how t is split, if it is.
func (s *fragments) splitOf(t *ir.Type) (vectorSplit, bool) {
	if !t.IsFixedVector() || t.Len() > maxSplitLanes {
		return vectorSplit{}, false
	}
	lanes, width := int(t.Len()), t.Elem().Width()
	if lanes == 1 || width == 0 || 2*width > s.minBits {
		return vectorSplit{t, 1, lanes}, true
	}
	packed := s.minBits / width
	if packed >= lanes {
		return vectorSplit{}, false
	}
	return vectorSplit{t, packed, (lanes + packed - 1) / packed}, true
}

// entry returns the record of an original argument or instruction, and otherwise nil.
func (s *fragments) entry(v ir.Value) *scattered {
	id := len(s.values)
	switch v := v.(type) {
	case *ir.Instruction:
		id = v.ID()
	case *ir.Argument:
		id = v.ID()
	}
	if id >= len(s.values) {
		return nil
	}
	return &s.values[id]
}

// replace marks in as computed by count parts, which the caller fills in. A scalar has one.
func (s *fragments) replace(in *ir.Instruction, count int) []ir.Value {
	e := s.entry(in)
	e.parts, e.replaced = s.newParts(count), true
	s.replaced = append(s.replaced, in)
	return e.parts
}

// replacement returns the parts that v was replaced with, or nil.
func (s *fragments) replacement(v ir.Value) []ir.Value {
	if e := s.entry(v); e != nil && e.replaced {
		return e.parts
	}
	return nil
}

// inherit gives an insertelement the parts of its vector, without extracting any.
func (s *fragments) inherit(insert *ir.Instruction, vector ir.Value) {
	e := s.entry(insert)
	e.source = vector
	if from := s.entry(vector); from != nil {
		copy(e.parts, from.parts)
		if from.source != nil {
			e.source = from.source
		}
	}
}

// canScatterOperands reports whether there is a place to take each vector operand apart.
func (s *fragments) canScatterOperands(in *ir.Instruction) bool {
	for _, operand := range in.Operands() {
		if def, ok := operand.(*ir.Instruction); ok && def.Type().IsVector() && !hasRoomAfter(def) {
			return false
		}
	}
	return true
}

func hasRoomAfter(in *ir.Instruction) bool {
	if in.Op() == ir.Phi {
		return in.Block().Terminator().Op() != ir.CatchSwitch
	}
	return !in.Op().IsTerminator()
}

// part returns fragment i of a vector.
func (s *fragments) part(vector ir.Value, i int) ir.Value {
	e := s.entry(vector)
	if e != nil && e.parts != nil && e.parts[i] != nil {
		return e.parts[i]
	}
	how, _ := s.splitOf(vector.Type())
	switch {
	case e == nil:
		return s.extract(vector, how, i)
	case e.source != nil:
		return s.part(e.source, i)
	case e.parts == nil:
		e.parts = s.newParts(how.count)
	}
	e.parts[i] = s.extract(vector, how, i)
	return e.parts[i]
}

// extract takes fragment i out of a vector right after its definition, where every user can share it.
func (s *fragments) extract(vector ir.Value, how vectorSplit, i int) ir.Value {
	first, lanes := i*how.packed, how.lanesIn(i)
	if c, ok := vector.(*ir.Constant); ok && c.Kind() != ir.ExprConst {
		if lanes == 1 {
			return c.Element(uint64(first))
		}
		elements := make([]*ir.Constant, lanes)
		for k := range elements {
			elements[k] = c.Element(uint64(first + k))
		}
		return ir.Aggregate(how.fragmentType(i), elements)
	}

	b := s.builderAfter(vector, i)
	if lanes == 1 {
		return namePart(b.ExtractElement(vector, s.laneIndex(first)), vector, ".i", i)
	}
	mask := make([]int, lanes)
	for k := range mask {
		mask[k] = first + k
	}
	return namePart(b.Shuffle(vector, ir.Poison(how.vector), mask), vector, ".i", i)
}

// builderAfter returns the place for the extraction of fragment i: after the one before it, if that is there.
func (s *fragments) builderAfter(vector ir.Value, i int) *ir.Builder {
	if e := s.entry(vector); e != nil && i > 0 && e.parts[i-1] != nil {
		return ir.After(e.parts[i-1].(*ir.Instruction))
	}
	if def, ok := vector.(*ir.Instruction); ok {
		return ir.After(def)
	}
	return ir.AtStart(s.function.Entry())
}

// keep makes an instruction that stays use the replacements of its operands.
func (s *fragments) keep(in *ir.Instruction) {
	for i, operand := range in.Operands() {
		if v := s.whole(operand); v != operand {
			in.SetOperand(i, v)
		}
	}
}

// whole returns the value that stands for v from now on, gathering its parts if it has several.
func (s *fragments) whole(v ir.Value) ir.Value {
	e := s.entry(v)
	switch {
	case e == nil || !e.replaced:
		return v
	case e.whole != nil:
	case e.source != nil:
		s.keepInserts(v.(*ir.Instruction))
	case v.Type().ContainsVector():
		e.whole = s.gather(v.(*ir.Instruction), e.parts)
	default:
		e.whole = e.parts[0]
	}
	return e.whole
}

// keepInserts keeps the chain of insertelements that ends at last, which is as good as a new one.
func (s *fragments) keepInserts(last *ir.Instruction) {
	for insert := last; insert != nil; {
		s.entry(insert).whole = insert
		insert.SetOperand(1, s.whole(insert.Operand(1)))
		insert.SetOperand(2, s.whole(insert.Operand(2)))
		vector := insert.Operand(0)
		if e := s.entry(vector); e == nil || e.source == nil || e.whole != nil {
			insert.SetOperand(0, s.whole(vector))
			return
		}
		insert = vector.(*ir.Instruction)
	}
}

// gather builds the value of in, a vector or a struct of vectors, from its parts.
func (s *fragments) gather(in *ir.Instruction, parts []ir.Value) ir.Value {
	b := ir.Before(in)
	if in.Op() == ir.Phi {
		b = ir.After(in)
	}
	if in.Type().IsVector() {
		return s.concatenate(b, in, in.Type(), parts).Named(in.Name())
	}
	var result ir.Value = ir.Poison(in.Type())
	members := make([]ir.Value, len(parts))
	for field, vector := range in.Type().Fields() {
		for i, part := range parts {
			members[i] = b.ExtractValue(part, uint32(field))
		}
		result = b.InsertValue(result, s.concatenate(b, in, vector, members), uint32(field))
	}
	return result
}

func (s *fragments) concatenate(b *ir.Builder, of ir.Value, vector *ir.Type, parts []ir.Value) (last *ir.Instruction) {
	var result ir.Value = ir.Poison(vector)
	first := 0
	for i, part := range parts {
		if part.Type().IsVector() {
			last = blend(b, result, part, first)
			first += int(part.Type().Len())
		} else {
			last = b.InsertElement(result, part, s.laneIndex(first))
			first++
		}
		result = namePart(last, of, ".upto", i)
	}
	return last
}

// blend puts the lanes of a smaller vector into vector, from lane first on.
func blend(b *ir.Builder, vector, fragment ir.Value, first int) *ir.Instruction {
	lanes := int(vector.Type().Len())
	widen, choose := slices.Repeat([]int{-1}, lanes), make([]int, lanes)
	for k := range choose {
		choose[k] = k
	}
	for k := range int(fragment.Type().Len()) {
		widen[k], choose[first+k] = k, lanes+k
	}
	return b.Shuffle(vector, b.Shuffle(fragment, ir.Poison(fragment.Type()), widen), choose)
}

// eraseReplaced erases the instructions that were split, and returns their number. A debug
// record follows its value if that still exists in one piece; no code is made for its sake.
func (s *fragments) eraseReplaced() (erased int) {
	for record := range s.function.WithDebugRecords() {
		if !record.Op().IsDebug() {
			continue
		}
		for i, operand := range record.Operands() {
			if e := s.entry(operand); e != nil && e.replaced && (e.whole != nil || !operand.Type().ContainsVector()) {
				record.SetOperand(i, s.whole(operand))
			}
		}
	}
	for _, in := range s.replaced {
		if s.entry(in).whole != in {
			in.Erase()
			erased++
		}
	}
	return erased
}

func (s *fragments) laneIndex(lane int) ir.Value { return ir.ConstInt(s.module.Int(64), int64(lane)) }

// namePart names a part after the value that it belongs to, if that has a name.
func namePart(part *ir.Instruction, of ir.Value, infix string, i int) *ir.Instruction {
	if name := ir.NameOf(of); name != "" {
		part.SetName(name + infix + strconv.Itoa(i))
	}
	return part
}
