package tti

import (
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// An OperandValueKind says how the lanes of an operand relate to each other.
type OperandValueKind uint8

// The kinds of operand. The values are part of the protocol.
const (
	AnyValue           OperandValueKind = iota // nothing is known
	UniformValue                               // every lane is the same
	UniformConstant                            // a number, or a splat of one
	NonUniformConstant                         // constant lane by lane
)

// OperandValueProperties is what holds for every lane of a constant operand.
type OperandValueProperties uint8

// The properties of an operand. The values are part of the protocol.
const (
	NoProperties OperandValueProperties = iota
	PowerOf2
	NegatedPowerOf2
)

// OperandValueInfo is what a cost may depend on in an operand's value. The zero value knows nothing.
type OperandValueInfo struct {
	Kind       OperandValueKind
	Properties OperandValueProperties
}

// IsConstant reports whether every lane is a constant.
func (i OperandValueInfo) IsConstant() bool {
	return i.Kind == UniformConstant || i.Kind == NonUniformConstant
}

// IsUniform reports whether every lane is the same.
func (i OperandValueInfo) IsUniform() bool {
	return i.Kind == UniformConstant || i.Kind == UniformValue
}

// IsPowerOf2 reports whether every lane is a power of two.
func (i OperandValueInfo) IsPowerOf2() bool { return i.Properties == PowerOf2 }

// IsNegatedPowerOf2 reports whether every lane is the negation of a power of two.
func (i OperandValueInfo) IsNegatedPowerOf2() bool { return i.Properties == NegatedPowerOf2 }

// NoProps returns i without its properties.
func (i OperandValueInfo) NoProps() OperandValueInfo { return OperandValueInfo{Kind: i.Kind} }

// MergeWith describes a value that may be either i's or other's.
func (i OperandValueInfo) MergeWith(other OperandValueInfo) OperandValueInfo {
	var merged OperandValueInfo
	if i.IsConstant() && other.IsConstant() {
		merged.Kind = NonUniformConstant
	}
	if i.Properties == other.Properties {
		merged.Properties = i.Properties
	}
	return merged
}

// CommonOperandInfo describes a value that may be either x or y.
func CommonOperandInfo(x, y ir.Value) OperandValueInfo {
	if x == y {
		return OperandInfo(x)
	}
	return OperandInfo(x).MergeWith(OperandInfo(y))
}

// OperandInfo classifies any operand. An undef or poison lane counts as a
// constant that differs from the other lanes and has no property.
func OperandInfo(v ir.Value) OperandValueInfo {
	if c, ok := v.(*ir.Constant); ok {
		return constantInfo(c)
	}
	shuffle := ir.AsOp(v, ir.ShuffleVector)
	if shuffle == nil {
		return OperandValueInfo{}
	}
	mask, lanes := shuffle.Mask(), shuffle.Operand(0).Type().Len()
	if lane := broadcastScalar(shuffle, mask); lane != nil {
		if info, ok := laneInfo(lane); ok {
			return info
		}
	}
	if uint64(len(mask)) == lanes && Mask(mask).IsBroadcast(int(lanes)) {
		return OperandValueInfo{Kind: UniformValue}
	}
	return OperandValueInfo{}
}

// broadcastScalar returns the scalar that a shuffle of an insertelement copies to every lane, or nil.
func broadcastScalar(shuffle *ir.Instruction, mask []int) ir.Value {
	insert := ir.AsOp(shuffle.Operand(0), ir.InsertElement)
	if insert == nil || slices.ContainsFunc(mask, func(lane int) bool { return lane > 0 }) {
		return nil
	}
	if index, ok := ir.AsInt(insert.Operand(2)); !ok || !index.IsZero() {
		return nil
	}
	return insert.Operand(1)
}

// laneInfo classifies a splat of lane, if lane is sure to be the same wherever it is used.
func laneInfo(lane ir.Value) (OperandValueInfo, bool) {
	switch lane := lane.(type) {
	case *ir.Argument:
		return OperandValueInfo{Kind: UniformValue}, true
	case *ir.Constant:
		if lane.Global() != nil {
			return OperandValueInfo{Kind: UniformValue}, true
		}
		return OperandValueInfo{UniformConstant, properties(lane)}, true
	}
	return OperandValueInfo{}, false
}

func constantInfo(c *ir.Constant) OperandValueInfo {
	switch {
	case c.Kind() == ir.IntConst || c.Kind() == ir.FloatConst:
		return OperandValueInfo{UniformConstant, properties(c)}
	case !c.Type().IsVector() || c.IsUndefOrPoison() || c.Kind() == ir.ExprConst:
		return OperandValueInfo{}
	case c.Kind() != ir.AggregateConst:
		info, _ := laneInfo(c.SplatValue())
		return info
	}
	powers, negated := true, true
	for _, lane := range c.Operands() {
		if lane.Kind() != ir.IntConst {
			return OperandValueInfo{Kind: NonUniformConstant}
		}
		powers = powers && lane.Bits().IsPowerOfTwo()
		negated = negated && isNegatedPowerOf2(lane.Bits())
	}
	return OperandValueInfo{NonUniformConstant, chooseProperty(powers, negated)}
}

func properties(c *ir.Constant) OperandValueProperties {
	if c.Kind() != ir.IntConst {
		return NoProperties
	}
	return chooseProperty(c.Bits().IsPowerOfTwo(), isNegatedPowerOf2(c.Bits()))
}

// chooseProperty settles the minimum signed value, which has both properties, as a power of two.
func chooseProperty(power, negated bool) OperandValueProperties {
	switch {
	case power:
		return PowerOf2
	case negated:
		return NegatedPowerOf2
	}
	return NoProperties
}

func isNegatedPowerOf2(x apint.Int) bool { return x.IsNegative() && x.Neg().IsPowerOfTwo() }
