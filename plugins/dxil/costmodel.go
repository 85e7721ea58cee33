package dxil

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// costModel is stated, not measured: DXIL is compiled again by each GPU's driver.
var costModel = sdk.CostModel{
	Name: "dxil",
	Doc:  "a GPU thread with scalar units, on which a vector costs its lanes",
	For:  func(tti.Subtarget) tti.Provider { return scalarUnits{} },
}

// scalarUnits prices a scalar as the generic model does, and a vector as the scalars that it will be split into.
type scalarUnits struct{ tti.Generic }

// byLanes prices q as one operation for each lane of t, or with scalar if t is no vector.
func byLanes(c tti.Context, q *tti.Query, t *ir.Type, scalar func(tti.Context, *tti.Query) tti.Cost) tti.Cost {
	if t.IsVector() {
		return c.PerLane(q, t)
	}
	return scalar(c, q)
}

// Arithmetic rules out integers of over 64 bits, which DXIL lacks, and takes 64-bit ones as two halves.
func (u scalarUnits) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	if q.Type.IsVector() {
		return c.PerLane(q, q.Type)
	}
	cost := u.Generic.Arithmetic(c, q)
	switch {
	case !q.Type.IsInt() || q.Type.Width() <= 32:
		return cost
	case q.Type.Width() <= 64:
		return cost.Times(2)
	}
	return tti.Invalid
}

func (u scalarUnits) Compare(c tti.Context, q *tti.Query) tti.Cost {
	return byLanes(c, q, q.Type, u.Generic.Compare)
}

func (u scalarUnits) Select(c tti.Context, q *tti.Query) tti.Cost {
	return byLanes(c, q, q.Type, u.Generic.Select)
}

// Cast takes a bitcast that regroups lanes as one operation for each lane of the side that has more.
func (u scalarUnits) Cast(c tti.Context, q *tti.Query) tti.Cost {
	if from, to := lanesOf(q.Operands[0].Type), lanesOf(q.Type); from != to {
		return max(from, to)
	}
	return byLanes(c, q, q.Type, u.Generic.Cast)
}

func (u scalarUnits) Memory(c tti.Context, q *tti.Query) tti.Cost {
	if q.Op == ir.Store {
		return byLanes(c, q, q.Operands[0].Type, u.Generic.Memory)
	}
	return byLanes(c, q, q.Type, u.Generic.Memory)
}

func (u scalarUnits) Address(c tti.Context, q *tti.Query) tti.Cost {
	return byLanes(c, q, q.Type, u.Generic.Address)
}

// Element is free, since it only names a scalar, unless the lane is chosen at run time. Then each takes a compare and a select.
func (scalarUnits) Element(_ tti.Context, q *tti.Query) tti.Cost {
	if q.Op == ir.ExtractValue || q.Op == ir.InsertValue {
		return tti.Free
	}
	vector, index := q.Operands[0].Type, q.Operands[len(q.Operands)-1]
	if index.Origin.IsConstant() && !vector.IsScalable() {
		return tti.Free
	}
	return lanesOf(vector).Times(2)
}

// Shuffle is free, since it only renames scalars.
func (scalarUnits) Shuffle(_ tti.Context, q *tti.Query) tti.Cost {
	return lanesOf(q.Type).Times(tti.Free)
}

// Intrinsic counts the lanes of the longest vector that goes in or comes out, which also suits a reduction or a dot product.
func (u scalarUnits) Intrinsic(c tti.Context, q *tti.Query) tti.Cost {
	lanes := lanesOf(q.Type)
	for _, operand := range q.Operands {
		lanes = max(lanes, lanesOf(operand.Type))
	}
	return u.Generic.Intrinsic(c, q).Times(lanes)
}

// ControlFlow counts a phi of vectors once for each lane.
func (u scalarUnits) ControlFlow(c tti.Context, q *tti.Query) tti.Cost {
	return byLanes(c, q, q.Type, u.Generic.ControlFlow)
}

// lanesOf returns the number of scalars that t is split into. A scalable vector cannot be.
func lanesOf(t *ir.Type) tti.Cost {
	switch {
	case !t.IsVector():
		return 1
	case t.IsScalable():
		return tti.Invalid
	}
	return tti.Cost(t.Len())
}
