package bitcode

import (
	"strings"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// A globalRecord is what is left to do for a global once the module's constants are read.
type globalRecord struct {
	global    *ir.Global
	at        uint64
	constants [propTarget]uint32 // by property: the number of the value plus one
	defines   bool               // there is a function block for it
}

// module reads all of the module block but the bodies.
func (d *decoder) module(b bitstream.Block) {
	c := bitstream.NewCursor(d.data, d.info)
	c.Open(b)
	var functions []bitstream.Block
	for entry := d.next(c); entry != bitstream.End; entry = d.next(c) {
		switch {
		case entry == bitstream.Record:
			d.moduleRecord(c.Code)
		case c.Block.ID == blockFunction:
			functions = append(functions, c.Block)
		default:
			d.moduleTable(c.Block)
		}
	}
	d.settleTarget()
	d.addGlobals()

	for i := range d.globals {
		record := &d.globals[i]
		d.at = record.at
		for p, number := range record.constants {
			if number != 0 {
				*constantOf(record.global, property(p)) = element(d, d.constants, uint64(number-1), "value").value
			}
		}
		if record.defines {
			block := element(d, functions, uint64(len(d.bodies)), "function body")
			d.bodies = append(d.bodies, &body{global: record.global, block: block})
		}
	}
	if len(d.bodies) < len(functions) {
		d.at = functions[len(d.bodies)].Start
		d.fail("a function body belongs to no definition")
	}
}

// addGlobals adds to the module the globals that have been read since the last time.
func (d *decoder) addGlobals() {
	records := d.globals[len(d.mod.Globals()):]
	globals := make([]*ir.Global, len(records))
	for i, record := range records {
		globals[i] = record.global
	}
	if i := d.mod.AddGlobals(globals); i >= 0 {
		name := globals[i].Name()
		d.at = records[i].at
		d.fail("redefinition of global '@%s'", name[:strings.LastIndexByte(name, '.')]) // without its new suffix
	}
}

// moduleTable reads one of the module's blocks. Those that it passes over hold only hints: the order of use lists,
// offsets of bodies, and the summary for a full link-time optimization.
func (d *decoder) moduleTable(b bitstream.Block) {
	switch b.ID {
	case bitstream.InfoBlock:
		d.inner.ReadInfo(b)
	case blockTypes:
		d.typeTable(b)
	case blockAttrGroups:
		d.groupTable(b)
	case blockAttrLists:
		d.attrListTable(b)
	case blockConstants:
		// Constants know a global by its number, so another core can enter the names meanwhile.
		d.inParallel(2, func(d *decoder, job int) {
			if job == 0 {
				d.addGlobals()
			} else {
				d.constants = d.constantBlock(b, nil, d.constants)
			}
		})
	case blockMetadata:
		d.metadata = d.metadataBlock(b, nil, d.metadata)
	case blockKinds:
		for range d.records(b) {
			number := d.take()
			d.kinds[number] = d.text()
		}
	case blockBundleTags:
		d.bundleTags = d.stringList(b)
	case blockSyncScopes:
		d.syncScopes = d.stringList(b)
	case blockThinSummary:
		d.warn(upgrade.SummaryWarning)
	}
}

func (d *decoder) stringList(b bitstream.Block) (list []string) {
	for range d.records(b) {
		list = append(list, d.text())
	}
	return list
}

func (d *decoder) moduleRecord(code uint64) {
	switch m := d.mod; code {
	case moduleVersion:
		if version := d.take(); version != formatVersion {
			d.refuse("unknown version %d of the format", version)
		}
	case moduleTriple, moduleDataLayout:
		if d.layout != nil {
			d.fail("the target is stated after the first global")
		}
		if code == moduleTriple {
			m.Triple = d.text()
		} else {
			m.DataLayout = d.text()
		}
	case moduleSource:
		m.SourceFilename = d.text()
	case moduleAsm:
		if m.Asm = d.text(); m.Asm != "" && !strings.HasSuffix(m.Asm, "\n") {
			m.Asm += "\n"
		}
	case moduleSection:
		d.sections = append(d.sections, d.text())
	case moduleGC:
		d.collectors = append(d.collectors, d.text())
	case moduleComdat:
		name, selection := d.name(), d.upTo(uint64(ir.ComdatSameSize)+1, "kind of comdat")
		d.comdats = append(d.comdats, ir.Comdat{Name: name, Selection: ir.ComdatSelection(max(selection, 1) - 1)})
	case moduleNamesOffset, moduleHash:
		d.rest()
	default:
		for kind := ir.GlobalVariable; kind <= ir.GlobalFunction; kind++ {
			if globalLayouts[kind].code == code {
				d.global(kind)
				return
			}
		}
		d.refuse("unknown record %d in the module", code)
	}
}

func (d *decoder) settleTarget() {
	if d.layout != nil {
		return
	}
	if err := d.opts.SettleTarget(d.mod); err != nil {
		d.fail("%v", err)
	}
	d.layout = d.mod.Layout()
}

// name returns the part of the string table that the next two operands select.
func (d *decoder) name() string {
	offset, size := d.take(), d.take()
	switch limit := uint64(len(d.strings)); {
	case size == 0:
		return ""
	case limit == 0:
		d.fail("the data is cut short: there is no string table")
	case offset > limit || size > limit-offset:
		d.fail("a name lies outside the string table")
	}
	return d.repeat(d.strings[offset : offset+size])
}

// A globalHead is a global that is being read.
type globalHead struct {
	globalRecord
	ir.Properties
	addrSpace uint32
}

func (d *decoder) global(kind ir.GlobalKind) {
	d.settleTarget()
	head := globalHead{globalRecord: globalRecord{at: d.at}}
	name := d.name()
	if head.ValueType = d.typ(); kind == ir.GlobalFunction && head.ValueType.Kind() != ir.FunctionType {
		d.fail("a function cannot have the type '%s'", head.ValueType)
	}
	for _, p := range globalLayouts[kind].properties {
		if d.more() {
			d.property(&head, p)
		}
	}
	head.DSOLocal = head.DSOLocal || head.ImpliesDSOLocal()

	g := d.mod.NewGlobal(kind, name, head.addrSpace)
	g.Properties, head.global = head.Properties, g
	if head.defines {
		d.spend(len(g.ValueType.Params()))
		g.SetBody(unread)
	}
	d.globals = alloc.Append(d.globals, head.globalRecord)
	d.constants = alloc.Append(d.constants, constantSlot{value: g.Addr()})
}

func (d *decoder) property(g *globalHead, p property) {
	switch p {
	case propInit, propPrologue, propPrefix, propPersonality:
		g.constants[p] = d.uint32()
	case propTarget:
		g.constants[propInit] = d.uint32() + 1
	case propLinkage:
		g.Linkage = decode(d, &linkageCodes, d.take())
	case propAlign:
		g.Align = d.alignment(d.take())
	case propSection:
		g.Section = d.repeat(optionalElement(d, d.sections, "section"))
	case propVisibility:
		g.Visibility = ir.Visibility(d.upTo(uint64(ir.ProtectedVisibility), "visibility"))
	case propThreadLocal:
		g.ThreadLocal = ir.TLSModel(d.upTo(uint64(ir.LocalExecTLS), "TLS model"))
	case propUnnamedAddr:
		g.UnnamedAddr = ir.UnnamedAddr(d.upTo(uint64(ir.LocalUnnamedAddr), "kind of unnamed_addr"))
	case propExternallyInitialized:
		g.ExternallyInitialized = d.flag()
	case propDLLStorage:
		g.DLLStorage = ir.DLLStorage(d.upTo(uint64(ir.DLLExport), "DLL storage class"))
	case propComdat:
		g.Comdat = optionalElement(d, d.comdats, "comdat")
		d.repeat(g.Comdat.Name)
	case propAttrs:
		g.Attrs = d.attrs()
	case propDSOLocal:
		g.DSOLocal = d.flag()
	case propPartition:
		g.Partition = d.name()
	case propSanitizers:
		g.Sanitizers = ir.Sanitizers(d.upTo(uint64(2*ir.SanitizeAddressDynInit-1), "set of sanitizers"))
	case propCodeModel:
		g.CodeModel = element(d, codeModels, d.take(), "code model")
	case propCallConv:
		g.CallConv = ir.CallConv(d.upTo(callConvMask, "calling convention"))
	case propIsDeclaration:
		g.defines = !d.flag()
	case propGC:
		g.GC = d.repeat(optionalElement(d, d.collectors, "garbage collector"))
	case propAddrSpace:
		g.addrSpace = d.uint32()
	case propVariableSpace:
		word := d.uint32()
		g.IsConstant, g.addrSpace = word&variableConstant != 0, word>>variableSpaceShift
	}
}
