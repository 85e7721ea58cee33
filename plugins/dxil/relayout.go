package dxil

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// maxRefusals bounds the objects that one run reports.
const maxRefusals = 20

var (
	errStored  = errors.New("its address is stored where it cannot be followed")
	errMixed   = errors.New("one pointer serves for places that move differently")
	errPadding = errors.New("an address in its padding is used")
)

// A mover rewrites offsets, sizes and alignments, so that each reaches the same data once
// the types have changed. Where it cannot be sure of that, it reports the object.
type mover struct {
	*pointers
	pass *sdk.Pass

	at       ir.Value // the instruction or global being rewritten
	moved    map[ir.Value]ir.Value
	kept     ir.EntityMap[*ir.Constant]
	refused  map[ir.Value]bool // each object is reported once
	replaced []replacement
	bypassed []ir.Value // pointers of the current function that lost a user

	// Padding does not survive, which shows only if something is put there and is also taken out.
	paddingWritten bool
	paddingCopied  func() // refuses the object
}

// A replacement waits until the end, since addresses may mention the old value.
type replacement struct {
	old *ir.Instruction
	new ir.Value
}

func relayout(pass *sdk.Pass, m *ir.Module, l *layouts) (err error) {
	functions := map[*ir.Global]*ir.Function{}
	for g := range m.Definitions() {
		functions[g] = g.Open()
	}
	mv := mover{pointers: analyzePointers(m, l, functions), pass: pass, moved: map[ir.Value]ir.Value{}, refused: map[ir.Value]bool{}}
	for _, g := range m.Globals() {
		mv.at = g.Addr()
		if g.Init != nil {
			g.Init = mv.initializer(g.Init, mv.initializedBy(g) != nil)
		}
		if g.HasBody() {
			mv.function(functions[g])
		}
	}
	if mv.paddingWritten && mv.paddingCopied != nil {
		mv.paddingCopied()
	}
	for g := range m.Definitions() {
		err = errors.Join(err, functions[g].Close())
	}
	return err
}

// refuse reports the object that a pointer leads into, if that moves.
func (mv *mover) refuse(pointer ir.Value, why error) {
	t, moves := mv.nodeOf(pointer).moved()
	if !moves || mv.refused[t.object] || len(mv.refused) == maxRefusals {
		return
	}
	mv.refused[t.object] = true
	var printer ir.Printer
	name, old := printer.Operand(t.object), objectType(t.object)
	if alloca := ir.AsOp(t.object, ir.Alloca); alloca != nil {
		name += " of @" + alloca.Function().Name()
	}
	where := "in the initializer of " + printer.Operand(mv.at)
	if in, ok := mv.at.(*ir.Instruction); ok {
		where = printer.Instruction(in)
	} else if ir.AsGlobal(mv.at).IsFunction() {
		where = "in the signature of " + printer.Operand(mv.at)
	}
	mv.pass.Errorf(mv.at, "cannot scalarize %s: the layout of %s changes, and %v: %s", name, old, why, where)
}

func (mv *mover) pointsIntoMoved(pointer ir.Value) bool {
	_, moves := mv.nodeOf(pointer).moved()
	return moves
}

// find returns the place of pointer+bytes, with an offset from the pointer's root. All that it may point to must agree.
func (mv *mover) find(pointer ir.Value, bytes int64) (place, error) {
	a := mv.addressOf(pointer)
	if a.lost {
		return place{}, errUnknownOffset
	}
	return mv.findFrom(mv.nodeOf(pointer), a.old.plus(linear{bytes: bytes}))
}

func (mv *mover) findFrom(root *node, offset linear) (place, error) {
	agreed := place{offset: offset, room: unlimited}
	for i, t := range root.targets {
		next, err := mv.findAt(t.position, offset)
		switch {
		case err != nil:
			return place{}, err
		case i == 0:
			agreed = next
			continue
		case next.padding != agreed.padding || next.packed != agreed.packed || !next.padding && !next.offset.sameAs(agreed.offset):
			return place{}, errMixed
		}
		agreed.room, agreed.drift = min(agreed.room, next.room), agreed.drift|next.drift
		agreed.runs = commonRuns(agreed.runs, next.runs)
	}
	return agreed, nil
}

