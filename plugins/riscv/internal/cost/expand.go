package cost

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// libcallCost is the time that a call to the runtime is taken to need.
const libcallCost tti.Cost = 10

// isOperation reports whether the code generator has an operation for an intrinsic, which it may have to call the runtime for.
func isOperation(name string) bool {
	switch name {
	case "sqrt", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos", "sincospi",
		"exp", "exp2", "exp10", "log", "log2", "log10", "pow", "ldexp", "modf", "fabs", "copysign", "canonicalize",
		"minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum", "fma", "fmuladd",
		"floor", "ceil", "trunc", "rint", "nearbyint", "round", "roundeven", "lrint", "llrint", "lround", "llround",
		"abs", "smin", "smax", "umin", "umax", "scmp", "ucmp", "fshl", "fshr", "smul.fix", "umul.fix",
		"sadd.sat", "ssub.sat", "uadd.sat", "usub.sat", "fptosi.sat", "fptoui.sat",
		"ctpop", "ctlz", "cttz", "bswap", "bitreverse":
		return true
	}
	return strings.HasSuffix(name, ".with.overflow")
}

// loweredIntrinsic prices an intrinsic by how it is lowered: as an instruction, as other operations, lane by lane, or as a call.
func (p pricer) loweredIntrinsic(c call) tti.Cost {
	if exponent := c.operand(1).Int; c.name == "powi" && exponent.Width() > 0 && exponent.IsInt64() {
		return p.power(c.result, exponent.Int64())
	}
	if !isOperation(c.name) {
		return p.unknownIntrinsic(c)
	}
	parts, legal := p.legalize(c.result)
	how := p.lower(strings.Replace(c.name, "fmuladd", "fma", 1), legal)
	switch {
	case how.isInstruction() && parts == 1:
		return tti.Basic
	case how.isInstruction() || how == custom:
		return parts.Times(2)
	}
	if cost, ok := p.expansion(c); ok {
		return cost
	}
	switch {
	case c.result.scalable:
		return tti.Invalid
	case c.result.isVector():
		return p.scalarize(c, c.result.lanes)
	case c.name == "ctpop":
		return tti.Expensive
	case p.context.Kind == tti.CodeSize:
		return tti.Basic
	}
	return libcallCost
}

// unknownIntrinsic takes an intrinsic to be one instruction for each lane.
func (p pricer) unknownIntrinsic(c call) tti.Cost {
	lanes := 0
	for _, t := range slices.Concat(c.args, []valueType{c.result}) {
		if t.scalable {
			return tti.Invalid
		}
		lanes = max(lanes, t.lanes)
	}
	if lanes <= 1 {
		return tti.Basic
	}
	return p.scalarize(c, lanes)
}

// scalarize prices a call on vectors as one call for each lane.
func (p pricer) scalarize(c call, lanes int) tti.Cost {
	total := p.pack(c.result)
	for _, t := range c.others {
		total = total.Plus(p.pack(t))
	}
	lane := call{name: c.name, result: c.result.scalar(), flags: c.flags}
	for i, t := range c.args {
		lane.args = append(lane.args, t.scalar())
		if operand := c.operand(i); c.result.lanes <= 1 || !operand.Origin.IsConstant() && operand.Repeats == 0 {
			total = total.Plus(p.unpack(t))
		}
	}
	return total.Plus(p.intrinsic(lane).Times(tti.Cost(lanes)))
}

// power prices llvm.powi with a constant exponent, by repeated squaring.
func (p pricer) power(t valueType, exponent int64) tti.Cost {
	magnitude := uint64(max(exponent, -exponent))
	total := p.arithmetic(ir.FMul, t).Times(tti.Cost(max(0, bits.Len64(magnitude)+bits.OnesCount64(magnitude)-2)))
	if exponent < 0 {
		total = total.Plus(p.arithmetic(ir.FDiv, t))
	}
	return total
}

