package ir

// An unpacker turns a Body into a Function.
type unpacker struct {
	cursor
	fn           *Function
	refs         []Entity
	instructions []*Instruction
	blocks       []*Block
	operands     []Value // room for the next ones
	operandsLeft int

	used    int // how many of the refs have been reached
	skipped int // the most that a use has jumped over to reach one
}

// OpenUntrusted unpacks body, which may be anything, as a new version of g. The result is not verified.
// Packing it costs nothing if the body is as [Function.Pack] makes them.
func (g *Global) OpenUntrusted(body *Body) (f *Function, err error) {
	opened := newFunction(g)
	defer func() {
		if err != nil {
			opened.Discard()
		}
	}()
	defer catchMalformed(&err)
	own := &Body{Refs: body.Refs, Words: body.Words, Text: body.Text}
	if opened.changed = !opened.unpack(own); !opened.changed {
		own.summarize(opened)
	}
	opened.newNames = true
	return opened, nil
}

// unpack reports whether the body is tidy: it has nothing unused, and its Refs are in order of first use.
func (f *Function) unpack(body *Body) (tidy bool) {
	f.packed = body
	u := unpacker{cursor: cursor{words: body.Words, text: body.Text}, fn: f, refs: body.Refs}
	args, blocks, instructions, operands := u.count(), u.count(), u.count(), u.count()
	if 2*(args+instructions)+3*blocks+operands > len(u.words) {
		panic(malformed("the body's counts exceed its size"))
	}
	f.addArguments(args)
	u.blocks = f.arena.blocks.scatter(blocks)
	u.instructions = f.arena.instructions.scatter(instructions)
	u.operandsLeft = operands
	f.numBlockIDs, f.numValueIDs = int32(blocks), int32(args+instructions)

	for _, arg := range f.args {
		arg.typ = u.typ()
		arg.name = u.string()
	}
	label := f.mod.primitives[LabelType]
	done := 0
	for i, b := range u.blocks {
		b.fn, b.typ, b.id, b.placed, b.ordered = f, label, int32(i), true, true
		b.name = u.string()
		b.token = u.word()
		if b.prev = f.last; b.prev == nil {
			f.first = b
		} else {
			b.prev.next = b
		}
		f.last = b
		for end := done + u.count(); done < end; done++ {
			in := u.instructions[done]
			in.fn, in.id, in.block, in.order = f, int32(args+done), b, uint64(done+1)*orderGap
			if in.prev = b.last; in.prev == nil {
				b.first = in
			} else {
				in.prev.next = in
			}
			b.last = in
			u.instruction(in)
		}
	}
	if done != instructions || u.operandsLeft < 0 || !u.done() {
		panic(malformed("the body's counts do not match its contents"))
	}
	return u.skipped == 0 && u.used == len(u.refs) && u.operandsLeft == 0 && u.text == ""
}

func (u *unpacker) ref(index int) Entity {
	u.skipped, u.used = max(u.skipped, index-u.used), max(u.used, index+1)
	return u.refs[index]
}

func (u *unpacker) typ() *Type { return u.ref(int(u.word())).(*Type) }

func (u *unpacker) node() *Metadata { return u.ref(int(u.word())).(*Metadata) }

func (u *unpacker) instruction(in *Instruction) {
	head := u.word()
	in.op = Opcode(head)
	count := int(head >> 16)
	if count == manyOperands {
		count = u.count()
	}
	in.typ = u.typ()
	if head&partName != 0 {
		in.name = u.string()
	}
	if head&partFlags != 0 {
		in.flags = Flags(u.word())
	}
	if head&partMode != 0 {
		in.mode = mode(u.word())
	}
	if count > len(u.operands) {
		u.operands = u.fn.arena.operands.take(max(count, min(u.operandsLeft, fullChunk)))
	}
	in.operands, u.operands, u.operandsLeft = u.operands[:count:count], u.operands[count:], u.operandsLeft-count
	for i := range in.operands {
		in.operands[i] = u.operand(u.word())
	}
	if head&partSource != 0 {
		in.source = u.typ()
	}
	if head&partAttrs != 0 {
		in.attrs = u.ref(int(u.word())).(*AttrList)
	}
	if head&partExtra != 0 {
		u.extra(in)
	}
	if head&partLoc != 0 {
		in.loc = u.node()
	}
	if head&partAttachments != 0 {
		in.attachments = u.fn.arena.attachments.take(u.count())
		for i := range in.attachments {
			in.attachments[i] = Attachment{u.string(), u.node()}
		}
	}
}

func (u *unpacker) extra(in *Instruction) {
	x := u.fn.arena.extras.one()
	x.scope = u.string()
	x.indices = u.run(u.count())
	inputs := 0
	for range u.count() {
		bundle := bundleInfo{u.string(), int(u.word())}
		x.bundles = append(x.bundles, bundle)
		if inputs += bundle.size; inputs >= len(in.operands) {
			panic(malformed("operand bundles have more inputs than the call has operands"))
		}
	}
	in.extra = x
}

func (u *unpacker) operand(w uint32) Value {
	index := int(w >> tagBits)
	switch w & (1<<tagBits - 1) {
	case tagValue:
		args := u.fn.args
		if index < len(args) {
			return args[index]
		}
		return u.instructions[index-len(args)]
	case tagBlock:
		return u.blocks[index]
	case tagConstant:
		return u.ref(index).(*Constant)
	}
	return u.ref(index).(*Metadata)
}
