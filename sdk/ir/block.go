package ir

import "iter"

// A Block is a basic block: phis, then other instructions, then one terminator.
//
// Debug records stand in the same list, each before the instruction that it
// precedes. Only the methods that say so see them.
type Block struct {
	localValue
	prev, next  *Block
	first, last *Instruction
	token       uint32
	placed      bool // it is in the function's list
	ordered     bool // the order of each instruction is up to date
}

func (b *Block) local() *local { return &b.localValue }

// Next returns the block written after b, or nil.
func (b *Block) Next() *Block { return b.next }

// Prev returns the block written before b, or nil.
func (b *Block) Prev() *Block { return b.prev }

// Token returns the number by which blockaddress constants know b, or 0 if its
// address is not taken. A function pass must keep a block that has one.
func (b *Block) Token() uint32 { return b.token }

// SetToken sets the number by which blockaddress constants know b.
func (b *Block) SetToken(token uint32) { b.token, b.fn.changed = token, true }

// IsErased reports whether b has been erased.
func (b *Block) IsErased() bool { return b.erased }

// MoveAfter places b after another block, or first if that is nil.
func (b *Block) MoveAfter(prev *Block) {
	if prev == b {
		return
	}
	f := b.fn
	b.detach()
	b.prev, b.placed = prev, true
	if prev == nil {
		b.next, f.first = f.first, b
	} else {
		b.next, prev.next = prev.next, b
	}
	if b.next == nil {
		f.last = b
	} else {
		b.next.prev = b
	}
}

// MoveBefore places b before another block.
func (b *Block) MoveBefore(next *Block) { b.MoveAfter(next.prev) }

// detach leaves b.next as it is, so that a walk that is at b can go on.
func (b *Block) detach() {
	f := b.fn
	f.cfgChanged()
	if !b.placed {
		return
	}
	b.placed = false
	if b.prev == nil {
		f.first = b.next
	} else {
		b.prev.next = b.next
	}
	if b.next == nil {
		f.last = b.prev
	} else {
		b.next.prev = b.prev
	}
}

// Erase removes b and its instructions. Branches to it, and the phi entries of
// its successors, must be gone by the time the function is closed.
func (b *Block) Erase() {
	for b.last != nil {
		b.last.Erase()
	}
	b.detach()
	b.erased = true
}

// Instructions yields the instructions in order. The loop may erase any of them
// and insert new ones; those inserted next to the current one are not visited.
func (b *Block) Instructions() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) { b.walk(false, yield) }
}

// WithDebugRecords is like Instructions, but yields the debug records too.
func (b *Block) WithDebugRecords() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) { b.walk(true, yield) }
}

func (b *Block) walk(records bool, yield func(*Instruction) bool) bool {
	for in := b.first; in != nil; {
		next := in.next
		if (records || !in.op.IsDebug()) && !yield(in) {
			return false
		}
		if next != nil && next.block != b {
			next = b.resume(in, next)
		}
		in = next
	}
	return true
}

// resume finds where a walk goes on when the instruction after the current one has left b.
func (b *Block) resume(current, next *Instruction) *Instruction {
	if current.block == b {
		return current.next
	}
	for next != nil && next.erased {
		next = next.next
	}
	if next != nil && next.block != b {
		return nil
	}
	return next
}

// Phis yields the phis that b begins with.
func (b *Block) Phis() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		b.walk(false, func(in *Instruction) bool { return in.op == Phi && yield(in) })
	}
}

// First returns the first instruction, or nil.
func (b *Block) First() *Instruction { return skipRecords(b.first) }

// FirstNonPhi returns the first instruction that is not a phi, or nil.
func (b *Block) FirstNonPhi() *Instruction {
	in := b.first
	for in != nil && (in.op == Phi || in.op.IsDebug()) {
		in = in.next
	}
	return in
}

// IsPad reports whether b is an exception handler, which only unwind edges may enter.
func (b *Block) IsPad() bool {
	in := b.FirstNonPhi()
	return in != nil && in.op.IsPad()
}

// Terminator returns the instruction that ends b, or nil while it has none.
func (b *Block) Terminator() *Instruction {
	if b.last != nil && b.last.op.IsTerminator() {
		return b.last
	}
	return nil
}

// Succs yields the block at the end of each edge out of b, so a block may come more than once.
func (b *Block) Succs() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		if term := b.Terminator(); term != nil {
			for _, operand := range term.operands {
				if succ, ok := operand.(*Block); ok && !yield(succ) {
					return
				}
			}
		}
	}
}

// Preds yields the block at the start of each edge into b, so a block may come more than once.
func (b *Block) Preds() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		b.eachUse(false, func(u *Use) bool {
			return !u.user.op.IsTerminator() || u.user.block == nil || yield(u.user.block)
		})
	}
}

// UniquePred returns the block that every edge into b comes from, or nil.
func (b *Block) UniquePred() *Block { return onlyBlock(b.Preds(), true) }

// SinglePred returns the start of the only edge into b, or nil.
func (b *Block) SinglePred() *Block { return onlyBlock(b.Preds(), false) }

// SingleSucc returns the end of the only edge out of b, or nil.
func (b *Block) SingleSucc() *Block { return onlyBlock(b.Succs(), false) }

func onlyBlock(blocks iter.Seq[*Block], mayRepeat bool) (only *Block) {
	for b := range blocks {
		if only != nil && (!mayRepeat || b != only) {
			return nil
		}
		only = b
	}
	return only
}

// Append moves in to the end of b.
func (b *Block) Append(in *Instruction) { b.insert(in, nil) }

// Prepend moves in to the very start of b, which is the place for a new phi.
func (b *Block) Prepend(in *Instruction) { b.insert(in, b.first) }

// orderGap is the room left between neighbours, so that inserting seldom renumbers a block.
const orderGap = 1 << 20

// insert moves in before next, or to the end if that is nil.
func (b *Block) insert(in, next *Instruction) {
	if in == next {
		return
	}
	if in.erased {
		panic("ir: an erased instruction cannot be inserted")
	}
	in.detach()
	in.block, in.next = b, next
	if next == nil {
		in.prev, b.last = b.last, in
	} else {
		in.prev, next.prev = next.prev, in
	}
	in.order = 0
	if in.prev == nil {
		b.first = in
	} else {
		in.prev.next, in.order = in, in.prev.order
	}
	if next == nil {
		in.order += orderGap
	} else if in.order++; in.order >= next.order {
		b.ordered = false
	}
	in.touch()
}

func (b *Block) renumber() {
	order := uint64(0)
	for in := b.first; in != nil; in = in.next {
		order += orderGap
		in.order = order
	}
	b.ordered = true
}
