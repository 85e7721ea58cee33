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

// A Cost is a count in some [Kind], or invalid: the target cannot compile the
// operation. Compare costs with the usual operators, by which an invalid cost is
// greater than any other, but combine them with [Cost.Plus] and [Cost.Times].
//
// Test for an invalid cost with [Cost.IsValid], not with ==. Like LLVM's, it goes
// on counting its valid parts, which decides whether opt prints four costs as one.
type Cost uint64

// The well-known costs.
const (
	Free      Cost = 0 // folded away by the code generator
	Basic     Cost = 1 // an addition
	Expensive Cost = 4 // a division

	// Invalid is the least invalid cost.
	Invalid Cost = 1 << 63

	// maxCount is where sums and products saturate.
	maxCount = Invalid - 1
)

// IsValid reports whether c is a number.
func (c Cost) IsValid() bool { return c < Invalid }

// Plus returns the sum of c and others.
func (c Cost) Plus(others ...Cost) Cost {
	for _, other := range others {
		c = min(c&maxCount+other&maxCount, maxCount) | (c|other)&Invalid
	}
	return c
}

// Times returns the product of c and n.
func (c Cost) Times(n Cost) Cost {
	high, low := bits.Mul64(uint64(c&maxCount), uint64(n&maxCount))
	if high != 0 {
		low = math.MaxUint64
	}
	return min(Cost(low), maxCount) | (c|n)&Invalid
}

// String returns c in decimal, or "Invalid".
func (c Cost) String() string {
	if !c.IsValid() {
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
