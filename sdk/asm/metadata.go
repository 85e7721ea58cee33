package asm

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A nodeTable finds the numbered metadata nodes.
type nodeTable struct {
	nodes  []*ir.Metadata   // parallel to the entities that define them
	dense  []int32          // by number: the index of the node, plus one
	sparse map[uint32]int32 // likewise, for numbers far above the count of nodes
	open   bool             // the nodes are being defined, and are not uniqued yet
}

func (t *nodeTable) position(id uint32) int32 {
	if int(id) < len(t.dense) {
		return t.dense[id]
	}
	return t.sparse[id]
}

func (t *nodeTable) node(id uint32) *ir.Metadata {
	if position := t.position(id); position != 0 {
		return t.nodes[position-1]
	}
	return nil
}

// metadataState is what a parser needs to define nodes.
type metadataState struct {
	refStore alloc.Store[*ir.Metadata]
	numStore alloc.Store[uint64]
	inline   []*ir.Metadata // the forward nodes that were written inside others

	expressions map[string]*ir.Metadata // by source text
}

func (r *reader) readMetadata() {
	t, entities := &r.nodes, r.entities[entityNode]
	t.nodes, t.dense, t.sparse = r.mod.ForwardNodes(len(entities)), make([]int32, 2*len(entities)), map[uint32]int32{}
	for i, e := range entities {
		switch {
		case t.position(e.id) != 0:
			r.report(fault{faultSyntax, int(e.start), "redefinition of metadata '" + r.spellingAt(int(e.start)) + "'"})
		case int(e.id) < len(t.dense):
			t.dense[e.id] = int32(i + 1)
		default:
			t.sparse[e.id] = int32(i + 1)
		}
	}

	t.open = true
	r.inParallel(entityNode, func(p *parser, i int) { p.nodeDefinition(t.nodes[i]) })
	t.open = false
	for _, p := range r.parsers {
		t.nodes = append(t.nodes, p.inline...)
	}
	r.mod.UniqueTable(t.nodes)

	positions := map[string]int{}
	r.inOrder(entityNamedNode, func(p *parser, _ int) { p.namedMetadata(positions) })
}

func (p *parser) nodeDefinition(n *ir.Metadata) {
	p.next()
	p.expect('=')
	distinct := p.acceptWord("distinct")
	kind, refs, nums := p.nodeFields(distinct)
	n.Define(kind, distinct, p.refStore.Clone(refs), p.numStore.Clone(nums))
	p.expectEnd()
}

// namedMetadata reads "!name = !{...}". A second definition adds to the first, whose index is in positions.
func (p *parser) namedMetadata(positions map[string]int) {
	i, seen := positions[p.text]
	if !seen {
		i = len(p.mod.NamedMetadata)
		positions[p.text] = i
		p.mod.NamedMetadata = append(p.mod.NamedMetadata, ir.NamedMetadata{Name: p.text})
	}
	named := &p.mod.NamedMetadata[i]
	p.next()
	p.expect('=')
	p.expect('!')
	p.expect('{')
	p.list('}', func() { named.Nodes = append(named.Nodes, p.node()) })
	p.expectEnd()
}

// attachment reads "!kind node".
func (p *parser) attachment() ir.Attachment {
	kind := p.text
	if !p.accept(tokMetadataName) {
		p.expected("a metadata attachment")
	}
	return ir.Attachment{Kind: kind, Node: p.node()}
}

// node reads a reference to a node, or a node written in place.
func (p *parser) node() *ir.Metadata {
	switch {
	case p.tok == tokMetadataName && p.text == "DIExpression":
		return p.expressionNode()
	case p.tok != tokMetadataID:
		return p.inlineNode()
	}
	position := p.nodes.position(uint32(p.num))
	if position == 0 && !p.skimming {
		p.unresolved(p.pos, "use of undefined metadata '%s'", p.spelling())
	}
	if p.next(); position == 0 {
		return p.missing
	}
	return p.nodes.nodes[position-1]
}

// expressionNode reads a !DIExpression. Every debug record has one, and a module spells few.
func (p *parser) expressionNode() *ir.Metadata {
	text := p.src[p.pos:after(p.src, p.end, ')')]
	n, end := p.expressions[text], p.pos+len(text)
	if n != nil {
		p.seek(end)
	} else if n = p.inlineNode(); !strings.ContainsAny(text, ";/") { // or else the bracket may be in a comment
		p.expressions[text] = n
	}
	return n
}

func (p *parser) inlineNode() *ir.Metadata {
	p.nest()
	kind, refs, nums := p.nodeFields(false)
	p.unnest()
	if !p.nodes.open || !slices.ContainsFunc(refs, (*ir.Metadata).IsNode) {
		return p.mod.Node(kind, refs, nums)
	}
	n := p.mod.ForwardNodes(1)[0]
	n.Define(kind, false, p.refStore.Clone(refs), p.numStore.Clone(nums))
	p.inline = append(p.inline, n)
	return n
}

// nodeFields reads a tuple or a debug-info node. The slices are valid until the next one is read.
func (p *parser) nodeFields(distinct bool) (kind ir.MetadataKind, refs []*ir.Metadata, nums []uint64) {
	refBase, numBase := len(p.refs), len(p.nums)
	switch p.tok {
	case '!':
		p.next()
		kind = ir.MDTuple
		p.operandList()
	case tokMetadataName:
		kind = p.debugInfoNode(distinct)
	default:
		p.expected("a metadata node")
	}
	return kind, pop(&p.refs, refBase), pop(&p.nums, numBase)
}

// operandList pushes the operands in "{...}".
func (p *parser) operandList() {
	p.expect('{')
	p.list('}', func() {
		operand := p.metadataOrNull()
		p.refs = append(p.refs, operand)
	})
}

func (p *parser) metadataOrNull() *ir.Metadata {
	if p.acceptWord("null") {
		return nil
	}
	return p.metadata()
}

// metadata reads a node, a string or a constant.
func (p *parser) metadata() *ir.Metadata {
	switch {
	case p.tok == '!' && at(p.src, p.end) != '{' && p.peek().tok == tokString:
		p.next()
		return p.mod.MDString(p.stringLiteral())
	case p.startsMetadata():
		return p.node()
	}
	return p.constant(p.wrappedType()).Metadata()
}

// startsMetadata reports whether the current token starts with '!'.
func (p *parser) startsMetadata() bool {
	return p.tok == tokMetadataID || p.tok == tokMetadataName || p.tok == '!'
}

// wrappedType reads the type of a value that is used as metadata.
func (p *parser) wrappedType() *ir.Type {
	pos := p.pos
	t := p.typ()
	if t.Kind() == ir.MetadataType {
		p.failAt(pos, "metadata inside metadata is written without a type")
	}
	return t
}
