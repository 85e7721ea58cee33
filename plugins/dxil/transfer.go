package dxil

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// A transfer is a call of memcpy, memmove or memset. Its arguments are the destination, the source or byte, and the length.
type transfer struct {
	*ir.Instruction
	isSet, mayOverlap bool
}

const lengthArg = 2

func asTransfer(in *ir.Instruction) (transfer, bool) {
	switch in.IntrinsicName() {
	case "llvm.memcpy", "llvm.memcpy.inline":
		return transfer{Instruction: in}, true
	case "llvm.memmove":
		return transfer{Instruction: in, mayOverlap: true}, true
	case "llvm.memset", "llvm.memset.inline":
		return transfer{Instruction: in, isSet: true}, true
	}
	return transfer{}, false
}

// pointers returns the destination and, unless t is a memset, the source.
func (t transfer) pointers() []ir.Value {
	if t.isSet {
		return t.Args()[:1]
	}
	return t.Args()[:2]
}

// A piece is a part of a transfer that is one stretch of memory at each end, in the new layout.
type piece struct {
	start  int64   // from the start of the old transfer
	ends   []place // one for each of the pointers
	length int64
}

// fromPadding reports whether the piece has no source left.
func (p piece) fromPadding() bool { return p.ends[len(p.ends)-1].padding }

func (p piece) continues(prev piece) bool {
	for i, end := range p.ends {
		if end.padding || prev.ends[i].padding || !end.offset.sameAs(prev.ends[i].offset.plus(linear{bytes: prev.length})) {
			return false
		}
	}
	return true
}

func (mv *mover) transfer(t transfer) {
	var err error
	if length, ok := literal(t.Arg(lengthArg)); ok {
		err = mv.transferPieces(t, length)
	} else {
		err = mv.transferElements(t)
	}
	if err != nil {
		for _, pointer := range t.pointers() {
			mv.refuse(pointer, err)
		}
		return
	}
	mv.bypassed = append(mv.bypassed, t.pointers()...)
	t.Erase()
}

// findEnds returns what is at both ends of t after start bytes, and the runs and the room that they share.
func (mv *mover) findEnds(t transfer, start int64) (ends []place, runs []run, room int64, err error) {
	room = unlimited
	for i, pointer := range t.pointers() {
		end, err := mv.find(pointer, start)
		if err != nil {
			return nil, nil, 0, err
		}
		if i == 0 {
			runs = end.runs
		}
		ends, runs, room = append(ends, end), commonRuns(runs, end.runs), min(room, end.room)
	}
	if c, ok := t.Arg(1).(*ir.Constant); t.isSet && (!ok || !c.IsZero()) {
		// Only zero bytes give the same lanes packed and spread out.
		runs = slices.DeleteFunc(runs, func(r run) bool { return mv.hasPackedLanes(r.elem) })
		mv.notePaddingWrite(t.Arg(1))
	}
	return ends, runs, room, nil
}

func anyPacked(ends []place) bool {
	return slices.ContainsFunc(ends, func(end place) bool { return end.packed != nil })
}

// transferElements rewrites a transfer whose length is known only at run time.
func (mv *mover) transferElements(t transfer) error {
	ends, runs, room, err := mv.findEnds(t, 0)
	if err != nil {
		return err
	}
	b, length := ir.Before(t.Instruction), t.Arg(lengthArg)
	bounds, whole := boundsOf(length, maxDepth), piece{ends: ends}
	if bounds.isNatural() && bounds.hi <= room && !anyPacked(ends) && !ends[0].padding && !whole.fromPadding() {
		mv.emit(t, whole, length)
		return nil
	}
	for _, r := range runs {
		size := sizeOf(r.elem)
		if factorOf(length, maxDepth)%size == 0 && (r.count == unlimited || bounds.isNatural() && bounds.hi <= r.count*size) {
			count := b.Binary(ir.UDiv, length, ir.ConstInt(length.Type(), size))
			mv.emit(t, whole, b.Binary(ir.Mul, count, ir.ConstInt(length.Type(), sizeOf(mv.types.of(r.elem)))))
			return nil
		}
	}
	return errors.New("a run-time length is not plainly a number of whole elements")
}

