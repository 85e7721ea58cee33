package dxil

import (
	"errors"
	"math"
	"slices"
	"sort"

	"github.com/passhost/passhost/sdk/ir"
)

// layouts compares the layout of types with vectors to that of the same types with arrays.
type layouts struct {
	types              *typeMap
	moved, holdsPacked map[*ir.Type]bool
}

func newLayouts(types *typeMap) *layouts {
	return &layouts{types, map[*ir.Type]bool{}, map[*ir.Type]bool{}}
}

// moves reports whether the size of t, or the place of anything in it, changes.
func (l *layouts) moves(t *ir.Type) bool {
	legal := l.types.of(t)
	if legal == t {
		return false
	}
	moves, seen := l.moved[t]
	if !seen {
		layout := t.Module().Layout()
		moves = sizeOf(t) != sizeOf(legal) || isPacked(t) || slices.ContainsFunc(t.Subtypes(), l.moves) ||
			t.IsStruct() && !slices.Equal(layout.FieldOffsets(t), layout.FieldOffsets(legal))
		l.moved[t] = moves
	}
	return moves
}

func (l *layouts) hasPackedLanes(t *ir.Type) bool {
	has, seen := l.holdsPacked[t]
	if !seen {
		has = isPacked(t) || t.IsAggregate() && slices.ContainsFunc(t.Subtypes(), l.hasPackedLanes)
		l.holdsPacked[t] = has
	}
	return has
}

// differIn reports whether m mentions a type that moves. What clang emits for DXIL has none.
func (l *layouts) differIn(m *ir.Module) bool {
	var seen ir.EntityMap[bool]
	var mentions func(ir.Entity) bool
	mentions = func(e ir.Entity) bool {
		if t, ok := e.(*ir.Type); ok {
			return l.moves(t)
		}
		c, ok := e.(*ir.Constant)
		if !ok || !c.ContainsExpr() || seen.Get(c) {
			return false
		}
		seen.Set(c, true)
		return c.Op() == ir.GetElementPtr && l.moves(c.Expr().Source) ||
			slices.ContainsFunc(c.Operands(), func(operand *ir.Constant) bool { return mentions(operand) })
	}
	return slices.ContainsFunc(m.Globals(), func(g *ir.Global) bool {
		return l.moves(g.ValueType) || g.Init != nil && mentions(g.Init) || g.HasBody() && slices.ContainsFunc(g.Body().Refs, mentions)
	})
}

const unlimited = math.MaxInt64 / 4

// A place is where a byte of an object goes, and what is there.
type place struct {
	offset  linear   // in the new layout
	room    int64    // the bytes from here on that stay together
	padding bool     // they have no place in the new layout
	packed  *ir.Type // they are this packed vector, which is spread out
	runs    []run    // whole elements that start here, outermost first
	drift   int64    // the address moves by a multiple of the lowest bit set here
}

// A run is a number of consecutive elements of a type that moves.
type run struct {
	elem  *ir.Type
	count int64
}

var errUnknownOffset = errors.New("a run-time offset may cross from one of its vectors or fields into another")

// A locator follows an offset down into a type. At each array it settles the terms that step by
// whole elements. The path it takes is a guess until the bounds of the terms confirm each step.
type locator struct {
	*layouts
	old     []term
	settled []bool
	place
}

// locate finds an offset from the start of an array of elem, or of a single elem if alone.
func (l *layouts) locate(elem *ir.Type, alone bool, offset linear) (place, error) {
	w := locator{layouts: l, old: offset.terms, settled: make([]bool, len(offset.terms))}
	w.offset.terms = slices.Clone(offset.terms)
	rest, _ := w.stepOver(elem, offset.bytes)
	if err := w.enter(run{elem, unlimited}, rest, alone); err != nil {
		return place{}, err
	}
	w.drift = w.offset.bytes - offset.bytes
	if !alone {
		w.drift |= sizeOf(l.types.of(elem)) - sizeOf(elem)
	}
	for i, t := range offset.terms {
		w.drift |= w.offset.terms[i].stride - t.stride
	}
	return w.place, nil
}

