package bitcode

import (
	"math/bits"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

func (e *encoder) typeTable() {
	e.out.Begin(blockTypes)
	e.out.Record(typeCount, uint64(len(e.types)))
	for _, t := range e.types {
		if t.Name() != "" {
			e.emitText(typeName, t.Name())
		}
		e.emit(e.typeRecord(t))
	}
	e.out.End()
}

// typeRecord puts the operands of a type's record, and returns its code.
func (e *encoder) typeRecord(t *ir.Type) uint64 {
	withSubtypes := func(first, code uint64) uint64 {
		e.put(first)
		for _, sub := range t.Subtypes() {
			e.putType(sub)
		}
		return code
	}
	switch t.Kind() {
	case ir.IntType:
		return withSubtypes(uint64(t.Width()), typeInt)
	case ir.PointerType:
		return withSubtypes(uint64(t.AddrSpace()), typePointer)
	case ir.ArrayType:
		return withSubtypes(t.Len(), typeArray)
	case ir.FunctionType:
		return withSubtypes(boolean(t.IsVariadic()), typeFunction)
	case ir.VectorType:
		e.put(t.Len(), e.typeID(t.Elem()), boolean(t.IsScalable()))
		return typeVector
	case ir.TargetType:
		types, ints := t.TargetParams()
		withSubtypes(uint64(len(types)), typeTarget)
		e.putUint32s(ints)
		return typeTarget
	case ir.StructType:
		switch packed := boolean(t.IsPacked()); {
		case t.IsOpaque():
			return withSubtypes(packed, typeOpaque)
		case t.IsIdentified():
			return withSubtypes(packed, typeNamedStruct)
		default:
			return withSubtypes(packed, typeStruct)
		}
	}
	return primitiveCodes.encode(t.Kind())
}

func (e *encoder) putUint32s(values []uint32) {
	for _, value := range values {
		e.put(uint64(value))
	}
}

func (e *encoder) attrTables() {
	if len(e.groups) == 0 {
		return
	}
	e.out.Begin(blockAttrGroups)
	for i, g := range e.groups {
		e.put(uint64(i+1), uint64(g.place+functionSlot))
		for _, a := range g.set.All() {
			e.putAttr(a)
		}
		e.emit(attrGroup)
	}
	e.out.End()

	e.out.Begin(blockAttrLists)
	for _, list := range e.attrLists {
		for _, g := range groupsOf(list) {
			if g.set != nil {
				e.put(e.groupIDs[g])
			}
		}
		e.emit(attrList)
	}
	e.out.End()
}

func (e *encoder) putAttr(a ir.Attr) {
	form := formOf(a)
	if e.put(form); a.Kind != ir.AttrString {
		e.put(uint64(a.Kind))
	}
	switch form {
	case attrKey:
		e.putText(a.Key + "\x00")
	case attrKeyValue:
		e.putText(a.Key + "\x00" + a.Value + "\x00")
	case attrInt:
		e.put(a.Int | bitIf[uint64](a.Kind == ir.AttrMemory, memoryVersion))
	case attrType:
		e.putType(a.Type)
	case attrRangeList:
		e.put(uint64(len(a.Bounds) / 2))
		fallthrough
	case attrRange:
		e.putRanges(a.Bounds)
	}
}

// putRanges puts the width of some ranges, and then the ends of each.
func (e *encoder) putRanges(bounds []apint.Int) {
	width := bounds[0].Width()
	e.put(uint64(width))
	for ends := range slices.Chunk(bounds, 2) {
		if width <= 64 {
			e.put(encodeSigned(ends[0].Int64()), encodeSigned(ends[1].Int64()))
			continue
		}
		e.put(activeWords(ends[0]) | activeWords(ends[1])<<32)
		e.putWideInt(ends[0])
		e.putWideInt(ends[1])
	}
}

func activeWords(value apint.Int) uint64 { return uint64(max(1, (value.ActiveBits()+63)/64)) }

// putWideInt puts the active words of an integer, lowest first, each signed on its own.
func (e *encoder) putWideInt(value apint.Int) {
	if value.IsUint64() {
		e.put(encodeSigned(int64(value.Uint64())))
		return
	}
	words := make([]uint64, activeWords(value))
	for i, digit := range value.BigUnsigned().Bits() {
		words[i*bits.UintSize/64] |= uint64(digit) << (i * bits.UintSize % 64)
	}
	for _, word := range words {
		e.put(encodeSigned(int64(word)))
	}
}

// globalTables holds what the records of globals refer to by number.
type globalTables struct {
	sections, collectors, comdats nameTable // each starts with "", which is none
	names                         []byte    // the string table
}

// moduleRecords returns the records of the module block itself, and the string table.
func (e *encoder) moduleRecords() (records *bitstream.Writer, names []byte) {
	const bitsPerGlobal = 200 // a guess
	m, records := e.mod, e.startPiece(blockModule, bitsPerGlobal*e.globals)
	e.emitText(moduleTriple, m.Triple)
	e.emitText(moduleDataLayout, m.DataLayout)
	e.emitText(moduleAsm, m.Asm)
	e.emitText(moduleSource, m.SourceFilename)

	var t globalTables
	isNew := func(table *nameTable, name string) bool {
		if name == "" {
			return false
		}
		before := len(table.names)
		table.add(name)
		return len(table.names) > before
	}
	t.sections.add("")
	t.collectors.add("")
	t.comdats.add("")
	size := 0
	for _, g := range m.Globals() {
		size += len(g.Name())
		if isNew(&t.sections, g.Section) {
			e.emitText(moduleSection, g.Section)
		}
		if isNew(&t.collectors, g.GC) {
			e.emitText(moduleGC, g.GC)
		}
		if isNew(&t.comdats, g.Comdat.Name) {
			e.putName(&t, g.Comdat.Name)
			e.put(uint64(g.Comdat.Selection) + 1)
			e.emit(moduleComdat)
		}
	}
	t.names = slices.Grow(t.names, size)
	for _, g := range m.Globals() {
		layout := &globalLayouts[g.Kind()]
		e.putName(&t, g.Name())
		e.putType(g.ValueType)
		for _, p := range layout.properties {
			if p == propPartition {
				e.putName(&t, g.Partition)
			} else {
				e.put(e.property(g, p, &t))
			}
		}
		e.emit(layout.code)
	}
	return records, t.names
}

func (e *encoder) putName(t *globalTables, name string) {
	e.put(bitIf(name != "", uint64(len(t.names))), uint64(len(name)))
	t.names = alloc.Append(t.names, []byte(name)...)
}

func (e *encoder) property(g *ir.Global, p property, t *globalTables) uint64 {
	switch p {
	case propInit, propPrologue, propPrefix, propPersonality:
		if c := *constantOf(g, p); c != nil {
			return e.constantID(c) + 1
		}
	case propTarget:
		return e.constantID(g.Init)
	case propLinkage:
		return linkageCodes.encode(g.Linkage)
	case propAlign:
		return encodeAlign(g.Align)
	case propSection:
		return t.sections.numbers[g.Section]
	case propVisibility:
		return uint64(g.Visibility)
	case propThreadLocal:
		return uint64(g.ThreadLocal)
	case propUnnamedAddr:
		return uint64(g.UnnamedAddr)
	case propExternallyInitialized:
		return boolean(g.ExternallyInitialized)
	case propDLLStorage:
		return uint64(g.DLLStorage)
	case propComdat:
		return t.comdats.numbers[g.Comdat.Name]
	case propAttrs:
		return e.attrsID(g.Attrs)
	case propDSOLocal:
		return boolean(g.DSOLocal)
	case propSanitizers:
		return uint64(g.Sanitizers)
	case propCodeModel:
		return uint64(slices.Index(codeModels, g.CodeModel))
	case propCallConv:
		return uint64(g.CallConv)
	case propIsDeclaration:
		return boolean(!g.HasBody())
	case propGC:
		return t.collectors.numbers[g.GC]
	case propAddrSpace:
		return uint64(g.AddrSpace())
	case propVariableSpace:
		return uint64(g.AddrSpace())<<variableSpaceShift | variableExplicitType | bitIf[uint64](g.IsConstant, variableConstant)
	}
	return 0
}
