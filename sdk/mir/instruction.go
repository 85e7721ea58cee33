package mir

import (
	"iter"
	"slices"
	"strings"
)

// An Instruction is one machine instruction, or the head of a bundle.
//
//	renamable $x10 = nuw LW killed $x11, 8, debug-location !7 :: (load (s32) from %ir.p)
//	'-- Operands --'  Flags Opcode '-- Operands --'  '- Annotations -'  '------ Memory ------'
type Instruction struct {
	Opcode string
	Flags  []string // such as "frame-setup" or "nofpexcept"
	// Operands begins with the registers that the instruction explicitly defines.
	Operands    []Operand
	Annotations []Annotation
	Memory      []MemoryOperand
	// Bundled lists the instructions that are bundled with this one, and follow it.
	Bundled []*Instruction
}

// An Annotation follows the operands, such as debug-location !7 or pre-instr-symbol <mcsymbol .L1>.
type Annotation struct{ Name, Value string }

// Annotation returns the value of the named annotation, or "".
func (in *Instruction) Annotation(name string) string {
	for _, a := range in.Annotations {
		if a.Name == name {
			return a.Value
		}
	}
	return ""
}

// IsDebug reports whether in only describes the program to a debugger.
func (in *Instruction) IsDebug() bool { return strings.HasPrefix(in.Opcode, "DBG_") }

// WithBundled yields in, and then the instructions that are bundled with it.
func (in *Instruction) WithBundled() iter.Seq[*Instruction] {
	return func(yield func(*Instruction) bool) {
		if yield(in) {
			slices.Values(in.Bundled)(yield)
		}
	}
}

// A Register is written with its sigil: physical as in "$x10", virtual as in "%3".
type Register string

// NoRegister stands where an instruction has no register.
const NoRegister Register = "$noreg"

// IsVirtual reports whether r has yet to be allocated.
func (r Register) IsVirtual() bool { return strings.HasPrefix(string(r), "%") }

// An OperandKind says which fields of an [Operand] count.
type OperandKind uint8

// The kinds of operand.
const (
	OtherOperand   OperandKind = iota // Text: a global, symbol, stack slot, constant, metadata...
	RegOperand                        // Reg, Flags, and for a virtual register SubReg, Class and Type
	ImmOperand                        // Imm
	BlockOperand                      // Block
	RegMaskOperand                    // Text: the target's name for the registers that a call preserves, or CustomRegMask(...)
)

// An Operand is one operand of an instruction.
type Operand struct {
	Kind  OperandKind
	Flags RegFlags
	// TiedDef is the index of the operand that must get the same register, if Flags has [Tied].
	// LLVM leaves out the ties that follow from the opcode.
	TiedDef int32

	Reg   Register
	Imm   int64
	Block *Block
	Text  string

	SubReg, Class, Type string // as in %1.SubReg:Class(Type)
	TargetFlags         string // as in target-flags(riscv-lo)
	Comment             string // as in 6 /* e64 */
}

// RegFlags say how an instruction treats a register.
type RegFlags uint16

// The flags of a register operand.
const (
	Def          RegFlags = 1 << iota // written, not read
	Implicit                          // not part of the encoding
	Internal                          // read from a def in the same bundle
	Dead                              // a def that nothing reads
	Killed                            // the last read of this value
	Undef                             // the value that is read does not matter
	EarlyClobber                      // written before the inputs are read
	DebugUse                          // read by a debug instruction
	Renamable                         // another register would do
	Tied                              // see [Operand.TiedDef]
)

type regFlagWord struct {
	word  string
	flags RegFlags
}

// regFlagWords spells the flags, in the order they are written.
var regFlagWords = []regFlagWord{
	{"implicit-def", Implicit | Def}, {"implicit", Implicit}, {"def", Def}, {"internal", Internal}, {"dead", Dead},
	{"killed", Killed}, {"undef", Undef}, {"early-clobber", EarlyClobber}, {"renamable", Renamable}, {"debug-use", DebugUse},
}

// Reg returns a register operand.
func Reg(reg Register, flags RegFlags) Operand {
	return Operand{Kind: RegOperand, Reg: reg, Flags: flags}
}

// Imm returns an immediate operand.
func Imm(value int64) Operand { return Operand{Kind: ImmOperand, Imm: value} }

// Has reports whether o has all of the given flags.
func (o *Operand) Has(flags RegFlags) bool { return o.Flags&flags == flags }

// IsDef reports whether o writes a register.
func (o *Operand) IsDef() bool { return o.Kind == RegOperand && o.Has(Def) }

// IsUse reports whether o reads a register's value.
func (o *Operand) IsUse() bool { return o.Kind == RegOperand && o.Flags&(Def|Undef) == 0 }

// CustomMask returns the registers that a mask preserves, if it lists them.
func (o *Operand) CustomMask() (preserved []Register, ok bool) {
	list, ok := cutCall(o.Text, "CustomRegMask")
	for reg := range items(list) {
		preserved = append(preserved, Register(reg))
	}
	return preserved, ok
}

// A MemoryOperand says what memory an instruction accesses.
//
//	(volatile load acquire (s32) from %ir.p + 4, align 2, !tbaa !3)
type MemoryOperand struct {
	Flags       []string // such as "volatile" or "invariant"
	Load, Store bool
	Atomic      []string // the sync scope and orderings, if it is atomic
	Type        string   // such as "(s32)", or "unknown-size"
	Address     string   // such as "%ir.p + 4" or "%stack.0"; may be empty
	Properties  []string // such as "align 2" or "!tbaa !3"
}
