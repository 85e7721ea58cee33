package verify

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// A body is what a checker knows of the function that it is in.
type body struct {
	fn *ir.Function

	hasMetadata   bool
	hasFunclets   bool
	hasEscape     bool     // a call to llvm.localescape has been seen
	exceptionType *ir.Type // of the first landingpad or resume
	convergence   convergenceStyle
	phiSerial     int32

	subprogramNode *ir.Metadata
	lastScope      *ir.Metadata // the latest found to be within subprogramNode
}

// A blockState is scratch space for one block.
type blockState struct {
	placed bool  // it is in the function's list
	edges  int32 // from it to the block whose phis are being checked

	// As of the phi with the given serial.
	phiSerial  int32
	entries    int32
	firstEntry int32
}

func (c *checker) function(f *ir.Function) {
	c.code(f)
	if c.hasMetadata || len(f.Attachments) > 0 {
		c.functionMetadata()
	}
}

// code checks everything in a body but debug information, and the metadata that no rule looks into.
func (c *checker) code(f *ir.Function) {
	c.fn, c.global = f, f.Global
	c.typ(f.ValueType)
	c.require(f.IsFunction() && f.ValueType.Kind() == ir.FunctionType, "only a function can have a body")
	c.graph()
	for b := f.Entry(); b != nil; b = b.Next() {
		c.block(b)
	}
	if c.hasFunclets {
		c.funclets()
	}
	c.in = nil
	c.arguments()
}

func (c *checker) arguments() {
	params, args := c.fn.ValueType.Params(), c.fn.Args()
	if len(args) != len(params) {
		c.fail("the body has %d arguments, but the signature has %d", len(args), len(params))
	}
	naked := c.fn.HasAttr(ir.AttrNaked)
	for i, arg := range args {
		c.typ(arg.Type())
		c.expect("an argument", arg.Type(), params[i])
		c.name(arg.Name())
		c.require(!naked || !arg.HasUses(), "a naked function cannot use its arguments")
		if arg.Attrs().Has(ir.AttrSwiftError) {
			c.swiftErrorUses(arg)
		}
	}
}

// graph checks what the dominator tree relies on: each block ends in a terminator whose edges stay in the function.
func (c *checker) graph() {
	f := c.fn
	c.require(f.Entry() != nil, "a function's body needs a block")
	c.blocks = slices.Grow(c.blocks[:0], f.NumBlockIDs())[:f.NumBlockIDs()]
	clear(c.blocks)
	var tokens []uint32
	for b := f.Entry(); b != nil; b = b.Next() {
		c.blocks[b.ID()].placed = true
		c.name(b.Name())
		if b.Token() != 0 {
			tokens = append(tokens, b.Token())
		}
	}
	slices.Sort(tokens)
	c.require(len(slices.Compact(tokens)) == len(tokens), "two blocks have the same address")
	for b := f.Entry(); b != nil; b = b.Next() {
		if c.in = b.Terminator(); c.in == nil {
			for in := range b.WithDebugRecords() {
				c.in = in
			}
			c.fail("a block must end in a terminator")
		}
		for succ := range b.Succs() {
			c.ownBlock(succ)
			c.require(succ != f.Entry(), "nothing may branch to the entry block")
		}
	}
}

func (c *checker) ownBlock(b *ir.Block) {
	c.require(b.Function() == c.fn && c.blocks[b.ID()].placed, "the instruction names a block that is not in the function")
}

func (c *checker) block(b *ir.Block) {
	terminator := b.Terminator()
	pastPhis, hasPhis := false, false
	for in := range b.WithDebugRecords() {
		c.in = in
		op := in.Op()
		if op == ir.Phi {
			c.require(!pastPhis, "phis must come first in their block")
			if !hasPhis {
				c.countEdges(b, 1)
			}
			hasPhis = true
		} else {
			pastPhis = true
		}
		c.require(in == terminator || !op.IsTerminator(), "a terminator must be the last instruction of its block")
		c.instruction(in)
	}
	if hasPhis {
		c.countEdges(b, -1)
	}
}

func (c *checker) countEdges(to *ir.Block, step int32) {
	for _, pred := range c.fn.Dominators().Preds(to) {
		c.blocks[pred.ID()].edges += step
	}
}

