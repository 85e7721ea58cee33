package tti_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// open returns the function @f of a module.
func open(t *testing.T, text string) *ir.Function {
	t.Helper()
	m, err := asm.Parse("input.ll", []byte(text), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	f := m.Global("f").Open()
	t.Cleanup(f.Discard)
	return f
}

func TestCostArithmetic(t *testing.T) {
	const huge = tti.Invalid - 1
	if got := tti.Cost(3).Times(4).Plus(1, 2); got != 15 {
		t.Errorf("3*4+1+2 = %v", got)
	}
	for _, got := range []tti.Cost{huge.Plus(huge), huge.Times(huge), huge.Times(2)} {
		if got != huge {
			t.Errorf("got %v, want it to saturate", got)
		}
	}
	for _, got := range []tti.Cost{tti.Basic.Plus(tti.Invalid, 1), tti.Invalid.Times(0), tti.Invalid.Plus(huge, tti.Invalid, huge)} {
		if got.IsValid() || got <= huge || got.String() != "Invalid" {
			t.Errorf("got %v, want it to stay invalid", got)
		}
	}
}

func TestKindNames(t *testing.T) {
	for kind := range tti.NumKinds {
		if got, ok := tti.LookupKind(kind.String()); !ok || got != kind {
			t.Errorf("%v is read as %v, %v", kind, got, ok)
		}
	}
	if _, ok := tti.LookupKind("all"); ok {
		t.Error("all is read as one kind")
	}
}

func info(kind tti.OperandValueKind, properties tti.OperandValueProperties) tti.OperandValueInfo {
	return tti.OperandValueInfo{Kind: kind, Properties: properties}
}

func TestOperandInfo(t *testing.T) {
	const module = `@g = global i8 0
define void @f(i32 %%x, <2 x i32> %%v) {
  %%with.x = insertelement <2 x i32> poison, i32 %%x, i32 0
  %%with.8 = insertelement <2 x i32> poison, i32 8, i32 0
  %%splat.x = shufflevector <2 x i32> %%with.x, <2 x i32> poison, <4 x i32> zeroinitializer
  %%splat.8 = shufflevector <2 x i32> %%with.8, <2 x i32> poison, <2 x i32> zeroinitializer
  %%splat.v = shufflevector <2 x i32> %%v, <2 x i32> poison, <2 x i32> <i32 0, i32 poison>
  %%swapped = shufflevector <2 x i32> %%with.8, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  %%use = freeze %s
  ret void
}`
	for operand, want := range map[string]tti.OperandValueInfo{
		"i32 %x":                             {},
		"i32 poison":                         {},
		"ptr @g":                             {},
		"i32 0":                              info(tti.UniformConstant, tti.NoProperties),
		"i32 8":                              info(tti.UniformConstant, tti.PowerOf2),
		"i32 -1":                             info(tti.UniformConstant, tti.NegatedPowerOf2),
		"i8 -128":                            info(tti.UniformConstant, tti.PowerOf2),
		"i128 -18446744073709551616":         info(tti.UniformConstant, tti.NegatedPowerOf2),
		"float 2.0":                          info(tti.UniformConstant, tti.NoProperties),
		"<2 x i32> %v":                       {},
		"<2 x i32> undef":                    {},
		"<2 x i32> zeroinitializer":          info(tti.UniformConstant, tti.NoProperties),
		"<2 x i32> <i32 4, i32 4>":           info(tti.UniformConstant, tti.PowerOf2),
		"<vscale x 2 x i32> splat (i32 -4)":  info(tti.UniformConstant, tti.NegatedPowerOf2),
		"<2 x ptr> <ptr @g, ptr @g>":         info(tti.UniformValue, tti.NoProperties),
		"<2 x i32> <i32 1, i32 4>":           info(tti.NonUniformConstant, tti.PowerOf2),
		"<2 x i32> <i32 -2, i32 -4>":         info(tti.NonUniformConstant, tti.NegatedPowerOf2),
		"<2 x i32> <i32 2, i32 -4>":          info(tti.NonUniformConstant, tti.NoProperties),
		"<2 x i32> <i32 4, i32 poison>":      info(tti.NonUniformConstant, tti.NoProperties),
		"<2 x float> <float 1.0, float 2.0>": info(tti.NonUniformConstant, tti.NoProperties),
		"<4 x i32> %splat.x":                 info(tti.UniformValue, tti.NoProperties),
		"<2 x i32> %splat.8":                 info(tti.UniformConstant, tti.PowerOf2),
		"<2 x i32> %splat.v":                 info(tti.UniformValue, tti.NoProperties),
		"<2 x i32> %swapped":                 {},
	} {
		use := open(t, fmt.Sprintf(module, operand)).Entry().Terminator().Prev()
		if got := tti.OperandInfo(use.Operand(0)); got != want {
			t.Errorf("%s: got %+v, want %+v", operand, got, want)
		}
	}
}

func TestOperandInfoPredicates(t *testing.T) {
	for i, want := range map[tti.OperandValueInfo][4]bool{
		{}:                                       {},
		info(tti.UniformValue, tti.NoProperties): {false, true, false, false},
		info(tti.UniformConstant, tti.PowerOf2):  {true, true, true, false},
		info(tti.NonUniformConstant, tti.NegatedPowerOf2): {true, false, false, true},
	} {
		if got := [4]bool{i.IsConstant(), i.IsUniform(), i.IsPowerOf2(), i.IsNegatedPowerOf2()}; got != want {
			t.Errorf("%+v: constant, uniform, power, negated = %v, want %v", i, got, want)
		}
		if got := i.NoProps(); got != info(i.Kind, tti.NoProperties) {
			t.Errorf("%+v without properties is %+v", i, got)
		}
	}
}

func TestMerge(t *testing.T) {
	power, uniform := info(tti.UniformConstant, tti.PowerOf2), info(tti.UniformValue, tti.NoProperties)
	for _, test := range [][3]tti.OperandValueInfo{
		{power, power, info(tti.NonUniformConstant, tti.PowerOf2)},
		{power, info(tti.NonUniformConstant, tti.NegatedPowerOf2), info(tti.NonUniformConstant, tti.NoProperties)},
		{power, uniform, {}},
		{uniform, uniform, {}},
		{power, {}, {}},
	} {
		x, y, want := test[0], test[1], test[2]
		if x.MergeWith(y) != want || y.MergeWith(x) != want {
			t.Errorf("%+v and %+v merge to %+v and %+v, want %+v", x, y, x.MergeWith(y), y.MergeWith(x), want)
		}
	}
	i32 := ir.NewModule().Int(32)
	four, eight := ir.ConstInt(i32, 4), ir.ConstInt(i32, 8)
	if got := tti.CommonOperandInfo(four, four); got != power {
		t.Errorf("4 or 4 is %+v", got)
	}
	if got := tti.CommonOperandInfo(four, eight); got != info(tti.NonUniformConstant, tti.PowerOf2) {
		t.Errorf("4 or 8 is %+v", got)
	}
}

// distinct has instructions that each differ from all the others in some part of their query.
const distinct = `%pair = type {i8, [2 x {i8}], [2 x {i8}]}
@g = global i8 0
define void @f(i32 %x, i32 %y, ptr %p, <2 x i32> %v, <vscale x 2 x i32> %s) {
  add i32 %x, %y
  add i32 %x, %x
  add nsw i32 %x, %y
  add i32 %x, 3
  add i32 %x, 5
  add i32 %x, poison
  add i128 1, 18446744073709551616
  add i128 1, 36893488147419103232
  add <2 x i32> %v, <i32 1, i32 2>
  add <2 x i32> %v, <i32 1, i32 3>
  freeze <2 x i32> %v
  freeze <vscale x 2 x i32> %s
  icmp eq i32 %x, %y
  icmp ne i32 %x, %y
  load i32, ptr %p, align 1
  load i32, ptr %p, align 4
  load %pair, ptr %p, align 4
  load ptr addrspace(1), ptr %p, align 4
  load ptr, ptr %p, align 4
  getelementptr i8, ptr %p, i32 -1
  getelementptr i16, ptr %p, i32 -1
  getelementptr i8, ptr %p, i32 %x
  getelementptr i16, ptr %p, i32 %x
  getelementptr i16, ptr @g, i32 %x
  shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
  shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 poison>
  call i32 @llvm.smin(i32 %x, i32 %y)
  call i32 @llvm.smax(i32 %x, i32 %y)
  call i32 %p(i32 %x, i32 %y)
  ret void
}`

func TestEncoding(t *testing.T) {
	seen := map[string]*ir.Instruction{}
	for in := range open(t, distinct).Instructions() {
		key := tti.Describe(in).Append(nil)
		if other := seen[string(key)]; other != nil {
			t.Errorf("%s and %s have the same key", other, in)
		}
		seen[string(key)] = in
		q, err := tti.DecodeQuery(ir.NewModule(), append(key, "a later field"...))
		if err != nil || !bytes.Equal(q.Append(nil), key) {
			t.Errorf("%s does not survive encoding: %v", in, err)
		}
		for length := range key {
			if _, err := tti.DecodeQuery(ir.NewModule(), key[:length]); err == nil {
				t.Errorf("%s: the first %d bytes pass for a query", in, length)
			}
		}
	}
}

func TestEncodingOfSharedTypes(t *testing.T) {
	m := ir.NewModule()
	nested := m.Int(8)
	for range 100 {
		nested = m.Struct([]*ir.Type{nested, nested}, false)
	}
	key := tti.NewQuery(ir.Load, nested).Append(nil)
	if q, err := tti.DecodeQuery(m, key); err != nil || q.Type != nested || len(key) > 1000 {
		t.Errorf("a type of 2^100 fields takes %d bytes, and decodes with error %v", len(key), err)
	}
}

// TestDamagedQueries checks that whatever decodes can be priced.
func TestDamagedQueries(t *testing.T) {
	m := ir.NewModule()
	c := tti.Context{Provider: tti.Generic{}, Layout: m.Layout()}
	refused := 0
	for in := range open(t, distinct).Instructions() {
		key := tti.Describe(in).Append(nil)
		for i := range key {
			for value := range byte(70) {
				damaged := bytes.Clone(key)
				damaged[i] = value
				if q, err := tti.DecodeQuery(m, damaged); err != nil {
					refused++
				} else if cost := c.Cost(q); !cost.IsValid() {
					t.Fatalf("%+v costs %v", q, cost)
				}
			}
		}
	}
	if refused == 0 {
		t.Error("no damage was noticed")
	}
}

func TestCheck(t *testing.T) {
	i32 := ir.NewModule().Int(32)
	x := tti.Unknown(i32)
	for want, q := range map[string]*tti.Query{
		"no result type":      tti.NewQuery(ir.Add, nil, x, x),
		"1 operands, want 2":  tti.NewQuery(ir.Add, i32, x),
		"no integer constant": tti.ImmediateOf(tti.NewQuery(ir.Add, i32, x, x), 1),
		"mask":                tti.NewQuery(ir.ShuffleVector, i32, x, x),
	} {
		if err := q.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
}

// scalarUnits prices a vector lane by lane.
type scalarUnits struct{ tti.Generic }

func (p scalarUnits) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	if q.Type.IsVector() {
		return c.PerLane(q, q.Type)
	}
	return p.Generic.Arithmetic(c, q)
}

// slowMultiplier knows only of scalar multiplication.
type slowMultiplier struct{ scalarUnits }

func (p slowMultiplier) Arithmetic(c tti.Context, q *tti.Query) tti.Cost {
	if q.Op == ir.Mul && !q.Type.IsVector() {
		return 12
	}
	return p.scalarUnits.Arithmetic(c, q)
}

func TestOverrideReachesExpansions(t *testing.T) {
	m := ir.NewModule()
	c := tti.Context{Provider: slowMultiplier{}, Layout: m.Layout()}
	cost := func(op ir.Opcode, t *ir.Type) tti.Cost {
		return c.Cost(tti.NewQuery(op, t, tti.Unknown(t), tti.Unknown(t)))
	}
	fixed, scalable := ir.VectorOf(4, m.Int(32)), ir.ScalableVectorOf(4, m.Int(32))
	if got, want := [3]tti.Cost{cost(ir.Mul, fixed), cost(ir.Add, fixed), cost(ir.Add, scalable)}, [3]tti.Cost{48, 4, tti.Invalid}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSubtargetOf(t *testing.T) {
	const body = " { ret void }\ntarget triple = \"riscv64\""
	for attrs, want := range map[string]tti.Subtarget{
		``: {Triple: "riscv64", CPU: "given", Features: "-c"},
		`"target-cpu"="own" "tune-cpu"="tuned" "target-features"="+c,+v" vscale_range(2,4)`: {
			Triple: "riscv64", CPU: "own", TuneCPU: "tuned", Features: "+c,+v,-c", MinVScale: 2, MaxVScale: 4,
		},
	} {
		if got := tti.SubtargetOf(open(t, "define void @f() "+attrs+body).Global, "given", "-c"); got != want {
			t.Errorf("%s: got %+v, want %+v", attrs, got, want)
		}
	}
}
