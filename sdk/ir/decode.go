package ir

import (
	"slices"
	"unsafe"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// Decoded is what a message's records hold besides entities.
type Decoded struct {
	Bodies []Definition
	// Module is the new state of the module, if the records have one. A mirror has already taken it.
	Module *ModuleEdit
}

// A decoder reads the records of one message. At the host's end they may be anything.
type decoder struct {
	cursor             // over the current record
	rest        cursor // over those after it
	link        *Link
	mod         *Module
	entities    []Entity
	overlay     []Entity
	unfilled    int // the overlay's node stubs that still lack fields
	addsGlobals bool
	out         Decoded

	stubs    alloc.Store[Metadata]
	refStore alloc.Store[*Metadata]
	numStore alloc.Store[uint64]

	totalSize  int64
	expansions map[Entity]int64
}

// Decode reads records, which must not change afterwards. A plugin must decode the host's in the order they were sent.
func (l *Link) Decode(records Records) (_ *Decoded, err error) {
	defer catchMalformed(&err)
	d := decoder{link: l, mod: l.mod, totalSize: int64(len(records.Words) + len(records.Text))}
	if l.remote == nil {
		l.mu.RLock()
		d.entities = l.entities
		l.mu.RUnlock()
	} else {
		l.mu.Lock()
		defer l.mu.Unlock()
		d.entities = l.entities
	}

	d.rest = cursor{words: records.Words, text: unsafe.String(unsafe.SliceData(records.Text), len(records.Text))}
	for !d.rest.done() {
		var tag recordTag
		tag, d.cursor = d.rest.record()
		if tag < recordStubFields {
			d.add(d.entity(tag))
		} else {
			d.detail(tag)
		}
	}
	if d.unfilled != 0 {
		panic(malformed("a metadata node has no fields"))
	}
	d.check(!d.addsGlobals || d.out.Module != nil, "only a module pass can add a global that is no declaration")
	if d.out.Module != nil && l.remote != nil {
		l.fetched = EntityMap[*Body]{}
		l.sent = snapshot{d.out.Module.header, d.out.Module.states}
		l.sent.header.NamedMetadata = slices.Clone(l.sent.header.NamedMetadata)
		d.out.Module.swap()
	}
	return &d.out, nil
}

func (d *decoder) inHost() bool { return d.link.remote == nil }

func (d *decoder) add(x Entity) {
	if d.inHost() {
		d.overlay = append(d.overlay, x)
		return
	}
	d.link.add(x)
	d.entities = d.link.entities
}

func (d *decoder) ref() Entity {
	number := d.word()
	if number&overlayBit != 0 {
		return d.overlay[number&^overlayBit]
	}
	return d.entities[number]
}

// required reads a reference to a T.
func required[T entityPointer](d *decoder) T { return d.ref().(T) }

// optional reads a reference to a T, or nil.
func optional[T entityPointer](d *decoder) (x T) {
	if ref := d.ref(); ref != nil {
		return ref.(T)
	}
	return x
}

func listOf[T any](d *decoder, read func(*decoder) T) []T {
	count := d.count()
	if count == 0 {
		return nil
	}
	list := make([]T, count)
	for i := range list {
		list[i] = read(d)
	}
	return list
}

func (d *decoder) entity(tag recordTag) Entity {
	switch tag {
	case recordType:
		return d.typ()
	case recordConstant:
		return d.constant()
	case recordAttrSet:
		return nonEmpty(d.mod.AttrSet(listOf(d, (*decoder).attr)...))
	case recordAttrList:
		return nonEmpty(d.mod.internAttrList(listOf(d, optional[*AttrSet])))
	case recordString:
		return d.mod.MDString(d.string())
	case recordValue:
		return required[*Constant](d).Metadata()
	case recordNode:
		kind := MetadataKind(d.word())
		refs, nums := d.fields(kind)
		return d.mod.Node(kind, refs, nums)
	case recordNodeStub:
		return d.stub()
	case recordGlobal:
		d.addsGlobals = true
		return d.mod.NewGlobal(GlobalKind(d.word()), "", d.word())
	case recordAddress:
		return required[*Global](d).addr
	case recordDeclaration:
		return d.declaration()
	}
	panic(malformed("a record is of an unknown kind"))
}

func (d *decoder) declaration() *Global {
	signature, attrs, name := required[*Type](d), optional[*AttrList](d), d.string()
	d.check(name != "", "a declared function has no name")
	if verify := d.link.VerifyDeclaration; verify != nil && d.mod.declared(name) == nil {
		trial := d.mod.NewGlobal(GlobalFunction, "", 0)
		trial.name, trial.ValueType, trial.Attrs = name, signature, attrs
		if err := verify(trial); err != nil {
			panic(malformed(err.Error()))
		}
	}
	return d.mod.Declare(name, signature, attrs)
}

func nonEmpty[T any](x *T) *T {
	if x == nil {
		panic(malformed("a set or list of attributes is empty"))
	}
	return x
}

func (d *decoder) check(ok bool, fault malformed) {
	if !ok && d.inHost() {
		panic(fault)
	}
}

func (d *decoder) typ() *Type {
	s := typeSpec{kind: TypeKind(d.word()), traits: typeTraits(d.word()), size: d.long()}
	s.elems, s.ints, s.name = listOf(d, required[*Type]), d.run(d.count()), d.string()
	d.check(s.wellShaped(), "a type does not have the parts of its kind")
	t := d.mod.internType(s)
	d.check(t.depth <= MaxDepth, "a type nests too deep")
	d.checkExpansion(t, t.depth)
	return t
}

// wellShaped reports whether a constructor could have made s.
func (s *typeSpec) wellShaped() bool {
	plain := s.name == "" && len(s.ints) == 0
	switch s.kind {
	case IntType, PointerType:
		return plain && s.traits == 0 && len(s.elems) == 0 && s.size < 1<<24
	case ArrayType:
		return plain && s.traits == 0 && len(s.elems) == 1
	case VectorType:
		return plain && s.traits&^typeScalable == 0 && len(s.elems) == 1
	case FunctionType:
		return plain && s.traits&^typeVariadic == 0 && len(s.elems) > 0 && s.size == 0
	case StructType:
		if s.traits&typeIdentified == 0 {
			return plain && s.traits&^typePacked == 0 && s.size == 0
		}
		opaque := s.traits == typeIdentified|typeOpaque && len(s.elems) == 0
		return len(s.ints) == 0 && (opaque || s.traits&^typePacked == typeIdentified)
	case TargetType:
		return s.traits == 0 && s.size == 0
	}
	return VoidType <= s.kind && s.kind <= PPCFP128Type && plain && s.traits == 0 && len(s.elems) == 0 && s.size == 0
}

func (d *decoder) constant() *Constant {
	s := constantSpec{kind: ConstantKind(d.word()), op: Opcode(d.word()), flags: Flags(d.word())}
	s.typ, s.source, s.ops = required[*Type](d), optional[*Type](d), listOf(d, required[*Constant])
	s.bits, s.text = d.long(), d.string()
	if !d.inHost() {
		return internConstant(s)
	}
	d.check(s.wellShaped(), "a constant does not have the parts of its kind")
	c := canonicalConstant(s)
	d.check(c.depth <= MaxDepth, "a constant nests too deep")
	d.checkExpansion(c, c.depth)
	return c
}

// wellShaped reports whether the accessors of s's kind can read it.
func (s *constantSpec) wellShaped() bool {
	if s.kind != ExprConst && (s.op != 0 || s.flags != 0) {
		return false
	}
	switch s.kind {
	case IntConst, FloatConst:
		return s.typ.Width() > 0
	case ZeroConst, UndefConst, PoisonConst, BytesConst:
		return len(s.ops) == 0
	case AggregateConst:
		return true
	case DataConst:
		return len(s.ops) == 0 && s.fillsDataArray()
	case SplatConst, DSOEquivalentConst, NoCFIConst:
		return len(s.ops) == 1
	case ExprConst:
		return (s.bits == 0 || s.bits == 2) && len(s.ops) > int(s.bits)
	case BlockAddressConst:
		return len(s.ops) == 1 && s.ops[0].global != nil
	case InlineAsmConst:
		return s.source != nil && s.bits>>8 <= uint64(len(s.text))
	case PtrAuthConst:
		return len(s.ops) > 1
	}
	return false
}

func (d *decoder) attr() Attr {
	a := Attr{Kind: AttrKind(d.word()), Type: optional[*Type](d), Int: d.long(), Key: d.string(), Value: d.string()}
	a.Bounds = listOf(d, func(d *decoder) apint.Int {
		width := d.word()
		d.check(0 < width && width < 1<<24, "an attribute's bound has an impossible width")
		return apint.FromParts(int(width), d.long(), d.string())
	})
	return a
}

func (d *decoder) stub() *Metadata {
	n := &d.stubs.Take(1)[0]
	n.serial, n.mod, n.kind, n.distinct = d.mod.nextSerial(), d.mod, MetadataKind(d.word()), d.word() != 0
	n.remote.Store(true)
	if d.inHost() {
		d.check(n.distinct, "a uniqued node comes without its fields")
		d.unfilled++
	}
	return n
}

func (d *decoder) fields(kind MetadataKind) (refs []*Metadata, nums []uint64) {
	refs = d.refStore.Take(d.count())
	for i := range refs {
		refs[i] = optional[*Metadata](d)
	}
	nums = d.numStore.Take(d.count())
	for i := range nums {
		nums[i] = d.long()
	}
	fits := len(refs) == kind.Schema().Refs && len(nums) == kind.Schema().Nums
	switch kind {
	case MDTuple:
		fits = len(nums) == 0
	case DIExpression:
		fits = len(refs) == 0
	}
	d.check(fits && kind >= MDTuple && kind.String() != "", "a metadata node does not have the fields of its kind")
	return refs, nums
}

func (d *decoder) detail(tag recordTag) {
	switch tag {
	case recordStubFields:
		n := required[*Metadata](d)
		d.check(n.remote.Load(), "a metadata node cannot be changed")
		if n.remote.Load() {
			n.refs, n.nums = d.fields(n.kind)
			n.remote.Store(false)
			if d.inHost() {
				d.unfilled--
			}
		}
	case recordModule:
		d.module()
	case recordProperties:
		d.properties()
	case recordBody:
		d.body()
	}
}

func (d *decoder) module() {
	h := Header{ID: d.string(), SourceFilename: d.string(), Triple: d.string(), DataLayout: d.string(), Asm: d.string()}
	h.NamedMetadata = listOf(d, func(d *decoder) NamedMetadata {
		return NamedMetadata{d.string(), listOf(d, required[*Metadata])}
	})
	d.out.Module = &ModuleEdit{mod: d.mod, header: h, states: make([]globalState, 0, d.countGlobals())}
}

// countGlobals looks ahead to count the globals that follow a header.
func (d *decoder) countGlobals() (count int) {
	const leastWords = 20
	for ahead := d.rest; !ahead.done(); {
		tag, record := ahead.record()
		if tag == recordModule {
			break
		} else if tag == recordProperties && len(record.words) >= leastWords {
			count++
		}
	}
	return count
}

func (d *decoder) properties() {
	s := globalState{global: required[*Global](d)}
	s.ValueType, s.Attrs = required[*Type](d), optional[*AttrList](d)
	for _, c := range []**Constant{&s.Init, &s.Prefix, &s.Prologue, &s.Personality} {
		*c = optional[*Constant](d)
	}
	bits := d.word()
	s.DSOLocal, s.IsConstant, s.ExternallyInitialized = bits&2 != 0, bits&4 != 0, bits&8 != 0
	s.Linkage, s.Visibility, s.DLLStorage = Linkage(d.word()), Visibility(d.word()), DLLStorage(d.word())
	s.ThreadLocal, s.UnnamedAddr = TLSModel(d.word()), UnnamedAddr(d.word())
	s.Comdat.Selection, s.Sanitizers, s.CallConv = ComdatSelection(d.word()), Sanitizers(d.word()), CallConv(d.word())
	s.Align = d.long()
	for _, text := range []*string{&s.name, &s.Section, &s.Partition, &s.Comdat.Name, &s.CodeModel, &s.GC} {
		*text = d.string()
	}
	s.Attachments = listOf(d, func(d *decoder) Attachment { return Attachment{d.string(), required[*Metadata](d)} })
	if hasBody := bits&1 != 0; hasBody {
		s.body = remoteBody
	}
	d.check(GlobalVariable <= s.global.kind && s.global.kind <= GlobalFunction && s.Linkage <= CommonLinkage &&
		s.Visibility <= ProtectedVisibility && s.DLLStorage <= DLLExport && s.ThreadLocal <= LocalExecTLS &&
		s.UnnamedAddr <= LocalUnnamedAddr && s.Comdat.Selection <= ComdatSameSize, "a global has an unknown property")
	d.out.Module.states = append(d.out.Module.states, s)
}

func (d *decoder) body() {
	g := required[*Global](d)
	body := &Body{features: Features(d.word())}
	for i := range body.opcodes {
		body.opcodes[i] = d.long()
	}
	body.Refs, body.Words, body.Text = listOf(d, (*decoder).ref), d.run(d.count()), d.string()
	d.out.Bodies = append(d.out.Bodies, Definition{g, body})
}
