package bitcode

import (
	"math"
	"slices"
	"unsafe"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A nodePiece is the records of a run of the module's values and nodes.
type nodePiece struct {
	records *bitstream.Writer
	sizes   []uint64 // of each, in bits
}

func (e *encoder) nodeRecords(run []*ir.Metadata) nodePiece {
	const bitsPerField = 14 // a guess
	fields := 0
	for _, md := range run {
		fields += 2 + len(md.Operands()) + len(md.Numbers())
	}
	piece := nodePiece{e.startPiece(blockMetadata, bitsPerField*fields), make([]uint64, len(run))}
	for i, md := range run {
		start := e.out.Len()
		e.emit(e.metadataRecord(md))
		piece.sizes[i] = e.out.Len() - start
	}
	return piece
}

func (e *encoder) kindTable() {
	e.out.Begin(blockKinds)
	for number, name := range e.kinds.names {
		e.put(uint64(number))
		e.emitText(mdKind, name)
	}
	e.out.End()
}

func (e *encoder) metadataTable(p *filePieces) {
	e.out.Begin(blockMetadata)
	if len(e.strings) > 0 {
		e.out.BlobRecord(mdStrings, p.strings, uint64(len(e.strings)), uint64(len(p.strings[0])))
	}
	e.indexedNodes(p.nodes)
	for _, named := range e.mod.NamedMetadata {
		e.emitText(mdName, named.Name)
		for _, node := range named.Nodes {
			e.put(e.ref(node) - 1)
		}
		e.emit(mdNamed)
	}
	for i, g := range e.mod.Globals() {
		if len(g.Attachments) > 0 && !g.HasBody() {
			e.put(uint64(i))
			for _, a := range g.Attachments {
				e.put(e.kinds.numbers[a.Kind], e.ref(a.Node)-1)
			}
			e.emit(mdGlobalAttachment)
		}
	}
	e.out.End()
}

// stringBlob returns the lengths of the metadata strings, and then the characters of each.
func (w *writer) stringBlob() [][]byte {
	lengths, parts := w.newStream(), make([][]byte, 1+len(w.strings))
	for i, md := range w.strings {
		text := md.Text()
		lengths.VBR(uint64(len(text)), 6)
		parts[1+i] = unsafe.Slice(unsafe.StringData(text), len(text))
	}
	parts[0] = lengths.Bytes()
	return parts
}

// indexedNodes writes the records with an index of them, by which a reader can load them lazily or in parallel.
func (e *encoder) indexedNodes(nodes []nodePiece) {
	if len(nodes) == 0 {
		return
	}
	total, distances := uint64(0), make([]uint64, 1, e.numMetadata()+1)
	for _, piece := range nodes {
		total += piece.records.Len()
		distances = append(distances, piece.sizes...)
	}
	e.out.Record(mdIndexOffset, total&math.MaxUint32, total>>32)
	for _, piece := range nodes {
		e.out.Append(piece.records)
	}
	e.out.Record(mdIndex, distances[:len(distances)-1]...)
}

// metadataRecord puts the operands of the record of a value or a node, and returns its code.
func (e *encoder) metadataRecord(md *ir.Metadata) uint64 {
	refs, nums := md.Operands(), md.Numbers()
	switch md.Kind() {
	case ir.MDValue:
		e.putTypedParts(md.Constant())
		return mdValue
	case ir.MDTuple:
		if e.putRefs(refs); md.IsDistinct() {
			return mdDistinctTuple
		}
		return mdTuple
	}
	l := e.layouts.byKind[md.Kind()]
	header := l.version | l.sizeFlag | bitIf[uint64](md.IsDistinct(), headerDistinct)
	if name := headerField(l.kind); name != "" {
		header |= bitIf[uint64](md.Num(name) != 0, headerFlag)
	}
	e.put(header)
	for _, c := range l.columns {
		switch c.form {
		case columnOther:
			e.put(0)
		case columnNum:
			e.put(nums[c.slot])
		default:
			e.put(e.ref(refs[c.slot]))
		}
	}
	e.otherFields(md)
	return l.code
}

func (e *encoder) putRefs(refs []*ir.Metadata) {
	for _, ref := range refs {
		e.put(e.ref(ref))
	}
}

// otherFields fills in what is not a plain column of a node's record.
func (e *encoder) otherFields(md *ir.Metadata) {
	switch md.Kind() {
	case ir.DILocation:
		e.ops[locationScopeAt] = e.ref(md.Operand(locationScope)) - 1
	case ir.DIExpression:
		e.put(md.Numbers()...)
	case ir.GenericDINode:
		e.putRefs(md.Operands()[1:])
	case ir.DIEnumerator:
		value := wideField(md.Ref("value"), md.Num("isUnsigned") != 0)
		e.ops[enumeratorWidthAt] = uint64(value.Width())
		e.putWideInt(value)
	case ir.DIFixedPointType:
		for _, name := range [...]string{"numerator", "denominator"} {
			value := wideField(md.Ref(name), false)
			e.put(activeWords(value)<<32 | uint64(value.Width()))
			e.putWideInt(value)
		}
	case ir.DIDerivedType:
		nums := md.Numbers()
		e.ops[derivedAddrSpaceAt] = uint64(uint32(nums[e.layouts.addrSpace] + 1))
		for i, width := range slices.Backward(ptrAuthWidths[:]) {
			e.ops[derivedPtrAuthAt] = e.ops[derivedPtrAuthAt]<<width | nums[e.layouts.ptrAuth+i]
		}
	case ir.DICompileUnit:
		e.ops[unitLanguageAt] = md.Num("language")
		if name := md.Num("sourceLanguageName"); name != 0 {
			e.ops[unitLanguageAt] = name | unitLanguageIsName
		}
	case ir.DILabel:
		if e.ops[labelSuspendAt] = md.Num("coroSuspendIdx"); e.ops[labelSuspendAt] == math.MaxUint32 {
			e.ops[labelSuspendAt] = math.MaxUint64
		}
	}
}

// wideField returns the integer in a field. Text gives a large unsigned one a bit more than it needs, and more than 64
// bits would change how it is encoded in DWARF.
func wideField(md *ir.Metadata, unsigned bool) apint.Int {
	if md == nil {
		return apint.Zero(1)
	}
	value := md.Constant().Bits()
	if unsigned && value.Width() == 65 && value.IsUint64() {
		return value.Trunc(64)
	}
	return value
}
