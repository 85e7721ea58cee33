package ir

import "slices"

// This file lets a global go while metadata still names it. As in LLVM, that is no use: a node's operand becomes
// null, the location of a debug record poison, and the argument of an intrinsic !{}.

// IsDangling reports whether n is a constant that names a global which has been removed. It is written as null.
func (n *Metadata) IsDangling() bool {
	return n.Kind() == MDValue && n.leaf.constant.namesRemoved(nil)
}

// namesRemoved passes over the constants in seen, which may be nil.
func (c *Constant) namesRemoved(seen map[*Constant]bool) bool {
	switch {
	case c.global != nil:
		return !c.global.listed
	case len(c.ops) == 0 || seen[c]:
		return false
	case seen != nil:
		seen[c] = true
	case c.depth > 1:
		seen = map[*Constant]bool{}
	}
	return slices.ContainsFunc(c.ops, func(op *Constant) bool { return op.namesRemoved(seen) })
}

// danglingConstant returns the constant that v is or wraps, if that names a removed global.
func danglingConstant(v Value) *Constant {
	c, _ := v.(*Constant)
	if n, ok := v.(*Metadata); ok {
		c = n.Constant()
	}
	if c == nil || !c.namesRemoved(nil) {
		return nil
	}
	return c
}

func dangles(ref Entity) bool {
	v, ok := ref.(Value)
	return ok && danglingConstant(v) != nil
}

// forgetRemoved takes the removed globals out of the operands that instructions hold as metadata.
func (m *Module) forgetRemoved() error {
	for g := range m.Definitions() {
		if !slices.ContainsFunc(g.body.Refs, dangles) {
			continue
		}
		f := g.Open()
		for in := range f.WithDebugRecords() {
			for i, operand := range in.operands {
				switch c := danglingConstant(operand); {
				case c == nil:
				case in.op.IsDebug():
					in.SetOperand(i, Poison(c.typ))
				case in.PassesAsMetadata(i):
					in.SetOperand(i, m.Tuple())
				}
			}
		}
		if err := f.Close(); err != nil {
			return err
		}
	}
	return nil
}
