package ir

import (
	"math/bits"
	"slices"
)

// An Instruction is one operation, or one debug record. Its [Opcode] says what
// the operands mean and which of the other fields count.
type Instruction struct {
	localValue
	block      *Block
	prev, next *Instruction
	order      uint64 // grows along the block; see [Block.ordered]
	operands   []Value
	uses       []Use // one for each operand, once the function has use lists

	op          Opcode
	flags       Flags
	mode        mode
	source      *Type
	attrs       *AttrList
	loc         *Metadata
	attachments []Attachment
	extra       *extra
}

// A mode packs an instruction's small enumerations into one word.
type mode uint32

// A modeField is a run of bits in a mode. The layout is part of the protocol.
type modeField struct{ shift, width uint8 }

var (
	modeOperation = modeField{0, 6} // a Predicate or an RMWOp
	modeAlign     = modeField{6, 6} // log2 of the alignment, plus one
	modeOrdering  = modeField{12, 3}
	modeFailure   = modeField{15, 3}
	modeCallConv  = modeField{18, 14}
)

func (m mode) get(f modeField) uint32 { return uint32(m) >> f.shift & (1<<f.width - 1) }

func (in *Instruction) setMode(f modeField, value uint32) {
	mask := mode(1<<f.width-1) << f.shift
	in.mode = in.mode&^mask | mode(value)<<f.shift&mask
	in.edited()
}

// extra holds what few instructions have.
type extra struct {
	indices []uint32
	bundles []bundleInfo
	scope   string
}

func (in *Instruction) editExtra() *extra {
	if in.extra == nil {
		in.extra = in.fn.arena.extras.one()
	}
	in.fn.changed = true
	return in.extra
}

func (in *Instruction) local() *local { return &in.localValue }

// edited records a change to in, unless it is in no block: a pass may try out instructions for nothing.
func (in *Instruction) edited() { in.fn.changed = in.fn.changed || in.block != nil }

// touch records a change to in's place or operands.
func (in *Instruction) touch() {
	if in.fn.changed = true; in.op.IsTerminator() {
		in.fn.cfgChanged()
	}
}

// Op returns the opcode.
func (in *Instruction) Op() Opcode { return in.op }

// Named names in and returns it, for use with a [Builder].
func (in *Instruction) Named(name string) *Instruction {
	in.SetName(name)
	return in
}

// SetType changes the type of the result.
func (in *Instruction) SetType(t *Type) { in.typ, in.fn.changed = t, true }

// Block returns the block that holds in, or nil.
func (in *Instruction) Block() *Block { return in.block }

// Next returns the instruction after in, or nil. It skips debug records.
func (in *Instruction) Next() *Instruction { return skipRecords(in.next) }

// Prev returns the instruction before in, or nil. It skips debug records.
func (in *Instruction) Prev() *Instruction {
	prev := in.prev
	for prev != nil && prev.op.IsDebug() {
		prev = prev.prev
	}
	return prev
}

func skipRecords(in *Instruction) *Instruction {
	for in != nil && in.op.IsDebug() {
		in = in.next
	}
	return in
}

// ComesBefore reports whether in precedes other, which is in the same block.
func (in *Instruction) ComesBefore(other *Instruction) bool {
	if !in.block.ordered {
		in.block.renumber()
	}
	return in.order < other.order
}

// MoveBefore puts in just before next, and so after the debug records that precede next.
func (in *Instruction) MoveBefore(next *Instruction) { next.block.insert(in, next) }

// MoveAfter puts in just after prev.
func (in *Instruction) MoveAfter(prev *Instruction) { prev.block.insert(in, prev.next) }

// detach leaves in.next as it is, so that a walk that is at in can go on.
func (in *Instruction) detach() {
	b := in.block
	if b == nil {
		return
	}
	if in.prev == nil {
		b.first = in.next
	} else {
		in.prev.next = in.next
	}
	if in.next == nil {
		b.last = in.prev
	} else {
		in.next.prev = in.prev
	}
	in.block = nil
	in.touch()
}

