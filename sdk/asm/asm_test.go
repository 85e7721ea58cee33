package asm_test

import (
	"flag"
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
	"github.com/passhost/passhost/tests/llvmtest"
)

var update = flag.Bool("update", false, "rewrite the .want files in testdata")

// rewrite reads a module and writes it again. The warnings come first, as comments.
func rewrite(tb testing.TB, text string, opts asm.Options) string {
	tb.Helper()
	var warnings string
	opts.Warn = func(d *diag.Diagnostic) { warnings += fmt.Sprintf("; %d:%d: %s\n", d.Line, d.Column, d.Message) }
	m, err := asm.Parse("<stdin>", []byte(text), opts)
	if err != nil {
		tb.Fatal(err)
	}
	return warnings + m.String()
}

// samples returns the modules in testdata, by path.
func samples(tb testing.TB) map[string]string {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/*.ll")
	if len(paths) == 0 {
		tb.Fatal("no files in testdata")
	}
	texts := map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		texts[path] = string(text)
	}
	return texts
}

func TestFiles(t *testing.T) {
	for path, text := range samples(t) {
		got, wantPath := rewrite(t, text, asm.Options{}), strings.TrimSuffix(path, ".ll")+".want"
		if *update {
			if err := os.WriteFile(wantPath, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(wantPath)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", path, diff)
		}
	}
}

var predecessors = regexp.MustCompile(`(?m) +; preds = .*$`)

func TestFilesMeanTheSameToLLVM(t *testing.T) {
	canonical := func(text string) string {
		return predecessors.ReplaceAllString(llvmtest.Run(t, text, "opt", "-S"), "")
	}
	for path, text := range samples(t) {
		if diff := cmp.Diff(canonical(text), canonical(rewrite(t, text, asm.Options{}))); diff != "" {
			t.Errorf("%s (-opt +ours):\n%s", path, diff)
		}
	}
}

var comments = regexp.MustCompile(`(?m)^;.*\n`)

func TestLayoutOfTextDoesNotMatter(t *testing.T) {
	for path, text := range samples(t) {
		want := comments.ReplaceAllString(rewrite(t, text, asm.Options{}), "")
		for name, variant := range map[string]string{
			"BOM":              "\uFEFF" + text,
			"CRLF":             strings.ReplaceAll(text, "\n", "\r\n"),
			"no final newline": strings.TrimSpace(text),
			"indented":         "  " + strings.ReplaceAll(strings.ReplaceAll(text, "\n@", "\n @"), "\n}", "\n  }"),
			"one line":         strings.ReplaceAll(comments.ReplaceAllString(text, ""), "\n", " "),
		} {
			if got := comments.ReplaceAllString(rewrite(t, variant, asm.Options{}), ""); got != want {
				t.Errorf("%s with %s:\n%s", path, name, cmp.Diff(want, got))
			}
		}
	}
}

func TestLinesThatOnlyLookLikeEntities(t *testing.T) {
	for name, text := range map[string]string{
		"in a string":              "@a = constant [19 x i8] c\"\n@b = global i32 0\n\"",
		"in a comment":             "@a = global i8 0 /*\n@b = global i32 0\n*/",
		"after a comment's quote":  "@a = constant [1 x i8] c\"\n\" ; \" @b = global i32 0",
		"after a comment's end":    "@a = constant [3 x i8] c\"\n/*\" ; */ @b = global i32 0",
		"after a brace in a body":  "define void @a() {\n%s = alloca { i8\n}\n%b = alloca i8\nret void }",
		"in a body on a used line": "@g = global i8 0 define void @a() {\n%b = alloca i8\nret void\n}",
	} {
		m, err := asm.Parse(name, []byte(text+"\n@c = global i8 0\n"), asm.Options{})
		if err != nil {
			t.Error(err)
		} else if m.Global("a") == nil || m.Global("b") != nil || m.Global("c") == nil {
			t.Errorf("%s: want @a and @c, and no @b:\n%s", name, m)
		}
	}
}

