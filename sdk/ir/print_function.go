package ir

import (
	"slices"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

func (p *printer) definition(f *Function) { p.definitionPart(f, nil, nil) }

// definitionPart appends the text of f from one instruction up to another. Either is nil for that end of the definition.
func (p *printer) definitionPart(f *Function, from, to *Instruction) {
	b := f.first
	if from == nil {
		p.attrComment(f.Attrs.Function())
		p.text("define ")
		p.prototype(f.Global, f.args)
		p.attachments(" ", sortedAttachments(f.Attachments))
		p.text(" {\n")
	} else {
		b = from.block
	}
	for ; b != nil; b, from = b.next, nil {
		if from == nil {
			p.textIf(b != f.first, "\n")
			p.label(b)
			from = b.first
		}
		if p.lines(from, to); to != nil && to.block == b {
			return
		}
	}
	p.text("}\n")
}

func (p *printer) block(b *Block) {
	p.label(b)
	p.lines(b.first, nil)
}

func (p *printer) label(b *Block) {
	if isEntry := b == b.fn.first; !isEntry || b.name != "" {
		start := len(p.buf)
		p.localName(&b.localValue, true)
		p.char(':')
		if !isEntry {
			p.predComment(b, len(p.buf)-start)
		}
		p.char('\n')
	}
}

// lines appends the instructions from one up to another, or else to the end of the block.
func (p *printer) lines(from, to *Instruction) {
	for in := from; in != nil && in != to; in = in.next {
		p.makeRoom(len(in.operands))
		if in.op.IsDebug() {
			p.text("    ")
		} else {
			p.text("  ")
		}
		p.instruction(in)
		p.char('\n')
	}
}

// predComment ends a label, which is width bytes long, with the blocks that branch to it.
func (p *printer) predComment(b *Block, width int) {
	const padding = "                                                  " // comments start at column 50
	p.text(padding[min(width, len(padding)-1):])

	preds := &p.preds
	if preds.fn != b.fn {
		preds.collect(b.fn)
	}
	edge := preds.last[b.id]
	if edge == 0 {
		p.text("; No predecessors!")
		return
	}
	p.text("; preds = ")
	for i := 0; edge != 0; i, edge = i+1, preds.edges[edge].prev {
		p.comma(i)
		p.operand(preds.edges[edge].from)
	}
}

// predecessors lists the edges into each block of a function from last to
// first, which is the order of LLVM's use lists after it has read a module.
type predecessors struct {
	fn    *Function
	last  []int32    // by block ID, an index into edges
	edges []predEdge // edge 0 ends every list
}

type predEdge struct {
	from *Block
	prev int32
}

func (s *predecessors) collect(f *Function) {
	s.fn, s.last = f, zeroed(s.last, f.NumBlockIDs())
	s.edges = append(slices.Grow(s.edges[:0], usualEdges*f.NumBlockIDs()), predEdge{})
	for b := f.first; b != nil; b = b.next {
		for succ := range b.Succs() {
			if succ.fn == f {
				s.edges = alloc.Append(s.edges, predEdge{b, s.last[succ.id]})
				s.last[succ.id] = int32(len(s.edges) - 1)
			}
		}
	}
}

func (p *printer) typed(v Value) {
	if v != nil {
		p.typ(v.Type())
		p.char(' ')
	}
	p.operand(v)
}

func (p *printer) typedList(values []Value) {
	for i, v := range values {
		p.comma(i)
		p.typed(v)
	}
}

func (p *printer) operand(v Value) {
	switch v := v.(type) {
	case *Instruction:
		p.char('%')
		p.localName(&v.localValue, false)
	case *Constant:
		p.constant(v)
	case *Block:
		p.char('%')
		p.localName(&v.localValue, true)
	case *Argument:
		p.char('%')
		p.localName(&v.localValue, false)
	case *Metadata:
		p.metadata(v)
	default:
		p.text("<null operand!>")
	}
}

func (p *printer) localName(l *local, isBlock bool) {
	if l.name != "" {
		p.name(l.name)
		return
	}
	if p.locals.fn != l.fn {
		p.locals.number(l.fn)
	}
	slots := p.locals.values
	if isBlock {
		slots = p.locals.blocks
	}
	var slot uint32
	if int(l.id) < len(slots) {
		slot = slots[l.id]
	}
	p.numberOrBadRef(slot)
}

// numberOrBadRef appends the number of a nameless value. It has none if it is in no function or module.
func (p *printer) numberOrBadRef(slot uint32) {
	if slot == 0 {
		p.text("<badref>")
	} else {
		p.unsigned(uint64(slot - 1))
	}
}
