package ir

import (
	"slices"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// An Encoder writes records. Fresh memory would cost more than the writing, so one serves many messages.
type Encoder struct {
	link     *Link
	out      Records
	start    int // of the open record, in words
	textFrom int
	numbers  []uint32    // a stack of lists
	unfilled []*Metadata // the stubs whose fields are yet to be written

	overlay        []Entity
	overlayNumbers EntityMap[uint32]
}

// Reset lets e write over the records that it has returned.
func (e *Encoder) Reset() { e.out.Words, e.out.Text = e.out.Words[:0], e.out.Text[:0] }

// Encode returns the records that write produces with e. At the host's end they must be sent in the order of these calls.
func (l *Link) Encode(e *Encoder, write func()) Records {
	if l.remote == nil {
		l.mu.Lock()
		defer l.mu.Unlock()
	} else {
		l.mu.RLock()
		defer l.mu.RUnlock()
	}
	e.link = l
	defer e.forgetLink()
	words, text := len(e.out.Words), len(e.out.Text)
	write()
	for i := 0; i < len(e.unfilled); i++ { // which grows
		e.fields(e.unfilled[i])
	}
	return Records{e.out.Words[words:], e.out.Text[text:]}
}

func (e *Encoder) forgetLink() {
	for _, x := range e.overlay {
		e.overlayNumbers.Set(x, 0)
	}
	clear(e.overlay)
	clear(e.unfilled)
	e.link, e.overlay, e.unfilled, e.numbers = nil, e.overlay[:0], e.unfilled[:0], e.numbers[:0]
}

func (e *Encoder) begin(tag recordTag) {
	const usualWords = 256
	e.out.Words = alloc.Grow(e.out.Words, usualWords)
	e.words(uint32(tag), 0, 0)
	e.start, e.textFrom = len(e.out.Words), len(e.out.Text)
}

func (e *Encoder) end() {
	e.out.Words[e.start-2] = uint32(len(e.out.Words) - e.start)
	e.out.Words[e.start-1] = uint32(len(e.out.Text) - e.textFrom)
}

func (e *Encoder) words(words ...uint32) { e.out.Words = append(e.out.Words, words...) }

func (e *Encoder) long(n uint64) { e.words(uint32(n), uint32(n>>32)) }

func (e *Encoder) list(words []uint32) {
	const recordEnd = 16
	e.out.Words = alloc.Grow(e.out.Words, len(words)+recordEnd)
	e.words(uint32(len(words)))
	e.words(words...)
}

func (e *Encoder) strings(texts ...string) {
	for _, s := range texts {
		e.words(uint32(len(s)))
		e.out.Text = append(alloc.Grow(e.out.Text, len(s)), s...)
	}
}

// An entityPointer is one of the concrete entity types.
type entityPointer interface {
	comparable
	Entity
}

// numberOf returns the number of x, or 0 for nil. It may write records, so none may be open.
func numberOf[T entityPointer](e *Encoder, x T) uint32 {
	var none T
	if x == none {
		return 0
	}
	return e.number(x)
}

// numbersOf returns a list that is good until the next entity is numbered.
func numbersOf[T entityPointer](e *Encoder, xs []T) []uint32 {
	base := len(e.numbers)
	e.numbers = alloc.Grow(e.numbers, len(xs))
	for _, x := range xs {
		number := numberOf(e, x)
		e.numbers = append(e.numbers, number)
	}
	list := e.numbers[base:]
	e.numbers = e.numbers[:base]
	return list
}

func (e *Encoder) number(x Entity) uint32 {
	l := e.link
	if number := l.numbers.Get(x); number != 0 {
		return number
	}
	if l.remote == nil {
		e.define(x)
		return l.add(x)
	}
	if number := e.overlayNumbers.Get(x); number != 0 {
		return number
	}
	e.define(x)
	number := overlayBit | uint32(len(e.overlay))
	e.overlay = append(e.overlay, x)
	e.overlayNumbers.Set(x, number)
	return number
}

// define writes the records of what x is made of, and then its own.
func (e *Encoder) define(x Entity) {
	switch x := x.(type) {
	case *Type:
		elems := numbersOf(e, x.elems)
		e.begin(recordType)
		e.words(uint32(x.kind), uint32(x.traits))
		e.long(x.size)
		e.list(elems)
		e.list(x.ints)
		e.strings(x.name)
	case *Constant:
		e.constant(x)
	case *AttrSet:
		e.attrSet(x)
	case *AttrList:
		sets := numbersOf(e, x.sets)
		e.begin(recordAttrList)
		e.list(sets)
	case *Metadata:
		e.metadata(x)
	case *Global:
		e.global(x)
	}
	e.end()
}

func (e *Encoder) constant(c *Constant) {
	if c.global != nil {
		global := e.number(c.global)
		e.begin(recordAddress)
		e.words(global)
		return
	}
	typ, source, ops := numberOf(e, c.typ), numberOf(e, c.source), numbersOf(e, c.ops)
	e.begin(recordConstant)
	e.words(uint32(c.kind), uint32(c.op), uint32(c.flags), typ, source)
	e.list(ops)
	e.long(c.bits)
	e.strings(c.text)
}

func (e *Encoder) attrSet(s *AttrSet) {
	types := make([]uint32, len(s.attrs))
	for i, a := range s.attrs {
		types[i] = numberOf(e, a.Type)
	}
	e.begin(recordAttrSet)
	e.words(uint32(len(s.attrs)))
	for i, a := range s.attrs {
		e.words(uint32(a.Kind), types[i])
		e.long(a.Int)
		e.strings(a.Key, a.Value)
		e.words(uint32(len(a.Bounds)))
		for _, bound := range a.Bounds {
			low, high := bound.Parts()
			e.words(uint32(bound.Width()))
			e.long(low)
			e.strings(high)
		}
	}
}

func (e *Encoder) metadata(n *Metadata) {
	inOverlay := e.link.remote != nil
	switch {
	case n.kind == MDString:
		e.begin(recordString)
		e.strings(n.leaf.text)
	case n.kind == MDValue:
		constant := e.number(n.leaf.constant)
		e.begin(recordValue)
		e.words(constant)
	case !n.distinct && (inOverlay || n.isFlat()):
		e.nodeRecord(recordNode, uint32(n.kind), n)
		if !inOverlay {
			e.link.filled.Set(n, true)
		}
	default:
		e.begin(recordNodeStub)
		e.words(uint32(n.kind), uint32(bitsOf(n.distinct)))
		if inOverlay {
			e.unfilled = append(e.unfilled, n)
		} else if e.link.fetches[n.kind] > fetchesBeforeAll {
			e.fill(n)
		}
	}
}

// isFlat reports whether n is a tuple or expression that leads to no other node.
// Passes often read those, branch weights for one, so they are sent unasked.
func (n *Metadata) isFlat() bool {
	return (n.kind == MDTuple || n.kind == DIExpression) && !slices.ContainsFunc(n.refs, (*Metadata).IsNode)
}

func (e *Encoder) nodeRecord(tag recordTag, first uint32, n *Metadata) {
	refs := numbersOf(e, n.refs)
	e.begin(tag)
	e.words(first)
	e.list(refs)
	e.words(uint32(len(n.nums)))
	for _, num := range n.nums {
		e.long(num)
	}
}

func (e *Encoder) fields(n *Metadata) {
	e.nodeRecord(recordStubFields, e.number(n), n)
	e.end()
}

func (e *Encoder) global(g *Global) {
	if g.listed || e.link.remote == nil {
		e.begin(recordGlobal)
		e.words(uint32(g.kind), g.AddrSpace())
		return
	}
	if !g.InModule() {
		panic("ir: @" + g.name + " is still used after it was removed")
	}
	signature, attrs := e.number(g.ValueType), numberOf(e, g.Attrs)
	e.begin(recordDeclaration)
	e.words(signature, attrs)
	e.strings(g.name)
}

// Body writes a body for the function g.
func (e *Encoder) Body(g *Global, body *Body) {
	global, refs := e.number(g), numbersOf(e, body.Refs)
	e.begin(recordBody)
	e.words(global, uint32(body.features))
	for _, word := range body.opcodes {
		e.long(word)
	}
	e.list(refs)
	e.list(body.Words)
	e.strings(body.Text)
	e.end()
}

// Function writes the body of f as it now stands. It fails if an operand is missing from the function.
func (e *Encoder) Function(f *Function) error {
	return f.lendBody(func(body *Body) { e.Body(f.Global, body) })
}

// Reserve makes room for a message with bodies of the given total [Body.Size].
func (e *Encoder) Reserve(size int) {
	e.out.Words = slices.Grow(e.out.Words, max(0, size/3-len(e.out.Words)))
}

// Module writes the header and the globals; at a plugin's end, also the bodies that have changed.
func (e *Encoder) Module() {
	m := e.link.mod
	named := make([][]uint32, len(m.NamedMetadata))
	for i, list := range m.NamedMetadata {
		named[i] = slices.Clone(numbersOf(e, list.Nodes))
	}
	e.begin(recordModule)
	e.strings(m.ID, m.SourceFilename, m.Triple, m.DataLayout, m.Asm)
	e.words(uint32(len(named)))
	for i, nodes := range named {
		e.strings(m.NamedMetadata[i].Name)
		e.list(nodes)
	}
	e.end()

	for _, g := range m.globals {
		e.properties(g)
		if e.link.remote != nil && g.body != nil && g.body != remoteBody && g.body != e.link.fetched.Get(g) {
			e.Body(g, g.body)
		}
	}
}

func (e *Encoder) properties(g *Global) {
	global, valueType, attrs := e.number(g), numberOf(e, g.ValueType), numberOf(e, g.Attrs)
	var constants [4]uint32
	for i, c := range g.constants() {
		constants[i] = numberOf(e, c)
	}
	for _, a := range g.Attachments {
		numberOf(e, a.Node)
	}
	e.begin(recordProperties)
	e.words(global, valueType, attrs)
	e.words(constants[:]...)
	e.words(uint32(bitsOf(g.HasBody(), g.DSOLocal, g.IsConstant, g.ExternallyInitialized)),
		uint32(g.Linkage), uint32(g.Visibility), uint32(g.DLLStorage), uint32(g.ThreadLocal), uint32(g.UnnamedAddr),
		uint32(g.Comdat.Selection), uint32(g.Sanitizers), uint32(g.CallConv))
	e.long(g.Align)
	e.strings(g.name, g.Section, g.Partition, g.Comdat.Name, g.CodeModel, g.GC)
	e.words(uint32(len(g.Attachments)))
	for _, a := range g.Attachments {
		e.strings(a.Kind)
		e.words(numberOf(e, a.Node))
	}
	e.end()
}
