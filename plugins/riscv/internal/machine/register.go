// Package machine says what RISC-V's machine IR means: which registers overlap,
// which are reserved, what a call preserves, and where a block's branches lead.
// Package mir knows no target, so every RISC-V machine pass starts from here.
package machine

import (
	"iter"
	"math/bits"
	"strconv"
	"strings"

	"github.com/passhost/passhost/sdk/mir"
)

// A GPR is a general-purpose register, x0 to x31.
type GPR uint8

// NumGPRs is the number of general-purpose registers.
const NumGPRs = 32

// The registers with a fixed role.
const (
	Zero GPR = 0
	sp   GPR = 2
	gp   GPR = 3
	tp   GPR = 4
	fp   GPR = 8
	bp   GPR = 9
)

// Register returns the name of r.
func (r GPR) Register() mir.Register { return mir.Register("$x" + strconv.Itoa(int(r))) }

// Set returns the set of just r.
func (r GPR) Set() GPRSet { return 1 << r }

// A GPRSet has a bit for each register.
type GPRSet uint32

// AllGPRs is every register.
const AllGPRs = ^GPRSet(0)

// Has reports whether r is in s.
func (s GPRSet) Has(r GPR) bool { return s&r.Set() != 0 }

// All yields the registers in s, lowest first.
func (s GPRSet) All() iter.Seq[GPR] {
	return func(yield func(GPR) bool) {
		for s != 0 && yield(GPR(bits.TrailingZeros32(uint32(s)))) {
			s &= s - 1
		}
	}
}

// parseGPR reads a name such as x10.
func parseGPR(name string) (GPR, bool) {
	if len(name) < 2 || name[0] != 'x' || name[1] > '9' {
		return 0, false
	}
	number, err := strconv.ParseUint(name[1:], 10, 8)
	return GPR(number), err == nil && number < NumGPRs
}

// AsGPR returns the register that an operand is the whole of.
func AsGPR(o *mir.Operand) (GPR, bool) {
	if o.Kind != mir.RegOperand || o.Reg.IsVirtual() || strings.Contains(string(o.Reg), "_") {
		return 0, false
	}
	return parseGPR(string(o.Reg[1:]))
}

// Overlaps returns the registers that share bits with reg: x10 for $x10, $x10_w and $x10_h, and both of $x10_x11.
func Overlaps(reg mir.Register) (set GPRSet) {
	if !strings.HasPrefix(string(reg), "$x") {
		return 0
	}
	for part := range strings.SplitSeq(string(reg[1:]), "_") {
		if r, ok := parseGPR(part); ok {
			set |= r.Set()
		}
	}
	return set
}

// Writes returns the registers that in may change.
func Writes(in *mir.Instruction) (set GPRSet) {
	masked := false
	for i := range in.Operands {
		switch o := &in.Operands[i]; {
		case o.IsDef():
			set |= Overlaps(o.Reg)
		case o.Kind == mir.RegMaskOperand:
			set, masked = set|^preserved(o), true
		}
	}
	if !masked && IsCall(in) {
		return AllGPRs
	}
	return set
}

// IsCall reports whether in calls a function.
func IsCall(in *mir.Instruction) bool {
	return strings.HasPrefix(in.Opcode, "PseudoCALL") || strings.HasPrefix(strings.TrimPrefix(in.Opcode, "C_"), "JAL")
}

// preserved returns the registers that a call with the given mask is sure to keep.
func preserved(mask *mir.Operand) (set GPRSet) {
	const s0s1, s2ToS11 GPRSet = 0b11 << 8, (1<<10 - 1) << 18
	if listed, ok := mask.CustomMask(); ok {
		for _, reg := range listed {
			if r, ok := parseGPR(strings.TrimPrefix(string(reg), "$")); ok {
				set |= r.Set()
			}
		}
		return set
	}
	switch {
	case strings.HasPrefix(mask.Text, "csr_ilp32e"):
		return s0s1
	case strings.HasPrefix(mask.Text, "csr_ilp32"):
		return s0s1 | s2ToS11
	}
	return 0
}

// Reserved returns the registers that the allocator may not use in f, given the features from the command line.
func Reserved(f *mir.Function, features string) GPRSet {
	set := Zero.Set() | sp.Set() | gp.Set() | tp.Set()
	for feature := range strings.SplitSeq(features+","+f.Attributes["target-features"], ",") {
		if name, ok := strings.CutPrefix(feature, "+reserve-"); ok {
			if r, ok := parseGPR(name); ok {
				set |= r.Set()
			}
		}
	}
	// Whether the frame needs these is decided later, but the allocator leaves them alone if it may.
	return set | frameRegisters(f)&^allocated(f)
}

// frameRegisters returns the frame and base pointers if f may need them.
func frameRegisters(f *mir.Function) GPRSet {
	const leastStackAlignment = 4
	alignment, _ := strconv.Atoi(f.Property("frameInfo", "maxAlignment"))
	if alignment > leastStackAlignment || f.HasVariableSizedFrame() {
		return fp.Set() | bp.Set()
	}
	if policy := f.Attributes["frame-pointer"]; policy != "" && policy != "none" || f.Property("frameInfo", "isFrameAddressTaken") == "true" {
		return fp.Set()
	}
	return 0
}

// allocated returns the registers that the allocator has chosen for some value.
func allocated(f *mir.Function) (set GPRSet) {
	for _, in := range f.Instructions() {
		for i := range in.Operands {
			if o := &in.Operands[i]; o.Has(mir.Renamable | mir.Def) {
				set |= Overlaps(o.Reg)
			}
		}
	}
	return set
}
