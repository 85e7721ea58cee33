// Package copyelim removes instructions that put a constant in a register that already holds it:
//
//	bb.0:                              bb.0:
//	  BEQ killed $x10, $x0, %bb.2        BEQ $x10, $x0, %bb.2
//	bb.2:                       =>     bb.2:
//	  $x10 = COPY $x0                    liveins: $x10
//	  PseudoRET implicit $x10            PseudoRET implicit $x10
//
// A register is known from an instruction that loads it with a constant, or on
// the equal edge of a branch that compares it with one. That holds through later
// blocks until something writes it, and through a join if every predecessor agrees.
package copyelim

import (
	"fmt"
	"strings"

	"github.com/passhost/passhost/plugins/riscv/internal/machine"
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/mir"
)

// Pass is riscv-copyelim.
var Pass = &sdk.MachinePass{
	Name:    "riscv-copyelim",
	Aliases: []string{"riscv-redundant-copy-elimination"},
	Doc:     "remove instructions that set a register to the constant that it is known to hold",
	Run:     run,
}

func run(pass *sdk.Pass, f *mir.Function) error {
	if triple := pass.Target.Triple; triple != "" && !strings.HasPrefix(triple, "riscv") {
		return fmt.Errorf("it is for RISC-V, and the triple is %s", triple)
	}
	graph := machine.NewGraph(f)
	a := analysis{
		reserved:     machine.Reserved(f, pass.Target.Features),
		returnsTwice: f.Property("exposesReturnsTwice") == "true",
	}
	redundant := map[*mir.Instruction]machine.GPR{}
	for i, known := range a.solve(graph) {
		for _, in := range graph[i].Instructions {
			if reg, value, ok := known.result(in); ok && known.holds(reg, value) && isRemovable(pass, in) {
				pass.Passed(in, "CopyRemoved", "%s already holds %d", reg.Register(), value)
				redundant[in] = reg
			}
			a.step(&known, in)
		}
	}
	if len(redundant) > 0 {
		pass.CountN("Number of copies removed", len(redundant))
		remove(graph, redundant)
	}
	return nil
}

// isRemovable reports whether setting its register is all that in is for.
func isRemovable(pass *sdk.Pass, in *mir.Instruction) bool {
	for _, a := range in.Annotations {
		if a.Name != "debug-location" && a.Name != "debug-instr-number" {
			pass.Missed(in, "Annotated", "the copy is redundant, but its %s would go with it", a.Name)
			return false
		}
	}
	if last := &in.Operands[len(in.Operands)-1]; last.Has(mir.Implicit) {
		pass.Missed(in, "ImplicitOperand", "the copy is redundant, but it also names %s", last.Reg)
		return false
	}
	return true
}
