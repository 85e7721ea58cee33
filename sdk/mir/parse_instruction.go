package mir

import (
	"slices"
	"strconv"
	"strings"
)

func isInstructionFlag(word string) bool {
	switch word {
	case "frame-setup", "frame-destroy", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "nuw", "nsw", "exact",
		"nofpexcept", "nomerge", "unpredictable", "noconvergent", "nneg", "disjoint", "nusw", "samesign", "inbounds", "lr-split":
		return true
	}
	return false
}

func isAnnotation(word string) bool {
	switch word {
	case "pre-instr-symbol", "post-instr-symbol", "heap-alloc-marker", "pcsections", "mmra", "cfi-type",
		"deactivation-symbol", "debug-instr-number", "debug-location":
		return true
	}
	return false
}

func (p *parser) instruction(text string) *Instruction {
	in := p.instructions.one(Instruction{})
	if defs, rest, ok := cut(text, '='); ok {
		if _, _, again := cut(rest, '='); again || defs == "" {
			p.failf(text, "expected one '=', between the registers that an instruction defines and its opcode")
		}
		for item := range items(defs) {
			if p.operand(item, Def).Kind != RegOperand {
				p.failf(item, "expected a register before '='")
			}
		}
		text = rest
	}
	for in.Opcode, text = cutWord(text); isInstructionFlag(in.Opcode); in.Opcode, text = cutWord(text) {
		in.Flags = append(in.Flags, in.Opcode)
	}
	if !isName(in.Opcode) {
		p.failf(in.Opcode, "expected an opcode")
	}

	for item := range items(p.cutMemory(in, text)) {
		switch word, value := cutWord(item); {
		case isAnnotation(word):
			in.Annotations = append(in.Annotations, Annotation{word, value})
		case in.Opcode != "CFI_INSTRUCTION":
			p.operand(item, 0)
		case len(p.operands.open) == 0:
			p.operands.add(Operand{Text: item})
		default: // a directive is one operand, whatever commas it has
			p.operands.open[0].Text += ", " + item
		}
	}
	in.Operands = p.operands.close()
	for i := range in.Operands {
		if o := &in.Operands[i]; o.Has(Tied) && (int(o.TiedDef) >= len(in.Operands) || !in.Operands[o.TiedDef].IsDef()) {
			p.failf("tied-def", "operand %d is not a def", o.TiedDef)
		}
	}
	return in
}

func cutWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(text, " ")
	return word, strings.TrimLeft(rest, " ")
}

// cutMemory reads what follows "::", and returns what precedes it.
func (p *parser) cutMemory(in *Instruction, text string) string {
	for from := 0; strings.Contains(text[from:], "::"); {
		colon := indexOutside(text[from:], ':')
		if colon < 0 {
			break
		}
		if from += colon + 1; strings.HasPrefix(text[from:], ":") {
			for item := range items(strings.TrimSpace(text[from+1:])) {
				p.memory.add(p.memoryOperand(item))
			}
			in.Memory = p.memory.close()
			return strings.TrimSpace(text[:from-1])
		}
	}
	return text
}

func (p *parser) memoryOperand(text string) (m MemoryOperand) {
	inside, _ := cutCall(text, "")
	access, properties, _ := cut(inside, ',')
	m.Properties = p.list(properties)
	for access != "" && m.Type == "" {
		var word string
		switch word, access, _ = cut(access, ' '); {
		case word == "load":
			m.Load = true
		case word == "store":
			m.Store = true
		case !m.Load && !m.Store:
			m.Flags = append(m.Flags, word)
		case word == "unknown-size" || strings.ContainsAny(word[:1], "(0123456789"):
			m.Type = word
		default:
			m.Atomic = append(m.Atomic, word)
		}
	}
	preposition, address := cutWord(access)
	if m.Address = address; m.Type == "" || preposition != "" && preposition != m.preposition() {
		p.failf(text, "expected a memory operand, such as (load (s32) from %%ir.p)")
	}
	return m
}

