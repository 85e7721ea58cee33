package sdk_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
)

const twoFunctions = `
@table = internal global [2 x ptr] [ptr @first, ptr blockaddress(@second, %next)], align 8
@unused = internal global i32 0

define i32 @first(i32 range(i32 0, 9) %x) !dbg !3 {
  %y = add nsw i32 %x, 1, !dbg !5
    #dbg_value(i32 %y, !6, !DIExpression(DW_OP_plus_uconst, 1), !5)
  ret i32 %y
}

define i128 @second(ptr %p) {
  br label %next
next:
  %v = load atomic i128, ptr %p syncscope("agent") acquire, align 16
  call void asm sideeffect "nop", ""() [ "tag"(i128 %v) ]
  ret i128 -170141183460469231731687303715884105728
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "first", file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocation(line: 4, column: 7, scope: !3)
!6 = !DILocalVariable(name: "y", scope: !3, file: !1, line: 4)
`

func functionPass(run func(*sdk.Pass, *ir.Function)) *sdk.FunctionPass {
	return &sdk.FunctionPass{Name: "test", Run: func(pass *sdk.Pass, f *ir.Function) error {
		run(pass, f)
		return nil
	}}
}

// reclone replaces each instruction by a copy, so that the whole body has to travel back.
func reclone(_ *sdk.Pass, f *ir.Function) {
	for in := range f.Instructions() {
		clone, name := ir.Before(in).Insert(in.Clone()), in.Name()
		in.ReplaceAllUsesWith(clone)
		in.Erase()
		clone.SetName(name)
	}
}

func wantContains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestRoundTripLosesNothing(t *testing.T) {
	wholeModule := &sdk.ModulePass{Name: "whole", Run: func(pass *sdk.Pass, m *ir.Module) error {
		return m.EditFunctions(func(f *ir.Function) error {
			reclone(pass, f)
			return nil
		})
	}}
	want := passtest.Apply(t, twoFunctions).IR
	got := passtest.Apply(t, twoFunctions, functionPass(reclone), wholeModule).IR
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestPassReadsLocationsOfManyFunctions(t *testing.T) {
	const functions, locations = 300, 40 // more than a few fetches bring
	var text strings.Builder
	text.WriteString(twoFunctions)
	for i := range functions {
		id := 100 * (i + 1)
		fmt.Fprintf(&text, "!%d = distinct !DISubprogram(file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)\n", id)
		fmt.Fprintf(&text, "define void @f%d() !dbg !%d {\n", i, id)
		for j := range locations {
			fmt.Fprintf(&text, "  fence acquire, !dbg !DILocation(line: %d, scope: !%d)\n", i+j, id)
		}
		text.WriteString("  ret void\n}\n")
	}
	var sum atomic.Uint64
	passtest.Apply(t, text.String(), functionPass(func(_ *sdk.Pass, f *ir.Function) {
		for in := range f.Instructions() {
			if in.Op() == ir.Fence && in.Loc().Ref("scope").Ref("file").Ref("filename").Text() == "a.c" {
				sum.Add(in.Loc().Num("line"))
			}
		}
	}))
	if got, want := sum.Load(), uint64(functions*locations*(functions-1+locations-1)/2); got != want {
		t.Errorf("the lines add up to %d, want %d", got, want)
	}
}

func TestFunctionPassAddsEntities(t *testing.T) {
	result := passtest.Apply(t, twoFunctions, functionPass(func(_ *sdk.Pass, f *ir.Function) {
		m := f.Module()
		pair := m.NamedStruct(ir.StructName{Name: "pair"}, []*ir.Type{m.Int(7), m.Int(7)}, false)
		hook := m.Declare("hook", ir.FunctionOf(m.Void(), []*ir.Type{pair}, false), nil)
		m.Declare("never.used", hook.ValueType, nil)
		call := ir.AtEnd(f.Entry()).Call(hook, ir.Zero(pair))
		call.SetMetadata("mark", m.SelfNode(m.Tuple(m.MDString(f.Name()))))
	}))
	wantContains(t, result.IR, "%pair = type { i7, i7 }", "declare void @hook(%pair)", `!{!"first"}`, `!{!"second"}`)
	if strings.Count(result.IR, "@hook") != 3 || strings.Contains(result.IR, "never.used") {
		t.Errorf("want one declaration and two calls of @hook, and nothing else:\n%s", result.IR)
	}
}

func TestModulePassEditsGlobals(t *testing.T) {
	result := passtest.Apply(t, twoFunctions, &sdk.ModulePass{Name: "edit", Run: func(_ *sdk.Pass, m *ir.Module) error {
		m.RemoveGlobals(func(g *ir.Global) bool { return g.Name() == "unused" })
		m.Global("first").SetName("renamed")
		getter := m.AddGlobal(ir.GlobalFunction, "second", ir.FunctionOf(m.Pointer(0), nil, false), 0).Define()
		ir.AtEnd(getter.AddBlock("")).Ret(m.Global("table").Addr())
		return getter.Close()
	}})
	wantContains(t, result.IR, "[ptr @renamed, ", "define i32 @renamed(", "define ptr @second.1() {\n  ret ptr @table")
	if strings.Contains(result.IR, "@unused") {
		t.Errorf("@unused is still there:\n%s", result.IR)
	}
}

func TestRemarksAndOptions(t *testing.T) {
	limit := &sdk.Option[int]{Name: "limit", Default: 4}
	loud := &sdk.Option[bool]{Name: "loud", Default: true}
	mode := &sdk.Option[string]{Name: "mode", Default: "plain"}
	pass := functionPass(func(pass *sdk.Pass, f *ir.Function) {
		pass.Missed(f.Entry().First(), "Reason", "%d %v %s", limit.Get(pass), loud.Get(pass), mode.Get(pass))
		pass.Count("functions")
		fmt.Fprintln(pass.Output(), f.Name())
	})
	pass.Options = sdk.Options{limit, loud, mode}

	result := passtest.Apply(t, "; options: limit=9;no-loud"+twoFunctions, pass)
	want := []string{"missed @first at a.c:4:7: Reason: 9 false plain", "missed @second: Reason: 9 false plain"}
	if !slices.Equal(result.Notes, want) || result.Output != "first\nsecond\n" || result.Counters["functions"] != 2 {
		t.Errorf("got notes %q, output %q and counters %v", result.Notes, result.Output, result.Counters)
	}
}

func TestMetadataForgetsARemovedGlobal(t *testing.T) {
	input := strings.Replace(twoFunctions, "  ret i32 %y", `
    #dbg_value(ptr @unused, !6, !DIExpression(), !5)
    #dbg_value(!DIArgList(i32 1, ptr getelementptr (i8, ptr @unused, i64 2)), !6, !DIExpression(DW_OP_LLVM_arg, 1), !5)
  call void @llvm.note(metadata ptr @unused), !mark !{[1 x ptr] [ptr @unused], ptr @table}
  ret i32 %y`, 1) + `
declare void @llvm.note(metadata)
!list = !{!7}
!7 = !DITemplateValueParameter(name: "p", value: ptr @unused)
`
	result := passtest.Apply(t, input, &sdk.ModulePass{Name: "remove", Run: func(_ *sdk.Pass, m *ir.Module) error {
		m.RemoveGlobals(func(g *ir.Global) bool { return g.Name() == "unused" })
		return nil
	}})
	wantContains(t, result.IR, "#dbg_value(ptr poison,", "!DIArgList(i32 1, ptr poison)", "!{null, ptr @table}", "value: null)", "= !{}")
	if strings.Contains(result.IR, "@unused") {
		t.Errorf("@unused is still named:\n%s", result.IR)
	}
}
