package verify_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/verify"
	"github.com/passhost/passhost/tests/llvmtest"
)

// A rule is a paragraph of a file in testdata. Its first line is part of the
// error. The rest is a module, whose indented lines go in the body of @f, and
// where «a|b» stands for a in the valid version and for b in the invalid one.
type rule struct {
	name, message  string
	valid, invalid string
}

const ruleTemplate = `%s
define void @f(i32 %%x, i64 %%w, float %%r, ptr %%p, i1 %%c, <4 x i32> %%v) personality ptr null {
entry:
%s  ret void
}
`

// debugInfo is added to each rule in debuginfo.rules. It describes @f, a parameter of it, and another function.
const debugInfo = `
!llvm.module.flags = !{!99}
!99 = !{i32 2, !"Debug Info Version", i32 3}
!llvm.dbg.cu = !{!100}
!100 = distinct !DICompileUnit(language: DW_LANG_C, file: !DIFile(filename: "a.c", directory: ""))
!101 = distinct !DISubprogram(unit: !100)
!102 = distinct !DISubprogram(unit: !100)
!103 = !DILocalVariable(arg: 1, scope: !101, type: !DIBasicType(size: 32))
!104 = !DILocation(scope: !101)
!105 = distinct !DIAssignID()
`

var choice = regexp.MustCompile(`«([^|]*)\|([^»]*)»`)

func loadRules(t *testing.T) (rules []rule) {
	t.Helper()
	paths, _ := filepath.Glob("testdata/*.rules")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for paragraph := range strings.SplitSeq(string(data), "\n\n") {
			message, source, _ := strings.Cut(strings.TrimPrefix(paragraph, "; "), "\n")
			var outside, inside strings.Builder
			for line := range strings.Lines(source + "\n") {
				if strings.HasPrefix(line, " ") {
					inside.WriteString(line)
				} else {
					outside.WriteString(line)
				}
			}
			module := fmt.Sprintf(ruleTemplate, &outside, &inside)
			if filepath.Base(path) == "debuginfo.rules" {
				module = strings.Replace(module, "personality ptr null", "!dbg !101", 1) + debugInfo
			}
			rules = append(rules, rule{
				name: filepath.Base(path) + "/" + message, message: message,
				valid: choice.ReplaceAllString(module, "$1"), invalid: choice.ReplaceAllString(module, "$2"),
			})
		}
	}
	if len(rules) == 0 {
		t.Fatal("no rules found")
	}
	return rules
}

// check returns the first error or warning about a module. The reader verifies it, and warns of invalid debug information.
func check(module string) (warning error) {
	m, err := asm.Parse("rule.ll", []byte(module), asm.Options{Warn: func(d *diag.Diagnostic) { warning = d }})
	if err != nil {
		return err
	}
	return cmp.Or(warning, verify.Module(m))
}

func TestRules(t *testing.T) {
	for _, r := range loadRules(t) {
		t.Run(r.name, func(t *testing.T) {
			if err := check(r.valid); err != nil {
				t.Errorf("the valid version is refused: %v", err)
			}
			if err := check(r.invalid); err == nil || !strings.Contains(err.Error(), r.message) {
				t.Errorf("the invalid version gives: %v", err)
			}
		})
	}
}

func TestLLVMHasTheSameRules(t *testing.T) {
	opt := llvmtest.Tool(t, "opt")
	for _, r := range loadRules(t) {
		t.Run(r.name, func(t *testing.T) {
			t.Parallel()
			if complaint := llvmtest.Exec(t, r.valid, opt, "-disable-output").Stderr; complaint != "" {
				t.Errorf("opt refuses the valid version: %s", complaint)
			}
			if llvmtest.Exec(t, r.invalid, opt, "-disable-output").Stderr == "" {
				t.Error("opt accepts the invalid version")
			}
		})
	}
}
