package verify_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
)

// newFunction starts "void @name(i32)", whose one block returns.
func newFunction(m *ir.Module, name string) (*ir.Function, *ir.Builder) {
	f := m.AddGlobal(ir.GlobalFunction, name, ir.FunctionOf(m.Void(), []*ir.Type{m.Int(32)}, false), 0).Define()
	return f, ir.Before(ir.AtEnd(f.AddBlock("")).Ret())
}

// TestMistakesOfPasses covers what cannot be written as text.
func TestMistakesOfPasses(t *testing.T) {
	for want, mistake := range map[string]func(m *ir.Module, b *ir.Builder, x ir.Value){
		"add cannot have 1 operands":     func(_ *ir.Module, b *ir.Builder, x ir.Value) { b.New(ir.Add, x.Type(), x) },
		"the second operand has type i1": func(m *ir.Module, b *ir.Builder, x ir.Value) { b.Binary(ir.Add, x, m.Bool(true)) },
		"an element of the constant": func(m *ir.Module, b *ir.Builder, x ir.Value) {
			b.Freeze(ir.Aggregate(ir.ArrayOf(1, x.Type()), []*ir.Constant{m.Bool(true)}))
		},
		"an operand is missing":      func(_ *ir.Module, b *ir.Builder, x ir.Value) { b.Binary(ir.Add, x, nil) },
		"unknown opcode":             func(_ *ir.Module, b *ir.Builder, x ir.Value) { b.New(250, x.Type()) },
		"xor cannot have the flags":  func(_ *ir.Module, b *ir.Builder, x ir.Value) { b.Not(x).With(ir.NSW) },
		"must be the last":           func(_ *ir.Module, b *ir.Builder, _ ir.Value) { b.Unreachable() },
		"must end in a terminator":   func(_ *ir.Module, b *ir.Builder, _ ir.Value) { b.Block().Function().AddBlock("empty") },
		"missing or needless source": func(m *ir.Module, b *ir.Builder, x ir.Value) { b.New(ir.Alloca, m.Pointer(0), x) },
		"belongs to another module":  func(_ *ir.Module, b *ir.Builder, _ ir.Value) { b.Freeze(ir.NewModule().Bool(true)) },
		"an instruction that is not in the function": func(_ *ir.Module, b *ir.Builder, x ir.Value) {
			erased := b.Not(x)
			b.Not(erased)
			erased.Erase()
		},
		"a block that is not in the function": func(_ *ir.Module, b *ir.Builder, _ ir.Value) {
			f := b.Block().Function()
			ir.AtEnd(f.AddBlock("")).Br(f.NewBlock("nowhere"))
		},
		"an argument of another function": func(m *ir.Module, b *ir.Builder, _ ir.Value) {
			other, _ := newFunction(m, "other")
			b.Not(other.Args()[0])
		},
		"@gone is not in the module": func(m *ir.Module, b *ir.Builder, x ir.Value) {
			g := m.AddGlobal(ir.GlobalVariable, "gone", x.Type(), 0)
			b.Store(x, g.Addr(), 4)
			m.RemoveGlobals(func(other *ir.Global) bool { return other == g })
		},
		"a DILocation cannot have 0 references": func(m *ir.Module, b *ir.Builder, x ir.Value) {
			b.Not(x).SetLoc(m.Node(ir.DILocation, nil, nil))
		},
	} {
		m := ir.NewModule()
		f, b := newFunction(m, "f")
		mistake(m, b, f.Args()[0])
		for range 2 { // the first run must not mark anything faulty as verified
			if err := verify.Function(f); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestModuleLocatesFirstFault(t *testing.T) {
	m := ir.NewModule()
	for i := range 100 {
		f, b := newFunction(m, "f")
		x := f.Args()[0]
		switch {
		case i == 3:
			b.Not(x).SetLoc(m.Tuple()) // only debug information, so it comes last
		case i >= 40:
			b.Binary(ir.Add, b.Not(x), m.Bool(true))
		}
		if err := f.Close(); err != nil {
			t.Fatal(err)
		}
	}
	fault, _ := errors.AsType[*verify.Error](verify.Module(m))
	if fault == nil || fault.Global != m.Globals()[40] || fault.Position != 1 || fault.DebugInfo {
		t.Fatalf("got %#v", fault)
	}
	m.RemoveGlobals(func(g *ir.Global) bool { return g.Body().HasOpcode(ir.Add) })
	if fault, _ = errors.AsType[*verify.Error](verify.Module(m)); fault == nil || !fault.DebugInfo {
		t.Fatalf("got %#v, want a fault in debug information", fault)
	}
}

func TestRemovedGlobalInsideVerifiedConstant(t *testing.T) {
	m := ir.NewModule()
	target := m.AddGlobal(ir.GlobalVariable, "target", m.Int(8), 0)
	table := m.AddGlobal(ir.GlobalVariable, "table", ir.ArrayOf(1, m.Pointer(0)), 0)
	table.Init = ir.Aggregate(table.ValueType, []*ir.Constant{target.Addr()})
	if err := verify.Globals(m); err != nil {
		t.Fatal(err)
	}
	m.RemoveGlobals(func(g *ir.Global) bool { return g == target })
	if verify.Globals(m) == nil {
		t.Error("@table refers to a global that is gone")
	}
}

// BenchmarkWideSwitch verifies a switch with 30,000 arms that meet in a phi.
func BenchmarkWideSwitch(b *testing.B) {
	f, _ := newFunction(ir.NewModule(), "f")
	x, join := f.Args()[0], f.AddBlock("")
	phi := ir.Before(ir.AtEnd(join).Ret()).Phi(x.Type())
	f.Entry().Terminator().Erase()
	dispatch := ir.AtEnd(f.Entry()).New(ir.Switch, f.Module().Void(), x, join)
	phi.AddIncoming(x, f.Entry())
	for i := range int64(30_000) {
		arm, value := f.AddBlock(""), ir.ConstInt(x.Type(), i)
		dispatch.AddOperands(value, arm)
		phi.AddIncoming(ir.Before(ir.AtEnd(arm).Br(join)).Binary(ir.Mul, x, value), arm)
	}
	for b.Loop() {
		if err := verify.Function(f); err != nil {
			b.Fatal(err)
		}
	}
}
