package dxil

import "github.com/passhost/passhost/sdk/ir"

// This file reads the arithmetic that computes an index: its bounds, its factors and its summands.

const (
	maxDepth = 6       // of the expressions that are read
	maxKnown = 1 << 28 // greater bounds and factors say nothing of use, and their products might overflow
)

// An interval holds the signed values from lo to hi. The zero interval is unknown.
type interval struct {
	lo, hi int64
	known  bool
}

// between returns an interval of values of the integer type t: unknown, if t would wrap.
func between(lo, hi int64, t *ir.Type) interval {
	limit := min(int64(1)<<min(t.Width()-1, 62), maxKnown)
	if lo < -limit || hi >= limit {
		return interval{}
	}
	return interval{lo, hi, true}
}

func (v interval) isNatural() bool { return v.known && v.lo >= 0 }

// within narrows v to the indices of an array of the given length. That of a flexible array, 0, says nothing.
func (v interval) within(length uint64) interval {
	last := int64(length) - 1
	switch {
	case length == 0 || length > maxKnown || v.known && (v.lo > last || v.hi < 0):
		return v
	case v.known:
		return interval{max(v.lo, 0), min(v.hi, last), true}
	}
	return interval{0, last, true}
}

// scaling recognizes x*factor, for a small positive factor.
func scaling(in *ir.Instruction) (x ir.Value, factor int64, ok bool) {
	if in.Op() != ir.Mul && in.Op() != ir.Shl {
		return nil, 0, false
	}
	x = in.Operand(0)
	factor, ok = literal(in.Operand(1))
	if !ok && in.Op() == ir.Mul {
		factor, ok = literal(x)
		x = in.Operand(1)
	}
	if ok && in.Op() == ir.Shl {
		ok = factor >= 0 && factor < int64(min(in.Type().Width()-1, 32))
		factor = 1 << max(factor, 0)
	}
	return x, factor, ok && factor > 0 && factor < maxKnown
}

func isSum(in *ir.Instruction) bool {
	return in.Op() == ir.Add || in.Op() == ir.Or && in.Has(ir.Disjoint)
}

// A counter is a phi that starts at a literal and grows by a fixed step on each trip round a loop.
type counter struct {
	phi, next   *ir.Instruction
	latch       *ir.Block
	start, step int64
}

func asCounter(phi *ir.Instruction) (counter, bool) {
	if phi.NumIncoming() != 2 {
		return counter{}, false
	}
	for i := range 2 {
		start, ok := literal(phi.IncomingValue(1 - i))
		if next := ir.AsOp(phi.IncomingValue(i), ir.Add); ok && next != nil && next.Operand(0) == phi {
			step, _ := literal(next.Operand(1))
			return counter{phi, next, phi.IncomingBlock(i), start, step}, 0 <= start && start < maxKnown && 0 < step && step < maxKnown
		}
	}
	return counter{}, false
}

// bounds reads the test at the end of the loop.
func (c counter) bounds() interval {
	branch := c.latch.Terminator()
	if !branch.IsCondBr() || branch.Succ(0) == branch.Succ(1) {
		return interval{}
	}
	test := ir.AsOp(branch.Condition(), ir.ICmp)
	if test == nil || test.Operand(0) != c.next {
		return interval{}
	}
	goesOn := test.Predicate()
	if branch.Succ(0) != c.phi.Block() {
		goesOn = goesOn.Inverse()
	}
	limit, ok := literal(test.Operand(1))
	stops := goesOn == ir.ULT || goesOn == ir.SLT || goesOn == ir.NE && (limit-c.start)%c.step == 0
	if !ok || !stops || limit <= c.start || limit >= maxKnown || !between(0, limit+c.step, c.phi.Type()).known {
		return interval{}
	}
	return interval{c.start, limit - 1 - (limit-1-c.start)%c.step, true}
}

func (c counter) factor() int64 {
	if c.start%c.step == 0 && (c.next.Has(ir.NSW) || c.bounds().known) {
		return c.step
	}
	return powerOfTwoIn(c.start | c.step)
}