// transferPieces rewrites a transfer of a fixed length. Between like types that takes one piece.
func (mv *mover) transferPieces(t transfer, length int64) error {
	var pieces []piece
	for start, steps := int64(0), 0; start < length; steps++ {
		if steps == maxParts {
			return fmt.Errorf("a copy would take more than %d parts", maxParts)
		}
		next, covered, err := mv.nextPiece(t, start, length-start)
		if err != nil {
			return err
		}
		start += covered
		switch last := len(pieces) - 1; {
		case next.ends[0].padding:
			mv.paddingWritten = mv.paddingWritten || !next.fromPadding()
		case last >= 0 && next.continues(pieces[last]):
			pieces[last].length += next.length
		default:
			pieces = append(pieces, next)
		}
	}
	if t.mayOverlap && len(pieces) > 1 && !mv.areApart(t.Arg(0), t.Arg(1)) {
		return errors.New("a memmove would have to be split")
	}
	for _, p := range pieces {
		mv.emit(t, p, ir.ConstInt(t.Arg(lengthArg).Type(), p.length))
	}
	return nil
}

func (mv *mover) areApart(x, y ir.Value) bool {
	x, y = mv.addressOf(x).root, mv.addressOf(y).root
	return x != y && objectType(x) != nil && objectType(y) != nil
}

// nextPiece returns the longest piece that begins after start bytes, and how many of the bytes left it covers.
func (mv *mover) nextPiece(t transfer, start, left int64) (next piece, covered int64, err error) {
	ends, runs, room, err := mv.findEnds(t, start)
	if err != nil {
		return piece{}, 0, err
	}
	for _, r := range runs {
		size := sizeOf(r.elem)
		count := min(r.count, left/size)
		if count == 0 && isPacked(r.elem) && left >= storeSizeOf(r.elem) {
			count = 1 // all but its padding
		}
		if count > 0 {
			return piece{start, ends, count * sizeOf(mv.types.of(r.elem))}, min(count*size, left), nil
		}
	}
	if anyPacked(ends) {
		return piece{}, 0, errors.New("its packed lanes are copied or set as plain bytes")
	}
	covered = min(room, left)
	return piece{start, ends, covered}, covered, nil
}

// emit inserts the call for one piece of t.
func (mv *mover) emit(t transfer, p piece, length ir.Value) {
	b, m := ir.Before(t.Instruction), length.Type().Module()
	call, params := t.Clone(), slices.Clone(t.Attrs().Params())
	for i, pointer := range t.pointers() {
		if p.ends[i].padding {
			continue
		}
		if mv.pointsIntoMoved(pointer) {
			pointer = mv.reach(b, pointer, p.ends[i], 0)
		} else {
			pointer = displace(b, mv.withLegalParts(pointer), linear{bytes: p.start}, 0)
		}
		call.SetOperand(i+1, pointer)
		if i < len(params) {
			params[i] = movedAttrs(m, params[i], p.start|p.ends[i].drift)
		}
	}
	call.SetOperand(lengthArg+1, length)
	call.SetAttrs(m.AttrList(t.Attrs().Function(), nil, params...))
	call.SetMetadata("tbaa.struct", nil)
	b.Insert(call)
	if !p.fromPadding() {
		return
	}
	// Padding that nothing has written holds zeros, or nothing in particular.
	zeros := b.Intrinsic("llvm.memset", call.Arg(0), ir.Zero(m.Int(8)), length, call.Arg(lengthArg+1))
	call.Erase()
	if mv.paddingCopied == nil {
		mv.paddingCopied = func() {
			mv.at = zeros
			mv.refuse(mv.addressOf(t.Arg(1)).root, errors.New("its padding, which may have been written, is copied out"))
		}
	}
}
