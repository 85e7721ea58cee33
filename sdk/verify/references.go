package verify

import "github.com/passhost/passhost/sdk/ir"

// A referenceWalk checks what constants say about globals. Unlike the rest of a
// constant, that can stop being true, so each run looks again.
type referenceWalk struct {
	*checker
	visited ir.EntityMap[bool]
	tokens  map[*ir.Global]map[uint32]bool // of the blocks whose address can be taken
}

func (c *checker) references() {
	w := referenceWalk{checker: c, tokens: map[*ir.Global]map[uint32]bool{}}
	for _, c.global = range c.mod.Globals() {
		for _, k := range constantsOf(c.global) {
			if k != nil {
				w.part(k)
			}
		}
		if !c.global.HasBody() {
			continue
		}
		for _, ref := range c.global.Body().Refs {
			if k, ok := ref.(*ir.Constant); ok && (k.Depth() > 0 || k.Global() != nil) {
				w.visit(k)
			}
		}
	}
}

// part visits a constant that is held by a global or by another constant.
func (w *referenceWalk) part(k *ir.Constant) {
	w.require(k.Global() == nil || !k.Global().IsIntrinsic(), "an intrinsic has no address")
	w.visit(k)
}

func (w *referenceWalk) visit(k *ir.Constant) {
	if g := k.Global(); g != nil {
		if g.Module() != w.mod || !g.InModule() {
			w.fail("@%s is not in the module", printable(g.Name()))
		}
		w.require(g.IsFunction() || !isStructorList(g) && !isUsedList(g), "a list for the linker has no address")
		return
	}
	if k.Depth() == 0 || k.Depth() > ir.MaxDepth || w.visited.Get(k) {
		return // one that is too deep is refused where it is used
	}
	w.visited.Set(k, true)
	for _, operand := range k.Operands() {
		w.part(operand)
	}
	switch target := k.Operands(); k.Kind() {
	case ir.BlockAddressConst:
		fn, token := k.BlockAddress()
		w.require(fn.HasBody() && w.tokensOf(fn)[token], "blockaddress must name a block of a function definition, and not its entry")
	case ir.DSOEquivalentConst:
		w.require(target[0].Global().ValueType.Kind() == ir.FunctionType, "dso_local_equivalent must name a function")
	}
}

func (w *referenceWalk) tokensOf(g *ir.Global) map[uint32]bool {
	if w.tokens[g] == nil {
		f := g.Open()
		defer f.Discard()
		tokens := map[uint32]bool{}
		for b := range f.Blocks() {
			tokens[b.Token()] = b.Token() != 0 && b != f.Entry()
		}
		w.tokens[g] = tokens
	}
	return w.tokens[g]
}
