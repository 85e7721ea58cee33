package asm

import (
	"cmp"
	"iter"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

// A reader holds what the parsers of one module share. Each table is filled in one step and only read afterwards.
type reader struct {
	source   diag.Source
	opts     Options
	mod      *ir.Module
	entities *entityIndex
	parsers  []*parser // one for each worker

	layout    *ir.DataLayout
	hasLayout bool // the layout is the target's, so it can supply alignments

	namedTypes map[symbol]*namedType
	comdats    map[string]ir.Comdat
	groups     map[uint32]*ir.AttrSet
	globals    []globalDef // parallel to entities[entityGlobal]
	unnamed    map[uint32]*ir.Global
	retired    map[string]*retiredIntrinsic
	nodes      nodeTable
	missing    *ir.Metadata // stands for a node that is undefined, or not read yet

	orderedBlocks map[*ir.Global][]localName // see moduleUseListOrder

	nodePositions func() *ir.EntityMap[int32] // computed on first use

	verifying bool // all but the bodies has been read without a fault
	stripping bool // debug information is being dropped

	wideBytes atomic.Int64 // see maxWideBytes

	mu        sync.Mutex // guards the rest
	fault     *fault
	stripped  int // where the first debug information was dropped, plus one
	addressed map[*ir.Global]*addressedBlocks
	opaque    map[intrinsicKey]*ir.Global
}

// A symbol is what follows a sigil: a name or, if that is empty, a number.
type symbol struct {
	name string
	id   uint32
}

// A fault is a complaint about the input.
type fault struct {
	class   faultClass
	pos     int
	message string
}

// A faultClass ranks faults. One of an earlier class may well be the cause of one of a later class, wherever that is.
type faultClass uint8

const (
	faultSyntax faultClass = iota
	faultReference
	faultInvalid
	faultDebugInfo
)

func newReader(source diag.Source, opts Options, entities *entityIndex) *reader {
	r := &reader{
		source:     source,
		opts:       opts,
		entities:   entities,
		mod:        ir.NewModule(),
		namedTypes: map[symbol]*namedType{},
		comdats:    map[string]ir.Comdat{},
		groups:     map[uint32]*ir.AttrSet{},
		unnamed:    map[uint32]*ir.Global{},
		retired:    map[string]*retiredIntrinsic{},
		addressed:  map[*ir.Global]*addressedBlocks{},
		opaque:     map[intrinsicKey]*ir.Global{},
	}
	r.mod.ID, r.mod.SourceFilename = source.Name, source.Name
	r.missing = r.mod.DistinctNode(ir.MDTuple, nil, nil)
	r.orderedBlocks = map[*ir.Global][]localName{}
	r.nodePositions = sync.OnceValue(r.locateNodes)
	workers := min(parallel.Cores(), len(source.Text)/minBatchText+1)

	firstLine, _, _ := strings.Cut(source.Text, "\n")
	for range workers {
		r.parsers = append(r.parsers, newParser(r, strings.HasSuffix(firstLine, "\r")))
	}
	return r
}

// readSource reads a module by the index that is quick to make, and again if that may be what caused a fault.
func readSource(source diag.Source, opts Options) *reader {
	r := newReader(source, opts, index(source.Text, (*lexer).skipLine))
	if r.read(); r.fault == nil || r.fault.class >= faultInvalid {
		return r
	}
	if exact := index(source.Text, (*lexer).skipToken); !exact.equal(r.entities) {
		r = newReader(source, opts, exact)
		r.read()
	}
	return r
}

// read goes through every step even after a fault, since a later step may find one that comes before it.
func (r *reader) read() {
	r.inOrder(entityUnknown, func(p *parser, _ int) { p.expectEnd() })
	r.readTarget()
	r.readTypes()
	r.inOrder(entityComdat, func(p *parser, _ int) { p.comdatDefinition() })
	r.inOrder(entityGroup, func(p *parser, _ int) { p.groupDefinition() })
	r.inOrder(entitySummary, func(p *parser, _ int) { p.summaryEntry() })

	r.readHeads()
	r.retireIntrinsics()
	r.readMetadata()
	r.inParallel(entityGlobal, func(p *parser, i int) { p.globalTail(&r.globals[i]) })
	r.inOrder(entityUseList, func(p *parser, _ int) { p.moduleUseListOrder() })

	r.readCode()
	r.listIntrinsics()
}

// report keeps f if it is the foremost fault so far.
func (r *reader) report(f fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.fault
	if old == nil || cmp.Or(cmp.Compare(f.class, old.class), f.pos-old.pos, strings.Compare(f.message, old.message)) < 0 {
		r.fault = &f
	}
}

// inOrder parses each entity of a kind on the calling goroutine.
func (r *reader) inOrder(kind entityKind, parse func(p *parser, i int)) {
	for i, e := range r.entities[kind] {
		r.parsers[0].run(e, i, parse)
	}
}

// minBatchText is the least text that is worth handing to a worker.
const minBatchText = 32 << 10

// inParallel parses each entity of a kind on some worker.
func (r *reader) inParallel(kind entityKind, parse func(p *parser, i int)) {
	batches := parallel.Batches(r.entities[kind], func(e entity) int { return int(e.end - e.start) }, minBatchText)
	parallel.Share(batches, len(r.parsers), func(worker int, mine iter.Seq2[int, parallel.Batch[entity]]) {
		for _, batch := range mine {
			for i, e := range batch.Items {
				r.parsers[worker].run(e, batch.Start+i, parse)
			}
		}
	})
}

func (r *reader) readTarget() {
	m, layoutPos := r.mod, 0
	var asm strings.Builder
	r.inOrder(entityTarget, func(p *parser, _ int) {
		switch {
		case p.acceptWord("source_filename"):
			m.SourceFilename = p.assignedString()
		case p.acceptWord("module"):
			p.expectWord("asm")
			asm.WriteString(p.stringLiteral())
			if asm.Len() > 0 && !strings.HasSuffix(asm.String(), "\n") {
				asm.WriteByte('\n')
			}
		case p.acceptWord("target") && p.acceptWord("triple"):
			m.Triple = p.assignedString()
		case p.acceptWord("datalayout"):
			p.expect('=')
			layoutPos = p.pos
			m.DataLayout = p.stringLiteral()
		default:
			p.expected("'triple' or 'datalayout'")
		}
		p.expectEnd()
	})
	m.Asm = asm.String()
	if err := r.opts.SettleTarget(m); err != nil {
		r.report(fault{faultSyntax, layoutPos, err.Error()})
	}
	r.layout, r.hasLayout = m.Layout(), m.DataLayout != "" || m.Triple == ""
}

func (p *parser) assignedString() string {
	p.expect('=')
	return p.stringLiteral()
}

// summaryEntry passes over an entry of a ThinLTO summary. Like opt, the reader does not keep them; it warns.
func (p *parser) summaryEntry() {
	p.next()
	p.expect('=')
	switch tag, pos := p.fieldName(); tag {
	case "flags", "blockcount":
		p.uint64()
	case "gv", "module", "typeid":
		p.expect('(')
		for depth := 1; depth > 0; p.next() {
			switch p.tok {
			case '(':
				depth++
			case ')':
				depth--
			case tokEOF, tokInvalid:
				p.expected("')'")
			}
		}
	default:
		p.failAt(pos, "expected 'gv', 'module', 'typeid', 'flags' or 'blockcount'")
	}
	p.expectEnd()
}
