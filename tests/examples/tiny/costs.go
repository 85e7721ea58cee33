package main

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

var costModel = sdk.CostModel{
	Name: "tiny",
	Doc:  "a 32-bit core with no divider; +fast-mul gives it a one-cycle multiplier",
	For: func(subtarget tti.Subtarget) tti.Provider {
		for _, feature := range slices.Backward(strings.Split(subtarget.Features, ",")) { // the last one wins
			if feature == "+fast-mul" {
				return costs{multiply: tti.Basic}
			} else if feature == "-fast-mul" {
				break
			}
		}
		return costs{multiply: 16}
	},
}

const (
	divideCycles tti.Cost = 120 // in the runtime's routine
	callSize     tti.Cost = 3
)

// costs says how Tiny differs from the generic machine, which answers for the rest.
type costs struct {
	tti.Generic
	multiply tti.Cost // in cycles
}

func (p costs) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	if q.Type.IsVector() {
		return c.PerLane(q.Scalar(), q.Type)
	} else if q.Type.Kind() != ir.IntType {
		return p.Generic.Arithmetic(c, q)
	}
	words := tti.Cost((q.Type.Width() + 31) / 32)
	switch _, divides := routines[q.Op]; {
	case divides && c.Kind == tti.CodeSize:
		return callSize
	case divides:
		return divideCycles.Times(words)
	case q.Op == ir.Mul && c.Kind != tti.CodeSize:
		return p.multiply.Times(words).Times(words)
	}
	return words
}
