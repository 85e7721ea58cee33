package irce

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A generator writes functions of random checked loops. They tell @tick what they
// compute, and stop when it returns false, so that they end even if a counter wraps.
type generator struct {
	strings.Builder
	rng      *rand.Rand
	width    int  // of the arguments and the induction variables
	pointers bool // compare some values as addresses, which the interpreter cannot
	flags    bool // use nsw, nuw and assume, which some arguments make undefined

	names      int
	block      string
	invariants []string
}

const prelude = `
declare i1 @tick(i64)
!0 = !{!"branch_weights", i32 2000, i32 1}
!1 = !{!"branch_weights", i32 1, i32 2000}
!2 = !{!"branch_weights", i32 1, i32 1}
`

var (
	orders     = []string{"slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"}
	predicates = append([]string{"ne", "ult", "slt"}, orders...)
	inverse    = map[string]string{"ne": "eq", "slt": "sge", "sle": "sgt", "sgt": "sle", "sge": "slt", "ult": "uge", "ule": "ugt", "ugt": "ule", "uge": "ult"}
	swapped    = strings.NewReplacer("l", "g", "g", "l")
)

func pick[T any](g *generator, choices ...T) T { return choices[g.rng.IntN(len(choices))] }

func (g *generator) oneIn(n int) bool { return g.rng.IntN(n) == 0 }

func (g *generator) line(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *generator) name() string {
	g.names++
	return fmt.Sprint("n", g.names)
}

