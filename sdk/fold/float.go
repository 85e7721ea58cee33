package fold

import (
	"math"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// Only float and double are computed, and only where IEEE 754 leaves one answer:
// targets differ in the NaNs they make, and a function may flush subnormals to zero.

// asFloat returns the value of a float or double constant, or of a splat of one, unless it is subnormal.
func asFloat(v ir.Value) (float64, bool) {
	c, ok := v.(*ir.Constant)
	if !ok {
		return 0, false
	}
	if c = c.SplatValue(); c == nil || c.Kind() != ir.FloatConst {
		return 0, false
	}
	value := math.Float64frombits(c.Bits().Uint64())
	if c.Type().Kind() == ir.FloatType {
		value = float64(math.Float32frombits(uint32(c.Bits().Uint64())))
	}
	return value, isComputable(c.Type(), value)
}

// isComputable reports whether t is float or double, and value is not subnormal in it.
func isComputable(t *ir.Type, value float64) bool {
	var leastNormal float64
	switch t.Scalar().Kind() {
	case ir.FloatType:
		leastNormal = 0x1p-126
	case ir.DoubleType:
		leastNormal = 0x1p-1022
	default:
		return false
	}
	return value == 0 || math.IsNaN(value) || math.Abs(value) >= leastNormal
}

// rounded returns value as a constant of type t, or nil if targets may disagree on it.
func rounded(t *ir.Type, value float64) ir.Value {
	if math.IsNaN(value) || !isComputable(t, value) {
		return nil
	}
	return ir.ConstFloat(t, value)
}

// floatBinary computes in double. That has more than twice a float's precision, so rounding again does no harm.
func floatBinary(op ir.Opcode, x, y ir.Value) ir.Value {
	left, leftOK := asFloat(x)
	right, rightOK := asFloat(y)
	if !leftOK || !rightOK {
		return nil
	}
	switch op {
	case ir.FAdd:
		return rounded(x.Type(), left+right)
	case ir.FSub:
		return rounded(x.Type(), left-right)
	case ir.FMul:
		return rounded(x.Type(), left*right)
	case ir.FDiv:
		return rounded(x.Type(), left/right)
	case ir.FRem:
		return rounded(x.Type(), math.Mod(left, right))
	}
	return nil
}

func floatIdentity(op ir.Opcode, x, y ir.Value) ir.Value {
	switch right, ok := asFloat(y); {
	case !ok:
	case right == 1 && (op == ir.FMul || op == ir.FDiv):
		return x
	case right == 0 && (op == ir.FAdd && math.Signbit(right) || op == ir.FSub && !math.Signbit(right)):
		return x // the other zero would turn -0.0 into 0.0
	}
	return nil
}

func negate(x ir.Value) ir.Value {
	if inner := ir.AsOp(x, ir.FNeg); inner != nil {
		return inner.Operand(0)
	}
	if isPoison(x) || isUndef(x) {
		return x
	}
	if t := x.Type(); isKind(x, ir.FloatConst) && t.Kind() != ir.PPCFP128Type {
		return ir.ConstBits(t, x.(*ir.Constant).Bits().Xor(apint.MinSigned(t.Width())))
	}
	return lanewise(x.Type(), func(lanes []ir.Value) ir.Value { return negate(lanes[0]) }, x)
}

func floatCompare(p ir.Predicate, x, y ir.Value) ir.Value {
	left, leftOK := asFloat(x)
	right, rightOK := asFloat(y)
	// A predicate is the set of outcomes that it accepts.
	possible := ir.FTrue
	switch {
	case math.IsNaN(left) && leftOK, math.IsNaN(right) && rightOK:
		possible = ir.FUNO
	case leftOK && rightOK && left < right:
		possible = ir.FOLT
	case leftOK && rightOK && left > right:
		possible = ir.FOGT
	case leftOK && rightOK:
		possible = ir.FOEQ
	case x == y:
		possible = ir.FUEQ
	}
	if accepted := p & possible; accepted == 0 || accepted == possible {
		return verdict(x, accepted != 0)
	}
	return nil
}
