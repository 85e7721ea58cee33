package bitcode

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

// producer is the name that written files give for their maker.
const producer = "passhost"

// A writer holds what the encoders of one module share.
type writer struct {
	*numbering
	mod     *ir.Module
	info    bitstream.Info
	layouts *layoutIndex
	crew    crew[*encoder]

	addressUsers                  map[*ir.Global][]*ir.Global
	kinds, syncScopes, bundleTags nameTable
}

// An encoder is one worker of a writer.
type encoder struct {
	*writer
	out    *bitstream.Writer
	ops    []uint64 // of the record being made
	blocks blockIndexes

	functionState
}

// Write writes m, which must be valid, as bitcode.
func Write(out io.Writer, m *ir.Module) error {
	w := &writer{numbering: number(m), mod: m, info: abbreviations(), layouts: indexLayouts()}
	w.kinds.add(ir.FixedAttachments()...)
	w.syncScopes.add("singlethread", "")
	w.crew.hire = func() *encoder {
		e := &encoder{writer: w, blocks: blockIndexes{}}
		e.code, e.attachedOut, e.local = w.newStream(), w.newStream(), w.newStream()
		return e
	}
	w.addressUsers = w.findAddressUsers()
	pieces, err := w.pieces()
	if err != nil {
		return err
	}
	e := w.crew.first()
	e.out = w.newStream()
	e.file(pieces)
	buffered := bufio.NewWriterSize(out, 64<<10)
	for _, segment := range e.out.Segments() {
		_, _ = buffered.Write(segment) // Flush returns the error
	}
	return buffered.Flush()
}

// filePieces are the long parts of a file, which are encoded side by side.
type filePieces struct {
	globals   *bitstream.Writer // the records of the module block
	names     []byte            // the string table
	strings   [][]byte          // see [writer.stringBlob]
	constants []*bitstream.Writer
	nodes     []nodePiece
	bodies    []bodyPiece
}

// pieces encodes them. The few bodies that use a name which the module's tables lack, such as a bundle's tag, are
// encoded again once all of those are known.
func (w *writer) pieces() (*filePieces, error) {
	bodyRuns := parallel.Batches(slices.Collect(w.mod.Definitions()), func(g *ir.Global) int { return len(g.Body().Words) }, wordBatch)
	constantRuns := parallel.Batches(w.constants, constantBits, constantBatch)
	nodeRuns := slices.Collect(slices.Chunk(slices.Concat(w.values, w.distinct, w.uniqued), metadataBatch))
	p := &filePieces{
		constants: make([]*bitstream.Writer, len(constantRuns)),
		nodes:     make([]nodePiece, len(nodeRuns)),
		bodies:    make([]bodyPiece, len(bodyRuns)),
	}
	encodeBodies := func(e *encoder, i int) error { return e.functionBlocks(bodyRuns[i], &p.bodies[bodyRuns[i].Index]) }

	jobs := []func(*encoder){
		func(e *encoder) { p.globals, p.names = e.moduleRecords() },
		func(*encoder) { p.strings = w.stringBlob() },
	}
	for _, run := range constantRuns {
		jobs = append(jobs, func(e *encoder) { p.constants[run.Index] = e.constantRecords(run) })
	}
	for i, run := range nodeRuns {
		jobs = append(jobs, func(e *encoder) { p.nodes[i] = e.nodeRecords(run) })
	}
	err := w.crew.run(len(bodyRuns)+len(jobs), func(e *encoder, i int) error {
		if i < len(bodyRuns) {
			return encodeBodies(e, i)
		}
		jobs[i-len(bodyRuns)](e)
		return nil
	})
	if err != nil {
		return nil, err
	}
	w.addNames(p.bodies)
	bodyRuns = slices.DeleteFunc(bodyRuns, func(run parallel.Batch[*ir.Global]) bool { return p.bodies[run.Index].novel.isEmpty() })
	return p, w.crew.run(len(bodyRuns), encodeBodies)
}

// copiedBits returns the size of the pieces that do not start on a word boundary, and so have to be copied.
func (p *filePieces) copiedBits() uint64 {
	size := p.globals.Len()
	for _, piece := range p.constants {
		size += piece.Len()
	}
	for _, piece := range p.nodes {
		size += piece.records.Len()
	}
	return size
}