// unsettled returns the bounds of what the unsettled terms add, counting only those that have bounds.
func (w *locator) unsettled() (sum interval, count int) {
	sum.known = true
	for i, t := range w.old {
		if !w.settled[i] {
			sum = sum.plus(t.bounds, t.stride)
			count++
		}
	}
	return sum, count
}

func (v interval) plus(other interval, scale int64) interval {
	return interval{v.lo + other.lo*scale, v.hi + other.hi*scale, v.known && other.known}
}

// stepOver takes whole elements off an offset. It returns the rest, and the bounds of their number.
func (w *locator) stepOver(elem *ir.Type, bytes int64) (rest int64, elements interval) {
	size, newSize := sizeOf(elem), sizeOf(w.types.of(elem))
	elements.known = true
	for i, t := range w.old {
		if !w.settled[i] && t.stride%size == 0 {
			w.settled[i], w.offset.terms[i].stride = true, t.stride/size*newSize
			elements = elements.plus(t.bounds, t.stride/size)
		}
	}
	inner, _ := w.unsettled()
	whole := floorDiv(bytes+inner.lo, size)
	w.offset.bytes += whole * newSize
	return bytes - whole*size, elements.plus(interval{whole, whole, true}, 1)
}

func floorDiv(x, y int64) int64 {
	if x < 0 {
		x -= y - 1
	}
	return x / y
}

// enter goes into the first element of a run. An unbounded index is taken
// to stay within a field or an object, but never within an array's element.
func (w *locator) enter(r run, bytes int64, isField bool) error {
	t := r.elem
	inner, count := w.unsettled()
	if bytes == 0 && count == 0 {
		w.runs = append(w.runs, r)
	}
	switch {
	case t.IsStruct():
		return w.enterStruct(t, bytes, bytes+inner.lo)
	case bytes+inner.lo >= storeSizeOf(t):
		w.padding = true
		return w.stayWithin(sizeOf(t), bytes, false)
	case !isPacked(t):
		return w.stayWithin(storeSizeOf(t), bytes, isField)
	case bytes != 0 || count > 0:
		return errors.New("it is addressed inside a vector of packed lanes")
	}
	w.packed, w.room = t, storeSizeOf(t)
	return nil
}

func (w *locator) enterStruct(t *ir.Type, bytes, lowest int64) error {
	fields := t.Fields()
	i := sort.Search(len(fields), func(i int) bool { return fieldOffset(t, i) > lowest }) - 1
	if i < 0 {
		return errUnknownOffset
	}
	field, start, end := fields[i], fieldOffset(t, i), sizeOf(t)
	if i+1 < len(fields) {
		end = fieldOffset(t, i+1)
	}
	w.offset.bytes += fieldOffset(w.types.of(t), i)
	bytes -= start

	elem, count := elementsOf(field)
	switch {
	case lowest >= start+sizeOf(field):
		w.padding = true
		return w.stayWithin(end-start, bytes, false)
	case !w.moves(field):
		return w.stayWithin(sizeOf(field), bytes, true)
	case !field.IsArray():
		return w.enter(run{elem, 1}, bytes, true)
	}
	rest, elements := w.stepOver(elem, bytes)
	if !elements.known && elements.lo == 0 && count > 1 {
		elements = interval{0, count - 1, true}
	}
	if !elements.isNatural() || elements.hi >= count {
		return errUnknownOffset
	}
	return w.enter(run{elem, count - elements.hi}, rest, false)
}

// stayWithin ends the walk in size bytes that stay together.
func (w *locator) stayWithin(size, bytes int64, isField bool) error {
	inner, _ := w.unsettled()
	first, last := bytes+inner.lo, bytes+inner.hi
	if !inner.known {
		var step int64 // of the index that picks an element; the rest must lie in the first
		for i, t := range w.old {
			if !w.settled[i] && !t.bounds.known && (step == 0 || t.stride < step) {
				step = t.stride
			}
		}
		if !isField || step > size || step == 0 || first >= step {
			return errUnknownOffset
		}
		last += max(size-1-last, 0) / step * step
	}
	if first < 0 || last >= size {
		return errUnknownOffset
	}
	w.offset.bytes += bytes
	w.room = size - last
	return nil
}