// expansion prices the intrinsics that can be written as other operations on whole vectors.
func (p pricer) expansion(c call) (tti.Cost, bool) {
	t := c.result
	do := func(ops ...ir.Opcode) tti.Cost {
		total := tti.Free
		for _, op := range ops {
			total = total.Plus(p.arithmetic(op, t))
		}
		return total
	}
	test := func() tti.Cost { return p.compare(ir.SGT, t) }
	choose := func() tti.Cost { return p.choose(t, t.isVector()) }
	checked := func() tti.Cost {
		return p.intrinsic(typedCall(strings.TrimSuffix(c.name, "sat")+"with.overflow", t, t, t))
	}
	switch c.name {
	case "fmuladd":
		return do(ir.FMul, ir.FAdd), true
	case "smin", "smax", "umin", "umax":
		return test().Plus(choose()), true
	case "abs":
		return test().Plus(choose(), do(ir.Sub)), true
	case "uadd.with.overflow", "usub.with.overflow":
		return do(ir.Add).Plus(test()), true
	case "sadd.with.overflow", "ssub.with.overflow":
		return do(ir.Add).Plus(test(), test(), p.arithmetic(ir.Xor, t.of(i1))), true
	case "umul.with.overflow":
		return p.wideProduct(ir.ZExt, t).Plus(p.arithmetic(ir.LShr, t.ofInt(2*t.bits)), test()), true
	case "smul.with.overflow":
		return p.wideProduct(ir.SExt, t).Plus(p.arithmetic(ir.LShr, t.ofInt(2*t.bits)), do(ir.AShr), test()), true
	case "umul.fix":
		return p.wideProduct(ir.ZExt, t).Plus(do(ir.LShr, ir.Shl, ir.Or)), true
	case "smul.fix":
		return p.wideProduct(ir.SExt, t).Plus(do(ir.LShr, ir.Shl, ir.Or)), true
	case "uadd.sat", "usub.sat":
		return checked().Plus(choose()), true
	case "sadd.sat", "ssub.sat":
		return checked().Plus(test(), choose(), choose()), true
	case "scmp", "ucmp":
		return p.compare(ir.SGT, c.arg(0)).Plus(p.cast(ir.ZExt, t, t.of(i1))).Times(2).Plus(do(ir.Sub)), true
	case "fshl", "fshr":
		return p.funnelShift(c), true
	case "fptosi.sat", "fptoui.sat":
		from := c.arg(0)
		total := p.intrinsic(typedCall("minnum", from, from, from)).Times(2).Plus(p.cast(ir.FPToSI, t, from))
		if c.name == "fptosi.sat" {
			total = total.Plus(p.compare(ir.FUNO, from), choose())
		}
		return total, true
	}
	return 0, false
}

// wideProduct prices a multiplication at twice the width of t, with both halves of the result taken.
func (p pricer) wideProduct(extend ir.Opcode, t valueType) tti.Cost {
	wide := t.ofInt(2 * t.bits)
	return p.cast(extend, wide, t).Plus(p.cast(ir.Trunc, t, wide)).Times(2).Plus(p.arithmetic(ir.Mul, wide))
}

// funnelShift prices (x << z) | (y >> (width - z)).
func (p pricer) funnelShift(c call) tti.Cost {
	t, amount := c.result, c.operand(2)
	total := p.arithmetic(ir.Or, t).Plus(p.arithmetic(ir.Sub, t),
		p.arithmetic(ir.Shl, t, c.operand(0), amount), p.arithmetic(ir.LShr, t, c.operand(1), amount))
	if !amount.Info.IsConstant() { // it is taken modulo the width
		modulo := ir.URem
		if isPowerOf2(t.bits) {
			modulo = ir.And
		}
		total = total.Plus(p.arithmetic(modulo, t))
	}
	if c.operand(1).Repeats != 1 { // unless it rotates, a shift by zero is a special case
		total = total.Plus(p.compare(ir.EQ, t), p.choose(t, t.isVector()))
	}
	return total
}
