package analysis

import (
	"testing"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// TestRangesHoldEveryResult tries each operation on every pair of 3-bit ranges, and every pair of values in them.
func TestRangesHoldEveryResult(t *testing.T) {
	const width = 3
	type sample struct {
		r Range
		x apint.Int
	}
	var samples []sample
	for low := range uint64(1 << width) {
		for span := range uint64(1 << width) {
			for x := low; x <= low+span; x++ {
				samples = append(samples, sample{Between(apint.New(width, low), apint.New(width, low+span)), apint.New(width, x)})
			}
		}
	}
	for _, a := range samples {
		for _, b := range samples {
			require := func(operation string, ok bool) {
				if !ok {
					t.Fatalf("%s is wrong for %s in %s and %s in %s", operation, a.x, a.r, b.x, b.r)
				}
			}
			require("Add", a.r.Add(b.r).Contains(a.x.Add(b.x)))
			require("Scale", a.r.Scale(b.x).Contains(a.x.Mul(b.x)))
			require("Intersect", a.x != b.x || a.r.Intersect(b.r).Contains(a.x))
			require("Resize", a.r.Resize(2, false).Contains(a.x.Trunc(2)) &&
				a.r.Resize(5, false).Contains(a.x.ZExt(5)) && a.r.Resize(5, true).Contains(a.x.SExt(5)))
			for p := ir.EQ; p <= ir.SLE; p++ {
				require("Always", !a.r.Always(p, b.r) || p.Holds(a.x, b.x))
				require("Satisfying", !p.Holds(a.x, b.x) || Satisfying(p, b.r).Contains(a.x))
			}
		}
	}
}

func TestRangesAreTight(t *testing.T) {
	between := func(low, high int64) Range { return Between(apint.FromInt64(8, low), apint.FromInt64(8, high)) }
	for want, got := range map[string]Range{
		"[-3,13)":  between(-3, 2).Add(between(0, 10)),
		"[-20,-1)": between(1, 10).Scale(apint.FromInt64(8, -2)),
		"[5,11)":   between(5, 50).Intersect(between(-9, 10)),
		"[0,9)":    Satisfying(ir.ULT, between(3, 9)),
		"[0,256)":  between(-1, 1).Resize(16, false),
	} {
		if got.String() != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
