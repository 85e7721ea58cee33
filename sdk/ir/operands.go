package ir

import "iter"

// This file names the operands of particular instructions.

// NumIncoming returns the number of entries in a phi.
func (in *Instruction) NumIncoming() int { return len(in.operands) / 2 }

// IncomingValue returns the value of a phi's entry i.
func (in *Instruction) IncomingValue(i int) Value { return in.operands[2*i] }

// IncomingBlock returns the predecessor of a phi's entry i.
func (in *Instruction) IncomingBlock(i int) *Block { return in.operands[2*i+1].(*Block) }

// Incoming yields the entries of a phi.
func (in *Instruction) Incoming() iter.Seq2[Value, *Block] {
	return func(yield func(Value, *Block) bool) {
		for i := 0; i < in.NumIncoming(); i++ {
			if !yield(in.IncomingValue(i), in.IncomingBlock(i)) {
				return
			}
		}
	}
}

// IncomingFrom returns the value that a phi takes from pred, or nil. It searches the entries one by one.
func (in *Instruction) IncomingFrom(pred *Block) Value {
	for v, from := range in.Incoming() {
		if from == pred {
			return v
		}
	}
	return nil
}

// SetIncomingValue changes the value of a phi's entry i.
func (in *Instruction) SetIncomingValue(i int, v Value) { in.SetOperand(2*i, v) }

// SetIncomingBlock changes the predecessor of a phi's entry i.
func (in *Instruction) SetIncomingBlock(i int, pred *Block) { in.SetOperand(2*i+1, pred) }

// AddIncoming appends an entry to a phi.
func (in *Instruction) AddIncoming(v Value, pred *Block) { in.AddOperands(v, pred) }

// RemoveIncoming removes a phi's entry i, in constant time: the last entry takes its place.
func (in *Instruction) RemoveIncoming(i int) { in.removePair(2 * i) }

func (in *Instruction) removePair(at int) {
	last := len(in.operands) - 2
	in.setOperand(at, in.operands[last])
	in.setOperand(at+1, in.operands[last+1])
	in.truncateOperands(last)
}

// RemoveIncomingIf removes the entries of a phi that remove accepts, and keeps the order of the rest.
func (in *Instruction) RemoveIncomingIf(remove func(v Value, pred *Block) bool) {
	kept := 0
	for i := range in.NumIncoming() {
		if v, pred := in.IncomingValue(i), in.IncomingBlock(i); !remove(v, pred) {
			in.SetIncomingValue(kept, v)
			in.SetIncomingBlock(kept, pred)
			kept++
		}
	}
	if kept < in.NumIncoming() {
		in.truncateOperands(2 * kept)
	}
}

// Condition returns what a conditional branch, a switch or a select tests, and otherwise nil.
func (in *Instruction) Condition() Value {
	if in.IsCondBr() || in.op == Switch || in.op == Select {
		return in.operands[0]
	}
	return nil
}

// IsCondBr reports whether in is a conditional branch.
func (in *Instruction) IsCondBr() bool { return in.op == Br && len(in.operands) == 3 }

// NumSuccs returns the number of edges out of a terminator.
func (in *Instruction) NumSuccs() int {
	switch {
	case in.op == Switch:
		return len(in.operands) / 2
	case in.op == IndirectBr:
		return len(in.operands) - 1
	case !in.op.IsTerminator():
		return 0
	}
	count := 0
	for ; count < len(in.operands); count++ {
		if _, ok := in.operands[len(in.operands)-1-count].(*Block); !ok {
			break
		}
	}
	if in.op == Invoke {
		return min(count, 2)
	}
	return count
}

func (in *Instruction) succOperand(i int) int {
	if in.op == Switch {
		return 2*i + 1
	}
	return len(in.operands) - in.NumSuccs() + i
}

// Succ returns the end of edge i. Edge 0 is a branch's "then", a switch's default and an invoke's normal return.
func (in *Instruction) Succ(i int) *Block { return in.operands[in.succOperand(i)].(*Block) }

// SetSucc redirects edge i. The phis at both ends are the caller's to update.
func (in *Instruction) SetSucc(i int, dest *Block) { in.SetOperand(in.succOperand(i), dest) }

// NumCases returns the number of cases in a switch, not counting the default.
func (in *Instruction) NumCases() int { return len(in.operands)/2 - 1 }

// Case returns case i of a switch, which is edge i+1.
func (in *Instruction) Case(i int) (*Constant, *Block) {
	return in.operands[2*i+2].(*Constant), in.operands[2*i+3].(*Block)
}

// RemoveCase removes case i of a switch, in constant time: the last case takes its place.
func (in *Instruction) RemoveCase(i int) { in.removePair(2*i + 2) }

// Pointer returns the address operand of a load, store, cmpxchg, atomicrmw or getelementptr, and otherwise nil.
func (in *Instruction) Pointer() Value {
	switch in.op {
	case Load, CmpXchg, AtomicRMW, GetElementPtr:
		return in.operands[0]
	case Store:
		return in.operands[1]
	}
	return nil
}

// AccessType returns the type that a load, store, cmpxchg or atomicrmw moves, and otherwise nil.
func (in *Instruction) AccessType() *Type {
	switch in.op {
	case Load:
		return in.typ
	case Store:
		return in.operands[0].Type()
	case CmpXchg, AtomicRMW:
		return in.operands[1].Type()
	}
	return nil
}

// IsSimple reports whether a load or store is neither volatile nor atomic.
func (in *Instruction) IsSimple() bool { return !in.Has(Volatile) && in.Ordering() == NotAtomic }

// Mask returns the lane that each result lane of a shufflevector comes from, or -1 where it is poison.
func (in *Instruction) Mask() []int {
	mask := in.operands[2].(*Constant)
	lanes := make([]int, mask.typ.Len())
	for i := range lanes {
		lanes[i] = -1
		if lane := mask.Element(uint64(i)); lane != nil && lane.kind == IntConst {
			lanes[i] = int(lane.bits)
		}
	}
	return lanes
}

// Variable returns the variable, or the label, that a debug record describes.
func (in *Instruction) Variable() *Metadata { return in.operands[0].(*Metadata) }

// Expression returns the DIExpression of a debug record.
func (in *Instruction) Expression() *Metadata { return in.operands[1].(*Metadata) }

// FirstLocation returns the index of the first operand of a debug record that is one of its locations.
func (in *Instruction) FirstLocation() int {
	switch in.op {
	case DbgAssign:
		return 5
	case DbgLabel:
		return 1
	}
	return 2
}

// Locations returns the values that a debug record computes its variable from.
func (in *Instruction) Locations() []Value { return in.Operands()[in.FirstLocation():] }