// Erase removes in for good. Its users must be gone by the time the function
// is closed; debug records that still mention it then get poison instead.
func (in *Instruction) Erase() {
	in.detach()
	in.unlinkOperands()
	in.erased = true
}

// IsErased reports whether in has been erased.
func (in *Instruction) IsErased() bool { return in.erased }

// Clone returns a nameless copy of in that is in no block.
func (in *Instruction) Clone() *Instruction {
	c := in.fn.NewInstruction(in.op, in.typ, in.operands...)
	c.flags, c.mode, c.source, c.attrs, c.loc = in.flags&knownFlags, in.mode, in.source, in.attrs, in.loc
	c.attachments = in.fn.arena.attachments.clone(in.attachments)
	if in.extra != nil {
		*c.editExtra() = *in.extra
	}
	return c
}

// Operands returns the operands, in the order that the [Opcode] gives. Change them with SetOperand.
func (in *Instruction) Operands() []Value { return slices.Clip(in.operands) }

// Operand returns operand i.
func (in *Instruction) Operand(i int) Value { return in.operands[i] }

// NumOperands returns the number of operands.
func (in *Instruction) NumOperands() int { return len(in.operands) }

// SetOperand changes operand i. Flags from a newer host are dropped, since they may no longer be true.
func (in *Instruction) SetOperand(i int, v Value) {
	if in.operands[i] != v {
		in.flags &= knownFlags
		in.setOperand(i, v)
	}
}

func (in *Instruction) setOperand(i int, v Value) {
	in.operands[i] = v
	in.edited()
	if _, isEdge := v.(*Block); isEdge {
		in.touch()
	}
	if in.uses != nil {
		in.uses[i].unlink()
		in.uses[i].link()
	}
}

// ReplaceOperand puts v wherever old is an operand of in.
func (in *Instruction) ReplaceOperand(old, v Value) {
	for i, operand := range in.operands {
		if operand == old {
			in.SetOperand(i, v)
		}
	}
}

// SetOperands replaces all operands.
func (in *Instruction) SetOperands(operands ...Value) {
	in.flags &= knownFlags
	in.replaceOperands(in.fn.arena.operands.clone(operands))
}

func (in *Instruction) replaceOperands(operands []Value) {
	in.unlinkOperands()
	in.operands = operands
	if in.fn.hasUses && !in.erased {
		in.linkOperands()
	}
	in.touch()
}

// AddOperands appends operands.
func (in *Instruction) AddOperands(operands ...Value) {
	if size := len(in.operands) + len(operands); size > cap(in.operands) {
		in.replaceOperands(append(in.fn.arena.operands.take(2 * size)[:0], in.operands...))
	}
	for _, v := range operands {
		in.operands = append(in.operands, v)
		if in.fn.hasUses && !in.erased {
			i := len(in.uses)
			in.uses = append(in.uses, Use{user: in, index: int32(i)})
			in.uses[i].link()
		}
	}
	in.touch()
}

// truncateOperands keeps the first n operands.
func (in *Instruction) truncateOperands(n int) {
	in.operands = in.operands[:n]
	if in.uses != nil {
		for i := n; i < len(in.uses); i++ {
			in.uses[i].unlink()
		}
		in.uses = in.uses[:n]
	}
	in.touch()
}

// Flags returns the flags.
func (in *Instruction) Flags() Flags { return in.flags }

// Has reports whether in has all of the given flags.
func (in *Instruction) Has(flags Flags) bool { return in.flags&flags == flags }

// SetFlags replaces the flags.
func (in *Instruction) SetFlags(flags Flags) {
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	if flags != in.flags {
		in.flags = flags
		in.edited()
	}
}

// With adds flags and returns in, for use with a [Builder].
func (in *Instruction) With(flags Flags) *Instruction {
	in.SetFlags(in.flags | flags)
	return in
}

// Predicate returns the test of an icmp or fcmp.
func (in *Instruction) Predicate() Predicate { return Predicate(in.mode.get(modeOperation)) }

// SetPredicate changes the test of an icmp or fcmp.
func (in *Instruction) SetPredicate(p Predicate) { in.setMode(modeOperation, uint32(p)) }

