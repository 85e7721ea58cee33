package transform

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
)

// CanCloneLoop returns the reason why l must not be duplicated, or nil.
func CanCloneLoop(l *analysis.Loop) error {
	for _, b := range l.Blocks() {
		if b.Token() != 0 {
			return errors.New("the address of one of its blocks is taken")
		}
		for in := range b.Instructions() {
			switch op := in.Op(); {
			case op == ir.IndirectBr || op == ir.CallBr || op == ir.Alloca || op > ir.DbgLabel:
				return fmt.Errorf("its %s cannot be duplicated", op)
			case in.Type().IsTokenLike():
				return errors.New("it produces a token")
			case op.IsCall() && in.HasAttr(ir.AttrConvergent):
				return errors.New("it has a convergent call")
			case op.IsCall() && in.HasAttr(ir.AttrNoDuplicate):
				return errors.New("it has a noduplicate call")
			}
		}
	}
	return nil
}

// A LoopClone is a copy of a loop.
type LoopClone struct {
	copies map[ir.Value]ir.Value
}

// Map returns the copy of a block or an instruction of the loop, and any other value as it is.
func (c LoopClone) Map(v ir.Value) ir.Value {
	if clone := c.copies[v]; clone != nil {
		return clone
	}
	return v
}

// CloneLoop copies a loop in LCSSA form to the end of its function, with suffix added to
// each name. The copy has its own loop IDs and noalias scopes, and shares the exit blocks,
// whose phis get entries for it. Making a way into it, for its header's phis too, is left to the caller.
func CloneLoop(l *analysis.Loop, suffix string) LoopClone {
	f, blocks := l.Header.Function(), l.Blocks()
	c := LoopClone{map[ir.Value]ir.Value{}}
	var clones []*ir.Instruction
	for _, b := range blocks {
		block := f.AddBlock(derivedName(b, suffix))
		c.copies[b] = block
		for in := range b.WithDebugRecords() {
			clone := in.Clone()
			if in.Name() != "" {
				clone.SetName(derivedName(in, suffix))
			}
			block.Append(clone)
			c.copies[in], clones = clone, append(clones, clone)
		}
	}
	for _, clone := range clones {
		for i, operand := range clone.Operands() {
			clone.SetOperand(i, c.Map(operand))
		}
	}
	renewMetadata(f.Module(), clones)
	for _, b := range blocks {
		c.shareExits(l, b)
	}
	return c
}

// shareExits makes what follows the loop stop assuming that it came from the original of b.
func (c LoopClone) shareExits(l *analysis.Loop, b *ir.Block) {
	type entry struct {
		phi   *ir.Instruction
		value ir.Value
	}
	var entries []entry
	for use := range b.Uses() {
		if phi := use.User(); phi.Op() == ir.Phi && !l.Contains(phi.Block()) {
			entries = append(entries, entry{phi, phi.IncomingValue(use.Index() / 2)})
		}
	}
	for _, e := range entries {
		e.phi.AddIncoming(c.Map(e.value), c.Map(b).(*ir.Block))
	}
	for in := range b.Instructions() {
		for _, record := range slices.Collect(in.DebugUsers()) {
			if !l.Contains(record.Block()) {
				record.ReplaceOperand(in, ir.Poison(in.Type()))
			}
		}
	}
}

// renewMetadata replaces the nodes that identify a loop or one execution of a noalias scope.
func renewMetadata(m *ir.Module, clones []*ir.Instruction) {
	renewed := map[*ir.Metadata]*ir.Metadata{}
	renew := func(node *ir.Metadata) *ir.Metadata {
		if renewed[node] == nil {
			renewed[node] = m.SelfNode(afterSelf(node)...)
		}
		return renewed[node]
	}
	var declaresScopes bool
	for _, in := range clones {
		if id := in.Metadata(loopIDKind); id != nil {
			in.SetMetadata(loopIDKind, renew(id))
		}
		if in.IntrinsicName() == "llvm.experimental.noalias.scope.decl" {
			declaresScopes = true
			in.SetOperand(1, m.Tuple(renew(in.Arg(0).(*ir.Metadata).Operand(0))))
		}
	}
	if !declaresScopes {
		return
	}
	for _, in := range clones {
		for _, kind := range []string{"alias.scope", "noalias"} {
			if list := in.Metadata(kind); list != nil {
				scopes := slices.Clone(list.Operands())
				for i, scope := range scopes {
					scopes[i] = cmp.Or(renewed[scope], scope)
				}
				in.SetMetadata(kind, m.Tuple(scopes...))
			}
		}
	}
}

// afterSelf returns the operands that follow the identity of a loop ID or a scope. The node may be nil.
func afterSelf(node *ir.Metadata) []*ir.Metadata {
	if node == nil || len(node.Operands()) == 0 {
		return nil
	}
	return node.Operands()[1:]
}
