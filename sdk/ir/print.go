package ir

// A Printer gives the IR text of parts of a module. The zero Printer is ready for use.
//
// Spelling one nameless value means numbering its whole function. The String
// methods do that on every call; a Printer remembers the numbers of the last
// function that it saw, so that printing all of one takes linear time. After
// editing the function, take a new Printer.
//
// Only a whole module has attribute groups and numbered metadata. A Printer
// spells attributes out, and numbers nodes in the order that it mentions them.
type Printer struct{ printer }

// Operand returns v as an instruction would mention it, without its type: "%x", "@g", "42".
func (p *Printer) Operand(v Value) string {
	p.start(v)
	p.operand(v)
	return p.finish()
}

// TypedOperand is like Operand, with the type first: "i32 %x".
func (p *Printer) TypedOperand(v Value) string {
	p.start(v)
	p.typed(v)
	return p.finish()
}

// Instruction returns an instruction or a debug record, without indentation or a final newline.
func (p *Printer) Instruction(in *Instruction) string { return string(p.AppendInstruction(nil, in)) }

// AppendInstruction is like Instruction, but appends the text to buf.
func (p *Printer) AppendInstruction(buf []byte, in *Instruction) []byte {
	p.start(in)
	p.instruction(in)
	buf, p.buf = append(buf, p.buf...), p.buf[:0]
	return buf
}

// Block returns the label and the instructions of b, each on a line of its own.
func (p *Printer) Block(b *Block) string {
	p.start(b)
	p.block(b)
	return p.finish()
}

// Function returns the definition of f as it now stands.
func (p *Printer) Function(f *Function) string {
	f.UniqueNames()
	p.locals.fn, p.preds.fn = nil, nil // f may be another function in the same arena
	p.definition(f)
	return p.finish()
}

// Global returns the declaration or definition of g, with its final newline.
func (p *Printer) Global(g *Global) string {
	p.locals.fn, p.preds.fn = nil, nil
	p.global(g)
	return p.finish()
}

// ForgetNodes makes p number metadata from zero again. It keeps what it knows of the module's globals.
func (p *Printer) ForgetNodes() { p.adHoc.nodes = nil }

func (p *Printer) start(v Value) {
	if v != nil && v.local() != nil {
		v.local().fn.UniqueNames()
	}
}

func (p *Printer) finish() string {
	text := string(p.buf)
	p.buf = p.buf[:0]
	return text
}

// sprint returns what a new printer makes of x.
func sprint[T any](format func(*printer, T), x T) string {
	var p printer
	format(&p, x)
	return string(p.buf)
}

// String returns t as IR text. An identified struct is its name.
func (t *Type) String() string { return sprint((*printer).typ, t) }

// String returns the type and the value of c: "i32 42".
func (c *Constant) String() string { return sprint((*printer).typedConstant, c) }

// String returns the content of n. Nodes that it refers to are numbered from !0.
func (n *Metadata) String() string {
	if n.IsNode() {
		return sprint((*printer).node, n)
	}
	return sprint((*printer).metadata, n)
}

// String returns the declaration or definition of g, with its final newline.
func (g *Global) String() string { return new(Printer).Global(g) }

// String returns the definition of f as it now stands.
func (f *Function) String() string { return new(Printer).Function(f) }

// String returns the label and the instructions of b. To print many, use a [Printer].
func (b *Block) String() string { return new(Printer).Block(b) }

// String returns in as IR text. To print many, use a [Printer].
func (in *Instruction) String() string { return new(Printer).Instruction(in) }

// String returns the type and the name of a: "i32 %x".
func (a *Argument) String() string { return new(Printer).TypedOperand(a) }

// String returns a as it is written on a parameter.
func (a Attr) String() string {
	var p printer
	p.attr(&a, false)
	return string(p.buf)
}

// String returns the attributes, apart by spaces.
func (s *AttrSet) String() string { return sprint((*printer).attrSet, s) }
