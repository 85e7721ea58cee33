package mir_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/mir"
	"github.com/passhost/passhost/sdk/wire/mirfile"
	"github.com/passhost/passhost/tests/llvmtest"
)

const sample = `name: 'a b'
frameInfo:
  maxAlignment: 8
body:             |
  bb.0.entry (align 4, landing-pad):
    successors: %bb.1(0x80000000)
    liveins: $x10, $v8:0x01
  
    renamable $x10 = nuw LW killed $x11, 8 /* a, b */, debug-location !7 :: (volatile load acquire (s32) from %ir.p + 4, align 2)
    BUNDLE implicit-def $x1 {
      undef %1.lo:gpr = OP %2(tied-def 0), -3, target-flags(lo) @"x, y" + 4, csr_64, %bb.1
    }
  
  bb.1:
    CFI_INSTRUCTION register $x1, $x2
`

func TestStructure(t *testing.T) {
	f, err := mir.ParseFunction(sample)
	if err != nil {
		t.Fatal(err)
	}
	entry, exit := f.Blocks[0], f.Blocks[1]
	want := []*mir.Instruction{{
		Opcode: "LW", Flags: []string{"nuw"},
		Operands: []mir.Operand{
			mir.Reg("$x10", mir.Def|mir.Renamable), mir.Reg("$x11", mir.Killed), {Kind: mir.ImmOperand, Imm: 8, Comment: "a, b"},
		},
		Annotations: []mir.Annotation{{Name: "debug-location", Value: "!7"}},
		Memory: []mir.MemoryOperand{{
			Flags: []string{"volatile"}, Load: true, Atomic: []string{"acquire"}, Type: "(s32)", Address: "%ir.p + 4", Properties: []string{"align 2"},
		}},
	}, {
		Opcode:   "BUNDLE",
		Operands: []mir.Operand{mir.Reg("$x1", mir.Def|mir.Implicit)},
		Bundled: []*mir.Instruction{{Opcode: "OP", Operands: []mir.Operand{
			{Kind: mir.RegOperand, Reg: "%1", Flags: mir.Def | mir.Undef, SubReg: "lo", Class: "gpr"},
			mir.Reg("%2", mir.Tied),
			mir.Imm(-3),
			{TargetFlags: "lo", Text: `@"x, y" + 4`},
			{Kind: mir.RegMaskOperand, Text: "csr_64"},
			{Kind: mir.BlockOperand, Block: exit},
		}}},
	}}
	if diff := cmp.Diff(want, entry.Instructions); diff != "" {
		t.Error(diff)
	}
	if f.Name() != "a b" || f.Property("frameInfo", "maxAlignment") != "8" || !entry.Has("align") || entry.Successors[0].Block != exit {
		t.Errorf("wrong name, property, attribute or successor in %+v", f)
	}
	if diff := cmp.Diff(sample, f.String()); diff != "" {
		t.Error(diff)
	}
}

func TestFaultsAreLocated(t *testing.T) {
	for _, c := range []struct{ line, at, message string }{
		{"B %bb.7", "%bb.7", "no block %bb.7"},
		{"bb.0:", "bb.0", "defined twice"},
		{"$x1 = ADD (1", "$x1", "brackets"},
		{"killed $x1 = LI 1", "$x1", "cannot be killed"},
		{"USE killed 5", "killed", "expected a register"},
		{"USE $x1 $x2", "$x1", "expected a register"},
		{"USE $x1(tied-def 3)", "tied-def", "not a def"},
		{"LD :: (fetch)", "(fetch)", "memory operand"},
		{"}", "}", "no bundle"},
		{`CALL @"f`, "CALL", "quotes"},
		{"USE $x1{.", "$x1", "expected a register"},
		{"USE %1:", "%1", "expected a register"},
		{"= NOP", "= NOP", "one '='"},
		{"implicit-def $x1 = LI a = 1", "implicit-def", "one '='"},
		{"NOP\nbody: |", "body", "two bodies"},
	} {
		const head = "name: f\nbody: |\n  bb.0:\n    "
		_, err := mir.ParseFunction(head + c.line + "\n")
		fault, ok := errors.AsType[*mir.SyntaxError](err)
		if !ok || !strings.Contains(fault.Message, c.message) || fault.Offset != len(head)+strings.Index(c.line, c.at) {
			t.Errorf("%s: got %+v, want %q at %q", c.line, fault, c.message, c.at)
		}
	}
}

// TestPrintsAsLLVMDoes reparses what llc writes for several targets, at several stages, with debug info.
func TestPrintsAsLLVMDoes(t *testing.T) {
	for _, target := range []string{"x86_64-linux-gnu", "aarch64-linux-gnu", "riscv64-linux-gnu -march=rv64gcv", "thumbv7-linux-gnueabihf"} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			module := llvmtest.Run(t, "", "clang", strings.Fields("-O2 -g -S -emit-llvm testdata/varied.cpp -o - --target="+target)...)
			for _, stage := range []string{
				"-global-isel -global-isel-abort=0 -stop-after=irtranslator", "-stop-before=greedy", "-emit-call-site-info -stop-after=livedebugvalues",
			} {
				file, err := mirfile.Read("varied.mir", []byte(llvmtest.Run(t, module, "llc", strings.Fields(stage)...)), asm.Options{})
				if err != nil {
					t.Fatal(err)
				}
				for _, function := range file.Functions {
					f, err := mir.ParseFunction(function.Text)
					if err != nil {
						t.Fatal(err)
					}
					if diff := cmp.Diff(strings.Fields(function.Text), strings.Fields(f.String())); diff != "" {
						t.Errorf("%s: %s", stage, diff)
					}
				}
			}
		})
	}
}

// FuzzRead checks that no file crashes the reader, and that what it accepts prints as something that it accepts.
func FuzzRead(f *testing.F) {
	f.Add("--- |\n  define void @\"a b\"() { ret void }\n...\n---\n" + sample + "...\n")
	f.Add("name: f\ncallSites:\n  - { bb: 0, offset: 0 }\nbody: |\n  bb.0:\n    %0:_(s32) = G_CALL CustomRegMask($a,$b), _\n")
	f.Add("name: f\nbody: |\n  bb.0.entry (align 4):\n    successors: %bb.1(0x80000000)\n    liveins: $x10:0x1\n" +
		"    $x1 = frame-setup LW killed $x2, -4 :: (load (s32) from %stack.0) ; note\n    BUNDLE {\n      NOP\n    }\n  bb.1:\n")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := mirfile.Read("fuzz.mir", []byte(text), asm.Options{})
		if err != nil {
			return
		}
		for _, function := range file.Functions {
			parsed, err := mir.ParseFunction(function.Text)
			if err != nil {
				t.Fatal(err)
			}
			if err := function.Accept(parsed.String()); err != nil {
				t.Fatalf("%v in:\n%s", err, parsed)
			}
		}
	})
}
