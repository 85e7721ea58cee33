package cost

import (
	"cmp"
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// A call is a use of an intrinsic.
type call struct {
	name     string      // without "llvm."
	result   valueType   // of a struct, its first field
	others   []valueType // the other fields
	args     []valueType
	operands []tti.Operand // nil in an expansion, where only the types are known
	flags    ir.Flags
	align    uint64
}

func typedCall(name string, result valueType, args ...valueType) call {
	return call{name: name, result: result, args: args}
}

// operand returns what is known of argument i.
func (c call) operand(i int) tti.Operand {
	if i < len(c.operands) {
		return c.operands[i]
	}
	return tti.Operand{}
}

// arg returns the type of argument i, which a query made by hand may lack.
func (c call) arg(i int) valueType {
	if i < len(c.args) {
		return c.args[i]
	}
	return c.result
}

// Intrinsic implements [tti.Provider].
func (m *Model) Intrinsic(c tti.Context, q *tti.Query) tti.Cost {
	if m.Generic.Intrinsic(c, q) == tti.Free {
		return tti.Free
	}
	if strings.HasPrefix(q.Intrinsic, "llvm.riscv.") {
		return tti.Basic
	}
	p := m.pricer(c)
	use := call{
		name: strings.TrimPrefix(q.Intrinsic, "llvm."), result: p.typeOf(q.Type),
		operands: q.Operands, flags: q.Flags, align: q.Align,
	}
	if q.Type.IsStruct() {
		for i, field := range q.Type.Fields() {
			if i == 0 {
				use.result = p.typeOf(field)
			} else {
				use.others = append(use.others, p.typeOf(field))
			}
		}
	}
	for _, operand := range q.Operands {
		use.args = append(use.args, p.typeOf(operand.Type))
	}
	if name, ok := strings.CutPrefix(use.name, "vp."); ok {
		return p.predicated(name, use, q.Predicate)
	}
	return p.intrinsic(use)
}

func (p pricer) intrinsic(c call) tti.Cost {
	if name, ok := strings.CutPrefix(c.name, "vector.reduce."); ok {
		return p.reduce(name, c.arg(max(0, len(c.args)-1)), c.flags)
	}
	if cost, ok := p.memoryIntrinsic(c); ok {
		return cost
	}
	if cost, ok := p.laneIntrinsic(c); ok {
		return cost
	}
	price := p.scalarIntrinsic
	if _, legal := p.legalize(c.result); legal.isVector() && p.elen > 0 {
		price = p.vectorIntrinsic
	}
	if cost, ok := price(c); ok {
		return cost
	}
	return p.loweredIntrinsic(c)
}

// predicated prices llvm.vp.NAME as its plain counterpart: any vector instruction takes a mask and a length.
func (p pricer) predicated(name string, c call, predicate ir.Predicate) tti.Cost {
	op, isOpcode := ir.LookupOpcode(name)
	switch {
	case name == "select" || name == "merge":
		return p.choose(c.result, true, c.operand(0), c.operand(1))
	case name == "gather":
		return p.indexed(maskedAccess{data: c.result, align: c.align, variableMask: c.operand(1).Origin.IsConstant()})
	case name == "scatter":
		return p.indexed(maskedAccess{data: c.arg(0), store: true, align: c.align, variableMask: c.operand(2).Origin.IsConstant()})
	case name == "load.ff":
		if !p.onLanes(maskedAccess{data: c.result, align: c.align}) {
			return tti.Invalid
		}
		return p.load(c.result)
	case name == "cttz.elts":
		return p.unknownIntrinsic(c)
	case op == ir.Load:
		return p.load(c.result)
	case op == ir.Store:
		return p.store(c.arg(0))
	case op == ir.ICmp || op == ir.FCmp:
		return p.compare(predicate, c.arg(0))
	case isOpcode && op.IsCast():
		return p.cast(op, c.result, c.arg(0))
	case isOpcode:
		return p.arithmetic(op, c.result)
	case name == "ctpop" || name == "ctlz" || name == "cttz": // LLVM does not count on Zvbb for these
		if parts, legal := p.legalize(c.result); legal.isVector() && sequenceLength(name, legal) > 0 {
			return parts.Times(tti.Cost(sequenceLength(name, legal)))
		}
	case name == "fshl" || name == "fshr":
		if parts, legal := p.legalize(c.result); parts.IsValid() && legal.isVector() && !legal.isMask() {
			return parts.Times(7) // three shifts, an or, and three instructions for the amounts
		}
	case name == "roundtozero":
		name = "trunc"
	case strings.HasPrefix(name, "reduce."):
		name = "vector." + name
	}
	plain := max(0, len(c.args)-2)
	c.name, c.args, c.operands = name, c.args[:plain], c.operands[:plain]
	return p.intrinsic(c)
}

// memoryIntrinsic prices the intrinsics that access memory.
func (p pricer) memoryIntrinsic(c call) (tti.Cost, bool) {
	variable := func(i int) bool { return !c.operand(i).Origin.IsConstant() }
	load := maskedAccess{data: c.result, align: c.align, variableMask: variable(1)}
	store := maskedAccess{data: c.arg(0), align: c.align, variableMask: variable(2), store: true}
	switch c.name {
	case "memcpy", "experimental.memset.pattern":
		return tti.Expensive, true
	case "masked.load":
		load.align = load.data.naturalAlign()
		return p.contiguous(load), true
	case "masked.store":
		store.align = store.data.naturalAlign()
		return p.contiguous(store), true
	case "masked.gather":
		return p.indexed(load), true
	case "masked.scatter":
		return p.indexed(store), true
	case "masked.expandload":
		return p.compressed(load), true
	case "masked.compressstore":
		return p.compressed(store), true
	case "experimental.vp.strided.load":
		load.align, load.variableMask = cmp.Or(c.align, load.data.naturalAlign()), variable(2) || variable(3)
		return p.strided(load), true
	case "experimental.vp.strided.store":
		store.align, store.variableMask = cmp.Or(c.align, store.data.naturalAlign()), variable(3) || variable(4)
		return p.strided(store), true
	}
	return 0, false
}

func (t valueType) naturalAlign() uint64 { return uint64(ceilDiv(t.bits, 8)) }

// laneIntrinsic prices the intrinsics that move or count lanes.
func (p pricer) laneIntrinsic(c call) (tti.Cost, bool) {
	t := c.result
	switch c.name {
	case "vector.reverse", "experimental.vp.reverse":
		return p.reverse(t), true
	case "vector.splice.left", "vector.splice.right", "experimental.vp.splice":
		return p.shuffle(shuffle{shape: splice, source: t}), true
	case "vector.extract":
		if t.scalable {
			return tti.Basic, true
		}
		start, _ := c.operand(1).Index()
		return p.shuffle(shuffle{shape: extractRun, source: c.arg(0), run: t, start: start}), true
	case "vector.insert":
		if c.arg(1).scalable {
			return tti.Basic, true
		}
		return p.shuffle(shuffle{shape: insertRun, source: t, into: t}), true
	case "stepvector":
		if p.elen == 0 {
			parts, _ := p.legalize(t)
			return parts, true
		}
		return p.eachPart(t, lanewise), true // vid for the first part, and vadd for each other
	case "get.active.lane.mask":
		counters := t.of(c.arg(0))
		if p.elen == 0 {
			return p.loweredIntrinsic(typedCall("uadd.sat", counters)).Plus(p.compare(ir.ULT, counters)), true
		}
		return p.eachPart(counters, lanewise, lanewise), true // vsaddu, vmsltu
	case "experimental.cttz.elts":
		return p.firstLane(c), true
	}
	return 0, false
}

// firstLane prices llvm.experimental.cttz.elts.
func (p pricer) firstLane(c call) tti.Cost {
	t, zeroIsPoison := c.arg(0), c.operand(1).Int.IsOne()
	if t.isMask() && p.isLegal(t) {
		if zeroIsPoison {
			return p.vectorCost(t, single)
		}
		return p.vectorCost(t, single).Plus(tti.Basic, p.choose(c.result, false)) // vfirst gives -1 for none
	}
	// Each lane that is set gets its distance from the end, and the greatest is found.
	most := t.lanes
	if t.scalable {
		most *= p.maxVScale
	}
	width := c.result.bits
	if most > 0 {
		if zeroIsPoison {
			most--
		}
		width = min(width, ceilLog2(most+1))
	}
	counters := t.ofInt(max(8, 1<<ceilLog2(max(1, width))))
	return p.intrinsic(typedCall("stepvector", counters)).Plus(
		p.arithmetic(ir.Sub, counters), p.cast(ir.SExt, counters, t), p.arithmetic(ir.And, counters),
		p.reduce("umax", counters, 0), p.arithmetic(ir.Sub, counters.scalar()))
}

// scalarIntrinsic prices the intrinsics whose result is in scalar registers, if they have a sequence of their own.
func (p pricer) scalarIntrinsic(c call) (tti.Cost, bool) {
	const roundCost = 8 // a test of the magnitude, two conversions, and the sign put back
	t := c.result
	parts, legal := p.legalize(t)
	switch c.name {
	case "floor", "ceil", "trunc", "rint", "round", "roundeven":
		return parts.Times(roundCost), !legal.isVector() && p.lower("ceil", legal) == custom
	case "smin", "smax", "umin", "umax":
		return parts, !legal.isVector() && p.has(zbb)
	case "ctlz", "cttz":
		return tti.Basic, !t.isVector() && p.has(zbb) && c.operands != nil
	case "fshl", "fshr":
		rotates := c.operand(1).Repeats == 1 && !t.isVector() && (t.bits == 32 || t.bits == p.xlen)
		return tti.Basic, rotates && p.has(zbb|zbkb)
	case "fptosi.sat", "fptoui.sat":
		return p.saturatingConversion(c), t.isVector()
	}
	return 0, false
}

// vectorIntrinsic prices the intrinsics whose result is in vector registers, if they have a sequence of their own.
func (p pricer) vectorIntrinsic(c call) (tti.Cost, bool) {
	t := c.result
	parts, legal := p.legalize(t)
	switch c.name {
	case "smin", "smax", "umin", "umax", "sadd.sat", "ssub.sat", "uadd.sat", "usub.sat", "fma", "fmuladd":
		return p.eachPart(t, lanewise), true
	case "abs":
		return p.eachPart(t, lanewise, lanewise), true // vrsub, vmax
	case "fabs":
		if p.convertOnly(legal) {
			return p.eachPart(t, lanewise).Plus(2), true // lui and addi make the operand of a vand
		}
		return p.eachPart(t, lanewise), true
	case "sqrt":
		return parts.Times(p.squareRoot(legal)), true
	case "lrint", "llrint", "lround", "llround":
		return p.roundToInteger(t, c.arg(0)), true
	case "fptosi.sat", "fptoui.sat":
		return p.saturatingConversion(c), true
	case "ctpop", "ctlz", "cttz":
		if p.has(zvbb) {
			return p.eachPart(t, lanewise), true
		}
	}
	length := sequenceLength(c.name, legal)
	return parts.Times(tti.Cost(length)), length > 0
}

func (p pricer) squareRoot(legal valueType) tti.Cost {
	if !p.convertOnly(legal) {
		return p.vectorCost(legal, lanewise)
	}
	if legal.scalable && legal.size() == maxLMUL*blockBits {
		return p.squareRoot(legal.withLanes(legal.lanes / 2)).Times(2)
	}
	return p.vectorCost(legal, lanewise, lanewise).Plus(p.vectorCost(legal.of(f32), lanewise))
}

// roundToInteger prices lrint and its like: one conversion, at the wider of the two types.
func (p pricer) roundToInteger(to, from valueType) tti.Cost {
	if from.bits > to.bits {
		return p.eachPart(from, lanewise)
	}
	return p.eachPart(to, lanewise)
}

// saturatingConversion prices fptosi.sat on vectors: vfcvt saturates, but a NaN must become zero.
func (p pricer) saturatingConversion(c call) tti.Cost {
	to, from := c.result, c.arg(0)
	toParts, _ := p.legalize(to)
	if fromParts, _ := p.legalize(from); !fromParts.IsValid() || !toParts.IsValid() {
		return tti.Invalid
	}
	return p.cast(ir.FPToSI, to, from).Plus(p.compare(ir.FUNO, from), p.choose(to, true))
}

// sequenceLength returns the instructions in the fixed sequence that computes an intrinsic on lanes like t's, or 0.
func sequenceLength(name string, t valueType) int {
	if !slices.Contains([]int{8, 16, 32, 64}, t.bits) || t.isFloat() && t.bits == 16 {
		return 0
	}
	steps := log2(t.bits)
	switch name {
	case "trunc", "rint":
		return 7 // lanes that may have a fraction are converted to integers and back, and get their sign again
	case "floor", "ceil", "round", "roundeven", "nearbyint":
		return sequenceLength("rint", t) + 2 // the rounding mode, or the flags, are swapped and restored
	case "bswap":
		return [...]int{0, 3, 12, 31}[steps-3] // a shift and an or for each byte, and masks for the inner ones
	case "bitreverse":
		// Nibbles, pairs and bits are swapped in three rounds. The masks of wider lanes take two instructions each.
		if t.bits == 8 {
			return 17
		}
		return sequenceLength("bswap", t) + 3*7
	case "ctpop":
		// Bits are summed within bytes; wider lanes need longer masks, and a multiplication to sum the bytes.
		if t.bits == 8 {
			return 12
		}
		return 15 + steps
	case "cttz":
		return sequenceLength("ctpop", t) + 4 // of ~x & (x-1)
	case "ctlz":
		// The top bit is smeared down and the result inverted. A shift by 32 needs its amount in a register.
		return sequenceLength("ctpop", t) + 2*steps + 1 + t.bits/64
	}
	return 0
}
