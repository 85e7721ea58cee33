package ir

// metadata appends n as an operand: a node by its number, and anything else in full.
func (p *printer) metadata(n *Metadata) {
	switch n.Kind() {
	case 0:
		p.text("null")
	case MDString:
		p.char('!')
		p.quoted(n.Text())
	case MDValue:
		if n.IsDangling() {
			p.text("null")
		} else {
			p.typedConstant(n.Constant())
		}
	case DIExpression:
		p.expression(n.Numbers())
	default:
		p.char('!')
		p.unsigned(p.nodeNumber(n))
	}
}

func (p *printer) metadataList(list []*Metadata) {
	p.char('{')
	for i, n := range list {
		p.comma(i)
		p.metadata(n)
	}
	p.char('}')
}

func (p *printer) attachments(separator string, attachments []Attachment) {
	for _, a := range attachments {
		p.text(separator)
		p.metadataName(a.Kind)
		p.char(' ')
		p.metadata(a.Node)
	}
}

func (p *printer) namedMetadata(named NamedMetadata) {
	p.metadataName(named.Name)
	p.text(" = !")
	p.metadataList(named.Nodes)
	p.char('\n')
}

func (p *printer) nodeDefinition(n *Metadata) {
	p.metadata(n)
	p.text(" = ")
	p.node(n)
	p.char('\n')
}

// node appends the content of a node.
func (p *printer) node(n *Metadata) {
	p.textIf(n.distinct, "distinct ")
	switch n.kind {
	case MDTuple:
		p.char('!')
		p.metadataList(n.Operands())
	case DIExpression:
		p.expression(n.Numbers())
	default:
		p.char('!')
		p.text(n.kind.String())
		p.char('(')
		p.fields(n.kind.Schema(), n.Operands(), n.Numbers())
		p.char(')')
	}
}

func (p *printer) fields(schema *Schema, refs []*Metadata, nums []uint64) {
	if len(refs) < schema.Refs || len(nums) < schema.Nums {
		p.text("<missing fields>")
		return
	}
	count := 0
	for i := range schema.Fields {
		f := &schema.Fields[i]
		if f.isDefault(refs, nums) && !f.shown.holds(nums) || f.hidden {
			continue
		}
		p.comma(count)
		count++
		p.text(f.Name)
		p.text(": ")
		switch {
		case f.Form == FieldNodeList:
			p.metadataList(refs[f.Slot:])
		case f.IsRef():
			p.refField(f, refs[f.Slot], nums)
		default:
			p.numField(f, nums[f.Slot])
		}
	}
}

// isDefault reports whether leaving the field out would give a node the value that it has.
func (f *Field) isDefault(refs []*Metadata, nums []uint64) bool {
	switch {
	case !f.IsRef():
		return nums[f.Slot] == f.Default
	case f.Form == FieldNodeList:
		return len(refs) == f.Slot
	case refs[f.Slot] == nil:
		return true
	case f.Form == FieldUintOrNode, f.Form == FieldWideInt:
		c := integerIn(refs[f.Slot])
		return c != nil && c.IsZero()
	}
	return false
}

// integerIn returns the integer constant that n holds, or nil.
func integerIn(n *Metadata) *Constant {
	if c := n.Constant(); c != nil && c.kind == IntConst {
		return c
	}
	return nil
}

func (p *printer) numField(f *Field, value uint64) {
	switch f.Form {
	case FieldInt:
		p.signed(int64(value))
	case FieldBool:
		p.boolean(value != 0)
	case FieldEnum:
		p.buf = f.Keywords.appendWord(p.buf, value)
	case FieldFlags:
		p.buf = f.Keywords.appendFlags(p.buf, value, " | ")
	default:
		p.unsigned(value)
	}
}

func (p *printer) refField(f *Field, ref *Metadata, nums []uint64) {
	switch {
	case f.Form == FieldNode || f.typed:
		p.metadata(ref)
	case f.Form == FieldString:
		p.quoted(ref.Text())
	case f.Form == FieldIntOrExpr:
		if ref.Kind() == DIExpression && isSignedConstant(ref.Numbers()) {
			p.signed(int64(ref.Numbers()[1]))
		} else {
			p.metadata(ref)
		}
	case ref == nil:
		p.char('0')
	case integerIn(ref) == nil:
		p.metadata(ref)
	case f.Form == FieldUintOrNode || f.unsigned.holds(nums):
		p.buf = ref.Constant().Bits().AppendUnsigned(p.buf)
	default:
		p.buf = ref.Constant().Bits().AppendSigned(p.buf)
	}
}

// isSignedConstant reports whether an expression is DW_OP_consts and its operand, perhaps marked as a value.
func isSignedConstant(elements []uint64) bool {
	return (len(elements) == 2 || len(elements) == 3 && elements[2] == dwOpStackValue) && elements[0] == dwOpConsts
}

// expression appends a DIExpression. One that is not valid is all numbers.
func (p *printer) expression(elements []uint64) {
	p.text("!DIExpression(")
	valid := ValidExpression(elements)
	op, next := 0, 0 // where the current operation and the next one stand
	for i, element := range elements {
		p.comma(i)
		switch {
		case valid && i == next:
			op, next = i, i+1+ExpressionOperands(element)
			p.buf = dwarfOps.appendWord(p.buf, element)
		case valid && elements[op] == dwOpConvert && i == op+2:
			p.buf = dwarfEncodings.appendWord(p.buf, element)
		default:
			p.unsigned(element)
		}
	}
	p.char(')')
}
