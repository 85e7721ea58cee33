package tti

import "github.com/passhost/passhost/sdk/ir"

// A Provider prices operations for one [Subtarget], with one method for each
// family. Embed [Generic] to inherit those that you have nothing to say about.
// The methods may be called from several goroutines, and must not change the query.
type Provider interface {
	// Arithmetic prices fneg and the binary operators.
	Arithmetic(c Context, q *Query) Cost
	// Compare prices icmp and fcmp.
	Compare(c Context, q *Query) Cost
	// Select prices a select. One that spells a logical and or or goes to Arithmetic instead.
	Select(c Context, q *Query) Cost
	// Cast prices conversions.
	Cast(c Context, q *Query) Cost
	// Memory prices load, store, alloca and the atomic operations.
	Memory(c Context, q *Query) Cost
	// Address prices a getelementptr.
	Address(c Context, q *Query) Cost
	// Element prices the insertion and extraction of lanes and fields.
	Element(c Context, q *Query) Cost
	// Shuffle prices a shufflevector.
	Shuffle(c Context, q *Query) Cost
	// Call prices a call, invoke or callbr of anything but an intrinsic.
	Call(c Context, q *Query) Cost
	// Intrinsic prices a call to an intrinsic.
	Intrinsic(c Context, q *Query) Cost
	// ControlFlow prices terminators, phis, exception handling and any opcode of no other family.
	ControlFlow(c Context, q *Query) Cost
	// Immediate prices having the integer constant q.Operands[operand] in the operation q.
	Immediate(c Context, q *Query, operand int) Cost
}

// A Context is the setting of one question. A model prices the parts of an
// operation with [Context.Cost], which reaches the outermost provider: so an
// override also counts in whatever the embedded model expands to.
type Context struct {
	Provider Provider
	Layout   *ir.DataLayout
	Kind     Kind
}

// As returns c for another kind of cost.
func (c Context) As(kind Kind) Context {
	c.Kind = kind
	return c
}

// Costs returns the cost of q in every kind.
func (c Context) Costs(q *Query) Costs {
	var costs Costs
	for kind := range NumKinds {
		costs[kind] = c.As(kind).Cost(q)
	}
	return costs
}

// Cost hands q to the provider's method for its family.
func (c Context) Cost(q *Query) Cost {
	p := c.Provider
	switch {
	case q.Immediate > 0:
		return p.Immediate(c, q, q.Immediate-1)
	case q.Op.IsBinary() || q.Op == ir.FNeg:
		return p.Arithmetic(c, q)
	case q.Op.IsCast():
		return p.Cast(c, q)
	case q.Op.IsCall() && q.Intrinsic != "":
		return p.Intrinsic(c, q)
	case q.Op.IsCall():
		return p.Call(c, q)
	case q.Op == ir.Freeze || q.Op.IsDebug():
		return Free
	}
	switch q.Op {
	case ir.ICmp, ir.FCmp:
		return p.Compare(c, q)
	case ir.Select:
		if logical := asLogical(q); logical != nil {
			return p.Arithmetic(c, logical)
		}
		return p.Select(c, q)
	case ir.Load, ir.Store, ir.Alloca, ir.Fence, ir.CmpXchg, ir.AtomicRMW:
		return p.Memory(c, q)
	case ir.GetElementPtr:
		return p.Address(c, q)
	case ir.ExtractElement, ir.InsertElement, ir.ExtractValue, ir.InsertValue:
		return p.Element(c, q)
	case ir.ShuffleVector:
		return p.Shuffle(c, q)
	}
	return p.ControlFlow(c, q)
}

// asLogical returns the and of `select x, y, false` or the or of `select x, true, y`, and otherwise nil.
func asLogical(q *Query) *Query {
	cond, then, otherwise := q.Operands[0], q.Operands[1], q.Operands[2]
	switch {
	case cond.Type != q.Type:
		return nil
	case otherwise.Int.Width() == 1 && otherwise.Int.IsZero():
		return NewQuery(ir.And, q.Type, cond, then)
	case then.Int.Width() == 1 && then.Int.IsOne():
		return NewQuery(ir.Or, q.Type, cond, otherwise)
	}
	return nil
}

// PerLane returns the cost of doing q once for each lane of the vector type t, which is [Invalid] if t is scalable.
func (c Context) PerLane(q *Query, t *ir.Type) Cost {
	if t.IsScalable() {
		return Invalid
	}
	return c.Cost(q.Scalar()).Times(Cost(t.Len()))
}
