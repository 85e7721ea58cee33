package ir_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

const x86Layout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"

func TestSizesAndAlignments(t *testing.T) {
	m := ir.NewModule()
	i8, i32, i64 := m.Int(8), m.Int(32), m.Int(64)
	for _, test := range []struct {
		layout string
		typ    *ir.Type
		want   [5]uint64 // bits, store size, alloc size, ABI and preferred alignment
	}{
		{"", m.Int(1), [5]uint64{1, 1, 1, 1, 1}},
		{"", m.Int(65), [5]uint64{65, 9, 12, 4, 8}},
		{x86Layout, m.Int(65), [5]uint64{65, 9, 16, 16, 16}},
		{"f80:32", m.Primitive(ir.FP80Type), [5]uint64{80, 10, 12, 4, 4}},
		{"p:40:64:64:32", m.Pointer(7), [5]uint64{40, 5, 8, 8, 8}},
		{"", ir.VectorOf(3, i32), [5]uint64{96, 12, 16, 16, 16}},
		{"v96:32", ir.ArrayOf(2, ir.VectorOf(3, i32)), [5]uint64{192, 24, 24, 4, 4}},
		{"", ir.VectorOf(9, m.Int(1)), [5]uint64{9, 2, 2, 2, 2}},
		{x86Layout, m.Struct([]*ir.Type{i8, i64, i8}, false), [5]uint64{192, 24, 24, 8, 8}},
		{x86Layout, m.Struct([]*ir.Type{i8, i32}, true), [5]uint64{40, 5, 5, 1, 8}},
		{"a:32", m.Struct([]*ir.Type{i8}, false), [5]uint64{8, 1, 4, 4, 4}},
		{"p:32:32", m.Target("dx.Texture", nil, nil), [5]uint64{32, 4, 4, 4, 4}},
	} {
		m.DataLayout = test.layout
		l, typ := m.Layout(), test.typ
		got := [5]uint64{l.SizeInBits(typ).Min, l.StoreSize(typ).Min, l.AllocSize(typ).Min, l.ABIAlign(typ), l.PreferredAlign(typ)}
		if got != test.want {
			t.Errorf("%v under %q: got %v, want %v", typ, test.layout, got, test.want)
		}
	}
}

func TestOffsets(t *testing.T) {
	m := ir.NewModule()
	m.DataLayout = "p:64:64:64:32-i64:64"
	i32 := m.Int(32)
	record := m.Struct([]*ir.Type{m.Int(8), ir.ArrayOf(3, m.Int(16)), m.Int(64)}, false)
	if got := m.Layout().FieldOffsets(record); !slices.Equal(got, []uint64{0, 2, 8}) {
		t.Errorf("field offsets are %v", got)
	}
	operands := []*ir.Constant{ir.Zero(m.Pointer(0)), ir.ConstInt(m.Int(8), -1), ir.ConstInt(i32, 1), ir.ConstInt(i32, 2)}
	if got, ok := ir.GEPOffset(record, operands); !ok || got.Width() != 32 || got.Int64() != -16+2+4 {
		t.Errorf("GEP offset is %v, %v", got, ok)
	}
	if got, ok := ir.GEPOffset(ir.ScalableVectorOf(4, i32), operands[:2]); ok {
		t.Errorf("a scalable step has the fixed offset %v", got)
	}
}

func TestAddressSpaces(t *testing.T) {
	l, err := ir.ParseDataLayout("ni:2-p2(heap):32:32-pu3:16:16-A5")
	if err != nil {
		t.Fatal(err)
	}
	heap, _ := l.NamedAddrSpace("heap")
	if heap != 2 || l.PointerWidth(2) != 32 || !l.IsNonIntegral(2) || !l.IsNonIntegral(3) || l.IsNonIntegral(1) || l.AllocaAddrSpace() != 5 {
		t.Errorf("%v is misread", l)
	}
}

func TestMalformedDataLayouts(t *testing.T) {
	for layout, want := range map[string]string{
		"e--i8:8":       "empty specification",
		"x":             "unknown specifier",
		"i8:16":         "8-bit aligned",
		"i32":           "expected the form",
		"i32:24":        "power of two",
		"i32:32:16":     "less than the ABI",
		"p:32:32:32:64": "larger than the pointer",
		"p1(A):32:32":   "already in use",
		"A16777216":     "24-bit",
		"ni:0":          "cannot be non-integral",
		"m:z":           "mangling",
		"S0":            "power of two",
		"F":             "expected the form",
	} {
		if _, err := ir.ParseDataLayout(layout); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", layout, err, want)
		}
	}
}
