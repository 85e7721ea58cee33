package ir

import "iter"

// A Function is the body of a function definition, open for reading and editing.
// It and all of its blocks, instructions and arguments die at Close or Discard.
type Function struct {
	*Global
	args        []*Argument
	first, last *Block
	arena       *arena
	packed      *Body // what it was opened from

	numValueIDs, numBlockIDs int32

	changed  bool
	newNames bool // some name may clash
	hasUses  bool // the use lists are built

	cfgVersion uint64
	dominators *DomTree // as of its own cfgVersion
}

func newFunction(g *Global) *Function { return &Function{Global: g, arena: newArena()} }

func (f *Function) addArguments(count int) {
	storage := f.arena.arguments.take(count)
	f.args = make([]*Argument, count)
	for i := range storage {
		storage[i].fn, storage[i].id = f, int32(i)
		f.args[i] = &storage[i]
	}
	f.numValueIDs = int32(count)
}

// Define starts a new, empty body for g, with the arguments of its signature.
func (g *Global) Define() *Function {
	f := newFunction(g)
	params := g.ValueType.Params()
	f.addArguments(len(params))
	for i, t := range params {
		f.args[i].typ = t
	}
	f.changed = true
	return f
}

// Open unpacks the body of g, which must have one.
func (g *Global) Open() *Function { return Definition{g, g.Body()}.Open() }

// Open unpacks the body as that of the global.
func (d Definition) Open() *Function {
	f := newFunction(d.Global)
	f.unpack(d.Body)
	return f
}

// Close stores the body in its global, if it changed, and frees f. It fails,
// and stores nothing, if an operand is missing from the function.
func (f *Function) Close() error {
	defer f.Discard()
	if !f.changed {
		return nil
	}
	body, err := f.Pack()
	if err == nil {
		f.body = body
	}
	return err
}

// Discard frees f and forgets its changes.
func (f *Function) Discard() {
	if f.arena != nil {
		if g := f.mod.graveyard; g != nil {
			f.arena = g.bury(f)
		}
		f.arena.release()
		*f = Function{Global: f.Global}
	}
}

// Changed reports whether f has been edited since it was opened.
func (f *Function) Changed() bool { return f.changed }

// CFGVersion returns a number that changes whenever a block or an edge does, for caching analyses of the graph.
func (f *Function) CFGVersion() uint64 { return f.cfgVersion }

func (f *Function) cfgChanged() {
	f.changed = true
	f.cfgVersion++
}

// Args returns the arguments.
func (f *Function) Args() []*Argument { return f.args }

// Entry returns the first block.
func (f *Function) Entry() *Block { return f.first }

// LastBlock returns the last block in the order they are written.
func (f *Function) LastBlock() *Block { return f.last }

// NumValueIDs returns a bound on the IDs of the arguments and instructions made so far.
func (f *Function) NumValueIDs() int { return int(f.numValueIDs) }

// NumBlockIDs returns a bound on the IDs of the blocks made so far.
func (f *Function) NumBlockIDs() int { return int(f.numBlockIDs) }

// Blocks yields the blocks in order. The loop may add and erase blocks; it visits those added further on.
func (f *Function) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil; b = b.next {
			if !b.erased && !yield(b) {
				return
			}
		}
	}
}

// Instructions yields every instruction, block by block, with the guarantees of [Block.Instructions].
func (f *Function) Instructions() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) { f.walk(false, yield) }
}

// WithDebugRecords is like Instructions, but yields the debug records too.
func (f *Function) WithDebugRecords() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) { f.walk(true, yield) }
}

func (f *Function) walk(records bool, yield func(*Instruction) bool) {
	for b := f.first; b != nil && b.walk(records, yield); {
		b = b.next
	}
}

// NewBlock makes an empty block that has no place in the function yet; see [Block.MoveAfter].
func (f *Function) NewBlock(name string) *Block {
	b := f.arena.blocks.one()
	b.fn, b.typ, b.id, b.ordered = f, f.mod.primitives[LabelType], f.numBlockIDs, true
	f.numBlockIDs++
	b.SetName(name)
	return b
}

// AddBlock appends an empty block.
func (f *Function) AddBlock(name string) *Block {
	b := f.NewBlock(name)
	b.MoveAfter(f.last)
	return b
}

// NewInstruction makes an instruction that is in no block yet. A [Builder] is the usual way.
// An operand may be nil until it is set.
func (f *Function) NewInstruction(op Opcode, result *Type, operands ...Value) *Instruction {
	in := f.arena.instructions.one()
	in.fn, in.typ, in.op, in.id = f, result, op, f.numValueIDs
	in.operands = f.arena.operands.clone(operands)
	f.numValueIDs++
	if f.hasUses {
		in.linkOperands()
	}
	return in
}
