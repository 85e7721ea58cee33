package ir

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

func TestLookupIntrinsic(t *testing.T) {
	for name, want := range map[string]string{
		"llvm.smin":                    "llvm.smin",
		"llvm.smin.v4i32":              "llvm.smin",
		"llvm.memcpy.p0.p0.i64":        "llvm.memcpy",
		"llvm.memcpy.inline.p0.p0.i64": "llvm.memcpy.inline",
		"llvm.trap":                    "llvm.trap",
		"llvm.trap.i32":                "", // not overloaded
		"llvm.sminx.i32":               "",
		"llvm.riscv.vsetvli.i64":       "",
		"llvm.":                        "",
		"smin":                         "",
	} {
		got := ""
		if x := LookupIntrinsic(name); x != nil {
			got = x.Name
		}
		if got != want {
			t.Errorf("LookupIntrinsic(%q) = %q, want %q", name, got, want)
		}
	}
}

// sampleOverloads chooses types that suit x.
func sampleOverloads(m *Module, x *Intrinsic) []*Type {
	const lanes = 840 // can be deinterleaved by every factor
	samples := map[typeForm]*Type{
		anyType: m.Int(16), anyInt: VectorOf(lanes, m.Int(32)), anyFloat: VectorOf(lanes, m.Primitive(FloatType)),
		anyVector: VectorOf(lanes, m.Int(8)), anyPointer: m.Pointer(1), anyPointers: VectorOf(lanes, m.Pointer(0)),
	}
	var overloads []*Type
	for _, p := range slices.Concat(x.pattern().results, x.pattern().params) {
		if p.form.overloads() {
			overloads = append(overloads, samples[p.form])
		}
	}
	return overloads
}

func intrinsicNames() []string { return slices.Sorted(maps.Keys(intrinsicsByName())) }

func TestDeclaredIntrinsicsMatch(t *testing.T) {
	m := NewModule()
	for _, name := range intrinsicNames() {
		x := LookupIntrinsic(name)
		overloads := sampleOverloads(m, x)
		g := m.DeclareIntrinsic(name, overloads...)
		got, ok := x.Match(g.ValueType)
		if !ok || !slices.Equal(got, overloads) || !x.Accepts(g.ValueType) || g.Intrinsic() != x {
			t.Errorf("%s does not match its own declaration", g.Name())
		}
		if x.Accepts(FunctionOf(g.ValueType.Result(), append(slices.Clone(g.ValueType.Params()), m.Int(7)), false)) {
			t.Errorf("%s accepts an extra parameter", name)
		}
	}
}

func TestBuilderInfersOverloads(t *testing.T) {
	m := NewModule()
	vector := ScalableVectorOf(4, m.Primitive(FloatType))
	f := m.AddGlobal(GlobalFunction, "f", FunctionOf(m.Void(), []*Type{vector, m.Int(16)}, false), 0).Define()
	defer f.Discard()
	call := AtEnd(f.AddBlock("")).Intrinsic("llvm.powi", f.Args()[0], f.Args()[1])
	if name := call.CalledFunction().Name(); name != "llvm.powi.nxv4f32.i16" || call.Type() != vector {
		t.Errorf("called %s", name)
	}
	if x := call.Intrinsic(); call.IntrinsicName() != "llvm.powi" || !x.IsLanewise() || x.IsScalarArg(0) || !x.IsScalarArg(1) {
		t.Error("llvm.powi must work lane by lane, with one exponent")
	}
}

func TestRenamingForgetsIntrinsic(t *testing.T) {
	m := NewModule()
	g := m.AddGlobal(GlobalFunction, "llvm.trap", FunctionOf(m.Void(), nil, false), 0)
	before := g.Intrinsic()
	g.SetName("llvm.debugtrap")
	if g.Intrinsic() == before {
		t.Error("the global still declares llvm.trap")
	}
}

// TestIntrinsicsAgreeWithLLVM relies on opt to rename an intrinsic that is
// mangled wrongly, and to replace the attributes of one whose signature is right.
func TestIntrinsicsAgreeWithLLVM(t *testing.T) {
	m := NewModule()
	var declared []*Global
	for _, name := range intrinsicNames() {
		if !strings.HasPrefix(name, "llvm.dbg.") { // opt drops these declarations
			declared = append(declared, m.DeclareIntrinsic(name, sampleOverloads(m, LookupIntrinsic(name))...))
		}
	}
	pair := m.Struct([]*Type{m.Primitive(BFloatType), ArrayOf(2, m.Primitive(FP80Type))}, false)
	for _, overload := range []*Type{
		pair, m.NamedStruct(StructName{Name: "s"}, []*Type{pair}, false),
		ScalableVectorOf(2, m.Pointer(3)), m.Target("dx.TypedBuffer", []*Type{pair}, []uint32{1, 0}),
	} {
		declared = append(declared, m.DeclareIntrinsic("llvm.ssa.copy", overload))
	}
	m.globals = declared // without waiting for calls to list them

	lines := func(module string) []string {
		_, afterHeader, _ := strings.Cut(module, "%s = type")
		return strings.Split(afterHeader, "\n")
	}
	got := lines(m.String())
	for _, g := range declared {
		g.Attrs = nil
	}
	want := lines(llvmtest.Run(t, m.String(), "opt", "-S"))
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("got  %s\nwant %s", got[i], want[i])
		}
	}
	if len(got) != len(want) || len(got) < len(declared) {
		t.Errorf("got %d lines, want %d", len(got), len(want))
	}
}
