package transform

import (
	"github.com/passhost/passhost/sdk/ir"
)

// SplitBlock moves at and all that follows it to a new block, which the old one
// then branches to, and returns the new block. At must not be a phi or a pad.
func SplitBlock(at *ir.Instruction, name string) *ir.Block {
	head := at.Block()
	tail := head.Function().NewBlock(name)
	tail.MoveAfter(head)
	moving := false
	for in := range head.WithDebugRecords() {
		if moving = moving || in == at; moving {
			tail.Append(in)
		}
	}
	head.ReplaceUsesIf(tail, func(u *ir.Use) bool { return u.User().Op() == ir.Phi })
	ir.AtEnd(head).Br(tail).SetLoc(at.Loc())
	return tail
}

// SplitEdge puts a new block on edge i of a terminator, and returns it. It
// returns nil for the edges that cannot have one: to a pad, or from an indirectbr.
func SplitEdge(term *ir.Instruction, i int, name string) *ir.Block {
	from, to := term.Block(), term.Succ(i)
	if to.IsPad() || term.Op() == ir.IndirectBr {
		return nil
	}
	middle := from.Function().NewBlock(name)
	middle.MoveAfter(from)
	ir.AtEnd(middle).Br(to).SetLoc(term.Loc())
	term.SetSucc(i, middle)
	// Going by the uses of from avoids searching wide phis. Each phi gives up one entry, if it has several.
	moved := map[*ir.Instruction]bool{}
	from.ReplaceUsesIf(middle, func(u *ir.Use) bool {
		phi := u.User()
		if phi.Op() != ir.Phi || phi.Block() != to || moved[phi] {
			return false
		}
		moved[phi] = true
		return true
	})
	return middle
}

// MergeBlock appends b to its predecessor and erases it. It does nothing, and
// returns false, unless the only way into b is an unconditional branch from another block.
func MergeBlock(b *ir.Block) bool {
	pred := b.SinglePred()
	if pred == nil || pred == b || b.Token() != 0 || !IsJump(pred.Terminator()) || anchorsConvergence(b) {
		return false
	}
	pred.Terminator().Erase()
	for in := range b.WithDebugRecords() {
		if in.Op() != ir.Phi {
			pred.Append(in)
			continue
		}
		value := in.IncomingFrom(pred)
		if value == in { // only in unreachable code
			value = ir.Poison(in.Type())
		}
		in.ReplaceAllUsesWith(value)
		in.Erase()
	}
	if pred.Name() == "" {
		pred.SetName(b.Name())
	}
	b.ReplaceAllUsesWith(pred)
	b.Erase()
	return true
}

// IsJump reports whether in is an unconditional branch.
func IsJump(in *ir.Instruction) bool { return in.Op() == ir.Br && !in.IsCondBr() }

// anchorsConvergence reports whether b has a call that no convergent operation in its block may precede.
func anchorsConvergence(b *ir.Block) bool {
	for in := range b.Instructions() {
		if in.IntrinsicName() == "llvm.experimental.convergence.loop" {
			return true
		}
	}
	return false
}

// PrunePhis removes the entries of b's phis for edges that no longer exist.
// Calling it once after many edges went keeps the work linear.
func PrunePhis(b *ir.Block) {
	for phi := range b.Phis() {
		edges := map[*ir.Block]int{}
		for pred := range b.Preds() {
			edges[pred]++
		}
		phi.RemoveIncomingIf(func(_ ir.Value, pred *ir.Block) bool {
			edges[pred]--
			return edges[pred] < 0
		})
	}
}

// EraseBlock erases a block that cannot run; what still uses its values gets
// poison. If its address is taken it stays, with only an unreachable in it.
// The caller must remove the branches to it, and call [PrunePhis] on its successors.
func EraseBlock(b *ir.Block) {
	for in := range b.WithDebugRecords() {
		if !in.Type().IsVoid() {
			in.ReplaceAllUsesWith(ir.Poison(in.Type()))
		}
		in.Erase()
	}
	if b.Token() == 0 {
		b.Erase()
	} else {
		ir.AtEnd(b).Unreachable()
	}
}

// EraseUnreachable erases the blocks that no path from the entry reaches, as [EraseBlock] does, and returns their number.
func EraseUnreachable(f *ir.Function) (erased int) {
	dom := f.Dominators()
	var survivors []*ir.Block
	seen := map[*ir.Block]bool{}
	for b := range f.Blocks() {
		if dom.Reachable(b) || b.Token() != 0 && b.First().Op() == ir.Unreachable {
			continue
		}
		for succ := range b.Succs() {
			if dom.Reachable(succ) && !seen[succ] {
				survivors, seen[succ] = append(survivors, succ), true
			}
		}
		EraseBlock(b)
		erased++
	}
	for _, b := range survivors {
		PrunePhis(b)
	}
	return erased
}
