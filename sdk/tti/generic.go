package tti

import (
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// Generic is the model of a machine about which only the data layout is known,
// as opt has for a module without a target. Nearly everything is [Basic], on vectors too.
type Generic struct{}

var _ Provider = Generic{}

const (
	floatLatency Cost = 3
	loadLatency  Cost = 4
)

// Arithmetic implements [Provider]: division is expensive, and floating point has a longer latency.
func (Generic) Arithmetic(c Context, q *Query) Cost {
	switch q.Op {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.FDiv, ir.FRem:
		return Expensive
	case ir.FAdd, ir.FSub, ir.FMul, ir.FNeg:
		if c.Kind == Latency {
			return floatLatency
		}
	}
	return Basic
}

// Compare implements [Provider].
func (Generic) Compare(Context, *Query) Cost { return Basic }

// Select implements [Provider].
func (Generic) Select(Context, *Query) Cost { return Basic }

// Cast implements [Provider]: a cast is free if it only renames a register of a native width.
func (Generic) Cast(c Context, q *Query) Cost {
	from, to := q.Operands[0].Type, q.Type
	free := false
	switch q.Op {
	case ir.IntToPtr:
		width := from.Scalar().Width()
		free = c.Layout.IsNativeWidth(width) && width <= c.Layout.PointerWidth(to.Scalar().AddrSpace())
	case ir.PtrToInt, ir.PtrToAddr:
		width := to.Scalar().Width()
		free = c.Layout.IsNativeWidth(width) && width >= c.Layout.PointerWidth(from.Scalar().AddrSpace())
	case ir.BitCast:
		free = from == to
	case ir.Trunc:
		width, fixed := c.Layout.SizeInBits(to).Fixed()
		free = fixed && c.Layout.IsNativeWidth(int(width))
	}
	return freeIf(free)
}

// Memory implements [Provider]: a load has a longer latency, and a static alloca is part of the frame.
func (Generic) Memory(c Context, q *Query) Cost {
	if q.Op == ir.Load && c.Kind == Latency {
		return loadLatency
	}
	return freeIf(q.Hints&StaticAlloca != 0)
}

// Address implements [Provider]: an access can add two registers, and no more.
func (Generic) Address(_ Context, q *Query) Cost {
	a := q.Address
	return freeIf(!a.Complex && !a.Global && a.Offset == 0 && (a.Scale == 0 || a.Scale == 1))
}

// Element implements [Provider]: an aggregate's fields are in registers of their own.
func (Generic) Element(c Context, q *Query) Cost {
	return freeIf(q.Op == ir.ExtractValue || q.Op == ir.InsertValue && c.Kind == Throughput)
}

// Shuffle implements [Provider]: one that moves no lane is free.
func (Generic) Shuffle(_ Context, q *Query) Cost {
	source := q.Operands[0].Type
	lanes := int(source.Len())
	_, extracts := q.Mask.Extracts(lanes)
	switch fixed := source.IsFixedVector(); {
	case q.Mask.IsPoison() || fixed && q.Mask.IsIdentity(lanes):
		return Free
	case len(q.Mask) >= lanes || fixed && extracts:
		return Basic
	}
	return 2 * Basic // the lanes are moved, and then the vector is cut
}

// Call implements [Provider]: one instruction for each argument, and one for the call.
func (Generic) Call(_ Context, q *Query) Cost {
	if q.Hints&InlineCall != 0 {
		return Basic
	}
	return Cost(len(q.Operands) + 1)
}

// Intrinsic implements [Provider]: those that only inform the optimizer are free.
func (Generic) Intrinsic(_ Context, q *Query) Cost {
	switch strings.TrimPrefix(q.Intrinsic, "llvm.") {
	case "assume", "sideeffect", "pseudoprobe", "arithmetic.fence", "is.constant", "objectsize", "ssa.copy",
		"annotation", "ptr.annotation", "var.annotation", "allow.runtime.check", "allow.ubsan.check",
		"lifetime.start", "lifetime.end", "invariant.start", "invariant.end",
		"launder.invariant.group", "strip.invariant.group", "threadlocal.address",
		"experimental.noalias.scope.decl", "experimental.widenable.condition",
		"experimental.gc.result", "experimental.gc.relocate",
		"coro.alloc", "coro.begin", "coro.begin.custom.abi", "coro.free", "coro.end", "coro.frame",
		"coro.size", "coro.align", "coro.suspend", "coro.subfn.addr":
		return Free
	}
	return Basic
}

// ControlFlow implements [Provider]: a phi emits no code, though it takes up a register.
func (Generic) ControlFlow(c Context, q *Query) Cost {
	return freeIf(q.Op == ir.Phi && c.Kind != Throughput)
}

// Immediate implements [Provider]: any constant fits in its instruction.
func (Generic) Immediate(Context, *Query, int) Cost { return Free }

func freeIf(free bool) Cost {
	if free {
		return Free
	}
	return Basic
}
