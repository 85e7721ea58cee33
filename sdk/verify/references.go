package verify

import (
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A referenceWalk checks what constants say about globals. Unlike the rest of a
// constant, that can stop being true, so each run looks again.
type referenceWalk struct {
	*checker
	visited []*ir.Constant                 // those that it has marked as seen
	tokens  map[*ir.Global]map[uint32]bool // of the blocks whose address can be taken
}

// References checks what body, which is the valid function f packed, says about
// globals. [Module] includes it; [Function] looks only at the operands themselves.
func References(f *ir.Function, body *ir.Body) error {
	return asError(run(f.Module(), func(c *checker) {
		c.global = f.Global
		w := referenceWalk{checker: c}
		defer w.forget()
		if body.Has(ir.HasAddressedBlock) {
			w.learnTokens(f)
		}
		w.body(body)
	}))
}

func (c *checker) references() {
	w := referenceWalk{checker: c}
	defer w.forget()
	for _, c.global = range c.mod.Globals() {
		for _, k := range constantsOf(c.global) {
			if k != nil {
				w.part(k)
			}
		}
		if c.global.HasBody() {
			w.body(c.global.Body())
		}
	}
}

func (w *referenceWalk) body(body *ir.Body) {
	for _, ref := range body.Refs {
		if k, ok := ref.(*ir.Constant); ok && (k.Depth() > 0 || k.Global() != nil) {
			w.visit(k)
		}
	}
}

func (w *referenceWalk) forget() {
	for _, k := range w.visited {
		w.seen.Set(k, false)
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
	if k.Depth() == 0 || k.Depth() > ir.MaxDepth || w.seen.Get(k) {
		return // one that is too deep is refused where it is used
	}
	w.seen.Set(k, true)
	w.visited = alloc.Append(w.visited, k)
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
		w.learnTokens(f)
	}
	return w.tokens[g]
}

func (w *referenceWalk) learnTokens(f *ir.Function) {
	if w.tokens == nil {
		w.tokens = map[*ir.Global]map[uint32]bool{}
	}
	tokens := map[uint32]bool{}
	for b := range f.Blocks() {
		tokens[b.Token()] = b.Token() != 0 && b != f.Entry()
	}
	w.tokens[f.Global] = tokens
}
