package copyelim

import (
	"slices"

	"github.com/passhost/passhost/plugins/riscv/internal/machine"
	"github.com/passhost/passhost/sdk/mir"
)

// remove deletes the redundant instructions, and makes the register of each live
// from wherever it got its value up to there: no kills, no dead defs, and live-ins on the way.
func remove(graph machine.Graph, redundant map[*mir.Instruction]machine.GPR) {
	neededOut := make([]machine.GPRSet, len(graph))
	work := make([]int, len(graph))
	for i := range work {
		work[i] = i
	}
	for len(work) > 0 {
		i := work[len(work)-1]
		work = work[:len(work)-1]
		needed := extend(graph[i].Block, neededOut[i], redundant)
		for reg := range needed.All() {
			graph[i].AddLiveIn(reg.Register())
		}
		for _, pred := range graph[i].Preds {
			if needed&^neededOut[pred] != 0 {
				neededOut[pred] |= needed
				work = append(work, pred)
			}
		}
	}
	for _, node := range graph {
		node.Instructions = slices.DeleteFunc(node.Instructions, func(in *mir.Instruction) bool {
			_, remove := redundant[in]
			return remove
		})
	}
}

// extend walks b backwards from the registers that are needed after it, and returns those needed before it.
func extend(b *mir.Block, needed machine.GPRSet, redundant map[*mir.Instruction]machine.GPR) machine.GPRSet {
	for _, in := range slices.Backward(b.Instructions) {
		if reg, ok := redundant[in]; ok {
			needed |= reg.Set()
		} else if needed != 0 && !in.IsDebug() {
			needed &^= keepAlive(in, needed)
		}
	}
	return needed
}

// keepAlive clears the flags that end the needed registers in an instruction or
// bundle. It returns the registers whose life is settled there, by a def or a use.
func keepAlive(outer *mir.Instruction, needed machine.GPRSet) (settled machine.GPRSet) {
	for in := range outer.WithBundled() {
		settled |= machine.Writes(in)
		for i := range in.Operands {
			o := &in.Operands[i]
			if o.Kind != mir.RegOperand || machine.Overlaps(o.Reg)&needed == 0 {
				continue
			}
			o.Flags &^= mir.Killed | mir.Dead
			if reg, whole := machine.AsGPR(o); whole && o.IsUse() {
				settled |= reg.Set()
			}
		}
	}
	return settled
}
