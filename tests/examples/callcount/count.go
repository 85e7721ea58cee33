package main

import (
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// countCalls gives each function a counter, and adds a destructor that prints them all:
//
//	@calls.f = private global i64 0
//	define void @f() {
//	  call void @calls.increment(ptr @calls.f)
//
// It adds variables and function bodies, which only a module pass may do.
var countCalls = &sdk.ModulePass{
	Name:     "count-calls",
	Doc:      "count the calls of each function, and print the counts at exit",
	Required: true, // a count that leaves out optnone functions would mislead
	Run:      instrument,
}

// A counter is the variable that counts the calls of a function.
type counter struct{ function, variable *ir.Global }

func instrument(pass *sdk.Pass, m *ir.Module) error {
	functions := slices.Collect(m.Definitions())
	if len(functions) == 0 {
		return nil
	}
	increment, err := defineIncrement(m)
	if err != nil {
		return err
	}
	var counters []counter
	for _, g := range functions {
		f := g.Open()
		forgetEffects(f)
		if g.HasAttr(ir.AttrNaked) {
			pass.Missed(g, "Naked", "a naked function can hold only assembly")
		} else {
			variable := addPrivate(m, "calls."+g.Name(), ir.Zero(m.Int(64)))
			variable.Align = 8
			ir.AtStart(f.Entry()).Call(increment, variable.Addr())
			counters = append(counters, counter{g, variable})
			pass.Count("Number of functions instrumented")
		}
		if err := f.Close(); err != nil {
			return err
		}
	}
	report, err := defineReport(m, counters)
	if err != nil {
		return err
	}
	addDestructor(m, report)
	return nil
}

// forgetEffects drops the promises that f, and what it calls, write no memory. Later passes would delete calls on their word.
func forgetEffects(f *ir.Function) {
	m := f.Module()
	weaken := func(attrs *ir.AttrList) *ir.AttrList {
		kept := attrs.Function().Without(ir.AttrMemory, ir.AttrSpeculatable)
		return m.AttrList(m.AttrSet(kept...), attrs.Result(), attrs.Params()...)
	}
	f.Attrs = weaken(f.Attrs)
	for in := range f.Instructions() {
		if in.Op().IsCall() && in.Intrinsic() == nil {
			in.SetAttrs(weaken(in.Attrs()))
		}
	}
}

// defineIncrement adds the function that adds one to a counter, on any thread.
func defineIncrement(m *ir.Module) (*ir.Global, error) {
	return define(m, "calls.increment", []*ir.Type{m.Pointer(0)}, func(b *ir.Builder, args []*ir.Argument) {
		add := b.New(ir.AtomicRMW, m.Int(64), args[0], ir.ConstInt(m.Int(64), 1))
		add.SetRMWOp(ir.RMWAdd)
		add.SetOrdering(ir.Monotonic)
		add.SetAlign(8)
	})
}

// defineReport adds the function that prints the counters on standard error.
func defineReport(m *ir.Module, counters []counter) (*ir.Global, error) {
	signature := ir.FunctionOf(m.Int(32), []*ir.Type{m.Int(32), m.Pointer(0)}, true)
	dprintf, stderr := m.Declare("dprintf", signature, nil), ir.ConstInt(m.Int(32), 2)
	format := addString(m, "%8llu %s\n")
	return define(m, "calls.report", nil, func(b *ir.Builder, _ []*ir.Argument) {
		for _, c := range counters {
			count := b.Load(m.Int(64), c.variable.Addr(), 8)
			count.SetOrdering(ir.Monotonic)
			b.CallIndirect(signature, dprintf.Addr(), stderr, format, count, addString(m, c.function.Name()))
		}
	})
}