func (m *MemoryOperand) preposition() string {
	switch {
	case m.Load && m.Store:
		return "on"
	case m.Load:
		return "from"
	}
	return "into"
}

// operand adds an operand to the current instruction.
func (p *parser) operand(text string, flags RegFlags) *Operand {
	o, whole := p.operands.add(Operand{Flags: flags}), text
	if strings.HasPrefix(text, "target-flags(") {
		o.TargetFlags, text, _ = strings.Cut(text[len("target-flags("):], ")")
		text = strings.TrimSpace(text)
	}
	if strings.HasSuffix(text, "*/") {
		if before, comment, ok := cut(text, '/'); ok && len(comment) >= len("**/") {
			text, o.Comment = before, strings.TrimSpace(comment[1:len(comment)-len("*/")])
		}
	}
	text = cutRegFlags(o, text)
	switch {
	case isRegister(text):
		p.register(o, text)
	case o.Flags != flags:
		p.failf(whole, "expected a register after the flags")
	case text == "":
		p.failf(",", "expected an operand")
	case strings.HasPrefix(text, "%bb."):
		o.Kind, o.Block = BlockOperand, p.blockUse(text)
	default:
		o.classify(text)
	}
	return o
}

func cutRegFlags(o *Operand, text string) string {
	for text != "" && 'a' <= text[0] && text[0] <= 'z' {
		word, rest := cutWord(text)
		i := slices.IndexFunc(regFlagWords, func(flag regFlagWord) bool { return flag.word == word })
		if i < 0 {
			break
		}
		o.Flags, text = o.Flags|regFlagWords[i].flags, rest
	}
	return text
}

func (o *Operand) classify(text string) {
	if first := text[0]; first == '-' || '0' <= first && first <= '9' {
		if value, err := strconv.ParseInt(text, 10, 64); err == nil {
			o.Kind, o.Imm = ImmOperand, value
			return
		}
	} else if isName(text) || strings.HasPrefix(text, "CustomRegMask(") {
		o.Kind = RegMaskOperand
	}
	o.Text = text
}

func isRegister(text string) bool {
	if !strings.HasPrefix(text, "%") {
		return strings.HasPrefix(text, "$") || text == "_"
	}
	switch kind, _, _ := strings.Cut(text[1:], "."); kind {
	case "bb", "stack", "fixed-stack", "const", "jump-table", "subreg", "ir", "ir-block":
		return kind == text[1:]
	}
	return true
}

// register reads NAME[.SUBREG][:CLASS][(tied-def N)][(TYPE)].
func (p *parser) register(o *Operand, text string) {
	name, rest := cutAt(text, ".:( ")
	o.Kind, o.Reg = RegOperand, Register(name)
	if name == "_" {
		o.Reg = NoRegister
	}
	named := isIdentifier(string(o.Reg[1:]))
	if strings.HasPrefix(rest, ".") {
		o.SubReg, rest = cutAt(rest[1:], ":( ")
		named = named && isIdentifier(o.SubReg)
	}
	if strings.HasPrefix(rest, ":") {
		o.Class, rest = cutAt(strings.TrimSpace(rest[1:]), "( ")
		named = named && isIdentifier(o.Class)
	}
	if tie, ok := strings.CutPrefix(strings.TrimSpace(rest), "(tied-def "); ok {
		tie, rest, _ = strings.Cut(tie, ")")
		index, err := strconv.ParseUint(tie, 10, 16)
		if err != nil {
			p.failf(text, "expected an operand's index after 'tied-def'")
		}
		o.Flags, o.TiedDef = o.Flags|Tied, int32(index)
	}
	rest = strings.TrimSpace(rest)
	o.Type, _ = cutCall(rest, "")
	switch {
	case !named || rest != "" && o.Type == "":
		p.failf(text, "expected a register, and then ',' or the end of the instruction")
	case o.Has(Def | Killed):
		p.failf(text, "a def cannot be killed")
	case o.Has(Dead) && !o.Has(Def):
		p.failf(text, "a use cannot be dead")
	}
}
