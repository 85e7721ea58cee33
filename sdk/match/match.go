// Package match finds shapes of IR, so that a peephole reads like the rule it implements:
//
//	var x ir.Value
//	doubleNot := match.Not(match.Not(match.Any(&x)))
//	for in := range f.Instructions() {
//		if doubleNot(in) {
//			in.ReplaceAllUsesWith(x)
//		}
//	}
//
// A pattern stores what it finds through the pointers it was given, so build it
// inside the pass's Run, which is called from several goroutines. What it stores
// means something only if the whole pattern matched.
package match

import (
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A Pattern reports whether a value has some shape. Any such function can be used as one.
type Pattern func(ir.Value) bool

// Any matches a value of x's type, and stores it unless x is nil. With an
// [ir.Value] that is every value; with an [*ir.Constant], every constant.
func Any[V ir.Value](x *V) Pattern {
	return func(v ir.Value) bool {
		found, ok := v.(V)
		if ok && x != nil {
			*x = found
		}
		return ok
	}
}

// Anything matches every value.
func Anything(ir.Value) bool { return true }

// Same matches the value that x holds by then, such as one that an earlier [Any] stored.
func Same(x *ir.Value) Pattern { return func(v ir.Value) bool { return v == *x } }

// OneOf matches what any of the patterns does. It tries them in order.
func OneOf(patterns ...Pattern) Pattern {
	return func(v ir.Value) bool {
		return slices.ContainsFunc(patterns, func(p Pattern) bool { return p(v) })
	}
}

// Int matches an integer constant or a splat of one, and stores its value.
func Int(n *apint.Int) Pattern {
	return IntIf(func(found apint.Int) bool {
		*n = found
		return true
	})
}

// IntIf matches an integer constant or a splat of one that passes a test, such as [apint.Int.IsPowerOfTwo].
func IntIf(test func(apint.Int) bool) Pattern {
	return func(v ir.Value) bool {
		n, ok := ir.AsInt(v)
		return ok && test(n)
	}
}

// Zero matches the integer 0, or a splat of it.
func Zero(v ir.Value) bool { return IntIf(apint.Int.IsZero)(v) }

// One matches the integer 1, or a splat of it.
func One(v ir.Value) bool { return IntIf(apint.Int.IsOne)(v) }

// AllOnes matches the integer -1, or a splat of it.
func AllOnes(v ir.Value) bool { return IntIf(apint.Int.IsAllOnes)(v) }

// Op matches an instruction whose operands match the patterns, one each. It
// tries those of a commutative operation in both orders.
func Op(op ir.Opcode, operands ...Pattern) Pattern {
	return func(v ir.Value) bool {
		in := ir.AsOp(v, op)
		if in == nil || in.NumOperands() != len(operands) {
			return false
		}
		return each(operands, in.Operands()) || op.IsCommutative() && operands[0](in.Operand(1)) && operands[1](in.Operand(0))
	}
}

func each(patterns []Pattern, values []ir.Value) bool {
	return slices.EqualFunc(patterns, values, func(p Pattern, v ir.Value) bool { return p(v) })
}

// Not matches an xor of x with all ones.
func Not(x Pattern) Pattern { return Op(ir.Xor, x, AllOnes) }

// Neg matches a subtraction of x from zero.
func Neg(x Pattern) Pattern { return Op(ir.Sub, Zero, x) }

// Cmp matches a comparison that means "x p y", whichever way round it is written.
func Cmp(p ir.Predicate, x, y Pattern) Pattern {
	return func(v ir.Value) bool {
		in, ok := v.(*ir.Instruction)
		if !ok || in.Op() != ir.ICmp && in.Op() != ir.FCmp {
			return false
		}
		left, right := in.Operand(0), in.Operand(1)
		return in.Predicate() == p && x(left) && y(right) || in.Predicate().Swapped() == p && x(right) && y(left)
	}
}

// Intrinsic matches a call of an intrinsic, named without its type suffixes, as in "llvm.smax".
func Intrinsic(name string, args ...Pattern) Pattern {
	return func(v ir.Value) bool {
		in := ir.AsOp(v, ir.Call)
		return in != nil && in.IntrinsicName() == name && each(args, in.Args())
	}
}

// As matches the instructions that p does, and stores the one it finds.
func (p Pattern) As(in **ir.Instruction) Pattern {
	store := Any(in)
	return func(v ir.Value) bool { return p(v) && store(v) }
}

// With matches the instructions that p does, if they have all of the flags.
func (p Pattern) With(flags ir.Flags) Pattern {
	return p.where(func(in *ir.Instruction) bool { return in.Flags()&flags == flags })
}

// OneUse matches the instructions that p does, if they have exactly one use.
func (p Pattern) OneUse() Pattern { return p.where((*ir.Instruction).HasOneUse) }

func (p Pattern) where(test func(*ir.Instruction) bool) Pattern {
	return func(v ir.Value) bool {
		in, ok := v.(*ir.Instruction)
		return ok && p(in) && test(in)
	}
}
