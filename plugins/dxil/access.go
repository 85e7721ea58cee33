package dxil

import (
	"errors"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// access redirects a load, store or atomic operation on an object that moves. It is live unless it loads what nothing uses.
func (mv *mover) access(in *ir.Instruction, live bool) {
	mv.at = in
	pointer, t := in.Pointer(), in.AccessType()
	to, err := mv.find(pointer, 0)
	switch fits := err == nil && storeSizeOf(t) <= to.room && !t.IsScalable(); {
	case err != nil:
		mv.refuse(pointer, err)
	case !fits && canSplit(in):
		mv.accessByParts(in)
	case !fits:
		mv.refuse(pointer, errors.New("one access covers parts of it that do not stay together"))
	case to.padding:
		mv.accessPadding(in, live)
	case to.packed != nil:
		mv.accessPacked(in, to)
	default:
		mv.redirect(in, to)
	}
}

func (mv *mover) redirect(in *ir.Instruction, to place) {
	operand := 0
	if in.Op() == ir.Store {
		operand = 1
	}
	in.SetOperand(operand, mv.reach(ir.Before(in), in.Pointer(), to, ir.InBounds|ir.NUSW))
	in.SetAlign(ir.AlignAt(alignOf(in), to.drift))
}

func (mv *mover) accessByParts(in *ir.Instruction) {
	live := make([]bool, in.AccessType().Len())
	for i := range live {
		live[i] = in.Op() == ir.Store || usesMember(in, i)
	}
	parts, _ := splitAccess(in)
	for i, part := range parts {
		mv.access(part, live[i])
	}
}

// accessPadding drops an access to padding. Clang makes those when it moves three lanes as four.
func (mv *mover) accessPadding(in *ir.Instruction, live bool) {
	isStore := in.Op() == ir.Store
	if live && !isStore || !in.IsSimple() {
		mv.refuse(in.Pointer(), errPadding)
		return
	}
	mv.bypassed = append(mv.bypassed, in.Pointer())
	if isStore {
		mv.notePaddingWrite(in.Operand(0))
	} else {
		in.ReplaceAllUsesWith(ir.Poison(in.Type()))
	}
	in.Erase()
}

func (mv *mover) notePaddingWrite(v ir.Value) {
	if c, ok := v.(*ir.Constant); !ok || !c.IsZero() && !c.IsUndefOrPoison() {
		mv.paddingWritten = true
	}
}

// accessPacked spreads an access to a whole packed vector, or to its bits as an integer, over the lanes.
func (mv *mover) accessPacked(in *ir.Instruction, to place) {
	b, t, vector := ir.Before(in), in.AccessType(), to.packed
	layout := b.Module().Layout()
	bits := b.Module().Int(int(layout.SizeInBits(vector).Min))
	isLoad := in.Op() == ir.Load
	asInteger := t == bits || t.IsInt() && isLoad && !layout.IsBigEndian()
	if t != vector && !asInteger || in.Ordering() != ir.NotAtomic || vector.Len() > maxParts {
		mv.refuse(in.Pointer(), errors.New("its packed lanes are accessed other than as a plain whole"))
		return
	}

	mv.redirect(in, to)
	switch {
	case t == vector:
	case isLoad:
		integer := in
		in = b.Insert(integer.Clone())
		in.SetType(vector)
		in.SetMetadata("range", nil)
		in.SetMetadata("noundef", nil)
		mv.replaced = append(mv.replaced, replacement{integer, b.Resize(b.Cast(ir.BitCast, in, bits), t, false)})
	default:
		in.SetOperand(0, b.Cast(ir.BitCast, in.Operand(0), vector))
	}
	b, base := ir.Before(in), in.Pointer()
	accessMembers(in, func(i uint64) (ir.Value, int64) {
		offset := int64(i) * sizeOf(vector.Elem())
		return displace(b, base, linear{bytes: offset}, ir.InBounds|ir.NUSW), offset
	})
}

// sizeFacts are the attributes that count bytes from a pointer.
var sizeFacts = []ir.AttrKind{ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrInitializes, ir.AttrWritable}

// movedAttrs returns the attributes of a pointer after it has drifted.
func movedAttrs(m *ir.Module, set *ir.AttrSet, drift int64) *ir.AttrSet {
	attrs := set.Without(sizeFacts...)
	for i, attr := range attrs {
		if attr.Kind == ir.AttrAlign {
			attrs[i].Int = ir.AlignAt(attr.Int, drift)
		}
	}
	return m.AttrSet(attrs...)
}

// dropPointerFacts forgets what a load or an intrinsic promises of the size and alignment behind its result.
func dropPointerFacts(in *ir.Instruction) {
	for _, kind := range []string{"align", "dereferenceable", "dereferenceable_or_null"} {
		if in.Metadata(kind) != nil {
			in.SetMetadata(kind, nil)
		}
	}
	if m, attrs := in.Type().Module(), in.Attrs(); attrs != nil {
		in.SetAttrs(m.AttrList(attrs.Function(), movedAttrs(m, attrs.Result(), 1), movedAttrs(m, attrs.Param(0), 1)))
	}
}

// signatureAttrs rewrites the attributes of f, or of a call to it, for the pointers that it takes and returns.
func (mv *mover) signatureAttrs(f *ir.Function, attrs *ir.AttrList) *ir.AttrList {
	m, result, params := f.Module(), attrs.Result(), slices.Clone(attrs.Params())
	if _, moves := mv.node(resultOf, f.Addr()).moved(); moves {
		to, _ := mv.findFrom(mv.node(resultOf, f.Addr()), linear{}) // a failure is reported at the return
		result = movedAttrs(m, result, to.drift)
	}
	for i, arg := range f.Args()[:min(len(params), len(f.Args()))] {
		if arg.Type().IsPointer() && mv.pointsIntoMoved(arg) {
			params[i] = mv.paramAttrs(arg, params[i])
		}
	}
	return m.AttrList(attrs.Function(), result, params...)
}

func (mv *mover) paramAttrs(arg *ir.Argument, set *ir.AttrSet) *ir.AttrSet {
	to, err := mv.find(arg, 0)
	if err != nil {
		mv.refuse(arg, err)
		return set
	}
	m, attrs := arg.Type().Module(), slices.Clone(set.All())
	for i, attr := range set.All() {
		if attr.Type == nil { // not byval, sret or their like
			continue
		}
		elem, count := elementsOf(attr.Type)
		switch {
		case slices.ContainsFunc(to.runs, func(r run) bool { return r.elem == elem && r.count >= count }):
			attrs[i].Type = mv.types.of(attr.Type)
			if attr.Kind == ir.AttrByVal && !set.Has(ir.AttrAlign) { // the old type implied one
				attrs = append(attrs, ir.Attr{Kind: ir.AttrAlign, Int: m.Layout().ABIAlign(attr.Type)})
			}
		case sizeOf(attr.Type) > to.room || to.packed != nil:
			mv.refuse(arg, errors.New("it is passed as another type, or where other memory is passed too"))
		}
	}
	return movedAttrs(m, m.AttrSet(attrs...), to.drift)
}
