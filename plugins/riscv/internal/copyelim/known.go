package copyelim

import (
	"github.com/passhost/passhost/plugins/riscv/internal/machine"
	"github.com/passhost/passhost/sdk/mir"
)

// constants is what is known of the registers at one point. Values are sign-extended, so they serve RV32 too.
type constants struct {
	known  machine.GPRSet
	values [machine.NumGPRs]int64
}

func (c *constants) holds(reg machine.GPR, value int64) bool {
	return c.known.Has(reg) && c.values[reg] == value
}

// valueOf returns the value of an operand that is read, if that is known.
func (c *constants) valueOf(o *mir.Operand) (int64, bool) {
	if o.Kind == mir.ImmOperand {
		return o.Imm, o.TargetFlags == ""
	}
	reg, ok := machine.AsGPR(o)
	if ok && reg == machine.Zero {
		return 0, true
	}
	return c.values[reg], ok && o.IsUse() && c.known.Has(reg)
}

// result returns the register and the value of an instruction that loads a constant.
func (c *constants) result(in *mir.Instruction) (reg machine.GPR, value int64, ok bool) {
	ops := in.Operands
	if len(ops) < 2 || !ops[0].IsDef() || len(in.Bundled) > 0 {
		return 0, 0, false
	}
	switch in.Opcode {
	case "COPY", "C_LI", "QC_LI", "QC_E_LI", "PseudoMovImm":
		value, ok = c.valueOf(&ops[1])
	case "LUI":
		value, ok = c.valueOf(&ops[1])
		value = int64(int32(value << 12))
	case "ADDI":
		if base, isGPR := machine.AsGPR(&ops[1]); isGPR && base == machine.Zero && len(ops) > 2 {
			value, ok = c.valueOf(&ops[2])
		}
	}
	reg, isGPR := machine.AsGPR(&ops[0])
	return reg, value, ok && isGPR
}

// meet forgets what other does not agree with, and reports whether that was anything.
func (c *constants) meet(other *constants) bool {
	before := c.known
	for reg := range before.All() {
		if !other.holds(reg, c.values[reg]) {
			c.known &^= reg.Set()
		}
	}
	return c.known != before
}

// An analysis finds the constants in the registers of one function.
type analysis struct {
	reserved     machine.GPRSet // others may write these, so nothing is known of them
	returnsTwice bool
}

func (a analysis) learn(c *constants, reg machine.GPR, value int64) {
	if !a.reserved.Has(reg) {
		c.known, c.values[reg] = c.known|reg.Set(), value
	}
}

// step moves c past one instruction or bundle.
func (a analysis) step(c *constants, outer *mir.Instruction) {
	reg, value, loads := c.result(outer)
	for in := range outer.WithBundled() {
		if c.known &^= machine.Writes(in); a.returnsTwice && machine.IsCall(in) {
			c.known = 0
		}
	}
	if loads {
		a.learn(c, reg, value)
	}
}

// assumeEqual adds what follows when a branch finds its operands equal.
func (a analysis) assumeEqual(c *constants, branch *mir.Instruction) {
	if len(branch.Operands) < 2 {
		return
	}
	for side := range 2 {
		compared, other := &branch.Operands[side], &branch.Operands[1-side]
		reg, isGPR := machine.AsGPR(compared)
		if value, known := c.valueOf(other); known && isGPR && compared.IsUse() {
			a.learn(c, reg, value)
		}
	}
}

// solve returns what is known on entry to each block. A block starts with all that
// the first edge into it brings, and only loses facts, so it is visited at most 33 times.
func (a analysis) solve(graph machine.Graph) []constants {
	entry := make([]constants, len(graph))
	reached, queued := make([]bool, len(graph)), make([]bool, len(graph))
	var queue []int
	flow := func(to int, c constants) {
		if graph[to].EnteredMidway {
			c.known = 0
		}
		if !reached[to] {
			entry[to], reached[to] = c, true
		} else if !entry[to].meet(&c) {
			return
		}
		if !queued[to] {
			queue, queued[to] = append(queue, to), true
		}
	}
	for root := range graph {
		if reached[root] {
			continue
		}
		for flow(root, constants{}); len(queue) > 0; queue = queue[1:] {
			node, c := &graph[queue[0]], entry[queue[0]]
			queued[queue[0]] = false
			for _, in := range node.Instructions {
				a.step(&c, in)
			}
			for _, succ := range node.Succs {
				onEdge := c
				if node.Branch != nil && succ == node.Equal {
					a.assumeEqual(&onEdge, node.Branch)
				}
				flow(succ, onEdge)
			}
		}
	}
	return entry
}
