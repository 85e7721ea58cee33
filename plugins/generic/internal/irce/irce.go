// Package irce is inductive range check elimination. It splits a loop so that
// most iterations run in a copy where the bounds checks surely pass:
//
//	for i := 0; i < n; i++ {            for i = 0; i < min(n, len); i++ {
//		if i >= len { fail() }    =>    	a[i] = 0
//		a[i] = 0                        }
//	}                                   for ; i < n; i++ { the original body }
//
// It works with iteration numbers and wrapping arithmetic. Each check passes
// for a run of iterations that can be computed exactly, with no assumption about
// overflow, and whatever lies outside that run is left to the original code.
package irce

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// Pass is the irce pass.
var Pass = &sdk.FunctionPass{
	Name:      "irce",
	Doc:       "split loops so that most iterations need no range checks",
	Options:   sdk.Options{maxGrowth, unsignedLatch, profitability},
	Needs:     sdk.Needs{Features: ir.HasCycle},
	UsesCosts: true,
	Run:       run,
}

var (
	maxGrowth     = &sdk.Option[int]{Name: "max-growth", Doc: "the most code to add for one loop, in the target's units of size", Default: 400}
	unsignedLatch = &sdk.Option[bool]{Name: "unsigned-latch", Doc: "take loops whose latch compares as unsigned", Default: true}
	profitability = &sdk.Option[bool]{Name: "profitability", Doc: "weigh what removing a branch gains; without it, every branch counts as a check", Default: true}
)

// run plans twice, so that only the loops with something to gain are put in canonical form.
// All plans are made before any is carried out, which takes one analysis however many loops there are.
func run(pass *sdk.Pass, f *ir.Function) error {
	var headers []*ir.Block
	first := newPlanner(pass, f)
	for _, p := range first.planAll(first.nest.All(), true) {
		headers = append(headers, p.loop.Header)
	}
	if len(headers) == 0 {
		return nil
	}
	transform.EraseUnreachable(f)
	for _, l := range loopsOf(analysis.Loops(f), headers) {
		transform.SimplifyLoop(l)
	}
	transform.FormLCSSA(loopsOf(analysis.Loops(f), headers)...)

	second := newPlanner(pass, f)
	var removed []ir.Value
	for _, p := range second.planAll(loopsOf(second.nest, headers), false) {
		p.report(pass)
		if !p.doomed {
			p.constrainer.Run()
		}
		for _, c := range p.checks {
			removed = append(removed, c.condition())
			c.user.SetOperand(c.operand, f.Module().Bool(c.passing != p.doomed))
		}
	}
	transform.EraseDead(removed...)
	return nil
}

func loopsOf(nest *analysis.LoopNest, headers []*ir.Block) (loops []*analysis.Loop) {
	for _, header := range headers {
		loops = append(loops, nest.LoopOf(header))
	}
	return loops
}

func (p *plan) report(pass *sdk.Pass) {
	pass.Count("Number of loops constrained")
	pass.CountN("Number of checks removed", len(p.checks))
	if p.doomed {
		pass.Passed(p.loop.Header, "Constrained", "a check fails in the first iteration, so the loop never repeats")
		return
	}
	copies := "no copy of the loop"
	switch pre, post := p.constrainer.HasPreLoop(), p.constrainer.HasPostLoop(); {
	case pre && post:
		copies = "a pre-loop and a post-loop"
	case pre:
		copies = "a pre-loop"
	case post:
		copies = "a post-loop"
	}
	checks := "checks"
	if len(p.checks) == 1 {
		checks = "check"
	}
	pass.Passed(p.loop.Header, "Constrained", "removed %d %s, with %s", len(p.checks), checks, copies)
}
