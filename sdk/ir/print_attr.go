package ir

import "math"

// attrSet appends the attributes of a parameter or result, apart by spaces.
func (p *printer) attrSet(s *AttrSet) {
	if s == nil || p.recall(&s.entity) {
		return
	}
	start := len(p.buf)
	for i := range s.attrs {
		p.textIf(i > 0, " ")
		p.attr(&s.attrs[i], false)
	}
	p.remember(&s.entity, start)
}

// spacedAttrs appends a space and the attributes, if there are any.
func (p *printer) spacedAttrs(s *AttrSet) {
	if s != nil {
		p.char(' ')
		p.attrSet(s)
	}
}

// groupRef appends a space and the number of a set of function attributes, if there are any.
func (p *printer) groupRef(s *AttrSet) {
	if s == nil || p.module == nil {
		p.spacedAttrs(s)
		return
	}
	p.text(" #")
	p.unsigned(p.module.number(&s.entity))
}

func (p *printer) group(s *AttrSet) {
	p.text("attributes")
	p.groupRef(s)
	p.text(" = {")
	for i := range s.attrs {
		p.char(' ')
		p.attr(&s.attrs[i], true)
	}
	p.text(" }\n")
}

// attrComment repeats, above a function, those attributes of its group that are not strings.
func (p *printer) attrComment(s *AttrSet) {
	if s == nil || p.module == nil || s.attrs[0].Kind == AttrString {
		return
	}
	p.text("; Function Attrs:")
	for i := 0; i < len(s.attrs) && s.attrs[i].Kind != AttrString; i++ {
		p.char(' ')
		p.attr(&s.attrs[i], false)
	}
	p.char('\n')
}

func (p *printer) attr(a *Attr, inGroup bool) {
	const asyncUnwindTable = 2

	p.text(a.Kind.String())
	switch form := a.Kind.Form(); {
	case form == AttrFormFlag, form == AttrFormUWTable && a.Int == asyncUnwindTable:
	case form == AttrFormString:
		p.quoted(a.Key)
		p.quotedIf("=", a.Value)
	case inGroup && (form == AttrFormAlign || form == AttrFormAlignStack):
		p.char('=')
		p.unsigned(a.Int)
	case form == AttrFormAlign:
		p.char(' ')
		p.unsigned(a.Int)
	default:
		p.char('(')
		p.attrArgument(a, form)
		p.char(')')
	}
}

func (p *printer) attrArgument(a *Attr, form AttrForm) {
	switch form {
	case AttrFormType:
		p.typ(a.Type)
	case AttrFormAllocKind:
		p.char('"')
		if a.Int != 0 {
			p.buf = allocKindWords.appendFlags(p.buf, a.Int, ",")
		}
		p.char('"')
	case AttrFormAllocSize, AttrFormVScaleRange:
		p.unsigned(a.Int >> 32)
		if second := a.Int & math.MaxUint32; second != math.MaxUint32 || form == AttrFormVScaleRange {
			p.char(',')
			p.unsigned(second)
		}
	case AttrFormCaptures:
		p.captures(a.Int>>4, a.Int&15)
	case AttrFormMemory:
		p.memoryEffects(MemoryEffects(a.Int))
	case AttrFormFPClass:
		p.buf = fpClassWords.appendFlags(p.buf, a.Int, " ")
	case AttrFormUWTable:
		p.buf = unwindTableWords.appendWord(p.buf, a.Int)
	case AttrFormRange, AttrFormRangeList:
		p.ranges(a, form == AttrFormRangeList)
	default:
		p.unsigned(a.Int)
	}
}

func (p *printer) ranges(a *Attr, isList bool) {
	for i := 0; i+1 < len(a.Bounds); i += 2 {
		p.comma(i)
		if isList {
			p.char('(')
		} else {
			p.char('i')
			p.unsigned(uint64(a.Bounds[i].Width()))
			p.char(' ')
		}
		p.buf = a.Bounds[i].AppendSigned(p.buf)
		p.text(", ")
		p.buf = a.Bounds[i+1].AppendSigned(p.buf)
		p.textIf(isList, ")")
	}
}

func (p *printer) captures(other, ret uint64) {
	if other != 0 || ret == 0 {
		p.captureComponents(other)
	}
	if ret != other {
		p.textIf(other != 0, ", ")
		p.text("ret: ")
		p.captureComponents(ret)
	}
}

func (p *printer) captureComponents(components uint64) {
	if components == 0 {
		p.text("none")
	} else {
		p.buf = captureWords.appendFlags(p.buf, components, ", ")
	}
}

// memoryEffects appends the access to other memory, and then each location that differs from it.
func (p *printer) memoryEffects(e MemoryEffects) {
	start := len(p.buf)
	other := e.Access(OtherMem)
	if other != AccessNone || e == MemoryNone {
		p.buf = accessWords.appendWord(p.buf, uint64(other))
	}
	for location := range memoryLocations {
		if access := e.Access(location); access != other {
			p.textIf(len(p.buf) > start, ", ")
			p.buf = memoryLocationWords.appendWord(p.buf, uint64(location))
			p.text(": ")
			p.buf = accessWords.appendWord(p.buf, uint64(access))
		}
	}
}