func (mv *mover) findAt(p position, offset linear) (place, error) {
	switch {
	case p.elem == nil:
		return place{offset: offset, room: unlimited}, nil
	case p.lost:
		return place{}, errUnknownOffset
	}
	start, err := mv.locate(p.elem, p.alone, p.offset())
	if err != nil {
		return place{}, err
	}
	found, err := mv.locate(p.elem, p.alone, p.offset().plus(offset))
	if err != nil {
		return place{}, err
	}
	spreads := len(start.offset.terms)
	if !start.offset.sameAs(linear{start.offset.bytes, found.offset.terms[:spreads]}) {
		return place{}, errUnknownOffset
	}
	found.offset = linear{found.offset.bytes - start.offset.bytes, found.offset.terms[spreads:]}
	return found, nil
}

func commonRuns(xs, ys []run) (common []run) {
	for _, x := range xs {
		if i := slices.IndexFunc(ys, func(y run) bool { return y.elem == x.elem }); i >= 0 {
			common = append(common, run{x.elem, min(x.count, ys[i].count)})
		}
	}
	return common
}

// reach returns a pointer to a place that was found from pointer: that itself, if retyping it is enough.
func (mv *mover) reach(b *ir.Builder, pointer ir.Value, to place, flags ir.Flags) ir.Value {
	a := mv.addressOf(pointer)
	if to.offset.sameAs(a.retyped) {
		return mv.withLegalParts(pointer)
	}
	mv.bypassed = append(mv.bypassed, pointer)
	return displace(b, mv.withLegalParts(a.root), to.offset, flags)
}

// move returns the value that a pointer is to have where it is compared or handed on.
func (mv *mover) move(pointer ir.Value) ir.Value {
	if !mv.pointsIntoMoved(pointer) {
		return mv.withLegalParts(pointer)
	}
	if v := mv.moved[pointer]; v != nil {
		return v
	}
	to, err := mv.find(pointer, 0)
	if err == nil && to.padding {
		err = errPadding
	}
	if err != nil {
		mv.refuse(pointer, err)
		return pointer
	}
	var b *ir.Builder
	if in, ok := pointer.(*ir.Instruction); ok {
		b = ir.Before(in)
	}
	mv.moved[pointer] = mv.reach(b, pointer, to, 0)
	return mv.moved[pointer]
}

func (mv *mover) withLegalParts(v ir.Value) ir.Value {
	if c, ok := v.(*ir.Constant); ok {
		return mv.constant(c)
	}
	return v
}

// constant rewrites the inside of c. Whether c itself needs to move is for its user to say.
func (mv *mover) constant(c *ir.Constant) *ir.Constant {
	if len(c.Operands()) == 0 {
		return c
	}
	if legal := mv.kept.Get(c); legal != nil {
		return legal
	}
	legal := mapOperands(c, func(part *ir.Constant) *ir.Constant {
		switch {
		case !part.Type().IsPointer(), c.Op() == ir.GetElementPtr && c.Type().IsPointer():
		case c.Op() == ir.AddrSpaceCast:
			return mv.move(part).(*ir.Constant)
		default:
			mv.refuse(part, errors.New("its address is used in a constant that is not followed"))
		}
		return mv.constant(part)
	})
	if g, ok := asGEP(legal); ok {
		if v := mv.step(nil, c, &g); v != nil {
			legal = v.(*ir.Constant)
		} else if g.flags != c.Expr().Flags {
			legal = g.build(nil).(*ir.Constant)
		}
	}
	mv.kept.Set(c, legal)
	return legal
}

