package scev

import (
	"errors"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
)

// An ExitTest is a branch that keeps a loop going while "IndVar Predicate Bound"
// holds, whichever way it was written. Provided that its conditions hold on
// entry, IndVar reaches the bound without wrapping.
type ExitTest struct {
	IndVar     ir.Value
	Recurrence *Recurrence  // of IndVar; its step is a constant
	Predicate  ir.Predicate // strict, and in the direction of the step
	Bound      *Expr
	Conditions []*Expr
	Count      *Expr // how many times the test passes before it fails

	promised bool // only nsw or nuw rules out a wrap in the last step
	modular  bool // the count is right even if the variable wraps
}

// ExitTest describes the branch that ends b, a block that runs once in every iteration of l, or says why it cannot.
// If signedOnly is set, it refuses an unsigned comparison.
func (a *Analysis) ExitTest(l *analysis.Loop, b *ir.Block, signedOnly bool) (*ExitTest, error) {
	t, err := a.parseExit(l, b.Terminator())
	if err != nil {
		return nil, err
	}
	facts, r := a.FactsAt(l.Header), t.Recurrence
	switch {
	case t.Predicate == ir.EQ:
		return nil, errors.New("the loop goes on only while two values are equal")
	case t.Predicate == ir.NE:
		a.orderEquality(t, facts, signedOnly)
	case t.Predicate.IsLess() != r.IsIncreasing():
		return nil, errors.New("the induction variable moves away from its bound")
	case signedOnly && t.Predicate.IsUnsigned():
		return nil, errors.New("the exit test is unsigned")
	default:
		a.boundOrder(t)
	}
	if t.Count == nil {
		t.Count = a.countOrder(t)
	}
	if r.Last != nil {
		t.Conditions = append(t.Conditions, a.AtMost(t.Count, r.Last))
	}
	var possible bool
	if t.Conditions, possible = facts.Open(t.Conditions); !possible {
		return nil, errors.New("the induction variable may wrap before it reaches its bound")
	}
	t.Count = facts.Simplify(t.Count)
	return t, nil
}

// parseExit returns the test as it is written, with the induction variable on the left and true for going on.
func (a *Analysis) parseExit(l *analysis.Loop, branch *ir.Instruction) (*ExitTest, error) {
	if !branch.IsCondBr() || l.Contains(branch.Succ(0)) == l.Contains(branch.Succ(1)) {
		return nil, errors.New("the loop does not end in a conditional exit")
	}
	test := ir.AsOp(branch.Condition(), ir.ICmp)
	if test == nil || !a.Describes(test.Operand(0).Type()) || test.Operand(0).Type().IsBool() {
		return nil, errors.New("the exit test is not a comparison of integers or addresses")
	}
	p, indVar, bound := test.Predicate(), test.Operand(0), test.Operand(1)
	if !l.Contains(branch.Succ(0)) {
		p = p.Inverse()
	}
	if a.Of(indVar).IsInvariant(l) {
		p, indVar, bound = p.Swapped(), bound, indVar
	}
	r := a.Recurrence(a.Of(indVar), l)
	switch {
	case !a.Of(bound).IsInvariant(l):
		return nil, errors.New("both sides of the exit test change in the loop")
	case r == nil || !r.HasConstantStep():
		return nil, errors.New("the exit test has no induction variable with a constant step")
	}
	return &ExitTest{IndVar: indVar, Recurrence: r, Predicate: p, Bound: a.Of(bound)}, nil
}

// toward returns the strict order in the direction of r.
func (r *Recurrence) toward(signed bool) ir.Predicate {
	if r.IsIncreasing() {
		return ir.ULT.WithSign(signed)
	}
	return ir.UGT.WithSign(signed)
}

// orderEquality turns ne into an order, for a variable that starts before its bound and lands on it.
func (a *Analysis) orderEquality(t *ExitTest, facts *Facts, signedOnly bool) {
	r := t.Recurrence
	before := func(signed bool) *Expr { return a.Compare(r.toward(signed).WithStrict(false), r.Start, t.Bound) }
	likely := func(signed bool) bool { return t.promisesNoWrap(signed) || facts.Proves(before(signed)) }
	signed := signedOnly || !likely(false) && likely(true)
	t.Predicate, t.Count = r.toward(signed), a.steps(r, r.Start, t.Bound)
	t.modular = r.Step.constant.Abs().IsOne() && r.Last == nil
	t.Conditions = []*Expr{before(signed), a.Compare(ir.EQ, a.Add(r.Start, a.Mul(t.Count, r.Step)), t.Bound)}
}

