package ir

// A Body is a function's code at rest, and on the wire. It is immutable.
//
// Words holds, in order:
//
//	header       counts of arguments, blocks, instructions and operands
//	argument     type, length of name                    (for each argument)
//	block        length of name, token, instructions     (for each block, followed by its instructions)
//	instruction  opcode | parts<<8 | operands<<16, type, [name, flags, mode], operands, [the other parts]
//
// A type or any other entity is an index into Refs. A string is a length, and
// takes the next bytes of Text. An operand is an index shifted over an operandTag.
type Body struct {
	// Refs lists the entities that the code uses, in order of first use. Moving a
	// body to another process, or numbering what it uses, needs nothing else.
	Refs  []Entity
	Words []uint32
	Text  string

	opcodes  [4]uint64
	features Features
}

// remoteBody stands for a body that is still in the host.
var remoteBody = new(Body)

// The optional parts of an instruction.
const (
	partName        = 1 << (8 + iota) // length
	partFlags                         // flags
	partMode                          // mode
	partSource                        // type
	partAttrs                         // attribute list
	partExtra                         // scope, count and indices, count and (tag, size) of bundles
	partLoc                           // node
	partAttachments                   // count and (kind, node)

	// manyOperands in the first word means that the count follows it.
	manyOperands = 1<<16 - 1
)

// An operandTag says what an operand's index counts.
const (
	tagValue = iota // arguments, then instructions, in order
	tagBlock
	tagConstant // in Refs
	tagMetadata // in Refs
	tagBits     = 2
)

// Features are coarse facts about a body, by which the host skips functions that a pass has no work in.
type Features uint32

// The features. The values are part of the protocol.
const (
	HasCycle          Features = 1 << iota // some branch goes backwards, as one in every loop must
	HasVector                              // some type is or contains a vector
	HasConstantExpr                        // some operand is or contains a constant expression
	HasAddressedBlock                      // some block has a token
)

// Has reports whether the body has any of the features.
func (b *Body) Has(features Features) bool { return b.features&features != 0 }

// HasOpcode reports whether the body has an instruction with the opcode op.
func (b *Body) HasOpcode(op Opcode) bool { return b.opcodes[op/64]&(1<<(op%64)) != 0 }

// NumInstructions returns the number of instructions and debug records.
func (b *Body) NumInstructions() int { return int(b.Words[2]) }

// Size returns the bytes that the body takes on the wire.
func (b *Body) Size() int { return 4*(len(b.Words)+len(b.Refs)) + len(b.Text) }

// summarize finds the opcodes and the features of b, which is f packed.
func (b *Body) summarize(f *Function) {
	for _, e := range b.Refs {
		b.features |= featuresOf(e)
	}
	passed := f.arena.ints.take(f.NumBlockIDs())
	for block := f.first; block != nil; block = block.next {
		passed[block.id] = 1
		if block.token != 0 {
			b.features |= HasAddressedBlock
		}
		for in := block.first; in != nil; in = in.next {
			b.opcodes[in.op/64] |= 1 << (in.op % 64)
		}
		if block.last == nil {
			continue
		}
		for _, operand := range block.last.operands {
			if succ, ok := operand.(*Block); ok && passed[succ.id] != 0 {
				b.features |= HasCycle
			}
		}
	}
}

func featuresOf(e Entity) (features Features) {
	switch e := e.(type) {
	case *Type:
		if e.hasVector {
			features = HasVector
		}
	case *Constant:
		if features = featuresOf(e.typ); e.hasExpr {
			features |= HasConstantExpr
		}
	}
	return features
}
