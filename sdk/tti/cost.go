// Package tti is target transform info: how a target tells every pass what instructions cost.
//
// The asker and the target are in different processes, so a question is plain
// data. [Describe] reduces an instruction to a [Query], which is also how a pass
// asks about code that it has not built yet. A [Provider] answers for one
// [Subtarget]. It embeds [Generic] and overrides the families that it knows:
//
//	type slowMultiplier struct{ tti.Generic }
//
//	func (p slowMultiplier) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
//		if q.Op == ir.Mul && c.Kind != tti.CodeSize {
//			return 12
//		}
//		return p.Generic.Arithmetic(c, q)
//	}
package tti

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// A Kind is the unit that a cost is measured in. The values are part of the protocol.
type Kind uint8

// The kinds of cost.
const (
	Throughput     Kind = iota // reciprocal throughput
	Latency                    // cycles until the result is ready
	CodeSize                   // instructions
	SizeAndLatency             // a blend of size and latency

	// NumKinds is the number of kinds: `for kind := range tti.NumKinds` visits each.
	NumKinds
)

var kindNames = [NumKinds]string{"throughput", "latency", "code-size", "size-latency"}

// String returns the name of k as -cost-kind spells it.
func (k Kind) String() string { return kindNames[k] }

// LookupKind returns the kind that a name such as "code-size" spells.
func LookupKind(name string) (Kind, bool) {
	i := slices.Index(kindNames[:], name)
	return Kind(max(i, 0)), i >= 0
}

// A Cost is a count in some [Kind], or [Invalid]. Compare costs with the usual
// operators, but combine them with [Cost.Plus] and [Cost.Times], which keep Invalid.
type Cost uint64

// The well-known costs.
const (
	Free      Cost = 0 // folded away by the code generator
	Basic     Cost = 1 // an addition
	Expensive Cost = 4 // a division

	// Invalid is the cost of what the target cannot compile. It is greater than any other.
	Invalid Cost = math.MaxUint64

	// maxCost is where sums and products saturate.
	maxCost Cost = math.MaxInt64
)

// IsValid reports whether c is a number.
func (c Cost) IsValid() bool { return c != Invalid }

// Plus returns the sum of c and others.
func (c Cost) Plus(others ...Cost) Cost {
	for _, other := range others {
		if c == Invalid || other == Invalid {
			return Invalid
		}
		c = min(c+other, maxCost)
	}
	return c
}

// Times returns the product of c and n.
func (c Cost) Times(n Cost) Cost {
	if c == Invalid || n == Invalid {
		return Invalid
	}
	high, low := bits.Mul64(uint64(c), uint64(n))
	if high != 0 {
		return maxCost
	}
	return min(Cost(low), maxCost)
}

// String returns c in decimal, or "Invalid".
func (c Cost) String() string {
	if c == Invalid {
		return "Invalid"
	}
	return strconv.FormatUint(uint64(c), 10)
}

// Costs holds one cost of each [Kind].
type Costs [NumKinds]Cost

// Plus returns the sum of c and other in each kind.
func (c Costs) Plus(other Costs) Costs {
	for kind := range c {
		c[kind] = c[kind].Plus(other[kind])
	}
	return c
}
