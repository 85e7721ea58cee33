package bitcode

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
)

// samples returns valid modules by path: this package's own, and those of the text format.
func samples(tb testing.TB) map[string]string {
	tb.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"testdata/*.ll", "../../sdk/asm/testdata/*.ll"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			tb.Fatalf("no file matches %s", pattern)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				tb.Fatal(err)
			}
			texts[path] = string(text)
		}
	}
	return texts
}

func parse(tb testing.TB, text string) *ir.Module {
	tb.Helper()
	m, err := asm.Parse("<stdin>", []byte(text), asm.Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return m
}

func write(tb testing.TB, m *ir.Module) []byte {
	tb.Helper()
	var out bytes.Buffer
	if err := Write(&out, m); err != nil {
		tb.Fatal(err)
	}
	return out.Bytes()
}

// read returns a module and its warnings.
func read(tb testing.TB, data []byte) (m *ir.Module, warnings string) {
	tb.Helper()
	m, err := Read("<stdin>", data, asm.Options{Warn: func(d *diag.Diagnostic) { warnings += d.Error() + "\n" }})
	if err != nil {
		tb.Fatal(err)
	}
	return m, warnings
}

func TestRoundTrip(t *testing.T) {
	for path, text := range samples(t) {
		before := parse(t, text)
		after, warnings := read(t, write(t, before))
		if diff := cmp.Diff(before.String(), warnings+after.String()); diff != "" {
			t.Errorf("%s (-written +read):\n%s", path, diff)
		}
	}
}

// manyFunctions returns a module with enough code, strings and nodes for several workers.
func manyFunctions() string {
	const count = 3000
	var text strings.Builder
	text.WriteString("declare void @use(i32)\n")
	for i := range count {
		fmt.Fprintf(&text, `define i32 @f%[1]d(i32 %%x) {
  %%y = mul i32 %%x, %[1]d, !kind%[3]d !%[1]d
  call void @use(i32 %%y) ["tag%[3]d"(i32 %[1]d)]
  ret i32 %%y
}
!%[1]d = !{!"node %[1]d", i32 %[1]d, !%[2]d}
`, i, (i+1)%count, i/500)
	}
	return text.String()
}

func TestCoresDoNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	text := manyFunctions()
	m := parse(t, text)
	want := write(t, m)
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		again, _ := read(t, want)
		if again.String() != m.String() {
			t.Errorf("%d cores read another module", cores)
		}
		if !bytes.Equal(write(t, again), want) {
			t.Errorf("%d cores write other bytes", cores)
		}
	}
}

func TestLongChainOfNodes(t *testing.T) {
	m := ir.NewModule()
	chain := m.Tuple()
	for range 200_000 {
		chain = m.Tuple(chain)
	}
	m.NamedMetadata = []ir.NamedMetadata{{Name: "chain", Nodes: []*ir.Metadata{chain}}}
	again, _ := read(t, write(t, m))
	length := 0
	for n := again.Named("chain")[0]; n.Operand(0) != nil; n = n.Operand(0) {
		length++
	}
	if length != 200_000 {
		t.Errorf("the chain has %d links", length)
	}
}

const twoSubprograms = `
define void @caller() !dbg !3 {
  call void @callee(), !dbg !5
  ret void
}
define void @callee() !dbg !4 {
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "caller", unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DISubprogram(name: "callee", unit: !0, spFlags: DISPFlagDefinition)
!5 = distinct !DILocation(line: 1, scope: !3)
`

func TestBadDebugInfoIsDroppedWithAWarning(t *testing.T) {
	for want, spoil := range map[string]func(*ir.Module){
		`^$`:                    func(*ir.Module) {},
		`invalid version \(0\)`: func(m *ir.Module) { m.NamedMetadata = m.NamedMetadata[:1] },
		`needs a !dbg location`: func(m *ir.Module) { // which shows only once the callee is read
			f := m.Global("caller").Open()
			f.Entry().First().SetLoc(nil)
			if err := f.Close(); err != nil {
				t.Fatal(err)
			}
		},
	} {
		m := parse(t, twoSubprograms)
		spoil(m)
		again, warnings := read(t, write(t, m))
		if !regexp.MustCompile(want).MatchString(warnings) {
			t.Errorf("got the warnings %q, want %s", warnings, want)
		}
		if kept := strings.Contains(again.String(), "distinct !DILocation"); kept != (warnings == "") {
			t.Errorf("with the warnings %q, the module is\n%s", warnings, again)
		}
	}
}

func TestRemovedGlobalBecomesNull(t *testing.T) {
	m := parse(t, "@gone = global i16 0\n!list = !{!0}\n!0 = !{ptr @gone, i32 1, ptr getelementptr (i8, ptr @gone, i64 1)}")
	m.RemoveGlobals(func(*ir.Global) bool { return true })
	if again, _ := read(t, write(t, m)); !strings.Contains(again.String(), "!0 = !{null, i32 1, null}") {
		t.Errorf("got\n%s", again)
	}
}

func TestMetadataThatTheFormatCannotHold(t *testing.T) {
	m := parse(t, "declare void @llvm.foo(...)\ndefine void @f() {\ncall void (...) @llvm.foo(metadata !{})\nret void\n}")
	if err := Write(new(bytes.Buffer), m); err == nil || !strings.Contains(err.Error(), "cannot write @f as bitcode") {
		t.Errorf("got %v", err)
	}
}

func TestConstantsInSeveralPieces(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "@g%d = global { [2 x i32], i64, ptr } { [2 x i32] [i32 1, i32 %[1]d], i64 %[1]d, ptr @g%d }\n", i, i/2)
	}
	before := parse(t, text.String())
	after, _ := read(t, write(t, before))
	if diff := cmp.Diff(before.String(), after.String()); diff != "" {
		t.Errorf("-written +read:\n%.2000s", diff)
	}
}

func TestTwoGlobalsOfOneName(t *testing.T) {
	data := write(t, parse(t, "@name.a = global i32 1\n@name.b = global i32 2\n"))
	_, err := Read("<stdin>", bytes.Replace(data, []byte("name.b"), []byte("name.a"), 1), asm.Options{})
	if err == nil || !strings.HasSuffix(err.Error(), "redefinition of global '@name.a'") {
		t.Errorf("got %v", err)
	}
}