// startPiece directs e to a new piece of a block, and returns it. The size, in bits, is a guess.
func (e *encoder) startPiece(block uint64, size int) *bitstream.Writer {
	e.out = e.newStream()
	e.out.StartPiece(block)
	e.out.Grow(uint64(size))
	return e.out
}

func (w *writer) newStream() *bitstream.Writer { return bitstream.NewWriter(w.info) }

// abbreviations returns the abbreviations of every block: for text, and for the commonest records.
func abbreviations() bitstream.Info {
	type field = bitstream.Field
	fixed := func(width uint64) field { return field{Encoding: bitstream.Fixed, Value: width} }
	vbr := func(width uint64) field { return field{Encoding: bitstream.VBR, Value: width} }
	record := func(code uint64, fields ...field) bitstream.Abbrev { return append([]field{{Value: code}}, fields...) }
	array, blob, zero := field{Encoding: bitstream.Array}, field{Encoding: bitstream.Blob}, field{}
	return bitstream.Info{
		blockTypes: {record(typeName, array, fixed(8))},
		blockConstants: {
			record(constSetType, vbr(6)), record(constInt, vbr(8)),
			record(constString, array, fixed(8)), record(constCString, array, fixed(7)),
		},
		blockMetadata: {record(mdStrings, vbr(6), vbr(6), blob), record(mdIndexOffset, fixed(32), fixed(32))},
		blockNames:    {record(nameOfValue, vbr(8), array, fixed(7)), record(nameOfBlock, vbr(8), array, fixed(7))},
		blockFunction: {
			record(funcLoad, vbr(6), vbr(6), fixed(3), zero),
			record(funcStore, vbr(6), vbr(6), fixed(3), zero),
			record(funcCast, vbr(6), vbr(6), fixed(4)),
			record(funcBinary, vbr(6), vbr(6), fixed(4)),
			record(funcLoc, vbr(8), vbr(7), vbr(9), vbr(9), zero),
			record(funcSameLoc),
			record(funcDbgPlainValue, vbr(9), vbr(9), vbr(9), vbr(6)),
		},
	}
}

func (e *encoder) put(ops ...uint64) { e.ops = append(e.ops, ops...) }

func (e *encoder) putType(t *ir.Type) { e.ops = append(e.ops, e.typeID(t)) }

func (e *encoder) putText(text string) {
	e.ops = slices.Grow(e.ops, len(text))
	for i := range len(text) {
		e.ops = append(e.ops, uint64(text[i]))
	}
}

// emit writes a record of the operands that have been put.
func (e *encoder) emit(code uint64) {
	e.out.Record(code, e.ops...)
	e.ops = e.ops[:0]
}

func (e *encoder) emitText(code uint64, text string) {
	e.putText(text)
	e.emit(code)
}

func (e *encoder) file(p *filePieces) {
	const bitsPerEntry, bitsPerIndex, smallTables = 512, 18, 1 << 16 // guesses
	e.out.Grow(p.copiedBits() + uint64(bitsPerEntry*(len(e.types)+len(e.groups))+bitsPerIndex*e.numMetadata()+smallTables))

	e.out.Fixed(uint64(binary.LittleEndian.Uint32([]byte(magic))), 32)
	e.out.Begin(blockIdentification)
	e.emitText(identProducer, producer)
	e.out.Record(identEpoch, 0)
	e.out.End()

	e.out.Begin(blockModule)
	e.out.Record(moduleVersion, formatVersion)
	e.out.WriteInfo()
	e.typeTable()
	e.attrTables()
	e.out.Append(p.globals)
	e.out.Begin(blockConstants)
	for _, piece := range p.constants {
		e.out.Append(piece)
	}
	e.out.End()
	e.kindTable()
	e.metadataTable(p)
	e.stringList(blockBundleTags, e.bundleTags.names)
	e.stringList(blockSyncScopes, e.syncScopes.names)
	for _, piece := range p.bodies {
		e.out.Link(piece.blocks.Bytes())
	}
	e.out.End()

	e.out.Begin(blockStringTable)
	e.out.Define(bitstream.Abbrev{{Value: listedString}, {Encoding: bitstream.Blob}})
	e.out.BlobRecord(listedString, [][]byte{p.names})
	e.out.End()
}

func (e *encoder) stringList(block uint64, list []string) {
	e.out.Begin(block)
	for _, text := range list {
		e.emitText(listedString, text)
	}
	e.out.End()
}
