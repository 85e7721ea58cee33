package bitcode

import (
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// bodyState is what a decoder needs to read a function.
type bodyState struct {
	fn           *ir.Function
	blocks       []*ir.Block
	filled       int               // how many of them have their terminator
	instructions []*ir.Instruction // without the debug records
	locals       []ir.Value        // numbered after the module's values: arguments, constants, then results
	localSlots   []constantSlot
	localNodes   []*ir.Metadata
	wrapped      []wrappedValue // parallel to localNodes, from firstWrapped on
	firstWrapped int
	listed       []uint64     // the members of argument lists
	loc          *ir.Metadata // the last debug location

	forwards     []forwardValue
	standInUsers []*ir.Instruction
	replacements []ir.Value // by the ID of a stand-in
	outdated     []*ir.Instruction
	names        []localName

	// The instruction being read.
	operands    []ir.Value
	usesStandIn bool
	bundles     []ir.Bundle
	indices     []uint32
}

// A forwardValue is a use that comes before its definition. Until the end of the function, the user holds a
// stand-in: an instruction of the right type that is in no block.
type forwardValue struct {
	standIn *ir.Instruction
	number  uint64
	at      uint64
}

// A wrappedValue is metadata that only bitcode has: a local value, or a list of values.
type wrappedValue struct {
	typ   *ir.Type // nil for a list
	first uint32   // the value's number, or where the list starts in listed
	count uint32
}

type localName struct {
	value ir.Local
	end   int // in chars
}

func (d *decoder) functionBlock(b *body) {
	d.enterFunction(b.global)
	defer d.leaveFunction()
	c := d.outer
	c.Open(b.block)
	for entry := d.next(c); entry != bitstream.End; entry = d.next(c) {
		if entry == bitstream.Record {
			d.functionRecord(c.Code)
		} else {
			d.functionTable(c.Block)
		}
	}
	if d.filled == 0 || d.filled < len(d.blocks) {
		d.fail("the function ends before its last block does")
	}
	d.resolveForwards()
	d.upgradeCalls()
	if b.verified = !d.dependsOnCallees(); b.verified {
		b.invalid = verify.Function(d.fn)
	}
	d.pack(d.fn, b)
}

func (d *decoder) enterFunction(g *ir.Global) {
	d.bodyState = bodyState{
		fn: g.Define(), blocks: d.blocks[:0], instructions: d.instructions[:0], locals: d.locals[:0],
		localSlots: d.localSlots[:0], localNodes: d.localNodes[:0], wrapped: d.wrapped[:0], listed: d.listed[:0],
		forwards: d.forwards[:0], standInUsers: d.standInUsers[:0], replacements: d.replacements[:0],
		outdated: d.outdated[:0], names: d.names[:0], operands: d.operands[:0], indices: d.indices,
	}
	d.ops, d.inherited, d.table, d.defined, d.limit = nil, d.metadata, nil, 0, 0
	for _, arg := range d.fn.Args() {
		d.locals = append(d.locals, arg)
	}
}

func (d *decoder) leaveFunction() {
	d.fn.Discard()
	d.fn = nil
}

// dependsOnCallees reports whether the function's validity hangs on the attachments of another, which are in that
// one's block: a call needs a location if both ends have debug information.
func (d *decoder) dependsOnCallees() bool {
	return d.fn.Metadata("dbg") != nil && slices.ContainsFunc(d.instructions, func(in *ir.Instruction) bool {
		if in.Loc() != nil {
			return false
		}
		callee := in.CalledFunction()
		return callee != nil && callee.HasBody()
	})
}

func (d *decoder) functionTable(b bitstream.Block) {
	switch b.ID {
	case blockConstants:
		d.localConstants(b)
	case blockMetadata:
		d.localNodes = d.metadataBlock(b, d.metadata, d.localNodes)
	case blockNames:
		d.localNames(b)
	case blockAttachments:
		d.attachments(b)
	}
}

func (d *decoder) localConstants(b bitstream.Block) {
	if len(d.instructions) > 0 || len(d.localSlots) > 0 {
		d.refuse("a function's constants are not all at its start")
	}
	for range d.locals { // the arguments have numbers too, which no constant may use
		d.localSlots = append(d.localSlots, constantSlot{compound: notConstant})
	}
	d.localSlots = d.constantBlock(b, d.constants, d.localSlots)
	for _, slot := range d.localSlots[len(d.locals):] {
		d.locals = append(d.locals, slot.value)
	}
}

func (d *decoder) localNames(b bitstream.Block) {
	d.chars, d.names = d.chars[:0], d.names[:0]
	for code := range d.records(b) {
		var named ir.Local
		switch code {
		case nameOfBlock:
			named = d.block()
		case nameOfValue:
			named, _ = d.known(d.take()).(ir.Local)
		}
		if named == nil {
			d.fail("a name belongs to no local value")
		}
		d.chars = appendChars(d.chars, d.rest())
		d.names = append(d.names, localName{named, len(d.chars)})
	}
	text, start := string(d.chars), 0
	for _, name := range d.names {
		name.value.SetName(text[start:name.end])
		start = name.end
	}
}

func (d *decoder) attachments(b bitstream.Block) {
	for range d.records(b) {
		if len(d.ops)%2 == 0 {
			d.fn.Attachments = d.appendAttachments(d.fn.Attachments)
			continue
		}
		for in := element(d, d.instructions, d.take(), "instruction"); d.more(); {
			if len(in.Attachments()) == ir.MaxAttachments {
				d.fail("too many attachments (the limit is %d)", ir.MaxAttachments)
			}
			a := d.attachment()
			if a.Kind == "tbaa" {
				a.Node = upgrade.TBAA(a.Node)
			}
			in.SetMetadata(a.Kind, a.Node)
		}
	}
}

func (d *decoder) functionRecord(code uint64) {
	d.operands = d.operands[:0]
	switch code {
	case funcBlocks:
		count := d.take()
		if len(d.blocks) > 0 || count > d.outer.Left()/4 {
			d.fail("the function cannot have %d blocks", count)
		}
		for range count {
			d.blocks = append(d.blocks, d.fn.AddBlock(""))
		}
	case funcLoc:
		d.loc = d.location()
		d.last().SetLoc(d.loc)
	case funcSameLoc:
		d.last().SetLoc(d.loc)
	case funcBundle:
		d.bundle()
	case funcAddressUsers:
		d.rest()
	case funcDbgValue, funcDbgPlainValue, funcDbgDeclare, funcDbgDeclareValue, funcDbgAssign, funcDbgLabel:
		d.debugRecord(code)
	default:
		d.instruction(code)
	}
}

// last returns the instruction that a location or a debug record belongs to.
func (d *decoder) last() *ir.Instruction {
	if len(d.instructions) == 0 {
		d.fail("debug information comes before any instruction")
	}
	return d.instructions[len(d.instructions)-1]
}

func (d *decoder) location() *ir.Metadata {
	nums := [locationNums]uint64{d.take(), d.take()}
	refs := [...]*ir.Metadata{d.ref(d.take()), d.ref(d.take())}
	d.ops = d.ops[copy(nums[locationImplicit:], d.ops):]
	return d.mod.Node(ir.DILocation, refs[:], nums[:])
}

// debugRecord reads a record, which follows the instruction that it stands before.
func (d *decoder) debugRecord(code uint64) {
	op, loc := ir.DbgValue, d.node()
	var flags ir.Flags
	switch d.push(d.node()); code {
	case funcDbgLabel:
		op = ir.DbgLabel
	case funcDbgPlainValue:
		d.push(d.node())
		d.typedOperand()
	case funcDbgAssign:
		d.push(d.node())
		value := d.take()
		d.push(d.node())
		d.push(d.node())
		d.push(d.unwrapped(d.take()))
		op, flags = ir.DbgAssign, d.locations(value)
	default:
		d.push(d.node())
		flags = d.locations(d.take())
		switch code {
		case funcDbgDeclare:
			op = ir.DbgDeclare
		case funcDbgDeclareValue:
			op = ir.DbgDeclareValue
		}
	}
	record := d.create(op, d.mod.Void())
	record.MoveBefore(d.last())
	record.With(flags).SetLoc(loc)
}

// wrapValue reads a value that is used as metadata.
func (d *decoder) wrapValue() {
	t, number := d.typ(), d.uint32()
	if c, ok := d.known(uint64(number)).(*ir.Constant); ok {
		d.add(c.Metadata())
	} else {
		d.addWrapped(wrappedValue{typ: t, first: number})
	}
}

func (d *decoder) wrapArgList() {
	d.addWrapped(wrappedValue{first: uint32(len(d.listed)), count: uint32(len(d.ops))})
	d.listed = append(d.listed, d.rest()...)
}

func (d *decoder) addWrapped(w wrappedValue) {
	if d.fn == nil {
		d.fail("the module's metadata refers to a value that is no constant")
	}
	if len(d.wrapped) == 0 {
		d.firstWrapped = d.defined
	}
	d.wrapped = append(append(d.wrapped, make([]wrappedValue, d.defined-d.firstWrapped-len(d.wrapped))...), w)
	d.add(nil)
}

// wrappedAt returns the metadata with the given number if it is a wrappedValue, and otherwise nil.
func (d *decoder) wrappedAt(number uint64) *wrappedValue {
	i := number - uint64(len(d.metadata)+d.firstWrapped)
	if i < uint64(len(d.wrapped)) && d.localNodes[d.firstWrapped+int(i)] == nil {
		return &d.wrapped[i]
	}
	return nil
}

// asOperand returns the metadata with the given number, or the local value that it stands for.
func (d *decoder) asOperand(number uint64) ir.Value {
	switch w := d.wrappedAt(number); {
	case w == nil:
		return d.metadataAt(number)
	case w.typ == nil:
		d.fail("a !DIArgList can only be the location of a debug record")
		return nil
	default:
		return d.absolute(uint64(w.first), w.typ)
	}
}

// unwrapped is like asOperand, but a constant stands for itself too.
func (d *decoder) unwrapped(number uint64) ir.Value { return upgrade.Unwrap(d.asOperand(number)) }

// locations pushes a location, or the members of a list of them.
func (d *decoder) locations(number uint64) ir.Flags {
	w := d.wrappedAt(number)
	if w == nil || w.typ != nil {
		d.push(d.unwrapped(number))
		return 0
	}
	d.spend(int(w.count))
	for _, member := range d.listed[w.first:][:w.count] {
		d.push(d.unwrapped(member))
	}
	return ir.ArgList
}

// known returns the value with the given number, or nil if it is not defined yet.
func (d *decoder) known(number uint64) ir.Value {
	if number < uint64(len(d.constants)) {
		return d.constants[number].value
	}
	if i := number - uint64(len(d.constants)); i < uint64(len(d.locals)) {
		return d.locals[i]
	}
	return nil
}

// absolute returns the value with the given number, which has type t.
func (d *decoder) absolute(number uint64, t *ir.Type) ir.Value {
	if v := d.known(number); v != nil {
		return v
	}
	return d.standIn(number, t)
}

func (d *decoder) standIn(number uint64, t *ir.Type) ir.Value {
	in := d.fn.NewInstruction(ir.Freeze, t)
	d.forwards, d.usesStandIn = append(d.forwards, forwardValue{in, number, d.at}), true
	return in
}

func (d *decoder) resolveForwards() {
	if len(d.forwards) == 0 {
		return
	}
	d.replacements = append(d.replacements, make([]ir.Value, d.fn.NumValueIDs())...)
	for _, forward := range d.forwards {
		v := d.known(forward.number)
		if v == nil || v.Type() != forward.standIn.Type() {
			d.at = forward.at
			d.fail("value %d is not defined with the type '%s'", forward.number, forward.standIn.Type())
		}
		d.replacements[forward.standIn.ID()] = v
	}
	for _, user := range d.standInUsers {
		for i, operand := range user.Operands() {
			if in, ok := operand.(*ir.Instruction); ok && in.Block() == nil {
				user.SetOperand(i, d.replacements[in.ID()])
			}
		}
	}
}

// upgradeCalls rewrites the calls to outdated intrinsics in the current function, which is complete.
func (d *decoder) upgradeCalls() {
	for _, call := range d.outdated {
		if _, err := d.retired[call.CalledFunction()].Rewrite(call); err != nil {
			d.fail("%v, in @%s", err, d.fn.Name())
		}
	}
}
