package verify

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

func (c *checker) requirePersonality() {
	c.require(c.fn.Personality != nil, "a function that handles exceptions needs a personality")
}

// sameException checks that all landingpads and resumes of a function agree on a type.
func (c *checker) sameException(t *ir.Type) {
	if c.exceptionType == nil {
		c.exceptionType = t
	}
	c.expect("the exception", t, c.exceptionType)
}

func isFunclet(v ir.Value) bool {
	return ir.AsOp(v, ir.CleanupPad) != nil || ir.AsOp(v, ir.CatchPad) != nil
}

func (c *checker) pad(in *ir.Instruction) {
	c.requirePersonality()
	c.require(in.Block().FirstNonPhi() == in, "an exception pad must be the first instruction of its block after the phis")
	c.require(in.Block() != c.fn.Entry(), "an exception pad cannot be in the entry block")
	if in.Op() == ir.LandingPad {
		c.landingPad(in)
	} else {
		c.funcletPad(in, in.Operands())
	}
	for _, pred := range c.fn.Dominators().Preds(in.Block()) {
		c.padEdge(pred.Terminator(), in)
	}
}

func (c *checker) landingPad(in *ir.Instruction) {
	c.require(in.NumOperands() > 0 || in.Has(ir.Cleanup), "a landingpad needs a clause, or to be a cleanup")
	c.require(!in.Type().IsVoid(), "a landingpad yields an exception")
	c.sameException(in.Type())
	for _, clause := range in.Operands() {
		k, ok := clause.(*ir.Constant)
		isFilter := ok && k.Type().IsArray() && (k.Kind() == ir.AggregateConst || k.IsZero())
		c.require(isFilter || ok && k.Type().IsPointer(),
			"a clause must be a constant: a pointer to catch, or an array to filter by")
	}
}

func (c *checker) funcletPad(in *ir.Instruction, operands []ir.Value) {
	c.hasFunclets = true
	c.expect("the pad", in.Type(), c.mod.Primitive(ir.TokenType))
	c.require(len(operands) > 0, "the pad needs a parent")
	if parent := operands[0]; in.Op() == ir.CatchPad {
		c.require(ir.AsOp(parent, ir.CatchSwitch) != nil, "a catchpad must be within a catchswitch")
	} else {
		c.require(isFunclet(parent) || parent == ir.Zero(in.Type()), "the pad must be within a catchpad, a cleanuppad or none")
	}
	if in.Op() != ir.CatchSwitch {
		return
	}
	handlers := operands[1:]
	if in.Has(ir.HasUnwindDest) && len(handlers) > 0 {
		c.funcletUnwindDest(handlers[len(handlers)-1])
		handlers = handlers[:len(handlers)-1]
	}
	c.require(len(handlers) > 0, "a catchswitch needs a handler")
	for _, handler := range handlers {
		c.require(c.label(handler).FirstNonPhi().Op() == ir.CatchPad, "the handlers of a catchswitch must be catchpads")
	}
}

func (c *checker) funcletUnwindDest(dest ir.Value) {
	op := c.label(dest).FirstNonPhi().Op()
	c.require(op.IsPad() && op != ir.LandingPad, "a funclet must unwind to a catchswitch or a cleanuppad")
}

// unwindDest returns the block that a terminator unwinds to, or nil.
func unwindDest(in *ir.Instruction) *ir.Block {
	if op := in.Op(); op != ir.Invoke && op != ir.CleanupRet && !in.Has(ir.HasUnwindDest) {
		return nil
	}
	dest, _ := in.Operand(in.NumOperands() - 1).(*ir.Block)
	return dest
}

// padEdge checks the way from a terminator to a pad.
func (c *checker) padEdge(from, pad *ir.Instruction) {
	unwinds := unwindDest(from) == pad.Block()
	if pad.Op() == ir.CatchPad {
		c.require(ir.Value(from) == pad.Operand(0) && !unwinds,
			"a catchpad can only be entered as a handler of its catchswitch")
		return
	}
	returnsThere := from.Op() == ir.Invoke && from.Succ(0) == pad.Block()
	c.require(unwinds && !returnsThere, "an exception pad can only be entered by unwinding")
}

