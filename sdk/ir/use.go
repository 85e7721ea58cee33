package ir

import "iter"

// A Use is one operand of one instruction. It is valid until operands are added to or removed from its user.
//
// Uses of a local value are linked in a list. Many passes never ask for one, so
// a function builds all of its lists on first request and keeps them from then on.
type Use struct {
	user  *Instruction
	next  *Use
	prev  **Use // what points to this use; nil while it is in no list
	index int32
}

// User returns the instruction that has the operand.
func (u *Use) User() *Instruction { return u.user }

// Index returns the position of the operand.
func (u *Use) Index() int { return int(u.index) }

// Value returns the operand.
func (u *Use) Value() Value { return u.user.operands[u.index] }

// Set changes the operand.
func (u *Use) Set(v Value) { u.user.SetOperand(int(u.index), v) }

// Block returns the block where the value is needed: for a phi, the predecessor that it comes from.
func (u *Use) Block() *Block {
	if u.user.op == Phi {
		return u.user.operands[u.index|1].(*Block)
	}
	return u.user.block
}

func (u *Use) link() {
	v := u.Value()
	if v == nil {
		return
	}
	l := v.local()
	if l == nil {
		return
	}
	u.next, u.prev = l.firstUse, &l.firstUse
	if u.next != nil {
		u.next.prev = &u.next
	}
	l.firstUse = u
}

func (u *Use) unlink() {
	if u.prev == nil {
		return
	}
	*u.prev = u.next
	if u.next != nil {
		u.next.prev = u.prev
	}
	u.prev = nil // next stays, for a walk that is about to visit u
}

// linkOperands enters in's operands in the use lists. It leaves room for as many as the operands can grow to.
func (in *Instruction) linkOperands() {
	in.uses = in.fn.arena.uses.take(cap(in.operands))[:len(in.operands)]
	for i := len(in.uses) - 1; i >= 0; i-- {
		in.uses[i] = Use{user: in, index: int32(i)}
		in.uses[i].link()
	}
}

func (in *Instruction) unlinkOperands() {
	for i := range in.uses {
		in.uses[i].unlink()
	}
	in.uses = nil
}

// buildUses walks backwards, so that each list starts out in program order.
func (f *Function) buildUses() {
	f.hasUses = true
	for in := range f.arena.instructions.all() {
		if in.block == nil && !in.erased {
			in.linkOperands()
		}
	}
	for b := range f.arena.blocks.all() {
		if !b.placed {
			b.linkOperands()
		}
	}
	for b := f.last; b != nil; b = b.prev {
		b.linkOperands()
	}
}

func (b *Block) linkOperands() {
	for in := b.last; in != nil; in = in.prev {
		in.linkOperands()
	}
}

// uses yields the uses by debug records, or those by instructions.
func (l *local) eachUse(debug bool, yield func(*Use) bool) {
	if !l.fn.hasUses {
		l.fn.buildUses()
	}
	for u := l.firstUse; u != nil; {
		next := u.next
		if u.prev != nil && u.user.op.IsDebug() == debug && !yield(u) {
			return
		}
		u = next
	}
}

// Uses yields the operands that hold the value, except those of debug records.
// The loop may change the current use and erase any instruction; to make other
// changes to these uses, collect them first.
func (l *local) Uses() iter.Seq[*Use] {
	return func(yield func(*Use) bool) { l.eachUse(false, yield) }
}

// Users yields the user of each use, so an instruction may come more than once.
func (l *local) Users() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) { l.eachUse(false, func(u *Use) bool { return yield(u.user) }) }
}

// DebugUsers yields the debug records that mention the value.
func (l *local) DebugUsers() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) { l.eachUse(true, func(u *Use) bool { return yield(u.user) }) }
}

// countUses counts uses up to limit.
func (l *local) countUses(limit int) (count int) {
	l.eachUse(false, func(*Use) bool {
		count++
		return count < limit
	})
	return count
}

// HasUses reports whether an instruction uses the value. Debug records do not count.
func (l *local) HasUses() bool { return l.countUses(1) == 1 }

// HasOneUse reports whether the value has exactly one use.
func (l *local) HasOneUse() bool { return l.countUses(2) == 1 }

// ReplaceAllUsesWith makes every user of the value, debug records too, use v instead.
func (l *local) ReplaceAllUsesWith(v Value) { l.ReplaceUsesIf(v, nil) }

// ReplaceUsesIf puts v in the uses that replace accepts. It is asked about those of debug records too.
func (l *local) ReplaceUsesIf(v Value, replace func(*Use) bool) {
	if !l.fn.hasUses {
		l.fn.buildUses()
	}
	if v.local() == l {
		return
	}
	for u := l.firstUse; u != nil; {
		next := u.next
		if replace == nil || replace(u) {
			u.user.setOperand(int(u.index), v)
		}
		u = next
	}
}
