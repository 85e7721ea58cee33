package bitcode

import (
	"fmt"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

// functionState is what an encoder needs to write a function.
type functionState struct {
	code        *bitstream.Writer // the instructions
	attachedOut *bitstream.Writer // their attachments
	local       *bitstream.Writer // the function's own metadata, which both add to but which comes before them

	numbers   []uint32 // of arguments and results, by ID
	next      uint32   // the number of the next result
	numLocal  uint64   // the number of the next piece of local metadata
	locations ir.EntityMap[uint32]
	located   []*ir.Metadata // the keys of locations
	records   []*ir.Instruction
	attached  []attachedInstruction
	named     []ir.Local

	novel *novelNames
	err   error
}

type attachedInstruction struct {
	in       *ir.Instruction
	position uint64
}

// A bodyPiece is the blocks of a run of functions.
type bodyPiece struct {
	blocks *bitstream.Writer
	novel  novelNames
}

// wordBatch is about how many words of packed bodies a worker takes at a time.
const wordBatch = 16 << 10

func (e *encoder) functionBlocks(run parallel.Batch[*ir.Global], piece *bodyPiece) error {
	const bitsPerWord = 12 // a guess
	piece.blocks, e.novel = e.startPiece(blockModule, bitsPerWord*run.Weight), &piece.novel
	for _, g := range run.Items {
		if e.functionBlock(g); e.err != nil {
			return fmt.Errorf("cannot write @%s as bitcode: %w", g.Name(), e.err)
		}
	}
	return nil
}

func (e *encoder) functionBlock(g *ir.Global) {
	f := g.Open()
	defer f.Discard()
	e.numberValues(f)
	out := e.out
	e.local.StartPiece(blockMetadata)
	e.code.StartPiece(blockFunction)
	e.out = e.code
	e.instructions(f)
	if users := e.addressUsers[g]; len(users) > 0 {
		for _, user := range users {
			e.putParts(user.Addr())
		}
		e.emit(funcAddressUsers)
	}
	e.attachedOut.StartPiece(blockAttachments)
	e.out = e.attachedOut
	e.attachments(g)
	e.out = out

	out.Begin(blockFunction)
	out.Record(funcBlocks, uint64(f.NumBlockIDs()))
	e.optionalBlock(blockMetadata, e.local)
	out.Append(e.code)
	e.localNames()
	e.optionalBlock(blockAttachments, e.attachedOut)
	out.End()
}

// optionalBlock writes a block of the records in a piece, if there are any.
func (e *encoder) optionalBlock(id uint64, piece *bitstream.Writer) {
	if piece.Len() > 0 {
		e.out.Begin(id)
		e.out.Append(piece)
		e.out.End()
	}
}

// numberValues numbers the arguments and the results, and lists all that has a name. The IDs of blocks, in a function
// that has just been opened, are their positions already.
func (e *encoder) numberValues(f *ir.Function) {
	for _, loc := range e.located {
		e.locations.Set(loc, 0)
	}
	e.located, e.attached, e.named, e.numLocal = e.located[:0], e.attached[:0], e.named[:0], uint64(e.numMetadata())
	e.numbers = slices.Grow(e.numbers[:0], f.NumValueIDs())[:f.NumValueIDs()]
	number := uint32(e.globals + len(e.constants))
	for _, arg := range f.Args() {
		e.numbers[arg.ID()] = number
		if number++; arg.Name() != "" {
			e.named = append(e.named, arg)
		}
	}
	e.next = number
	for b := range f.Blocks() {
		if b.Name() != "" {
			e.named = append(e.named, b)
		}
		for in := b.First(); in != nil; in = in.Next() {
			if in.Type().IsVoid() {
				continue
			}
			e.numbers[in.ID()] = number
			if number++; in.Name() != "" {
				e.named = append(e.named, in)
			}
		}
	}
}

func (e *encoder) instructions(f *ir.Function) {
	var lastLoc *ir.Metadata
	position := uint64(0)
	for in := range f.WithDebugRecords() {
		if in.Op().IsDebug() {
			e.records = append(e.records, in)
			continue
		}
		if e.emit(e.instructionRecord(in)); !in.Type().IsVoid() {
			e.next++
		}
		loc := in.Loc()
		switch {
		case loc == nil:
		case loc == lastLoc:
			e.emit(funcSameLoc)
		case isPlainLocation(loc):
			e.location(loc)
			lastLoc = loc
		}
		if len(in.Attachments()) > 0 || loc != nil && loc != lastLoc {
			e.attached = append(e.attached, attachedInstruction{in, position})
		}
		for _, record := range e.records {
			e.emit(e.debugRecord(record))
		}
		e.records = e.records[:0]
		position++
	}
}

func (e *encoder) location(loc *ir.Metadata) {
	refs, nums := loc.Operands(), loc.Numbers()
	e.put(nums[locationLine], nums[locationColumn], e.ref(refs[locationScope]), e.ref(refs[locationInlinedAt]))
	if rest := nums[locationImplicit:]; rest[1]|rest[2] != 0 { // the atom's group and rank
		e.put(rest...)
	} else {
		e.put(rest[0])
	}
	e.emit(funcLoc)
}

// debugRecord puts the operands of a debug record, and returns its code.
func (e *encoder) debugRecord(in *ir.Instruction) uint64 {
	e.put(e.metadataID(in.Loc()), e.metadataID(in.Variable()))
	if in.Op() == ir.DbgLabel {
		return funcDbgLabel
	}
	e.put(e.metadataID(in.Expression()))
	switch locations := in.Locations(); {
	case in.Has(ir.ArgList):
		members := make([]uint64, len(locations))
		for i, v := range locations {
			members[i] = e.metadataID(v)
		}
		e.put(e.addLocal(mdArgList, members...))
	case in.Op() == ir.DbgValue && locations[0].Type().Kind() != ir.MetadataType && e.valueID(locations[0]) < e.next:
		e.putValue(locations[0])
		return funcDbgPlainValue
	default:
		e.put(e.metadataID(locations[0]))
	}
	switch in.Op() {
	case ir.DbgDeclare:
		return funcDbgDeclare
	case ir.DbgDeclareValue:
		return funcDbgDeclareValue
	case ir.DbgAssign:
		e.put(e.metadataID(in.Operand(2)), e.metadataID(in.Operand(3)), e.metadataID(in.Operand(4)))
		return funcDbgAssign
	}
	return funcDbgValue
}

// metadataID returns the number of v as metadata, first adding it to the function's own if the module lacks it.
func (e *encoder) metadataID(v ir.Value) uint64 {
	md, ok := v.(*ir.Metadata)
	if !ok {
		return e.addLocal(mdValue, e.typeID(v.Type()), uint64(e.valueID(v)))
	}
	if ref := e.ref(md); ref != 0 {
		return ref - 1
	}
	if e.locations.Get(md) == 0 {
		outer := e.ops
		e.ops = outer[len(outer):]
		code := e.metadataRecord(md)
		e.locations.Set(md, uint32(e.addLocal(code, e.ops...)+1))
		e.ops, e.located = outer, append(e.located, md)
	}
	return uint64(e.locations.Get(md)) - 1
}

func (e *encoder) addLocal(code uint64, ops ...uint64) uint64 {
	e.local.Record(code, ops...)
	e.numLocal++
	return e.numLocal - 1
}

func (e *encoder) localNames() {
	if len(e.named) == 0 {
		return
	}
	e.out.Begin(blockNames)
	for _, v := range e.named {
		code := uint64(nameOfValue)
		if _, isBlock := v.(*ir.Block); isBlock {
			code = nameOfBlock
		}
		e.put(uint64(e.valueID(v)))
		e.emitText(code, v.Name())
	}
	e.out.End()
}

// attachments writes the metadata on the function and its instructions. A location that has no record of its own,
// such as a distinct one, is among them.
func (e *encoder) attachments(g *ir.Global) {
	if len(g.Attachments) > 0 {
		e.putAttachments(g.Attachments)
		e.emit(mdAttachment)
	}
	for _, a := range e.attached {
		e.put(a.position)
		if loc := a.in.Loc(); loc != nil && !isPlainLocation(loc) {
			e.putAttachments([]ir.Attachment{{Kind: "dbg", Node: loc}})
		}
		e.putAttachments(a.in.Attachments())
		e.emit(mdAttachment)
	}
}

func (e *encoder) putAttachments(attachments []ir.Attachment) {
	isNovel := false
	for _, a := range attachments {
		number, known := e.kinds.numbers[a.Kind]
		e.put(number, e.metadataID(a.Node))
		isNovel = isNovel || !known
	}
	if isNovel {
		e.novel.kinds = append(e.novel.kinds, kindsOf(attachments))
	}
}
