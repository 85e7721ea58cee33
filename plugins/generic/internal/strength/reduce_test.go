package strength

import (
	"math/rand/v2"
	"testing"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
)

var forms = []struct {
	op    ir.Opcode
	flags ir.Flags
}{
	{ir.Mul, 0}, {ir.Mul, ir.NSW}, {ir.Mul, ir.NUW}, {ir.UDiv, 0}, {ir.UDiv, ir.Exact},
	{ir.SDiv, 0}, {ir.SDiv, ir.Exact}, {ir.URem, 0}, {ir.SRem, 0},
}

// keepsPromises reports whether in, given these operands, gives neither poison nor undefined behaviour.
func keepsPromises(in *ir.Instruction, x, y apint.Int) bool {
	var unsigned, signed, inexact bool
	switch bits := int(y.Uint64()); in.Op() {
	case ir.Mul:
		_, unsigned = x.UMulOverflow(y)
		_, signed = x.SMulOverflow(y)
	case ir.Shl:
		_, unsigned = x.UShlOverflow(bits)
		_, signed = x.SShlOverflow(bits)
	case ir.LShr, ir.AShr:
		inexact = x.TrailingZeros() < bits
	case ir.UDiv:
		inexact = !x.URem(y).IsZero()
	case ir.SDiv, ir.SRem:
		if x.IsMinSigned() && y.IsAllOnes() {
			return false
		}
		inexact = !x.SRem(y).IsZero()
	}
	poison := unsigned && in.Has(ir.NUW) || signed && in.Has(ir.NSW) || inexact && in.Has(ir.Exact)
	return !poison
}

// evaluate runs straight-line code on an argument, and returns nil if a step breaks a promise.
func evaluate(steps []*ir.Instruction, result ir.Value, arg apint.Int) ir.Value {
	values := make([]ir.Value, 32)
	valueOf := func(v ir.Value) ir.Value {
		switch v := v.(type) {
		case *ir.Argument:
			return ir.ConstBits(v.Type(), arg)
		case *ir.Instruction:
			return values[v.ID()]
		}
		return v
	}
	for _, step := range steps {
		x := valueOf(step.Operand(0))
		switch op := step.Op(); {
		case op == ir.Freeze:
			values[step.ID()] = x
		case op.IsCast():
			values[step.ID()] = fold.Cast(op, x, step.Type())
		case op == ir.ICmp:
			values[step.ID()] = fold.Compare(step.Predicate(), x, step.Operand(1))
		default:
			y := valueOf(step.Operand(1))
			if !keepsPromises(step, x.(*ir.Constant).Bits(), y.(*ir.Constant).Bits()) {
				return nil
			}
			values[step.ID()] = fold.Binary(op, x, y)
		}
	}
	return valueOf(result)
}

// check compares each form by c with its sequence, on the given arguments.
func check(t *testing.T, m *ir.Module, c apint.Int, args []apint.Int) {
	t.Helper()
	typ := m.Int(c.Width())
	g := m.Declare("f"+typ.String(), ir.FunctionOf(typ, []*ir.Type{typ}, false), nil)
	for _, form := range forms {
		f := g.Define()
		in := f.NewInstruction(form.op, typ, f.Args()[0], ir.ConstBits(typ, c)).With(form.flags)
		x, constant, _ := operands(in)
		s := reduce(in, x, constant, 4)
		if s == nil {
			if form.op != ir.Mul && !c.IsZero() && c.Width() <= maxMultiplyHigh {
				t.Errorf("no sequence for %s %s i%d by %s", form.op, form.flags, c.Width(), c)
			}
			continue
		}
		for _, arg := range args {
			if want := evaluate([]*ir.Instruction{in}, in, arg); want != nil && evaluate(s.steps, s.result, arg) != want {
				t.Fatalf("%s %s i%d %s, %s: got %v, want %v", form.op, form.flags, c.Width(), arg, c, evaluate(s.steps, s.result, arg), want)
			}
		}
		f.Discard()
	}
}

func TestEveryNarrowOperation(t *testing.T) {
	m := ir.NewModule()
	for _, width := range []int{1, 2, 3, 8} {
		all := make([]apint.Int, 1<<width)
		for i := range all {
			all[i] = apint.New(width, uint64(i))
		}
		for _, c := range all {
			check(t, m, c, all)
		}
	}
}

func TestWideOperations(t *testing.T) {
	m, rng := ir.NewModule(), rand.New(rand.NewPCG(1, 2))
	for _, width := range []int{16, 17, 32, 64, 128} {
		one := apint.One(width)
		random := func() apint.Int {
			if rng.IntN(3) == 0 {
				return apint.OneBit(width, rng.IntN(width)).Add(apint.FromInt64(width, rng.Int64N(3)-1))
			}
			return apint.FromInt64(width, int64(rng.Uint64())>>rng.IntN(64))
		}
		for range 150 {
			c := random()
			args := []apint.Int{apint.MinSigned(width), apint.MaxSigned(width), apint.AllOnes(width), apint.Zero(width)}
			for _, near := range args[:3] {
				if !c.IsZero() { // rounding goes wrong first at the largest multiples
					for _, multiple := range []apint.Int{near.Sub(near.URem(c)), near.Sub(near.SRem(c))} {
						args = append(args, multiple.Sub(one), multiple, multiple.Add(one))
					}
				}
			}
			check(t, m, c, append(args, random(), random(), random().Mul(c)))
		}
	}
}