func boundsOf(v ir.Value, depth int) interval {
	if n, ok := literal(v); ok {
		return between(n, n, v.Type())
	}
	in, ok := v.(*ir.Instruction)
	if !ok || depth == 0 {
		return interval{}
	}
	t := in.Type()
	operand := func(i int) interval { return boundsOf(in.Operand(i), depth-1) }
	if x, factor, ok := scaling(in); ok {
		if x := boundsOf(x, depth-1); x.known {
			return between(x.lo*factor, x.hi*factor, t)
		}
	}
	switch op := in.Op(); {
	case op == ir.And && operand(1).isNatural():
		return between(0, operand(1).hi, t)
	case op == ir.URem && operand(1).isNatural():
		return between(0, max(operand(1).hi-1, 0), t)
	case op == ir.ZExt && in.Operand(0).Type().IsBool():
		return between(0, 1, t)
	case op == ir.SExt, op == ir.Trunc, op == ir.ZExt:
		if x := operand(0); x.known && (op != ir.ZExt || x.lo >= 0) {
			return between(x.lo, x.hi, t)
		}
	case op == ir.Phi:
		if c, ok := asCounter(in); ok {
			return c.bounds()
		}
	case op == ir.Select:
		if x, y := operand(1), operand(2); x.known && y.known {
			return between(min(x.lo, y.lo), max(x.hi, y.hi), t)
		}
	case isSum(in):
		if x, y := operand(0), operand(1); x.known && y.known {
			return between(x.lo+y.lo, x.hi+y.hi, t)
		}
	}
	return interval{}
}

// factorOf returns a number that divides v.
func factorOf(v ir.Value, depth int) int64 {
	if n, ok := literal(v); ok && n != 0 && -maxKnown < n && n < maxKnown {
		return max(n, -n)
	}
	in, ok := v.(*ir.Instruction)
	if !ok || depth == 0 {
		return 1
	}
	operand := func(i int) int64 { return factorOf(in.Operand(i), depth-1) }
	factor := int64(1)
	if x, scale, ok := scaling(in); ok {
		factor = scale * factorOf(x, depth-1)
		if in.Type().Width() < 32 && !cannotWrap(in) {
			factor = powerOfTwoIn(factor)
		}
	}
	switch op := in.Op(); {
	case op == ir.Mul && factor == 1, op == ir.Trunc, op == ir.ZExt:
		factor = powerOfTwoIn(operand(in.NumOperands() - 1))
	case op == ir.SExt:
		factor = operand(0)
	case op == ir.And:
		factor = max(powerOfTwoIn(operand(0)), powerOfTwoIn(operand(1)))
	case op == ir.Add, op == ir.Sub, op == ir.Or:
		factor = min(powerOfTwoIn(operand(0)), powerOfTwoIn(operand(1)))
	case op == ir.Phi:
		if c, ok := asCounter(in); ok {
			factor = c.factor()
		}
	case op == ir.Select:
		factor = min(powerOfTwoIn(operand(1)), powerOfTwoIn(operand(2)))
	}
	if !between(0, factor, v.Type()).known {
		return 1
	}
	return factor
}

// powerOfTwoIn returns the part of a factor that survives wrapping.
func powerOfTwoIn(factor int64) int64 { return factor & -factor }

func cannotWrap(in *ir.Instruction) bool {
	return in.Has(ir.NSW) || in.Has(ir.Disjoint) || boundsOf(in, maxDepth).known
}

// splitIndex takes an index apart into its summands, so that 16*row + 4*lane steps by rows and by lanes.
func splitIndex(sum *linear, index ir.Value, stride int64) { addSummands(sum, index, stride, maxDepth) }

func addSummands(sum *linear, v ir.Value, stride int64, depth int) {
	if n, ok := literal(v); ok {
		sum.bytes += n * stride
		return
	}
	in, ok := v.(*ir.Instruction)
	if !ok || depth == 0 || stride >= maxKnown {
		wholeIndex(sum, v, stride)
		return
	}
	x, factor, scales := scaling(in)
	switch {
	case scales && cannotWrap(in):
		addSummands(sum, x, stride*factor, depth-1)
	case isSum(in) && (cannotWrap(in) || isNudge(in)):
		addSummands(sum, in.Operand(0), stride, depth-1)
		addSummands(sum, in.Operand(1), stride, depth-1)
	case in.Op() == ir.SExt, in.Op() == ir.ZExt && (in.Has(ir.NNeg) || boundsOf(in.Operand(0), maxDepth).isNatural()):
		addSummands(sum, in.Operand(0), stride, depth-1)
	default:
		divisor, bounds := factorOf(v, maxDepth), boundsOf(v, maxDepth)
		sum.terms = append(sum.terms, term{v, divisor, stride * divisor, interval{bounds.lo / divisor, bounds.hi / divisor, bounds.known}})
	}
}

// isNudge reports whether a sum adds something small. If that wrapped, the index would be far outside any object.
func isNudge(sum *ir.Instruction) bool {
	return sum.Type().Width() >= 32 && (boundsOf(sum.Operand(0), maxDepth).known || boundsOf(sum.Operand(1), maxDepth).known)
}
