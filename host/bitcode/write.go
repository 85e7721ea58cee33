package bitcode

import (
	"encoding/binary"
	"io"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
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
	out *bitstream.Writer
	ops []uint64 // of the record being made

	functionState
}

// Write writes m, which must be valid, as bitcode.
func Write(out io.Writer, m *ir.Module) error {
	w := &writer{numbering: number(m), mod: m, info: abbreviations(), layouts: indexLayouts()}
	w.kinds.add(ir.FixedAttachments()...)
	w.syncScopes.add("singlethread", "")
	w.crew.hire = func() *encoder {
		e := &encoder{writer: w}
		e.code, e.attachedOut, e.local = w.newStream(), w.newStream(), w.newStream()
		return e
	}
	w.addressUsers = w.findAddressUsers()
	nodes, bodies, err := w.pieces()
	if err != nil {
		return err
	}
	e := w.crew.first()
	e.out = w.newStream()
	e.file(nodes, bodies)
	_, err = out.Write(e.out.Bytes())
	return err
}

// pieces encodes the metadata and the bodies. The few bodies that use a name which the module's tables lack, such as a
// bundle's tag, are encoded again once all of those are known.
func (w *writer) pieces() ([]nodePiece, []bodyPiece, error) {
	bodyRuns := batches(slices.Collect(w.mod.Definitions()), func(g *ir.Global) int { return len(g.Body().Words) }, wordBatch)
	nodeRuns := slices.Collect(slices.Chunk(slices.Concat(w.values, w.distinct, w.uniqued), metadataBatch))
	nodes, bodies := make([]nodePiece, len(nodeRuns)), make([]bodyPiece, len(bodyRuns))
	encodeBodies := func(e *encoder, i int) error { return e.functionBlocks(bodyRuns[i], &bodies[bodyRuns[i].index]) }

	err := w.crew.run(len(bodies)+len(nodes), func(e *encoder, i int) error {
		if i < len(bodies) {
			return encodeBodies(e, i)
		}
		nodes[i-len(bodies)] = e.nodeRecords(nodeRuns[i-len(bodies)])
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	w.addNames(bodies)
	bodyRuns = slices.DeleteFunc(bodyRuns, func(run batch[*ir.Global]) bool { return bodies[run.index].novel.isEmpty() })
	return nodes, bodies, w.crew.run(len(bodyRuns), encodeBodies)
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

func (e *encoder) file(nodes []nodePiece, bodies []bodyPiece) {
	size := uint64(0)
	for _, piece := range nodes {
		size += piece.records.Len()
	}
	for _, piece := range bodies {
		size += piece.blocks.Len()
	}
	for _, c := range e.constants {
		if c.Kind() == ir.BytesConst || c.Kind() == ir.DataConst {
			size += 12 * uint64(len(c.Bytes())) // the most that chunks of six bits make of a byte
		}
	}
	const bitsPerItem = 128 // a guess for the tables
	e.out.Grow(size + bitsPerItem*uint64(len(e.constants)+4*e.globals+4*len(e.strings)+e.numMetadata()/4))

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
	names := e.moduleRecords()
	e.constantTable()
	e.kindTable()
	e.metadataTable(nodes)
	e.stringList(blockBundleTags, e.bundleTags.names)
	e.stringList(blockSyncScopes, e.syncScopes.names)
	for _, piece := range bodies {
		e.out.Append(piece.blocks)
	}
	e.out.End()

	e.out.Begin(blockStringTable)
	e.out.Define(bitstream.Abbrev{{Value: listedString}, {Encoding: bitstream.Blob}})
	e.out.BlobRecord(listedString, names)
	e.out.End()
}

func (e *encoder) stringList(block uint64, list []string) {
	e.out.Begin(block)
	for _, text := range list {
		e.emitText(listedString, text)
	}
	e.out.End()
}