// boundOrder makes the order strict, and requires room past the bound for the last step.
func (a *Analysis) boundOrder(t *ExitTest) {
	r, p := t.Recurrence, t.Predicate
	lastSafe := a.Sub(a.Constant(r.extreme(p.IsSigned())), r.Step) // one more step does not wrap
	direction := int64(1)
	if !r.IsIncreasing() {
		direction = -1
	}
	switch {
	case !p.IsStrict():
		t.Conditions = []*Expr{a.Compare(p, t.Bound, lastSafe)}
		t.Predicate, t.Bound = p.WithStrict(true), a.Offset(t.Bound, direction)
	case !r.Step.constant.Abs().IsOne() && t.promisesNoWrap(p.IsSigned()):
		t.promised = true
	default:
		t.Conditions = []*Expr{a.Compare(p.WithStrict(false), t.Bound, a.Offset(lastSafe, direction))}
	}
}

func (a *Analysis) countOrder(t *ExitTest) *Expr {
	r := t.Recurrence
	if r.Step.constant.Abs().IsOne() {
		return a.distance(r, r.Start, a.Extremum(t.Predicate.Swapped(), r.Start, t.Bound))
	}
	return a.stepsToReach(r, t.Bound, a.Compare(t.Predicate, r.Start, t.Bound))
}

// promisesNoWrap reports whether the variable is a phi or its increment, and the increment has
// nsw or nuw. Were it to wrap, the test would branch on poison.
func (t *ExitTest) promisesNoWrap(signed bool) bool {
	l, increment := t.Recurrence.Loop, ir.AsOp(t.IndVar, ir.Add)
	phi := ir.AsOp(t.IndVar, ir.Phi)
	if increment != nil {
		phi = ir.AsOp(increment.Operand(0), ir.Phi)
	}
	if phi == nil || phi.Block() != l.Header {
		return false
	}
	_, back := phiValues(phi, l)
	next := ir.AsOp(back, ir.Add)
	if next == nil || next.Operand(0) != phi || increment != nil && increment != next {
		return false
	}
	return signed && next.Has(ir.NSW) || !signed && next.Has(ir.NUW) && t.Recurrence.IsIncreasing()
}

// keepsFromWrapping reports whether r is t's variable, or trails it by a step that does not wrap.
func (t *ExitTest) keepsFromWrapping(r *Recurrence, signed bool, facts *Facts) bool {
	a, tested := facts.a, t.Recurrence
	if r.Step != tested.Step {
		return false
	}
	bounded := t.Predicate.IsSigned() == signed
	if r.Start == tested.Start {
		return bounded && !t.promised
	}
	return a.Add(r.Start, r.Step) == tested.Start && bounded && facts.Proves(a.Compare(t.Predicate, r.Start, tested.Start))
}

// A Count is how many times a loop's back edges are taken: one less than its iterations.
type Count struct {
	Max   *Expr // unsigned; nil if no bound is known
	Exact bool  // the loop has no other way out

	tests []*ExitTest
}

// Count counts the iterations of l, by the exit tests that need no condition.
func (a *Analysis) Count(l *analysis.Loop) Count {
	count, asked := a.counts[l]
	if !asked {
		a.counts[l] = count // for the queries that counting makes
		a.nested(func() { count = a.countExits(l) })
		a.counts[l] = count
	}
	return count
}

func (a *Analysis) countExits(l *analysis.Loop) (count Count) {
	latch := l.Latch()
	if latch == nil {
		return count
	}
	count.Exact = true
	for from := range l.Exits() {
		var test *ExitTest
		if a.nest.LoopOf(from) == l && a.dom.Dominates(from, latch) && (count.Max == nil || count.Max.size < maxExprSize) {
			test, _ = a.ExitTest(l, from, false)
		}
		if test == nil || len(test.Conditions) > 0 && !test.modular {
			count.Exact = false
			continue
		}
		count.Max = a.Bound(ir.ULT, count.Max, test.Count)
		if len(test.Conditions) == 0 {
			count.tests = append(count.tests, test)
		}
	}
	count.Exact = count.Exact && count.Max != nil
	return count
}