// step prepares a getelementptr for retyping. One into memory that stays as it is must go on adding
// the same bytes, and gets a replacement if it would not. One into an object that moves loses
// its flags unless it is right by itself: it may still be a link in a chain that is.
func (mv *mover) step(b *ir.Builder, pointer ir.Value, g *gep) (replacement ir.Value) {
	if pointer.Type().IsPointer() && mv.pointsIntoMoved(pointer) {
		if to, err := mv.find(pointer, 0); err != nil || to.padding || !to.offset.sameAs(mv.addressOf(pointer).retyped) {
			g.flags = 0
		}
		return nil
	}
	if !mv.moves(g.source) {
		return nil
	}
	old, retyped, ok := mv.stepOf(*g, nil)
	if !ok {
		mv.pass.Errorf(mv.at, "cannot scalarize a vector of addresses in %s, whose layout changes; run the scalarizer first", g.source)
	}
	if old.sameAs(retyped) {
		return nil
	}
	return displace(b, g.operands[0], old, inBoundsOnly(g.flags))
}

// initializer rewrites a part of an initializer, or an aliasee. The pointers in it may be followed.
func (mv *mover) initializer(c *ir.Constant, followed bool) *ir.Constant {
	switch {
	case c.Type().IsPointer() && followed:
		return mv.move(c).(*ir.Constant)
	case c.Type().IsPointer():
		mv.refuse(c, errStored)
	case c.Kind() == ir.AggregateConst:
		return mapOperands(c, func(member *ir.Constant) *ir.Constant { return mv.initializer(member, followed) })
	}
	return mv.constant(c)
}

func (mv *mover) function(f *ir.Function) {
	f.Attrs = mv.signatureAttrs(f, f.Attrs)
	for _, in := range slices.Collect(f.Instructions()) {
		mv.at = in
		mv.instruction(in)
	}
	for _, r := range mv.replaced {
		r.old.ReplaceAllUsesWith(r.new)
	}
	for _, r := range mv.replaced {
		r.old.Erase()
	}
	transform.EraseDead(mv.bypassed...)
	mv.replaced, mv.bypassed = nil, nil
}

func (mv *mover) instruction(in *ir.Instruction) {
	if t, ok := asTransfer(in); ok && slices.ContainsFunc(t.pointers(), mv.pointsIntoMoved) {
		mv.transfer(t)
		return
	}
	if in.Op().IsCall() && mv.functions[in.CalledFunction()] != nil {
		in.SetAttrs(mv.signatureAttrs(mv.functions[in.CalledFunction()], in.Attrs()))
	} else if in.Type().IsPointer() && in.Op() != ir.GetElementPtr && mv.pointsIntoMoved(in) {
		dropPointerFacts(in)
	}
	moves := in.AccessType() != nil && mv.pointsIntoMoved(in.Pointer())
	for i, operand := range in.Operands() {
		if moves && isAddressOperand(in, i) {
			continue
		}
		if legal := mv.operand(in, i); legal != operand {
			in.SetOperand(i, legal)
		}
	}
	if moves {
		mv.access(in, in.Op() != ir.Load || in.HasUses())
	}
	if g, ok := asGEP(in); ok {
		if v := mv.step(ir.Before(in), in, &g); v != nil {
			in.ReplaceAllUsesWith(v)
			mv.bypassed = append(mv.bypassed, in)
		}
		in.SetFlags(g.flags)
	}
}

// operand returns what operand i of in is to become, unless it is the address of an access.
func (mv *mover) operand(in *ir.Instruction, i int) ir.Value {
	v := in.Operand(i)
	switch op := in.Op(); {
	case !v.Type().IsPointer(), !mv.pointsIntoMoved(v):
	case op == ir.GetElementPtr && in.Type().IsPointer(), transform.IsLifetimeMarker(in):
	case op == ir.ICmp, mv.destination(in, i) != nil:
		return mv.move(v)
	case op == ir.Store:
		mv.refuse(v, errStored)
	case op.IsCall(), op == ir.Ret:
		mv.refuse(v, errors.New("its address goes to code that may expect the old layout"))
	default:
		mv.refuse(v, fmt.Errorf("its address is used by %s", op))
	}
	return mv.withLegalParts(v)
}
