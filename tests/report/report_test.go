// Package report tests the page of -report in Chromium, by what a user sees and does.
package report

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

func TestPage(t *testing.T) {
	b := startBrowser(t)
	if _, err := exec.LookPath("dot"); err != nil {
		llvmtest.Missing(t, err)
	}
	for name, test := range map[string]func(*testing.T, *browser){
		"changes": changes, "remarks": remarks, "markup": markup, "large": large,
		"module pass": modulePass, "machine": machine, "failure": failure, "no Graphviz": noGraphviz,
	} {
		t.Run(name, func(t *testing.T) { test(t, b) })
	}
}

// report runs passhost, which must exit with the given code, and returns the path of its page.
func report(t *testing.T, exitCode int, stdin string, args ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	result := llvmtest.Exec(t, stdin, llvmtest.Passhost(t), append(args, "-disable-output", "-report="+path)...)
	if result.ExitCode != exitCode {
		t.Fatalf("exit code %d\n%s", result.ExitCode, result.Stderr)
	}
	return path
}

const twoFunctions = `
define i32 @count(i32 %n) {
entry:
  %slot = alloca i32
  store i32 0, ptr %slot
  br label %hop
hop:
  br label %loop
loop:
  %i = load i32, ptr %slot
  %next = add i32 %i, 1
  store i32 %next, ptr %slot
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

define ptr @escapes(i32 %x) {
  %slot = alloca i32
  %1 = udiv i32 %x, 3
  %2 = add i32 %x, 1
  store i32 %2, ptr %slot
  ret ptr %slot
}`

func changes(t *testing.T, b *browser) {
	p := b.open(t, report(t, 0, twoFunctions, "-passes=mem2reg,dce,simplifycfg", "-cost-kind=code-size"))
	p.want(".pass b", "mem2reg", "dce", "simplifycfg")
	p.want(".pass:first-child .fact", "functions changed1", "instructions−3", "code-size cost−3", "allocas promoted1", "phis inserted1")
	p.want(".function .name", "count", "escapes")

	p.click(".toolbar button", "mem2reg")
	p.want(".added", "%slot.0 = phi i32 [ 0, %hop ], [ %next, %loop ]", "%next = add i32 %slot.0, 1")
	p.want("mark", "%i", "%slot.0")
	p.want(".notes .text", "promoted an alloca of i32")
	p.want("figcaption", "Before and after 4 blocks, 1 loop")

	p.click(".toolbar button", "simplifycfg")
	p.want("figcaption", "Before 4 blocks, 1 loop", "After 3 blocks, 1 loop")
	p.want(".before .only text", "hop")
	p.want(".after .header text", "loop")
	p.wantCount(".after .loop, .after .back", 2)
	p.click(".before .block", "hop")
	p.want(".target .label", "hop")

	// The lines that were only renumbered are not shown as changes, unless asked for.
	p.click(".pass", "dce")
	p.want(".function .name", "escapes")
	p.want(".measure:first-of-type", "instructions 5 → 4 −1")
	p.want(".removed, .added", "%1 = udiv i32 %x, 3")
	p.click(".toolbar input", "")
	p.want(".added", "%1 = add i32 %x, 1", "store i32 %1, ptr %slot, align 4")
}

func remarks(t *testing.T, b *browser) {
	p := b.open(t, report(t, 0, twoFunctions, "-passes=mem2reg"))
	p.click(".tabs button", "Remarks")
	p.want(".remark .kind", "passed", "missed")
	p.click(".toolbar button", "missed")
	p.want(".remark .name", "escapes")
	p.click(".toolbar button", "All")
	p.enter("input", "PROMOTED AN")
	p.want(".remark .name", "count")
	p.click(".remark button", "count")
	p.want("h2", "count")
}

