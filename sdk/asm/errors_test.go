package asm_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/tests/llvmtest"
)

// caret marks where in a text its error belongs.
const caret = "‸"

type fault struct{ text, message string }

func body(code string) string { return "define void @f(i32 %x, ptr %p) {\n" + code + "\nret void\n}" }

// faults are texts that LLVM refuses too.
var faults = []fault{
	{"‸junk", "expected a top-level entity, found 'junk'"},
	{"@a = global i8 0 ‸~", "unexpected character"},
	{"‸/* open", "expected a comment from"},
	{`@a = global [1 x i8] c‸"a`, "string has no closing quote"},
	{`‸@"a\00" = global i8 0`, "cannot hold a NUL"},
	{"@a = global i8‸", "found the end of the file"},
	{`target datalayout = ‸"p:3"`, "data layout"},
	{"^0 = gv: (a: (1)‸", "expected ')'"},
	{"^0 = ‸other: ()", "expected 'gv'"},

	{"@a = external global ‸%t", "use of undefined type '%t'"},
	{"%t = type {} ‸%t = type {}", "redefinition of type"},
	{"%a = type { %b } ‸%b = type { [1 x %a] }", "type '%b' contains itself"},
	{"@a = external global ‸i0", "width of an integer"},
	{"@a = external global <‸0 x i8>", "at least one lane"},
	{"@a = external global ptr‸*", "ptr* is invalid"},
	{"declare void @f(‸void)", "only the result of a function"},
	{"declare void @f(...‸, i8)", "expected ')'"},

	{"@a = global ptr ‸@b", "use of undefined value '@b'"},
	{"@a = addrspace(1) global ptr ‸@a", "defined with type 'ptr addrspace(1)'"},
	{"@a = global i8 0 declare void ‸@a()", "redefinition of global '@a'"},
	{"@1 = global i8 0 ‸@0 = global i8 0", "expected the number @2"},
	{"@a = global i8 0, comdat(‸$c)", "use of undefined comdat"},
	{"@a = global i8 0, align ‸3", "not a power of two"},
	{"@a = global float ‸0.1", "not exact as a 'float'"},
	{"@a = global half ‸65536.0", "not exact as a 'half'"},
	{"@a = global fp128 ‸1.0", "not in the format of 'fp128'"},
	{"@a = global float ‸1", "cannot start a constant of type 'float'"},
	{"@a = global [2 x i8] ‸[i8 1]", "has 1 elements"},
	{"@a = global { i8 } { ‸i9 1 }", "element has type 'i9'"},
	{`@a = global [2 x i8] ‸c"abc"`, "constant has type '[3 x i8]'"},
	{"@a = global i8 ‸mul (i8 1, i8 2)", "no constant expressions with 'mul'"},
	{"@a = global ptr blockaddress(@f, ‸%x) " + body(""), "use of undefined block '%x'"},
	{"declare void @f() @a = global ptr blockaddress(‸@f, %b)", "not a function definition"},

	{"declare void @f() memory(argmem: read, ‸write)", "the default access comes first"},
	{"declare void @f(ptr captures(address, ‸none))", "cannot be combined"},
	{"declare void @f(i8 range(i8 0, ‸256))", "too large for 'i8'"},

	{"!a = !{‸!1}", "use of undefined metadata '!1'"},
	{"!0 = !{} ‸!0 = !{}", "redefinition of metadata"},
	{"!0 = ‸!DIWhat()", "unknown kind of metadata node"},
	{"!0 = ‸!DILocation(line: 1)", "needs the field 'scope'"},
	{"!0 = !DILocation(line: 1, ‸line: 2)", "given twice"},
	{"!0 = !DILocation(‸row: 1)", "unknown field 'row'"},
	{"!0 = !DILocation(column: ‸65536)", "the limit is 65535"},
	{"!0 = !DILocation(scope: ‸null)", "cannot be null"},
	{"!0 = !DIBasicType(tag: ‸DW_TAG_what)", "expected a valid DWARF tag"},
	{"!0 = ‸!DISubprogram(isDefinition: true)", "must be distinct"},

	{body("add i32 ‸%y, 1"), "use of undefined value '%y'"},
	{body("br label ‸%b"), "use of undefined value '%b'"},
	{body("add i8 ‸%x, 1"), "'%x' is defined with type 'i32' but 'i8' is expected"},
	{body("add i8 ‸%y, 1 %y = add i32 0, 0"), "'%y' is defined with type 'i32'"},
	{body("‸%x = add i32 0, 0"), "redefinition of '%x'"},
	{body("br label %b b: br label %b ‸b:"), "label of this block"},
	{body("‸%0 = add i32 0, 0"), "expected the number %1"},
	{body("‸%s = store i32 0, ptr %p"), "cannot have a name"},
	{body("‸load atomic i32, ptr %p acquire"), "needs an explicit alignment"},
	{body("extractvalue { i8 } undef, ‸1"), "has no member 1"},
	{body("call void (i8) %p‸(i32 0)"), "argument 1 has type 'i32'"},
	{body("call void %p(metadata !{i32 ‸%x})"), "a local value cannot be part"},
	{body("call void ‸@llvm.what()"), "use of undefined value '@llvm.what'"},
	{body("call void ‸@llvm.umax(i8 0)"), "cannot have the signature 'void (i8)'"},
	{body("") + "uselistorder_bb @f, ‸%x, { 1, 0 }", "use of undefined block"},
	{body("ret void uselistorder i32 %x, ‸{ 0, 0 }"), "each once"},

	// The verifier's faults are at their instruction, global or node.
	{body("‸%y = fadd i32 %x, %x"), ""},
	{body("‸%y = add i32 %z, 1\n%z = add i32 %x, 1"), "dominate"},
	{"@a = global i8 0\n‸@b = internal hidden global i8 0", "visibility"},
	{"!llvm.module.flags = !{!0}\n‸!0 = !{i32 1}", ""},

	// The cause is reported, not what follows from it further up.
	{"@a = global ptr @g define void @f() { ret void ‸define void @g() { ret void }", "expected an instruction"},
	{"@a = global %t { i8 1 } %t = type { i8 ‸i8 }", "expected ',' or '}'"},
}