func (c *checker) handlerExit(in *ir.Instruction, operands []ir.Value) {
	switch op := in.Op(); op {
	case ir.Resume:
		c.arity(op, operands, 1)
		c.requirePersonality()
		c.require(isValueType(operands[0].Type()), "resume takes an exception")
		c.sameException(operands[0].Type())
	case ir.CatchRet:
		c.arity(op, operands, 2)
		c.require(ir.AsOp(operands[0], ir.CatchPad) != nil, "catchret must leave a catchpad")
		c.label(operands[1])
	case ir.CleanupRet:
		if len(operands) != 1 {
			c.arity(op, operands, 2)
			c.funcletUnwindDest(operands[1])
		}
		c.require(ir.AsOp(operands[0], ir.CleanupPad) != nil, "cleanupret must leave a cleanuppad")
	}
}

// parentPad returns the pad that a catchswitch, catchpad or cleanuppad is within, or nil.
func parentPad(pad *ir.Instruction) *ir.Instruction {
	parent, _ := pad.Operand(0).(*ir.Instruction)
	return parent
}

// funcletOf returns the pad that a call is within, which it names in a bundle, or nil.
func funcletOf(call *ir.Instruction) *ir.Instruction {
	if i := slices.IndexFunc(call.Operands(), isFunclet); i >= 0 {
		return call.Operand(i).(*ir.Instruction)
	}
	return nil
}

// funclets checks that exceptions leave each funclet for one place, and never come back round.
func (c *checker) funclets() {
	exits := map[*ir.Instruction]*ir.Instruction{} // by pad; nil is the caller
	var pads []*ir.Instruction
	for b := range c.fn.Blocks() {
		if first := b.FirstNonPhi(); first.Op().IsPad() {
			pads = append(pads, first)
			c.funcletUses(first)
		}
		c.in = b.Terminator()
		var to *ir.Instruction
		if dest := unwindDest(c.in); dest != nil {
			to = dest.FirstNonPhi()
		}
		switch op := c.in.Op(); {
		case op == ir.CleanupRet:
			c.unwindEdge(parentPad(c.in), to, exits)
		case op == ir.CatchSwitch && to != nil:
			c.unwindEdge(c.in, to, exits)
		case op == ir.CatchSwitch: // it may be unwinding to the caller only because it never unwinds
			c.leave(c.in, nil, exits)
		case op == ir.Invoke && to.Op() != ir.LandingPad && !isQuietIntrinsic(c.in):
			c.unwindEdge(funcletOf(c.in), to, exits)
		}
	}
	walkOf := map[*ir.Instruction]int{}
	for i, pad := range pads {
		for ; pad != nil && walkOf[pad] == 0; pad = exits[pad] {
			walkOf[pad] = i + 1
		}
		c.in = pad
		c.require(walkOf[pad] != i+1, "exception pads cannot handle each other's exceptions")
	}
}

func (c *checker) funcletUses(pad *ir.Instruction) {
	if !isFunclet(pad) {
		return
	}
	for c.in = range pad.Users() {
		switch c.in.Op() {
		case ir.Call, ir.Invoke, ir.CleanupPad, ir.CleanupRet, ir.CatchSwitch, ir.CatchRet:
		default:
			c.fail("this instruction cannot use the token of a funclet")
		}
	}
}

func isQuietIntrinsic(call *ir.Instruction) bool {
	g := call.CalledFunction()
	return g != nil && g.IsIntrinsic() && g.HasAttr(ir.AttrNoUnwind)
}

// unwindEdge leaves the pad from, and those around it that do not hold the pad to.
func (c *checker) unwindEdge(from, to *ir.Instruction, exits map[*ir.Instruction]*ir.Instruction) {
	var within *ir.Instruction
	if to != nil {
		within = parentPad(to)
	}
	c.require(c.in.Op() != ir.CleanupRet || from != within, "a cleanupret must leave its cleanup")
	for depth := 0; from != within; from, depth = parentPad(from), depth+1 {
		c.require(from != nil, "one unwind edge can enter only one pad")
		c.require(from != to && depth < c.fn.NumBlockIDs(), "a pad cannot handle its own exceptions")
		c.leave(from, to, exits)
	}
}

func (c *checker) leave(pad, to *ir.Instruction, exits map[*ir.Instruction]*ir.Instruction) {
	earlier, ok := exits[pad]
	c.require(!ok || earlier == to, "all exceptions that leave a funclet must unwind to one place")
	exits[pad] = to
}
