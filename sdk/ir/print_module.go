package ir

import (
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/wire/alloc"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

// WriteTo writes m as IR text, spelled and numbered as LLVM does it. It formats
// on every core and calls w in order, with pieces large enough to need no buffer.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	numbers := numberModule(m)
	return planModule(m, numbers).write(w, numbers)
}

// String returns m as IR text.
func (m *Module) String() string {
	var text strings.Builder
	_, _ = m.WriteTo(&text) // a Builder never fails
	return text.String()
}

const (
	// chunkSize is about how many bytes a worker formats before it writes them.
	chunkSize = 64 << 10
	// maxWriters bounds the memory in buffers. With more, writing is the bottleneck.
	maxWriters = 8
	// chunksAhead is how far a worker may get ahead of the writing.
	chunksAhead = 2

	// Rough sizes of text, to cut chunks by.
	bytesPerLine = 100
	bytesPerWord = 8
	usesPerName  = 3
)

// A plan is a module's text, cut into chunks that can be formatted in any order.
type plan struct {
	chunks []chunk
	size   int // of the last chunk
}

// A chunk is the steps that format some of the text.
type chunk []func(*printer)

func planModule(m *Module, n *numbering) *plan {
	pl := &plan{chunks: make([]chunk, 1)}
	pl.add(func(p *printer) { p.moduleHeader(&m.Header) })
	addSection(pl, n.structs, oneLine, (*printer).structDefinition)
	addItems(pl, usedComdats(&n.globals), oneLine, spaced((*printer).comdat))
	for _, globals := range n.globals[:GlobalFunction] {
		addSection(pl, globals, globalSize, (*printer).global)
	}
	pl.addFunctions(n.globals[GlobalFunction])
	addSection(pl, n.groups, oneLine, (*printer).group)
	addSection(pl, m.NamedMetadata, oneLine, (*printer).namedMetadata)
	addSection(pl, n.nodes, oneLine, (*printer).nodeDefinition)
	return pl
}

func (pl *plan) addFunctions(functions []*Global) {
	const longSize = 4 * chunkSize
	format, start := spaced((*printer).global), 0
	for i, g := range functions {
		if size := globalSize(g); size >= longSize && g.HasBody() {
			addItems(pl, functions[start:i], globalSize, format)
			pl.addLongDefinition(g, size/chunkSize)
			start = i + 1
		}
	}
	addItems(pl, functions[start:], globalSize, format)
}

func oneLine[T any](T) int { return bytesPerLine }

func globalSize(g *Global) int {
	switch {
	case g.HasBody():
		return bytesPerLine + bytesPerWord*len(g.Body().Words) + usesPerName*len(g.Body().Text)
	case g.Init != nil && g.Init.kind == DataConst:
		return bytesPerLine + 2*len(g.Init.text) + bytesPerWord*int(g.Init.typ.Len())
	case g.Init != nil:
		return bytesPerLine + len(g.Init.text) + bytesPerWord*len(g.Init.ops)
	}
	return bytesPerLine
}

// spaced returns a format that puts an empty line before each item.
func spaced[T any](format func(*printer, T)) func(*printer, T) {
	return func(p *printer, item T) {
		p.char('\n')
		format(p, item)
	}
}

func (pl *plan) add(step func(*printer)) {
	last := &pl.chunks[len(pl.chunks)-1]
	*last = append(*last, step)
}

// addSection adds items, after an empty line if there are any.
func addSection[T any](pl *plan, items []T, size func(T) int, format func(*printer, T)) {
	if len(items) > 0 {
		pl.add(func(p *printer) { p.char('\n') })
		addItems(pl, items, size, format)
	}
}

func addItems[T any](pl *plan, items []T, size func(T) int, format func(*printer, T)) {
	for len(items) > 0 {
		if pl.size >= chunkSize {
			pl.chunks, pl.size = append(pl.chunks, nil), 0
		}
		count := 0
		for ; count < len(items) && pl.size < chunkSize; count++ {
			pl.size += size(items[count])
		}
		run, room := items[:count], pl.size
		items = items[count:]
		pl.add(func(p *printer) {
			p.buf = slices.Grow(p.buf, max(0, room-len(p.buf))) // a very long item would grow it step by step
			for _, item := range run {
				format(p, item)
			}
		})
	}
}

// write formats the chunks in parallel.
func (pl *plan) write(w io.Writer, numbers *numbering) (written int64, err error) {
	workers := min(parallel.Cores(), maxWriters)
	out := newOutbox(w, len(pl.chunks), workers*chunksAhead)
	parallel.Share(pl.chunks, workers, func(_ int, mine iter.Seq2[int, chunk]) {
		p := &printer{module: numbers, cache: &alloc.Touched[textCache](1)[0], buf: newChunkBuffer()}
		for i, steps := range mine {
			for _, step := range steps {
				step(p)
			}
			p.buf = out.exchange(i, p.buf)
		}
	})
	return out.written, out.err
}

func (p *printer) moduleHeader(h *Header) {
	if h.ID != "" && !strings.ContainsAny(h.ID, "\r\n") {
		p.text("; ModuleID = '")
		p.text(h.ID)
		p.text("'\n")
	}
	p.headerLine("source_filename = ", h.SourceFilename)
	p.headerLine("target datalayout = ", h.DataLayout)
	p.headerLine("target triple = ", h.Triple)
	p.textIf(h.Asm != "", "\n")
	for line := range strings.Lines(h.Asm) {
		p.text("module asm ")
		p.quoted(strings.TrimSuffix(line, "\n"))
		p.char('\n')
	}
}

func (p *printer) headerLine(label, value string) {
	p.quotedIf(label, value)
	p.textIf(value != "", "\n")
}

func (p *printer) structDefinition(t *Type) {
	p.structName(t)
	p.text(" = type ")
	p.structBody(t)
	p.char('\n')
}

// usedComdats returns the comdats of the functions and then those of the variables.
func usedComdats(globals *globalsByKind) (comdats []Comdat) {
	seen := map[string]bool{"": true}
	for _, kind := range [...]GlobalKind{GlobalFunction, GlobalVariable} {
		for _, g := range globals[kind] {
			if !seen[g.Comdat.Name] {
				seen[g.Comdat.Name] = true
				comdats = append(comdats, g.Comdat)
			}
		}
	}
	return comdats
}
