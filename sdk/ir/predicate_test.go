package ir_test

import (
	"testing"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

func TestIntegerPredicates(t *testing.T) {
	for x := int64(-4); x < 4; x++ {
		for y := int64(-4); y < 4; y++ {
			a, b := apint.FromInt64(3, x), apint.FromInt64(3, y)
			for p, want := range map[ir.Predicate]bool{
				ir.EQ: x == y, ir.NE: x != y, ir.SLT: x < y, ir.SLE: x <= y, ir.SGT: x > y, ir.SGE: x >= y,
				ir.ULT: x&7 < y&7, ir.ULE: x&7 <= y&7, ir.UGT: x&7 > y&7, ir.UGE: x&7 >= y&7,
			} {
				if p.Holds(a, b) != want || p.Inverse().Holds(a, b) == want || p.Swapped().Holds(b, a) != want {
					t.Errorf("%s, its inverse or its swapped form is wrong for %d, %d", p, x, y)
				}
			}
		}
	}
}

func TestDerivedPredicates(t *testing.T) {
	for _, c := range []struct{ got, want ir.Predicate }{
		{ir.FOLT.Inverse(), ir.FUGE},
		{ir.FULE.Swapped(), ir.FUGE},
		{ir.FONE.Swapped(), ir.FONE},
		{ir.SLE.WithStrict(true), ir.SLT},
		{ir.UGT.WithStrict(false), ir.UGE},
		{ir.UGE.WithSign(true), ir.SGE},
		{ir.SLT.WithSign(false), ir.ULT},
		{ir.NE.WithSign(true), ir.NE},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}
