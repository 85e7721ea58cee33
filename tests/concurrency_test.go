package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

// checkedLoop is a function with work for most passes. Its number is the one argument of the format.
const checkedLoop = `
define <2 x i32> @f%[1]d(i32 %%length, i32 %%n, <2 x i32> %%v) !dbg !%[1]d {
entry:
  %%total = alloca <2 x i32>
    #dbg_declare(ptr %%total, !DILocalVariable(name: "total", scope: !%[1]d), !DIExpression(), !DILocation(scope: !%[1]d))
  store <2 x i32> %%v, ptr %%total, !dbg !DILocation(line: 1, scope: !%[1]d)
  br label %%loop
loop:
  %%i = phi i32 [ 0, %%entry ], [ %%next, %%body ]
  %%inside = icmp ult i32 %%i, %%length
  br i1 %%inside, label %%body, label %%done
body:
  %%row = getelementptr [8 x <2 x i32>], ptr @rows, i32 0, i32 %%i
  %%element = load <2 x i32>, ptr %%row
  %%part = udiv <2 x i32> %%element, splat (i32 %[1]d)
  %%bits = call <2 x i32> @llvm.ctpop(<2 x i32> %%part)
  store <2 x i32> %%bits, ptr %%total, !dbg !DILocation(line: 2, scope: !%[1]d)
  %%next = add nsw i32 %%i, 1
  %%more = icmp slt i32 %%next, %%n
  br i1 %%more, label %%loop, label %%done
done:
  %%result = load <2 x i32>, ptr %%total
  ret <2 x i32> %%result
}
!%[1]d = distinct !DISubprogram(name: "f%[1]d", unit: !0, spFlags: DISPFlagDefinition)
`

// TestConcurrentRuns keeps every core of the host and of three plugins busy, on two files at once, and wants
// the same result each time. Under go test -race it runs a passhost that is built with the race detector too.
func TestConcurrentRuns(t *testing.T) {
	module := `target triple = "riscv64"
@rows = global [8 x <2 x i32>] zeroinitializer
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!1}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!1 = !{i32 2, !"Debug Info Version", i32 3}`
	for i := range 600 {
		module += fmt.Sprintf(checkedLoop, i+2)
	}
	dir := t.TempDir()
	text, bits, out := filepath.Join(dir, "text.ll"), filepath.Join(dir, "bits.bc"), filepath.Join(dir, "out")
	run := func(stdin string, args ...string) string {
		// A plugin's reports of races come through its log.
		result := llvmtest.Exec(t, stdin, llvmtest.Passhost(t), append(args, "-log-level=debug")...)
		if result.ExitCode != 0 || strings.Contains(result.Stderr, "DATA RACE") {
			t.Fatalf("exit code %d\n%s", result.ExitCode, result.Stderr)
		}
		return result.Stdout
	}
	const pipeline = "-passes=mem2reg,irce,dxil-data-scalarization,scalarizer<load-store>,strength-reduce,simplifycfg,dce"

	t.Setenv("GOMAXPROCS", "1")
	want := run(module, pipeline, "-mattr=+m", "-S")
	t.Setenv("GOMAXPROCS", "4")
	run(module, "-passes=", "-o", text)
	run(module, "-passes=", "-o", bits)
	run("", pipeline, "-mattr=+m", "-S", "-output-dir", out, text, bits)

	outputs, _ := filepath.Glob(filepath.Join(out, "*"))
	if len(outputs) != 2 {
		t.Fatalf("got the files %v", outputs)
	}
	for _, path := range outputs {
		got, err := os.ReadFile(path)
		// The first line names the input.
		if _, rest, _ := strings.Cut(string(got), "\n"); err != nil || !strings.HasSuffix(want, rest) || rest == "" {
			t.Errorf("%s differs from the result on one core (%v)", path, err)
		}
	}
}