func TestEqualNodesMergeInALargeTable(t *testing.T) {
	const length = 10_000 // of each of two equal chains, the second written backwards
	var text strings.Builder
	fmt.Fprintf(&text, "!ends = !{!%d, !%d}\n!0 = !{}\n!%d = !{}\n", length-1, 2*length-1, length)
	for i := 1; i < length; i++ {
		fmt.Fprintf(&text, "!%d = !{!%d}\n!%d = !{!%d}\n", i, i-1, 2*length-i, 2*length-i-1)
	}
	m, err := asm.Parse("in.ll", []byte(text.String()), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	rebuilt := m.Tuple()
	for range length - 1 {
		rebuilt = m.Tuple(rebuilt)
	}
	if ends := m.Named("ends"); ends[0] != rebuilt || ends[1] != rebuilt {
		t.Error("equal chains of nodes do not end in one node")
	}
}

// largeModule has work for many cores, and lines inside functions that look like the starts of entities.
func largeModule(statement func(i int) string) string {
	const functions = 3000
	var text strings.Builder
	for i := range functions {
		fmt.Fprintf(&text, "define void @f%d() {\n%s\ncall void\n@f%d(),\n!note\n!%[1]d\nret void }\n", i, statement(i), (i+7)%functions)
		fmt.Fprintf(&text, "!%d = !{!\"\n!0 = \", i32 %d, !%d}\n", i, i%5, i/2)
	}
	return text.String()
}

func TestCoreCountDoesNotMatter(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	valid := largeModule(func(i int) string { return fmt.Sprintf("call i%d @llvm.ctpop(i%[1]d 0)", i%40+1) })
	invalid := largeModule(func(i int) string { return strings.Repeat("fadd i8 0, 0", min(i/1000, 1)) })
	var first string
	for _, cores := range []int{1, 2, 3, 8} {
		runtime.GOMAXPROCS(cores)
		_, err := asm.Parse("in.ll", []byte(invalid), asm.Options{})
		got := fmt.Sprintln(err) + rewrite(t, valid, asm.Options{})
		if cores == 1 {
			first = got
		}
		if got != first || !strings.HasPrefix(got, "in.ll:9002:1: error:") {
			t.Errorf("%d cores give another result, which starts with %.200q", cores, got)
		}
	}
}

func TestTargetOptions(t *testing.T) {
	const code = "define i64 @f(ptr %p) { %v = load i64, ptr %p ret i64 %v }"
	layouts := func(triple string) string { return map[string]string{"known": "e-i64:128"}[triple] }
	for _, test := range []struct{ header, override, triple, load string }{
		{``, "", "", "%p, align 4\n"},
		{`target triple = "known"`, "", "known", "%p, align 16\n"},
		{`target triple = "unknown"`, "", "unknown", "%p\n"},
		{`target triple = "unknown"`, "known", "known", "%p, align 16\n"},
		{`target datalayout = "i64:16"`, "known", "known", "%p, align 2\n"},
	} {
		told := "nothing"
		opts := asm.Options{Triple: test.override, DefaultLayout: layouts, OnTriple: func(triple string) { told = triple }}
		if got := rewrite(t, test.header+code, opts); told != test.triple || !strings.Contains(got, test.load) {
			t.Errorf("%+v: told %q, and read\n%s", test, told, got)
		}
	}
}

func TestDebugInfoOfAnotherVersionIsDropped(t *testing.T) {
	got := rewrite(t, "define void @f() { ret void, !dbg !DILocation(scope: !{}) }", asm.Options{})
	if !strings.HasPrefix(got, "; 1:13: ignoring debug info with an invalid version (0)\n") || strings.Contains(got, "!dbg") {
		t.Errorf("got\n%s", got)
	}
}

func TestUndeclaredTargetIntrinsic(t *testing.T) {
	got := rewrite(t, "define void @f() { call void @llvm.x86.sse2.pause() ret void }", asm.Options{})
	if !strings.Contains(got, "declare void @llvm.x86.sse2.pause()\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestLargeNumbersCostNothing(t *testing.T) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	rewrite(t, `@4000000000 = global [1000000000 x <4 x i32>] zeroinitializer, !a !4000000000
		!4000000000 = !{<65536 x i8> splat (i8 1), i8388608 1}
		define i8 @f(i8 %4000000000) { 4000000001: ret i8 %4000000000 }`, asm.Options{})
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > 8<<20 {
		t.Errorf("used %d bytes", used)
	}
}

func TestLongChainsOfNodes(t *testing.T) {
	const length = 100_000
	var text strings.Builder
	fmt.Fprintf(&text, "!chain = !{!0} !%d = !{}\n", length)
	for i := range length {
		fmt.Fprintf(&text, "!%d = !{!%d}\n", i, i+1)
	}
	if got := strings.Count(rewrite(t, text.String(), asm.Options{}), " = !{"); got != length+2 {
		t.Errorf("got %d nodes and lists", got)
	}
}

// FuzzParse checks that any text is either refused in good order, or read as a module that survives being written.
func FuzzParse(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
		for paragraph := range strings.SplitSeq(text, "\n\n") {
			f.Add(paragraph)
		}
	}
	for _, test := range faults {
		f.Add(strings.Replace(test.text, caret, "", 1))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := asm.Parse("<stdin>", []byte(text), asm.Options{})
		if err != nil {
			if message := err.(*diag.Diagnostic).Message; strings.HasPrefix(message, "internal error") { //nolint:errorlint // the type is promised
				t.Fatal(err)
			}
			return
		}
		written := m.String()
		if exact := asm.ParseByTokens("<stdin>", text); exact == nil || exact.String() != written {
			t.Fatalf("the index by lines gives a module that the index by tokens does not:\n%s", written)
		}
		if _, err := asm.Parse("<stdin>", []byte(written), asm.Options{}); err != nil {
			t.Fatalf("%v\nin\n%s", err, written)
		}
	})
}
