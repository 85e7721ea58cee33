package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passhost/passhost/tests/llvmtest"
)

// savedAs gives the ways in which editors save the same text.
var savedAs = map[string]func(string) string{
	"clean":            func(text string) string { return text },
	"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"CR":               func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
	"BOM":              func(text string) string { return "\uFEFF" + text },
	"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
}

var savedFiles = map[string]string{
	"réglages.yaml": `# Größe
targets:
  riscv:
    pipeline: >-
      mem2reg,
      instnamer
    machine_pipeline: riscv-copyelim
`,
	"入力 1.ll": `; Größe
target triple = "riscv64"
define i32 @"größe"(i32) {
  %"位置" = alloca i32 ; goes
  store i32 %0, ptr %"位置"
  %"値" = load i32, ptr %"位置"
  ret i32 %"値"
}
`,
	"入力 2.mir": `# Größe
--- |
  target triple = "riscv64"
  define void @"größe"() { ret void }
...
---
name: "größe"
tracksRegLiveness: true
body: |
  bb.0:
    successors: %bb.1, %bb.2
    liveins: $x10
    BNE $x10, $x0, %bb.2
  bb.1:
    $x10 = COPY $x0
    PseudoRET implicit $x10
  bb.2:
    PseudoRET
`,
}

func TestFilesAsUsersSaveThem(t *testing.T) {
	run := func(t *testing.T, save func(string) string) (results string) {
		dir := filepath.Join(t.TempDir(), "dossier d'été")
		if err := os.Mkdir(dir, 0o777); err != nil {
			t.Fatal(err)
		}
		for name, text := range savedFiles {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(save(text)), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		cmd := exec.CommandContext(t.Context(), llvmtest.Passhost(t), "-config=réglages.yaml", "-S", "-output-dir=出力", "入力 1.ll", "入力 2.mir")
		cmd.Dir = dir
		if complaints, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, complaints)
		}
		for _, name := range []string{"入力 1.ll", "入力 2.mir"} {
			text, err := os.ReadFile(filepath.Join(dir, "出力", name))
			if err != nil {
				t.Fatal(err)
			}
			results += string(text)
		}
		return results
	}

	want := run(t, savedAs["clean"])
	if !strings.Contains(want, "ret i32 %arg") || strings.Contains(want, "COPY") {
		t.Fatalf("the pipelines did not run:\n%s", want)
	}
	for name, save := range savedAs {
		t.Run(name, func(t *testing.T) {
			if got := run(t, save); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