// operands checks that each operand of in exists, and is defined where it is used.
func (c *checker) operands(in *ir.Instruction) {
	for i, operand := range in.Operands() {
		switch v := operand.(type) {
		case *ir.Instruction:
			if !c.plainlyAvailable(v, in) {
				c.definition(v, in, i)
			}
		case *ir.Constant:
			c.constant(v)
			if v.Kind() == ir.GlobalConst || v.Kind() == ir.InlineAsmConst {
				c.symbol(v, in, i)
			}
		case *ir.Argument:
			c.require(v.Function() == c.fn, "an operand is an argument of another function")
		case *ir.Block:
			if in.Op() == ir.Phi {
				c.ownBlock(v)
			} else {
				c.require(in.Op().IsTerminator(), "only a terminator or a phi can name a block")
			}
		case *ir.Metadata:
			c.require(v != nil, "an operand is missing")
			c.hasMetadata = true
		default:
			c.fail("an operand is missing")
		}
	}
}

// plainlyAvailable settles most uses without the dominator tree, which many functions then never need.
func (c *checker) plainlyAvailable(def, user *ir.Instruction) bool {
	switch b := def.Block(); {
	case def.Type().IsVoid():
		return false
	case b == user.Block():
		return def.ComesBefore(user)
	default:
		return b == c.fn.Entry() && def != b.Terminator()
	}
}

// definition checks def, which is operand i of user.
func (c *checker) definition(def, user *ir.Instruction, i int) {
	c.typ(def.Type())
	c.require(isValueType(def.Type()), "an operand is an instruction that has no result")
	switch {
	case user.Op().IsDebug():
		return // it may name a value from anywhere, or one that is gone
	case def.Function() != c.fn || def.Block() == nil || !c.blocks[def.Block().ID()].placed:
		c.fail("an operand is an instruction that is not in the function")
	case user.Op() == ir.Phi, c.fn.Dominators().Available(def, user), user.PassesAsMetadata(i):
		return
	case def == user:
		c.fail("only a phi can use its own result")
	}
	c.notDominated(def)
}

func (c *checker) notDominated(def ir.Value) {
	if name := ir.NameOf(def); name != "" {
		c.fail("the definition of %%%s does not dominate this use", printable(name))
	}
	c.fail("the definition of an operand does not dominate this use")
}

// symbol checks a global or a piece of inline assembly, which is operand i of user.
func (c *checker) symbol(k *ir.Constant, user *ir.Instruction, i int) {
	isCallee := i == 0 && user.Op().IsCall()
	g := k.Global()
	switch {
	case g == nil:
		c.require(isCallee, "inline assembly can only be called")
	case g.Module() != c.mod || !g.InModule():
		c.fail("@%s is not in the module", printable(g.Name()))
	case !isCallee && g.IsIntrinsic():
		inBundle := user.Op().IsCall() && i > len(user.Args())
		c.require(inBundle || user.Op().IsDebug(), "an intrinsic has no address")
	}
}

func (c *checker) phi(in *ir.Instruction) {
	operands, b, dom := in.Operands(), in.Block(), c.fn.Dominators()
	c.require(!in.Type().IsVoid() && !in.Type().IsTokenLike(), "a phi cannot have this type")
	c.require(len(operands)%2 == 0, "each entry of a phi is a value and a block")
	if entries, edges := in.NumIncoming(), len(dom.Preds(b)); entries != edges {
		c.fail("the phi has %d entries, but %d edges lead to its block", entries, edges)
	}
	c.phiSerial++
	for i := 0; i < len(operands); i += 2 {
		v, pred := operands[i], c.label(operands[i+1])
		c.expect("an entry of the phi", v.Type(), in.Type())
		state := &c.blocks[pred.ID()]
		if state.phiSerial != c.phiSerial {
			state.phiSerial, state.entries, state.firstEntry = c.phiSerial, 0, int32(i)
		}
		state.entries++
		c.require(state.entries <= state.edges, "the phi's entries do not match its block's predecessors")
		c.require(v == operands[state.firstEntry], "the phi has different values for one predecessor")
		if !dom.AvailableOnEdge(v, pred, b) {
			c.notDominated(v)
		}
	}
}

func (c *checker) label(v ir.Value) *ir.Block {
	b, ok := v.(*ir.Block)
	c.require(ok, "expected a block as the operand")
	return b
}

// swiftErrorUses checks that a swifterror slot is only loaded, stored to, and passed on as one.
func (c *checker) swiftErrorUses(slot ir.Local) {
	for use := range slot.Uses() {
		user, i := use.User(), use.Index()
		passed := user.Op().IsCall() && (i == 0 || i > len(user.Args()) || user.ArgHasAttr(i-1, ir.AttrSwiftError))
		if !passed && user.Op() != ir.Load && (user.Op() != ir.Store || i == 0) {
			c.in = user
			c.fail("a swifterror value can only be loaded from, stored to, or passed as swifterror")
		}
	}
}
