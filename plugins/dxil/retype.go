package dxil

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// maxInitializerElements bounds what all the initializers of a module are spelled out to, from a few zero or undef rows.
const maxInitializerElements = 1 << 24

// A gep is a getelementptr, whether an instruction or a constant expression.
type gep struct {
	source   *ir.Type
	operands []ir.Value // the pointer, then the indices
	flags    ir.Flags
}

func asGEP(v ir.Value) (gep, bool) {
	if in := ir.AsOp(v, ir.GetElementPtr); in != nil {
		return gep{in.SourceType(), in.Operands(), in.Flags()}, true
	}
	c, ok := v.(*ir.Constant)
	if !ok || c.Op() != ir.GetElementPtr {
		return gep{}, false
	}
	expr := c.Expr()
	g := gep{expr.Source, make([]ir.Value, len(expr.Operands)), expr.Flags}
	for i, operand := range expr.Operands {
		g.operands[i] = operand
	}
	return g, true
}

// build makes g a constant if its operands are, and otherwise an instruction.
func (g gep) build(b *ir.Builder) ir.Value {
	constants := make([]*ir.Constant, len(g.operands))
	for i, operand := range g.operands {
		c, ok := operand.(*ir.Constant)
		if !ok {
			return b.GEP(g.source, g.operands[0], g.operands[1:]...).With(g.flags)
		}
		constants[i] = c
	}
	return ir.ConstExpr(ir.Expr{Op: ir.GetElementPtr, Flags: g.flags, Type: ir.GEPResultType(constants), Source: g.source, Operands: constants})
}

// A retyper gives globals, allocas and getelementptrs the types of a typeMap. Pointers
// are opaque, so an object changes in place: it keeps its properties, and its uses follow.
type retyper struct {
	pass  *sdk.Pass
	types *typeMap
	// address returns the legal form of a getelementptr, if it has another. For a constant, b is nil.
	address   func(b *ir.Builder, g gep) (gep, bool)
	constants ir.EntityMap[*ir.Constant]
	listed    uint64 // elements of initializers
}

func (r *retyper) globals(m *ir.Module) {
	for _, g := range m.Globals() {
		if g.IsFunction() || !r.types.changes(g.ValueType) {
			continue
		}
		old := g.ValueType
		g.ValueType = r.types.of(old)
		if g.Kind() == ir.GlobalVariable {
			g.Align = alignmentAfter(g.Align, old, g.ValueType)
			r.pass.Passed(g.Addr(), "Retyped", "@%s is now %s", g.Name(), g.ValueType)
			r.pass.Count("Number of globals retyped")
			if g.Name() != "" {
				g.SetName(g.Name() + r.types.suffix)
			}
		}
	}
	for _, g := range m.Globals() {
		if g.Init != nil {
			g.Init = r.initializer(g, r.constant(g.Init))
		}
	}
}

// alignmentAfter returns an object's alignment when its type changes. Accesses may rely on what the old type implied.
func alignmentAfter(align uint64, old, legal *ir.Type) uint64 {
	layout := old.Module().Layout()
	if align == 0 && layout.PreferredAlign(old) > layout.PreferredAlign(legal) {
		return layout.PreferredAlign(old)
	}
	if align != 0 && layout.ABIAlign(legal) > layout.ABIAlign(old) {
		return max(align, layout.ABIAlign(legal))
	}
	return align
}

// initializer converts a part of the initializer of g to its legal type.
func (r *retyper) initializer(g *ir.Global, c *ir.Constant) *ir.Constant {
	legal := r.types.of(c.Type())
	switch {
	case legal == c.Type():
		return c
	case c.IsZero():
		return ir.Zero(legal)
	case c.Kind() == ir.UndefConst:
		return ir.Undef(legal)
	case c.Kind() == ir.PoisonConst:
		return ir.Poison(legal)
	case r.listed > maxInitializerElements: // and reported
		return ir.Poison(legal)
	}
	if r.listed += min(legal.Len(), maxInitializerElements+1); r.listed > maxInitializerElements {
		r.pass.Errorf(g.Addr(), "the initializer of @%s would list %d elements; the limit is %d for a module", g.Name(), legal.Len(), maxInitializerElements)
		return ir.Poison(legal)
	}
	members := make([]*ir.Constant, 0, legal.Len())
	for i := range c.Type().Len() {
		member := r.initializer(g, memberOf(c, i))
		if !legal.IsArray() || member.Type() == legal.Elem() {
			members = append(members, member)
			continue
		}
		for k := range member.Type().Len() { // a row, which merges into the array
			members = append(members, member.Element(k))
		}
	}
	return ir.Aggregate(legal, members)
}

func memberOf(c *ir.Constant, i uint64) *ir.Constant {
	if c.Kind() != ir.ExprConst {
		return c.Element(i)
	}
	lane := ir.ConstInt(c.Type().Module().Int(32), int64(i))
	return ir.ConstExpr(ir.Expr{Op: ir.ExtractElement, Type: c.Type().Elem(), Operands: []*ir.Constant{c, lane}})
}

// constant legalizes the getelementptrs inside c.
func (r *retyper) constant(c *ir.Constant) *ir.Constant {
	if !c.ContainsExpr() {
		return c
	}
	if legal := r.constants.Get(c); legal != nil {
		return legal
	}
	legal := mapOperands(c, r.constant)
	if g, ok := asGEP(legal); ok {
		if g, ok = r.address(nil, g); ok {
			legal = g.build(nil).(*ir.Constant)
		}
	}
	r.constants.Set(c, legal)
	return legal
}

func mapOperands(c *ir.Constant, convert func(*ir.Constant) *ir.Constant) *ir.Constant {
	operands, changed := make([]*ir.Constant, len(c.Operands())), false
	for i, operand := range c.Operands() {
		operands[i] = convert(operand)
		changed = changed || operands[i] != operand
	}
	if !changed {
		return c
	}
	return c.WithOperands(operands)
}

// function retypes f, each definition before its uses, and returns the pointers that lost a user.
func (r *retyper) function(f *ir.Function) (bypassed []ir.Value) {
	dom := f.Dominators()
	blocks := append([]*ir.Block(nil), dom.ReversePostorder()...)
	for b := range f.Blocks() {
		if !dom.Reachable(b) {
			blocks = append(blocks, b)
		}
	}
	for _, b := range blocks {
		for in := range b.WithDebugRecords() {
			for i, operand := range in.Operands() {
				if c, ok := operand.(*ir.Constant); ok && r.constant(c) != c {
					in.SetOperand(i, r.constant(c))
				}
			}
			if in.Op() == ir.Alloca {
				r.alloca(in)
			}
			if g, ok := asGEP(in); ok {
				if g, ok = r.address(ir.Before(in), g); ok {
					if g.operands[0] != in.Pointer() {
						bypassed = append(bypassed, in.Pointer())
					}
					in.SetSourceType(g.source)
					in.SetOperands(g.operands...)
					in.SetFlags(g.flags)
				}
			}
		}
	}
	return bypassed
}

func (r *retyper) alloca(in *ir.Instruction) {
	old, legal := in.SourceType(), r.types.of(in.SourceType())
	if old == legal {
		return
	}
	in.SetSourceType(legal)
	in.SetAlign(alignmentAfter(in.Align(), old, legal))
	if in.Name() != "" {
		in.SetName(in.Name() + r.types.suffix)
	}
	r.pass.Count("Number of allocas retyped")
}