func aliasBomb() string {
	text := "%t0 = type i8\n"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf("%%t%d = type [1 x { %%t%d, %%t%[2]d }]\n", i, i-1)
	}
	return strings.Replace(text, "%t11 =", caret+"%t11 =", 1)
}

// beyondLimits are texts that LLVM may well accept.
var beyondLimits = []fault{
	{"‸\xff\xfe;\x00", "UTF-16"},
	{"@a = external global " + strings.Repeat("{", 2000) + caret + strings.Repeat("{", 1<<20), "nesting is too deep"},
	{"!0 = !{" + strings.Repeat("!{", 2000) + caret + strings.Repeat("!{", 1<<20), "nesting is too deep"},
	{"@a = global i8 " + strings.Repeat("add (i8 ", 2000) + caret + "add (i8 ", "nesting is too deep"},
	{"@a = external global ‸i8388609", "the limits are 1 and 8388608"},
	{"@a = external global <‸65537 x i8>", "the limit is 65536"},
	{"@a = external global [‸18446744073709551616 x i8]", "the limit is 18446744073709551615"},
	{"‸!0 = !{" + strings.Repeat("i8388608 -1, ", 300), "take too much memory"},
	{"@a = global i8 ‸" + strings.Repeat("9", 1<<20), "too long"},
	{"‸!4294967296 = !{}", "number is too large"},
	{"declare void @f() " + strings.Repeat("cold ", 1025) + caret, "too many attributes"},
	{`target triple = "amdgcn" @a = addrspace(‸"G") global i8 0`, "needs a data layout"},
	{aliasBomb(), "the limit for an alias"},
}

func TestErrors(t *testing.T) {
	for _, test := range append(faults, beyondLimits...) {
		before, after, _ := strings.Cut(test.text, caret)
		want := diag.Source{Text: before + after}.Errorf(len(before), "%s", test.message)
		_, err := asm.Parse("in.ll", []byte(before+after), asm.Options{})
		got, ok := errors.AsType[*diag.Diagnostic](err)
		if !ok || got.Line != want.Line || got.Column != want.Column || !strings.Contains(got.Message, test.message) {
			t.Errorf("got\n%v\nwant\n%v", err, want)
		}
	}
}

func TestLLVMRefusesThemToo(t *testing.T) {
	opt := llvmtest.Tool(t, "opt")
	for _, test := range faults {
		if llvmtest.Exec(t, strings.Replace(test.text, caret, "", 1), opt, "-disable-output").ExitCode == 0 {
			t.Errorf("opt accepts %q", test.text)
		}
	}
}
