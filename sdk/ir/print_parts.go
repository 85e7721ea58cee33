package ir

import (
	"sync"
	"sync/atomic"
)

// A longDefinition is a function whose text is formatted in parts, so that it keeps every core busy and fills no
// buffer of its own size. The first worker to reach a part opens the function, and the last to finish one frees it.
type longDefinition struct {
	global     *Global
	parts      int
	unfinished atomic.Int32

	opened sync.Once
	fn     *Function
	cuts   []*Instruction // where each part begins, and the last ends
	locals localNumbering
	preds  predecessors
}

// addLongDefinition adds the text of g, after an empty line, in about the given number of chunks.
func (pl *plan) addLongDefinition(g *Global, parts int) {
	d := &longDefinition{global: g, parts: max(1, min(parts, g.Body().NumInstructions()))}
	d.unfinished.Store(int32(d.parts))
	pl.add(func(p *printer) { p.char('\n') })
	for i := range d.parts {
		pl.chunks = append(pl.chunks, chunk{func(p *printer) { d.format(p, i) }})
	}
	pl.size = chunkSize
}

func (d *longDefinition) open() {
	d.fn = d.global.Open()
	d.locals.number(d.fn)
	d.preds.collect(d.fn)
	d.cuts = make([]*Instruction, d.parts+1)
	instructions := d.fn.arena.instructions.list // as unpacked, in order
	for i := 1; i < d.parts; i++ {
		d.cuts[i] = instructions[i*len(instructions)/d.parts]
	}
}

func (d *longDefinition) format(p *printer, part int) {
	d.opened.Do(d.open)
	locals, preds := p.locals, p.preds
	p.locals, p.preds = d.locals, d.preds
	p.definitionPart(d.fn, d.cuts[part], d.cuts[part+1])
	p.locals, p.preds = locals, preds
	if d.unfinished.Add(-1) == 0 {
		d.fn.Discard()
	}
}
