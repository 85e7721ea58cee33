package fold

import (
	"math/rand/v2"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

const width = 3

// poison also stands for the result of undefined behaviour: anything may replace either.
const poison = -1

func signed(n int) int { return n << (64 - width) >> (64 - width) }

// evaluate is a reference interpreter that shares no arithmetic with the package.
func evaluate(v ir.Value, args [2]int) int {
	switch v := v.(type) {
	case *ir.Argument:
		return args[v.Index()]
	case *ir.Constant:
		if v.Kind() == ir.PoisonConst {
			return poison
		}
		return int(v.Bits().Uint64())
	}
	in := v.(*ir.Instruction)
	x := evaluate(in.Operand(0), args)
	switch {
	case x == poison, in.Op() == ir.ZExt:
		return x
	case in.Op() == ir.Select:
		return evaluate(in.Operand(2-x), args)
	}
	y := evaluate(in.Operand(1), args)
	switch {
	case y == poison:
		return poison
	case in.Op() == ir.ICmp:
		return compare(in.Predicate(), x, y)
	}
	if result, ok := compute(in.Op(), x, y); ok {
		return result & (1<<width - 1)
	}
	return poison
}

func compare(p ir.Predicate, x, y int) int {
	if p.IsSigned() {
		x, y = signed(x), signed(y)
	}
	if []bool{x == y, x != y, x > y, x >= y, x < y, x <= y}[p.WithSign(false)-ir.EQ] {
		return 1
	}
	return 0
}

func compute(op ir.Opcode, x, y int) (int, bool) {
	sx, sy := signed(x), signed(y)
	divides := y != 0
	signedDivides := divides && signed(sx/sy) == sx/sy
	if !divides {
		sy = 1
	}
	switch op {
	case ir.UDiv:
		return x / max(y, 1), divides
	case ir.URem:
		return x % max(y, 1), divides
	case ir.SDiv:
		return sx / sy, signedDivides
	case ir.SRem:
		return sx % sy, signedDivides
	case ir.Shl:
		return x << y, y < width
	case ir.LShr:
		return x >> y, y < width
	case ir.AShr:
		return sx >> y, y < width
	}
	return []int{ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.And: x & y, ir.Or: x | y, ir.Xor: x ^ y}[op], true
}

var binaryOps = []ir.Opcode{
	ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem, ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.Xor,
}

type generator struct {
	*rand.Rand
	*ir.Builder
	args []*ir.Argument
}

func (g generator) integer(depth int) ir.Value {
	t := g.args[0].Type()
	switch choice := g.IntN(8); {
	case depth == 0 && choice < 5:
		return g.args[choice%2]
	case depth == 0:
		return ir.ConstInt(t, g.Int64())
	case choice == 0:
		return g.Cast(ir.ZExt, g.condition(depth-1), t)
	case choice == 1:
		return g.Select(g.condition(depth-1), g.integer(0), g.integer(0))
	}
	return g.Binary(binaryOps[g.IntN(len(binaryOps))], g.integer(g.IntN(depth)), g.integer(g.IntN(depth)))
}

func (g generator) condition(depth int) ir.Value {
	return g.Cmp(ir.EQ+ir.Predicate(g.IntN(10)), g.integer(depth), g.integer(0))
}

// Whatever an integer expression is folded to must equal it for all arguments, unless it is poison.
func TestIntegerFoldsRefine(t *testing.T) {
	m := ir.NewModule()
	f := m.AddGlobal(ir.GlobalFunction, "f", ir.FunctionOf(m.Void(), []*ir.Type{m.Int(width), m.Int(width)}, false), 0).Define()
	defer f.Discard()
	g := generator{rand.New(rand.NewPCG(1, 2)), ir.AtEnd(f.AddBlock("")), f.Args()}
	for range 15000 {
		g.integer(2)
	}
	folds := 0
	for in := range f.Instructions() {
		simpler := Instruction(in, f.Dominators())
		if simpler == nil {
			continue
		}
		folds++
		for n := range 1 << (2 * width) {
			args := [2]int{n >> width, n & (1<<width - 1)}
			if want := evaluate(in, args); simpler.Type() != in.Type() || want != poison && evaluate(simpler, args) != want {
				t.Fatalf("%v, of %v, is folded to %v, which is wrong for %v", in, in.Operands(), simpler, args)
			}
		}
	}
	if folds < 5000 {
		t.Errorf("only %d instructions were folded", folds)
	}
}