func (g *generator) value(format string, args ...any) string {
	name := "%" + g.name()
	g.line("  %s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (g *generator) label(name string) {
	g.block = name
	g.line("%s:", name)
}

func (g *generator) resize(v string, from, to int) string {
	switch {
	case from > to:
		return g.value("trunc i%d %s to i%d", from, v, to)
	case from < to:
		return g.value("%s i%d %s to i%d", pick(g, "sext", "zext"), from, v, to)
	}
	return v
}

func (g *generator) flag() string {
	if !g.flags {
		return ""
	}
	return pick(g, "", "", "nsw", "nuw")
}

func (g *generator) constant() string {
	half := 1 << (g.width - 1)
	return fmt.Sprint(pick(g, 0, 0, 1, -1, half-1, half-2, -half, g.rng.IntN(2*half)-half))
}

func (g *generator) invariant() string {
	if g.oneIn(4) {
		return g.constant()
	}
	return pick(g, g.invariants...)
}

// compare spells "x p y" in one of four ways, and returns the value that the result has when that holds.
func (g *generator) compare(p string, width int, x, y string) (result string, holds bool) {
	if holds = g.oneIn(2); !holds {
		p = inverse[p]
	}
	if g.pointers && g.oneIn(6) {
		address := pick(g, "getelementptr i8, ptr @hash, i%d %s", "getelementptr i32, ptr null, i%d %s")
		return g.value("icmp %s ptr %s, %s", p, g.value(address, width, x), g.value(address, width, y)), holds
	}
	if g.oneIn(2) {
		p, x, y = swapped.Replace(p), y, x
	}
	return g.value("icmp %s i%d %s, %s", p, width, x, y), holds
}

func (g *generator) branch(condition string, holds bool, then, otherwise string, even bool) {
	weights := "!0"
	if !holds {
		then, otherwise, weights = otherwise, then, "!1"
	}
	if even {
		weights = "!2"
	}
	g.line("  br i1 %s, label %%%s, label %%%s, !prof %s", condition, then, otherwise, weights)
}

func (g *generator) tick(v string, width int) string {
	return g.value("call i1 @tick(i64 %s)", g.resize(v, width, 64))
}

func (g *generator) function(name string, arguments int) {
	var params []string
	g.invariants = nil
	for i := range arguments {
		g.invariants = append(g.invariants, fmt.Sprint("%a", i))
		params = append(params, fmt.Sprintf("i%d %s %%a%d", g.width, pick(g, "", "", "noundef"), i))
	}
	g.line("define void @%s(%s) {", name, strings.Join(params, ", "))
	g.label("entry")
	for range 2 {
		op := pick(g, "and", "and", "add "+g.flag(), "sub", "xor", "mul", "or")
		g.invariants = append(g.invariants, g.value("%s i%d %s, %s", op, g.width, pick(g, g.invariants...), pick(g, g.constant(), "3", g.invariant())))
	}
	for range pick(g, 1, 1, 2) {
		g.invariants = append(g.invariants, g.loop(g.oneIn(5)))
	}
	g.line("  br label %%out\nout:\n  ret void\n}")
}

// guard leaves the function, or assumes that it need not, unless "x p y" holds.
func (g *generator) guard(p, x, y string) {
	if g.flags && g.oneIn(5) {
		g.line("  call void @llvm.assume(i1 %s)", g.value("icmp %s i%d %s, %s", p, g.width, x, y))
		return
	}
	next := g.name()
	condition, holds := g.compare(p, g.width, x, y)
	g.branch(condition, holds, next, "out", false)
	g.label(next)
}

// loop writes a loop, with another inside if nested is set, and returns a value that it leaves behind.
func (g *generator) loop(nested bool) string {
	step, start, bound := pick(g, 1, 1, 1, -1, -1, 2, 3, -2, -3), g.invariant(), g.invariant()
	p := pick(g, "slt", "slt", "ult", "ult", "sle", "ule", "ne")
	if step < 0 {
		p = swapped.Replace(p)
	}
	if !g.oneIn(3) {
		g.guard(p, start, bound)
	}
	if g.oneIn(2) {
		g.guard(pick(g, predicates...), pick(g, bound, g.invariant()), g.invariant())
	}
	w, header, latch, exit := g.width, g.name(), g.name(), g.name()
	iv, next, other, otherNext := "%"+g.name(), "%"+g.name(), "%"+g.name(), "%"+g.name()
	trailingStart, entering := g.value("sub i%d %s, %d", w, start, step), g.block
	g.line("  br label %%%s", header)
	g.label(header)
	g.line("  %s = phi i%d [ %s, %%%s ], [ %s, %%%s ]", iv, w, start, entering, next, latch)
	g.line("  %s = phi i%d [ %s, %%%s ], [ %s, %%%s ]", other, w, g.invariant(), entering, otherNext, latch)
	trailing := g.value("phi i%d [ %s, %%%s ], [ %s, %%%s ]", w, trailingStart, entering, iv, latch)
	g.line("  %s = add %s i%d %s, %d", next, g.flag(), w, iv, step)
	g.line("  %s = add i%d %s, %d", otherNext, w, other, pick(g, 1, -1, 2))
	body := g.name()
	g.branch(g.tick(iv, w), true, body, pick(g, exit, "out"), false)
	g.label(body)
	for range pick(g, 1, 1, 2, 3) {
		g.check([]string{iv, iv, iv, next, other, trailing}, pick(g, exit, "out", latch, latch))
	}
	if nested {
		outside := g.invariants
		g.invariants = append(slices.Clip(outside), iv, iv, other)
		g.tick(g.loop(false), w)
		g.invariants = outside
	}
	g.line("  br label %%%s", latch)
	g.label(latch)
	width := pick(g, w, w, w, w, w, w+2, w-1)
	condition, holds := g.compare(p, width, g.resize(pick(g, next, next, iv), w, width), g.resize(bound, w, width))
	g.branch(condition, holds, header, exit, false)
	g.label(exit)
	g.tick(other, w)
	return next
}

// check writes a branch to failure, which may be skipped, on one comparison or two.
func (g *generator) check(variables []string, failure string) {
	passed, failed := g.name(), g.name()
	if g.oneIn(4) {
		checking := g.name()
		g.branch(g.value("trunc i%d %s to i1", g.width, pick(g, variables[0], g.invariants[0])), true, checking, passed, true)
		g.label(checking)
	}
	condition, holds := g.comparison(variables)
	if g.oneIn(3) {
		second, secondHolds := g.comparison(variables)
		if secondHolds != holds {
			second = g.value("xor i1 %s, true", second)
		}
		joins := map[bool][]string{true: {"and i1 %s, %s", "select i1 %s, i1 %s, i1 false"}, false: {"or i1 %s, %s", "select i1 %s, i1 true, i1 %s"}}
		condition = g.value(pick(g, joins[holds]...), condition, second)
	}
	g.branch(condition, holds, passed, failed, g.oneIn(8))
	g.label(failed)
	g.tick(fmt.Sprint(g.names), 64)
	g.line("  br label %%%s", failure)
	g.label(passed)
}

func (g *generator) comparison(variables []string) (result string, holds bool) {
	w := g.width
	index, width := pick(g, variables...), pick(g, w, w, w, w, w+3, w-1)
	if g.oneIn(8) {
		index = g.invariant()
	}
	if g.oneIn(4) {
		index = g.value("add %s i%d %s, %s", g.flag(), w, index, g.invariant())
	}
	index = g.resize(index, w, width)
	if g.oneIn(4) {
		index = g.value(pick(g, "mul i%d %s, 3", "shl i%d %s, 1", "xor i%d %s, -1", "sub i%d 2, %s", "and i%d %s, 3"), width, index)
	}
	limit := g.invariant()
	if g.oneIn(12) {
		limit = pick(g, variables...)
	}
	return g.compare(pick(g, predicates...), width, index, g.resize(limit, w, width))
}