func markup(t *testing.T, b *browser) {
	const name = `</script><img src=x onerror=alert(1)>&lt;`
	module := strings.ReplaceAll(`
		target triple = "NAME"
		%"NAME" = type { i8 }
		define void @"NAME\1B\E2\80\AE\FF"() {
		"NAME":
		  %slot = alloca %"NAME"
		  ret void
		}`, "NAME", name)
	input := filepath.Join(t.TempDir(), "<img>.ll")
	check(t, os.WriteFile(input, []byte(module), 0o666))
	p := b.open(t, report(t, 0, "", "-passes=mem2reg", input))
	p.want("h1", input)
	p.want("header .faint", name)
	p.want("h2", name+`\1B\E2\80\AE\FF`)
	p.want(".removed .local", "%slot", `%"`+name+`"`)
	p.want(".block title", `"`+name+`": 1 instruction`)
	p.want(".notes .text", `promoted an alloca of %"`+name+`"`)
	p.wantCount("img", 0)
}

// large checks that the page holds only as much as one can look at, and that the rest is within reach.
func large(t *testing.T, b *browser) {
	var module strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&module, "define i32 @f%d(i32) {\n  ret i32 %%0\n}\n", i)
	}
	module.WriteString("define void @long() {\n")
	for i := range 5000 {
		fmt.Fprintf(&module, "  br label %%%d\n%[1]d:\n", i+1)
	}
	module.WriteString("  ret void\n}\n")

	p := b.open(t, report(t, 0, module.String(), "-passes=instnamer"))
	p.wantCount(".function", 200)
	p.click(".list .more", "2,801 left")
	p.wantCount(".function", 400)
	p.enter("aside input", "f2999")
	p.want(".added", "define i32 @f2999(i32 %arg) {", "bb:", "ret i32 %arg")
	p.enter("aside input", "long")
	p.wantCount(".line", 1500)
	p.want("figcaption", "After 5,001 blocks, 0 loops")
	p.wantCount("svg", 0)
}

func modulePass(t *testing.T, b *browser) {
	first, second := filepath.Join(t.TempDir(), "a.ll"), filepath.Join(t.TempDir(), "b.ll")
	check(t, os.WriteFile(first, []byte(twoFunctions), 0o666))
	check(t, os.WriteFile(second, []byte(`
		@a = internal global [2 x [3 x i32]] zeroinitializer
		define i32 @f(i32 %i) {
		  %p = getelementptr [2 x [3 x i32]], ptr @a, i32 0, i32 1, i32 %i
		  %v = load i32, ptr %p
		  ret i32 %v
		}`), 0o666))
	p := b.open(t, report(t, 0, "", "-passes=dxil-flatten-arrays", second, first))
	p.want(".detail", "No function was changed.")
	p.enter("header select", second)
	p.want(".function .name", "Globals and declarations", "f")
	p.want(".removed", "@a = internal global [2 x [3 x i32]] zeroinitializer")
}

func machine(t *testing.T, b *browser) {
	p := b.open(t, report(t, 0, `
name: f
tracksRegLiveness: true
body:             |
  bb.0:
    successors: %bb.1
    liveins: $x10
  bb.1:
    successors: %bb.1, %bb.2
    liveins: $x10
    BNE $x10, $x0, %bb.1
  bb.2:
    $x10 = COPY $x0
    PseudoRET implicit $x10
`, "-x=mir", "-mtriple=riscv64"))
	p.want(".removed", "$x10 = COPY $x0")
	p.want(".measure", "instructions 3 → 2 −1")
	p.want(".header text", "bb.1")
	p.click(".block", "bb.2")
	p.want(".target", "bb.2:")
}

func failure(t *testing.T, b *browser) {
	p := b.open(t, report(t, 1, "define <2 x i32> @f(<2 x i32> %v) {\n  %1 = add <2 x i32> %v, %v\n  ret <2 x i32> %1\n}", "-passes=instnamer,dxil-verify"))
	p.want(".function .name", "f")
	p.click(".tabs button", "Remarks")
	p.click(".toolbar button", "error")
	p.want(".remark:first-child .by", "dxil-verify")
}

func noGraphviz(t *testing.T, b *browser) {
	llvmtest.Passhost(t) // building it needs PATH
	t.Setenv("PATH", t.TempDir())
	p := b.open(t, report(t, 0, twoFunctions, "-passes=mem2reg"))
	p.want(".canvas", "Install Graphviz, and make the report again, to see the graph.")
	p.wantCount(".added", 2)
}
