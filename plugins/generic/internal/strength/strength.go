// Package strength is the pass strength-reduce. It replaces multiplication and division
// by a constant with other operations, where the target's cost model says that they are cheaper:
//
//	%q = udiv i32 %x, 8    =>   %q = lshr i32 %x, 3
//
//	%p = mul i32 %x, 7     =>   %t = shl i32 %x, 3      ; if the multiplier is slow
//	                            %p = sub i32 %t, %x
//
// The pass knows no target. It builds each replacement outside the function, prices
// it beside the original, and keeps the cheaper.
package strength

import (
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// Pass is strength-reduce.
var Pass = &sdk.FunctionPass{
	Name:      "strength-reduce",
	Doc:       "replace mul, div and rem by constants with what the target's cost model finds cheaper",
	Options:   sdk.Options{maxTerms},
	Needs:     sdk.Needs{Opcodes: []ir.Opcode{ir.Mul, ir.UDiv, ir.SDiv, ir.URem, ir.SRem}},
	UsesCosts: true,
	Run:       run,
}

var maxTerms = &sdk.Option[int]{Name: "max-terms", Doc: "the most shifted copies that a product may be the sum of", Default: 4, Min: 1}

// A candidate is an instruction, what could replace it, and the cost of each.
type candidate struct {
	original      *ir.Instruction
	sequence      *sequence
	before, after tti.Cost
}

func run(pass *sdk.Pass, f *ir.Function) error {
	var candidates []candidate
	limit := maxTerms.Get(pass)
	for in := range f.Instructions() {
		x, c, ok := operands(in)
		if !ok {
			continue
		}
		if s := reduce(in, x, c, limit); s != nil {
			candidates = append(candidates, candidate{original: in, sequence: s})
		} else {
			pass.Missed(in, "NoSequence", "kept %s by %s: no short sequence computes it", in.Op(), c)
		}
	}
	kind := tti.Latency
	if f.HasOptSize() {
		kind = tti.CodeSize
	}
	price(pass, f, kind, candidates)
	for _, c := range candidates {
		c.settle(pass, kind)
	}
	return nil
}

// price fills in the costs of all the candidates, with one question to the cost model.
func price(pass *sdk.Pass, f *ir.Function, kind tti.Kind, candidates []candidate) {
	var queries []*tti.Query
	var totals []*tti.Cost // the one that each query counts toward
	count := func(in *ir.Instruction, total *tti.Cost) {
		for _, query := range queriesFor(in, kind) {
			queries, totals = append(queries, query), append(totals, total)
		}
	}
	for i := range candidates {
		c := &candidates[i]
		count(c.original, &c.before)
		for _, step := range c.sequence.steps {
			count(step, &c.after)
		}
	}
	for i, costs := range pass.QueryCosts(f, queries...) {
		*totals[i] = totals[i].Plus(costs[kind])
	}
}

// queriesFor returns what to ask about in. Loading a large constant takes space, but delays no result.
func queriesFor(in *ir.Instruction, kind tti.Kind) []*tti.Query {
	query := tti.Describe(in)
	queries := []*tti.Query{query}
	for i, operand := range query.Operands {
		if kind == tti.CodeSize && operand.Type.IsInt() && operand.Int.Width() > 0 {
			queries = append(queries, tti.ImmediateOf(query, i))
		}
	}
	return queries
}

// settle keeps the cheaper of the two, which in a tie is the original.
func (c candidate) settle(pass *sdk.Pass, kind tti.Kind) {
	in, s := c.original, c.sequence
	if c.after >= c.before || !c.after.IsValid() {
		pass.Missed(in, "NotCheaper", "kept %s by %s: its %s is %v, and the replacement's %v", in.Op(), s.constant, kind, c.before, c.after)
		s.discard()
		return
	}
	pass.Passed(in, "Reduced", "replaced %s by %s: %s falls from %v to %v", in.Op(), s.constant, kind, c.before, c.after)
	pass.Count("Number of operations reduced")
	s.replace(in)
}
