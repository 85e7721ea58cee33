package ir_test

import (
	"slices"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

func TestDataIsCanonical(t *testing.T) {
	m := ir.NewModule()
	for _, width := range []int{8, 16, 32, 64} {
		elem := m.Int(width)
		array := ir.ArrayOf(3, elem)
		elems := []*ir.Constant{ir.ConstInt(elem, 7), ir.Zero(elem), ir.ConstInt(elem, -1)}
		c := ir.Data(array, []uint64{7, 0, 1<<64 - 1})
		if c != ir.Aggregate(array, elems) || len(c.Operands()) > 0 {
			t.Errorf("%s: Aggregate does not give the packed constant", array)
		}
		for i, want := range elems {
			if got := c.Element(uint64(i)); got != want {
				t.Errorf("%s: element %d is %v, want %v", array, i, got, want)
			}
		}
		if got, want := slices.Collect(c.Data()), []uint64{7, 0, 1<<width - 1}; !slices.Equal(got, want) {
			t.Errorf("%s: the bits are %v, want %v", array, got, want)
		}
		if ir.Data(array, make([]uint64, 3)) != ir.Zero(array) {
			t.Errorf("%s: zeros are not zeroinitializer", array)
		}
	}
}
