package asm

import (
	"hash/maphash"
	"math/bits"
	"strconv"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A localName is a local symbol and where it is written.
type localName struct {
	symbol
	pos int
}

// A localTable maps the symbols of one function to its values and blocks. Unlike a map, it is emptied in time
// proportional to what it holds rather than to the most that it ever held.
type localTable struct {
	numbered []ir.Value
	limit    int // numbers may skip, so those from here on are kept as if they were names

	slots   []localSlot    // open addressing, at most half full
	spare   []localSlot    // scratch, to grow them
	entries [][]localEntry // in chunks, so that growing copies none
	count   int            // of those in use
}

type localSlot struct {
	hash  uint32
	entry uint32 // its index, plus one
}

type localEntry struct {
	name  string
	value ir.Value
}

const (
	leastLocalSlots = 256
	entriesPerChunk = 512
	usualSparseness = 16 // a function's text could hold about this many times the values that it does
)

var nameSeed = maphash.MakeSeed()

// reset empties the table for a function that has no more than limit values.
func (t *localTable) reset(limit int) {
	clear(t.numbered)
	t.numbered, t.slots, t.count, t.limit = t.numbered[:0], t.slots[:0], 0, limit
}

// at returns the place of the value of s, which holds nil if there is none yet. It is valid until the next call.
func (t *localTable) at(s symbol) *ir.Value {
	switch id := int(s.id); {
	case s.name != "":
		return t.named(s.name)
	case id >= t.limit:
		return t.named("\x00" + strconv.Itoa(id))
	default:
		for id >= len(t.numbered) {
			t.numbered = alloc.Append(t.numbered, nil)
		}
		return &t.numbered[id]
	}
}

func (t *localTable) entry(i int) *localEntry {
	return &t.entries[i/entriesPerChunk][i%entriesPerChunk]
}

func (t *localTable) named(name string) *ir.Value {
	if 2*t.count >= len(t.slots) {
		t.grow()
	}
	hash, mask := uint32(maphash.String(nameSeed, name)), uint32(len(t.slots)-1)
	i := hash & mask
	for ; t.slots[i].entry != 0; i = (i + 1) & mask {
		if t.slots[i].hash != hash {
			continue
		} else if e := t.entry(int(t.slots[i].entry - 1)); e.name == name {
			return &e.value
		}
	}
	if t.count == len(t.entries)*entriesPerChunk {
		t.entries = append(t.entries, make([]localEntry, entriesPerChunk))
	}
	e := t.entry(t.count)
	t.count++
	*e, t.slots[i] = localEntry{name: name}, localSlot{hash, uint32(t.count)}
	return &e.value
}

func (t *localTable) grow() {
	size := max(leastLocalSlots, 2*len(t.slots), 1<<bits.Len(uint(t.limit/usualSparseness)))
	t.slots, t.spare = t.spare[:0], t.slots
	t.slots = append(t.slots, make([]localSlot, size)...)
	for _, slot := range t.spare {
		if slot.entry == 0 {
			continue
		}
		i := int(slot.hash) & (size - 1)
		for t.slots[i].entry != 0 {
			i = (i + 1) & (size - 1)
		}
		t.slots[i] = slot
	}
}

// optionalLocalName reads the name of a parameter or a result, if there is one.
func (p *parser) optionalLocalName() localName {
	name := localName{anonymous, p.pos}
	if p.tok == tokLocal || p.tok == tokLocalID {
		name.symbol = p.symbol()
		p.next()
	}
	return name
}

// place gives a definition its symbol, and returns the symbol's place in the table.
func (p *parser) place(name localName) *ir.Value {
	s, ok := p.numbers.assign(name.symbol)
	if !ok {
		p.failAt(name.pos, "expected the number %%%d or a greater one", p.numbers.next)
	}
	return p.locals.at(s)
}

// defineValue names an argument or an instruction.
func (p *parser) defineValue(v ir.Local, name localName) {
	place := p.place(name)
	if *place != nil {
		standIn := asStandIn(*place)
		if standIn == nil {
			p.failAt(name.pos, "redefinition of '%s'", p.spellingAt(name.pos))
		}
		forward := &p.forwards[p.valuePos[standIn.ID()]]
		if forward.value = v; standIn.Type() != v.Type() {
			p.wrongType(forward.pos, v.Type(), standIn.Type())
		}
	}
	*place = v
	if name.name != "" {
		v.SetName(name.name)
	}
}

// defineBlock appends a block to the function.
func (p *parser) defineBlock(name localName) *ir.Block {
	place := p.place(name)
	if *place == nil {
		*place = p.newBlock(name)
	}
	b, ok := (*place).(*ir.Block)
	if !ok || p.isPlaced(b) {
		p.failAt(name.pos, "the label of this block is the name of something else")
	}
	b.MoveAfter(p.fn.LastBlock())
	p.blockPos[b.ID()] = int32(name.pos)
	return b
}

func (p *parser) newBlock(name localName) *ir.Block {
	p.blockPos = alloc.Append(p.blockPos, int32(name.pos))
	return p.fn.NewBlock(name.name)
}

func (p *parser) isPlaced(b *ir.Block) bool { return b.Prev() != nil || b == p.fn.Entry() }

// A forwardValue is a value that is used before it is defined. Until the end of the function, its users hold a
// stand-in: an instruction of the right type that is in no block.
type forwardValue struct {
	pos   int // of the first use
	value ir.Value
}

func asStandIn(v ir.Value) *ir.Instruction {
	if in, ok := v.(*ir.Instruction); ok && in.Block() == nil {
		return in
	}
	return nil
}

// localValue reads a reference to a local value or a block.
func (p *parser) localValue(t *ir.Type) ir.Value {
	name := localName{p.symbol(), p.pos}
	place := p.locals.at(name.symbol)
	switch {
	case *place == nil && t.Kind() == ir.LabelType:
		b := p.newBlock(name)
		*place, p.forwardBlocks = b, alloc.Append(p.forwardBlocks, b)
	case *place == nil:
		*place = p.fn.NewInstruction(ir.Freeze, t)
		p.valuePos = append(p.valuePos, int32(len(p.forwards)))
		p.forwards = alloc.Append(p.forwards, forwardValue{pos: name.pos})
	}
	v := *place
	p.next()
	if v.Type() != t {
		p.wrongType(name.pos, v.Type(), t)
		return ir.Poison(t)
	}
	if asStandIn(v) != nil {
		p.usesStandIn = true
	}
	return v
}

// resolveForwards replaces the stand-ins, and reports what is still undefined.
func (p *parser) resolveForwards() {
	undefined := func(pos int) { p.unresolved(pos, "use of undefined value '%s'", p.spellingAt(pos)) }
	for _, b := range p.forwardBlocks {
		if !p.isPlaced(b) {
			undefined(int(p.blockPos[b.ID()]))
		}
	}
	for _, forward := range p.forwards {
		if forward.value == nil {
			undefined(forward.pos)
		}
	}
	for _, user := range p.standInUsers {
		for i, operand := range user.Operands() {
			if standIn := asStandIn(operand); standIn != nil {
				user.SetOperand(i, p.forwards[p.valuePos[standIn.ID()]].value)
			}
		}
	}
}
