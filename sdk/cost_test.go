package sdk_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
	"github.com/passhost/passhost/sdk/tti"
)

// A countingProvider charges for arithmetic by the width, twice over on the processor "slow", and counts its work.
type countingProvider struct {
	tti.Generic
	subtarget tti.Subtarget
	asked     *atomic.Int64
}

func (p countingProvider) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	if c.Kind == tti.Latency {
		p.asked.Add(1)
	}
	switch {
	case q.Type.IsVector():
		return tti.Invalid
	case p.subtarget.CPU == "slow":
		return tti.Cost(2 * q.Type.Width())
	}
	return tti.Cost(q.Type.Width())
}

// askCosts returns what ask says of each function, and how many arithmetic queries reached the provider.
func askCosts(t *testing.T, source string, ask func(*sdk.Pass, *ir.Function) tti.Cost) (answers string, queries int64) {
	t.Helper()
	var asked atomic.Int64
	model := sdk.CostModel{Name: "counting", For: func(s tti.Subtarget) tti.Provider { return countingProvider{subtarget: s, asked: &asked} }}
	pass := functionPass(func(pass *sdk.Pass, f *ir.Function) { fmt.Fprintf(pass.Output(), "%v ", ask(pass, f)) })
	pass.UsesCosts = true
	return passtest.WithCostModel(model).Apply(t, source, pass).Output, asked.Load()
}

func wholeFunction(pass *sdk.Pass, f *ir.Function) tti.Cost {
	return pass.Cost(tti.Latency, slices.Collect(f.Instructions())...)
}

func TestCostsAreCachedByQueryAndSubtarget(t *testing.T) {
	const body = "{\n %a = add i8 %x, %x\n %b = add i8 %a, %a\n ret void\n}\n"
	answers, queries := askCosts(t, "define void @f(i8 %x) "+body+"define void @same(i8 %x) nounwind "+body+
		`define void @slow(i8 %x) "target-cpu"="slow" `+body+
		"define void @vector(<2 x i8> %x) {\n %a = add <2 x i8> %x, %x\n ret void\n}", wholeFunction)
	if answers != "17 17 33 Invalid " || queries != 3 {
		t.Errorf("got the costs %q from %d queries", answers, queries)
	}
}

func TestCostsOfCodeThatIsNotThere(t *testing.T) {
	answers, _ := askCosts(t, "define void @f(i16 %x) {\n ret void\n}", func(pass *sdk.Pass, f *ir.Function) tti.Cost {
		x, i64 := f.Args()[0], f.Module().Int(64)
		detached := f.NewInstruction(ir.Mul, x.Type(), x, x)
		defer detached.Erase()
		query := tti.NewQuery(ir.Add, i64, tti.Unknown(i64), tti.Unknown(i64))
		return pass.Cost(tti.Latency, detached).Plus(pass.QueryCosts(f, query)[0][tti.Latency], pass.Cost(tti.Latency))
	})
	if answers != "80 " {
		t.Errorf("got %q, want 16 + 64", answers)
	}
}

func TestCostsOfMoreQueriesThanFitInARequest(t *testing.T) {
	const count = 20_000
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "  add i32 %%x, %d\n", i)
	}
	answers, queries := askCosts(t, "define void @f(i32 %x) {\n"+source.String()+"  ret void\n}", wholeFunction)
	if answers != fmt.Sprint(32*count+1, " ") || queries != count {
		t.Errorf("got the cost %q from %d queries", answers, queries)
	}
}

func TestFunctionCostsFollowEdits(t *testing.T) {
	const body = "{\n %a = add i8 %x, %x\n ret void\n}\n"
	source := "define void @f(i8 %x) " + body + "define void @edited(i8 %x) " + body + `define void @slow(i8 %x) "target-cpu"="slow" ` + body
	answers, _ := askCosts(t, source, func(pass *sdk.Pass, f *ir.Function) tti.Cost {
		if f.Name() == "edited" {
			f.Entry().First().Erase()
		}
		return pass.FunctionCosts(f)[0][tti.Latency]
	})
	if answers != "8 1 16 " {
		t.Errorf("the first instructions cost %q", answers)
	}
}