// RMWOp returns the operation of an atomicrmw.
func (in *Instruction) RMWOp() RMWOp { return RMWOp(in.mode.get(modeOperation)) }

// SetRMWOp changes the operation of an atomicrmw.
func (in *Instruction) SetRMWOp(op RMWOp) { in.setMode(modeOperation, uint32(op)) }

// Align returns the alignment of an alloca or a memory access in bytes, or 0 if it is left out.
func (in *Instruction) Align() uint64 { return 1 << in.mode.get(modeAlign) >> 1 }

// SetAlign changes the alignment, which is a power of two or 0.
func (in *Instruction) SetAlign(align uint64) { in.setMode(modeAlign, uint32(bits.Len64(align))) }

// Ordering returns the ordering of an atomic operation; for a cmpxchg, that on success.
func (in *Instruction) Ordering() Ordering { return Ordering(in.mode.get(modeOrdering)) }

// SetOrdering changes the ordering.
func (in *Instruction) SetOrdering(o Ordering) { in.setMode(modeOrdering, uint32(o)) }

// FailureOrdering returns the ordering of a cmpxchg that fails.
func (in *Instruction) FailureOrdering() Ordering { return Ordering(in.mode.get(modeFailure)) }

// SetFailureOrdering changes the ordering of a cmpxchg that fails.
func (in *Instruction) SetFailureOrdering(o Ordering) { in.setMode(modeFailure, uint32(o)) }

// SyncScope returns the scope of an atomic operation, which is "" for the whole system.
func (in *Instruction) SyncScope() string {
	if in.extra == nil {
		return ""
	}
	return in.extra.scope
}

// SetSyncScope changes the scope of an atomic operation.
func (in *Instruction) SetSyncScope(scope string) {
	if scope != in.SyncScope() {
		in.editExtra().scope = scope
	}
}

// Indices returns the path of an extractvalue or insertvalue.
func (in *Instruction) Indices() []uint32 {
	if in.extra == nil {
		return nil
	}
	return in.extra.indices
}

// SetIndices changes the path of an extractvalue or insertvalue.
func (in *Instruction) SetIndices(indices ...uint32) { in.editExtra().indices = slices.Clone(indices) }

// SourceType returns the type that an alloca allocates, the source element type
// of a getelementptr, or the function type of a call. It is nil for other instructions.
func (in *Instruction) SourceType() *Type { return in.source }

// SetSourceType changes what SourceType returns.
func (in *Instruction) SetSourceType(t *Type) { in.source, in.fn.changed = t, true }

// Loc returns the debug location, or nil.
func (in *Instruction) Loc() *Metadata { return in.loc }

// SetLoc changes the debug location.
func (in *Instruction) SetLoc(loc *Metadata) {
	if loc != in.loc {
		in.loc, in.fn.changed = loc, true
	}
}

// Attachments returns the metadata on in, except its debug location, in the order it is written.
func (in *Instruction) Attachments() []Attachment { return slices.Clip(in.attachments) }

// Metadata returns the attachment of a kind, such as "prof", or nil.
func (in *Instruction) Metadata(kind string) *Metadata {
	if kind == "dbg" {
		return in.loc
	}
	return findAttachment(in.attachments, kind)
}

// SetMetadata attaches node, or removes the attachment if node is nil.
func (in *Instruction) SetMetadata(kind string, node *Metadata) {
	if kind == "dbg" {
		in.SetLoc(node)
		return
	}
	old := in.attachments
	i := slices.IndexFunc(old, func(a Attachment) bool { return a.Kind == kind })
	switch {
	case i < 0 && node == nil, i >= 0 && old[i].Node == node:
		return
	case i < 0:
		in.attachments = append(append(in.fn.arena.attachments.take(len(old) + 1)[:0], old...), Attachment{kind, node})
		slices.SortStableFunc(in.attachments, compareAttachments)
	case node == nil: // copied, since the caller may be ranging over the old ones
		in.attachments = slices.Delete(in.fn.arena.attachments.clone(old), i, i+1)
	default:
		old[i].Node = node
	}
	in.fn.changed = true
}
