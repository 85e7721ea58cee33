package bitcode

import (
	"math"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// metadataState is what a decoder needs to read a block of metadata.
type metadataState struct {
	// The metadata of the enclosing block, and that which follows it. A node that is referred to before its record is
	// in the table already, and still empty. A [wrappedValue] is nil there.
	inherited, table []*ir.Metadata
	defined          int    // how much of the table has had its record
	limit            uint64 // no more of it can
	fresh            []*ir.Metadata
	sawDebugInfo     bool

	refStore alloc.Store[*ir.Metadata]
	numStore alloc.Store[uint64]
}

// How many strings, or nodes, a worker takes at a time.
const metadataBatch = 2048

// metadataBlock appends the metadata of a block to table, whose numbers follow those of inherited.
func (d *decoder) metadataBlock(b bitstream.Block, inherited, table []*ir.Metadata) []*ir.Metadata {
	const leastRecordBits = 4
	first := len(table)
	d.inherited, d.table, d.defined = inherited, table, first
	d.limit = uint64(first) + (b.End-b.Start)/leastRecordBits

	var name string
	var index nodeIndex
	var lists []namedList
	for code := range d.records(b) {
		switch code {
		case mdStrings:
			d.metadataStrings()
		case mdValue:
			d.wrapValue()
		case mdArgList:
			d.wrapArgList()
		case mdIndexOffset:
			index = d.nodeIndex()
		case mdIndex:
			d.rest()
		case mdName:
			name = d.text()
		case mdNamed, mdGlobalAttachment:
			lists = append(lists, namedList{code, name, d.at, slices.Clone(d.rest())})
		default:
			if !d.nodesInParallel(index) {
				d.defineNode(code, d.nodeAt(uint64(d.defined)))
				d.defined++
			}
			index = nodeIndex{}
		}
	}
	if d.defined < len(d.table) {
		d.fail("metadata %d is not defined", len(inherited)+len(d.table)-1)
	}
	if d.fn == nil {
		d.mod.UniqueTable(d.table[first:])
	} else {
		d.mod.UniqueNodes(d.table[first:])
	}
	d.limit = 0
	for _, list := range lists {
		d.namedList(list)
	}
	return d.table
}

// add gives the next number to metadata that is no node.
func (d *decoder) add(leaf *ir.Metadata) {
	if d.defined < len(d.table) {
		d.refuse("a string or a value comes after a node that refers forward")
	}
	d.table = append(d.table, leaf)
	d.defined++
}

// metadataStrings reads a blob of lengths, and then of the characters.
func (d *decoder) metadataStrings() {
	count, split, blob := d.take(), d.take(), d.inner.Blob
	if split > uint64(len(blob)) {
		d.fail("the metadata strings are malformed")
	}
	chars, first := borrow(blob[split:]), len(d.table)
	ends, end := d.inner.VBR6s(blob[:split], count), uint64(0)
	d.table = slices.Grow(d.table, len(ends))
	for i, length := range ends {
		if length > uint64(len(chars))-end {
			d.fail("the metadata strings are cut short")
		}
		end += length
		ends[i] = end
		d.add(nil)
	}
	table := d.table[first:]
	intern := func(d *decoder, batch int) {
		from, start := batch*metadataBatch, uint64(0)
		if from > 0 {
			start = ends[from-1]
		}
		for i := from; i < min(from+metadataBatch, len(ends)); i++ {
			table[i], start = d.mod.MDString(chars[start:ends[i]]), ends[i]
		}
	}
	if batches := (len(ends) + metadataBatch - 1) / metadataBatch; d.fn == nil {
		d.inParallel(batches, intern)
	} else {
		for batch := range batches {
			intern(d, batch)
		}
	}
}

// nodeAt returns entry i of the table, which is a node unless it has had its record.
func (d *decoder) nodeAt(i uint64) *ir.Metadata {
	if i < uint64(len(d.table)) && d.table[i] != nil {
		return d.table[i]
	}
	if i < uint64(d.defined) || i >= d.limit {
		d.fail("metadata %d is not defined, or cannot be used here", uint64(len(d.inherited))+i)
	}
	if missing := int(i) + 1 - len(d.table); missing > 0 {
		d.table = append(d.table, make([]*ir.Metadata, missing)...)
	}
	if len(d.fresh) == 0 {
		d.fresh = d.mod.ForwardNodes(128)
	}
	d.table[i], d.fresh = d.fresh[0], d.fresh[1:]
	return d.table[i]
}

// metadataAt returns the metadata with the given number.
func (d *decoder) metadataAt(number uint64) *ir.Metadata {
	if number < uint64(len(d.inherited)) {
		return d.inherited[number]
	}
	return d.nodeAt(number - uint64(len(d.inherited)))
}

// ref returns the metadata whose number is one less than op, or nil.
func (d *decoder) ref(op uint64) *ir.Metadata {
	if op == 0 {
		return nil
	}
	return d.metadataAt(op - 1)
}

// node returns the node that the next operand numbers.
func (d *decoder) node() *ir.Metadata {
	n := d.metadataAt(d.take())
	if !n.IsNode() {
		d.fail("expected a metadata node")
	}
	return n
}

// A nodeIndex says where the records of the module's values and nodes are.
type nodeIndex struct {
	first  int      // the number of the first
	starts []uint64 // in bits; one more says where the last ends
}

// nodeIndex reads ahead to the index, which lists the distance of each record from the one before.
func (d *decoder) nodeIndex() nodeIndex {
	offset, start := d.take()|d.take()<<32, d.inner.Pos()
	if d.fn != nil {
		return nodeIndex{}
	}
	c := bitstream.NewCursor(d.data, d.info)
	if c.Follow(d.inner, start+offset); c.Next() != bitstream.Record || c.Code != mdIndex {
		d.fail("the metadata index is not at its stated offset")
	}
	if d.spend(len(c.Ops)); uint64(len(c.Ops)) > d.limit {
		d.fail("the metadata index does not match the records")
	}
	end := start + offset
	for i, distance := range c.Ops {
		start += distance
		c.Ops[i] = start
	}
	return nodeIndex{d.defined, append(c.Ops, end)}
}

// nodesInParallel reads all the records from the current one to the index, if that lists them. Values come first,
// so these are nodes.
func (d *decoder) nodesInParallel(index nodeIndex) bool {
	done := d.defined - index.first
	if done >= len(index.starts)-1 || index.starts[done] != d.at || d.defined < len(d.table) {
		return false
	}
	starts := index.starts[done:]
	nodes := d.mod.ForwardNodes(len(starts) - 1)
	d.table = append(d.table, nodes...)
	table, origin := d.table, d.inner
	d.rest()
	d.inParallel((len(nodes)+metadataBatch-1)/metadataBatch, func(d *decoder, batch int) {
		from := batch * metadataBatch
		d.inherited, d.table, d.defined, d.limit = nil, table, len(table), 0
		d.outer.Follow(origin, starts[from])
		for i := from; i < min(from+metadataBatch, len(nodes)); i++ {
			if d.next(d.outer) != bitstream.Record || d.outer.Pos() != starts[i+1] {
				d.fail("the metadata index does not match the records")
			}
			d.defineNode(d.outer.Code, nodes[i])
		}
	})
	d.table, d.defined = table, len(table)
	origin.Follow(origin, starts[len(nodes)])
	return true
}

func (d *decoder) defineNode(code uint64, n *ir.Metadata) {
	if code == mdTuple || code == mdDistinctTuple {
		refs := d.refStore.Take(len(d.ops))
		for i, op := range d.rest() {
			refs[i] = d.ref(op)
		}
		n.Define(ir.MDTuple, code == mdDistinctTuple, refs, nil)
		return
	}
	if code >= uint64(len(d.layouts.byCode)) || d.layouts.byCode[code] == nil {
		d.refuse("unknown kind of metadata %d", code)
	}
	l, record := d.layouts.byCode[code], d.ops
	d.sawDebugInfo = true
	header := d.take()
	if header&l.version != l.version {
		d.refuse("an outdated form of %s", l.kind)
	}
	refs, nums := d.refStore.Take(l.schema.Refs), d.numStore.Clone(l.defaults)
	for i, op := range d.run(uint64(min(len(d.ops), len(l.columns)))) {
		switch c := l.columns[i]; {
		case c.form == columnNum:
			nums[c.slot] = op
		case c.form == columnOther || op == 0:
		case c.form == columnRef || header&l.sizeFlag != 0:
			refs[c.slot] = d.metadataAt(op - 1)
		default:
			refs[c.slot] = ir.ConstInt(d.mod.Int(64), int64(op)).Metadata()
		}
	}
	if name := headerField(l.kind); name != "" {
		nums[l.slot(name)] = boolean(header&headerFlag != 0)
	}
	refs, nums = d.otherFields(l, record, refs, nums)
	if d.more() {
		d.refuse("a %s has %d operands too many", l.kind, len(d.ops))
	}
	n.Define(l.kind, header&headerDistinct != 0, refs, nums)
}

// otherFields reads what is not a plain column of a node's record.
func (d *decoder) otherFields(l *nodeLayout, record []uint64, refs []*ir.Metadata, nums []uint64) ([]*ir.Metadata, []uint64) {
	switch l.kind {
	case ir.DILocation:
		refs[locationScope] = d.metadataAt(element(d, record, locationScopeAt, "operand"))
	case ir.DIExpression:
		nums = d.numStore.Clone(d.rest())
	case ir.GenericDINode:
		for _, op := range d.rest() {
			refs = append(refs, d.ref(op))
		}
	case ir.DIEnumerator:
		refs[l.slot("value")] = d.wideField(element(d, record, enumeratorWidthAt, "operand"), d.rest())
	case ir.DIFixedPointType:
		for _, name := range [...]string{"numerator", "denominator"} {
			shape := d.take()
			refs[l.slot(name)] = d.wideField(shape&math.MaxUint32, d.run(shape>>32))
		}
	case ir.DIDerivedType:
		packed := element(d, record, derivedPtrAuthAt, "operand")
		if space := record[derivedAddrSpaceAt]; space != 0 {
			nums[d.layouts.addrSpace] = space - 1
		}
		for i, width := range ptrAuthWidths {
			nums[d.layouts.ptrAuth+i], packed = packed&(1<<width-1), packed>>width
		}
	case ir.DICompileUnit:
		if language := element(d, record, unitLanguageAt, "operand"); language&unitLanguageIsName != 0 {
			nums[l.slot("sourceLanguageName")] = language &^ unitLanguageIsName
		} else {
			nums[l.slot("language")] = language
		}
	case ir.DILabel:
		if len(record) > labelSuspendAt {
			nums[l.slot("coroSuspendIdx")] = min(record[labelSuspendAt], math.MaxUint32)
		}
	}
	return refs, nums
}

func (d *decoder) wideField(width uint64, words []uint64) *ir.Metadata {
	t := d.mod.Int(d.width(width))
	return ir.ConstBits(t, d.wideInt(t.Width(), words)).Metadata()
}

// A namedList is named metadata, or the attachments of a global. It has to wait until the nodes are uniqued.
type namedList struct {
	code uint64
	name string
	at   uint64
	ops  []uint64
}

func (d *decoder) namedList(list namedList) {
	d.at, d.ops = list.at, list.ops
	if d.fn != nil {
		d.fail("a function holds metadata of the module")
	}
	if list.code == mdGlobalAttachment {
		g := element(d, d.globals, d.take(), "global").global
		g.Attachments = d.appendAttachments(g.Attachments)
		return
	}
	named := ir.NamedMetadata{Name: list.name}
	for d.more() {
		named.Nodes = append(named.Nodes, d.node())
	}
	d.mod.NamedMetadata = append(d.mod.NamedMetadata, named)
}

func (d *decoder) appendAttachments(attachments []ir.Attachment) []ir.Attachment {
	for d.more() {
		attachments = append(attachments, d.attachment())
	}
	return attachments
}

func (d *decoder) attachment() ir.Attachment {
	number := d.take()
	kind, ok := d.kinds[number]
	if !ok {
		d.fail("kind of attachment %d is not defined", number)
	}
	return ir.Attachment{Kind: d.repeat(kind), Node: d.node()}
}
