package mir

import (
	"strconv"
	"strings"
)

type printer struct{ strings.Builder }

func (p *printer) text(pieces ...string) {
	for _, piece := range pieces {
		p.WriteString(piece)
	}
}

// around writes text between two delimiters, unless it is empty.
func (p *printer) around(before, text, after string) {
	if text != "" {
		p.text(before, text, after)
	}
}

// separator writes first before the first item of a list, and a comma before the others.
func (p *printer) separator(i int, first string) {
	if i > 0 {
		first = ", "
	}
	p.WriteString(first)
}

// String returns the YAML document of f, without its "---" and "...".
func (f *Function) String() string {
	var p printer
	p.Grow(f.size)
	p.text(f.moveCalls(f.head))
	if len(f.Blocks) > 0 {
		p.text("body:             |\n")
	}
	for i, b := range f.Blocks {
		if i > 0 {
			p.text("  \n")
		}
		p.block(b)
	}
	p.text(f.moveCalls(f.tail))
	return p.String()
}

// String returns the name by which operands refer to b.
func (b *Block) String() string { return "%bb." + strconv.Itoa(b.Number) }

// String returns in as it is written, without the instructions that are bundled with it.
func (in *Instruction) String() string {
	var p printer
	p.instruction(in)
	return p.String()
}

func (p *printer) block(b *Block) {
	p.text("  bb.", strconv.Itoa(b.Number))
	p.around(".", b.Name, "")
	p.around(" (", strings.Join(b.Attributes, ", "), ")")
	p.text(":\n")
	if b.Successors != nil {
		p.text("    successors:")
		for i, succ := range b.Successors {
			p.separator(i, " ")
			p.text("%bb.", strconv.Itoa(succ.Block.Number))
			p.around("(", succ.Probability, ")")
		}
		p.text("\n")
	}
	for i, live := range b.LiveIns {
		p.separator(i, "    liveins: ")
		p.text(string(live.Reg))
		p.around(":", live.LaneMask, "")
	}
	if len(b.LiveIns) > 0 {
		p.text("\n")
	}
	if (b.Successors != nil || len(b.LiveIns) > 0) && len(b.Instructions) > 0 {
		p.text("  \n")
	}
	for _, in := range b.Instructions {
		p.text("    ")
		p.instruction(in)
		p.bundle(in.Bundled)
		p.text("\n")
	}
}

func (p *printer) bundle(bundled []*Instruction) {
	if len(bundled) == 0 {
		return
	}
	p.text(" {\n")
	for _, in := range bundled {
		p.text("      ")
		p.instruction(in)
		p.text("\n")
	}
	p.text("    }")
}

func (p *printer) instruction(in *Instruction) {
	defs := 0
	for ; defs < len(in.Operands) && in.Operands[defs].IsDef() && !in.Operands[defs].Has(Implicit); defs++ {
		p.separator(defs, "")
		p.operand(&in.Operands[defs], Def)
	}
	if defs > 0 {
		p.text(" = ")
	}
	for _, flag := range in.Flags {
		p.text(flag, " ")
	}
	p.text(in.Opcode)
	rest := in.Operands[defs:]
	for i := range rest {
		p.separator(i, " ")
		p.operand(&rest[i], 0)
	}
	for i, a := range in.Annotations {
		p.separator(len(rest)+i, " ")
		p.text(a.Name, " ", a.Value)
	}
	for i := range in.Memory {
		p.separator(i, " :: ")
		p.memoryOperand(&in.Memory[i])
	}
}

// operand writes o without the flags that its place implies.
func (p *printer) operand(o *Operand, implied RegFlags) {
	p.around("target-flags(", o.TargetFlags, ") ")
	switch o.Kind {
	case RegOperand:
		p.register(o, o.Flags&^implied)
	case ImmOperand:
		p.text(strconv.FormatInt(o.Imm, 10))
	case BlockOperand:
		p.text("%bb.", strconv.Itoa(o.Block.Number))
	default:
		p.text(o.Text)
	}
	p.around(" /* ", o.Comment, " */")
}

func (p *printer) register(o *Operand, flags RegFlags) {
	for _, flag := range regFlagWords {
		if flags&flag.flags == flag.flags {
			p.text(flag.word, " ")
			flags &^= flag.flags
		}
	}
	p.text(string(o.Reg))
	p.around(".", o.SubReg, "")
	p.around(":", o.Class, "")
	if o.Has(Tied) {
		p.text("(tied-def ", strconv.Itoa(int(o.TiedDef)), ")")
	}
	p.around("(", o.Type, ")")
}

func (p *printer) memoryOperand(m *MemoryOperand) {
	p.text("(")
	p.around("", strings.Join(m.Flags, " "), " ")
	if m.Load {
		p.text("load ")
	}
	if m.Store {
		p.text("store ")
	}
	p.around("", strings.Join(m.Atomic, " "), " ")
	p.text(m.Type)
	if m.Address != "" {
		p.text(" ", m.preposition(), " ", m.Address)
	}
	for _, property := range m.Properties {
		p.text(", ", property)
	}
	p.text(")")
}
