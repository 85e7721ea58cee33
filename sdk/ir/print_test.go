package ir_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/tests/llvmtest"
)

// readText parses a module and takes away the comment that names its file.
func readText(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := asm.Parse("test.ll", []byte(text), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	m.ID = ""
	return m
}

// optText returns opt's spelling of a module, without the comment that names its file.
func optText(t *testing.T, text string) string {
	t.Helper()
	_, rest, _ := strings.Cut(llvmtest.Run(t, text, "opt", "-S"), "\n")
	return rest
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Each file is already spelled as LLVM spells it, so it must come back unchanged.
func TestWriteFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/print/*.ll")
	if len(paths) == 0 {
		t.Fatal("no test files")
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		text, name := string(data), filepath.Base(path)
		t.Run(name, func(t *testing.T) { wantText(t, readText(t, text).String(), text) })
		t.Run(name+"/opt", func(t *testing.T) { wantText(t, optText(t, text), text) })
	}
}

func TestWriteRenumbers(t *testing.T) {
	const text = `source_filename = "f"
%unused = type { i8 }
%late = type { i16 }
%7 = type { i32 }
define void @f(ptr %p) #9 {
  %5 = load %late, ptr %p, !own !8, !noundef !5, !tbaa.struct !3
  ret void
}
@4 = global %7 zeroinitializer, !type !6, !own !3
attributes #9 = { "z" nounwind cold }
!3 = !{i64 0, i64 2, !5}
!5 = !{}
!6 = !{i64 0, !"id"}
!8 = !{!"last"}
`
	wantText(t, readText(t, text).String(), optText(t, text))
}

// LLVM's choice between decimal and hexadecimal depends on how it cuts off digits.
func TestWriteNumbersOfEveryLength(t *testing.T) {
	m := ir.NewModule()
	for n := uint64(0); n < 1e10; n += 1 + n/997 {
		for _, number := range []uint64{n, n - n%1e4, n - n%1e4 + 9999} {
			if got, want := m.Node(ir.DIExpression, nil, []uint64{0, number}).String(), fmt.Sprintf("!DIExpression(0, %d)", number); got != want {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	}
}

func TestWriteFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("source_filename = \"f\"\n")
	for i := range 4000 {
		digits := random.IntN(int(math.Pow10(1 + random.IntN(7))))
		exponent := random.IntN(24) - 12
		if i%4 == 0 {
			exponent = random.IntN(630) - 330
		}
		v, err := strconv.ParseFloat(fmt.Sprintf("%de%d", digits, exponent), 64)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintf(&text, "@d%d = global double 0x%X\n", i, math.Float64bits(v))
		fmt.Fprintf(&text, "@f%d = global float 0x%X\n", i, math.Float64bits(float64(float32(-v))))
	}
	wantText(t, readText(t, text.String()).String(), optText(t, text.String()))
}

// chainModule returns a module that takes many chunks to write, and its text: one very long chain of nodes.
func chainModule() (*ir.Module, string) {
	const length = 100_000
	m := ir.NewModule()
	node := m.Tuple()
	var text strings.Builder
	text.WriteString("\n!chain = !{!0}\n\n")
	for i := range length {
		node = m.Tuple(node)
		fmt.Fprintf(&text, "!%d = !{!%d}\n", i, i+1)
	}
	fmt.Fprintf(&text, "!%d = !{}\n", length)
	m.NamedMetadata = []ir.NamedMetadata{{Name: "chain", Nodes: []*ir.Metadata{node}}}
	return m, text.String()
}

func TestWriteKeepsChunksInOrder(t *testing.T) {
	m, want := chainModule()
	var got strings.Builder
	n, err := m.WriteTo(&got)
	if err != nil || n != int64(len(want)) || got.String() != want {
		t.Errorf("wrote %d bytes of %d, error %v, same text: %v", n, len(want), err, got.String() == want)
	}
}

// A long function is written in parts, which begin within blocks as well as between them.
func TestWriteLongFunction(t *testing.T) {
	for _, blockLength := range []int{1, 7, 30_000} {
		var text strings.Builder
		text.WriteString("declare void @before()\ndefine i32 @long(i32 %0) {\n")
		for i, n := 1, 1; i <= 30_000; i++ {
			if n++; i%blockLength == 0 {
				fmt.Fprintf(&text, "  br label %%%d\n", n)
			} else {
				fmt.Fprintf(&text, "  %%%d = add i32 %%0, %d\n", n, i)
			}
		}
		text.WriteString("  ret i32 %0\n}\ndeclare void @after()\n")
		m := readText(t, text.String())
		want := `source_filename = "test.ll"` + "\n"
		for _, g := range m.Globals() {
			want += "\n" + g.String()
		}
		if got := m.String(); got != want {
			t.Errorf("with blocks of %d, the module's %d bytes are not the %d of its functions", blockLength, len(got), len(want))
		}
	}
}

var errDiskFull = errors.New("disk full")

// A fullDisk takes one byte of the first write.
type fullDisk struct{ writes int }

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 1, errDiskFull
}

func TestWriteStopsAtError(t *testing.T) {
	m, _ := chainModule()
	var disk fullDisk
	if n, err := m.WriteTo(&disk); n != 1 || !errors.Is(err, errDiskFull) || disk.writes != 1 {
		t.Errorf("got %d bytes and error %v in %d writes", n, err, disk.writes)
	}
}

func TestWriteRenamesClashingStructs(t *testing.T) {
	m := ir.NewModule()
	for i, name := range []string{"s", "s", "s.0"} {
		m.AddGlobal(ir.GlobalVariable, "", m.NamedStruct(ir.StructName{Name: name}, []*ir.Type{m.Int(1 + i)}, false), 0)
	}
	wantText(t, m.String(), `
%s = type { i1 }
%s.1 = type { i2 }
%s.0 = type { i3 }

@0 = external global %s
@1 = external global %s.1
@2 = external global %s.0
`)
}

func TestPrintParts(t *testing.T) {
	m := readText(t, `@0 = global i8 0
define i8 @f(i8) {
  %2 = call i8 @f(i8 noundef %0) nounwind, !own !0
  br label %3
3:
  store i8 %2, ptr @0
  ret i8 %2
}
!0 = !{!"a", !{}}
`)
	f := m.Global("f").Open()
	defer f.Discard()
	call := f.Entry().First()
	var p ir.Printer
	wantText(t, call.String(), "%2 = call i8 @f(i8 noundef %0) nounwind, !own !0")
	wantText(t, call.Metadata("own").String(), `!{!"a", !0}`)
	wantText(t, call.SourceType().String(), "i8 (i8)")
	wantText(t, f.Args()[0].String(), "i8 %0")
	wantText(t, p.Operand(call), "%2")
	wantText(t, p.TypedOperand(f.LastBlock()), "label %3")
	wantText(t, p.Instruction(f.LastBlock().First()), "store i8 %2, ptr @0, align 1")
	wantText(t, m.Globals()[0].String(), "@0 = global i8 0\n")
	wantText(t, f.String(), f.Global.String())

	call.Erase()
	wantText(t, f.LastBlock().Terminator().String(), "ret i8 %<badref>")
}

// Error messages quote instructions that the verifier has refused.
func TestPrintMalformedInstructions(t *testing.T) {
	m := ir.NewModule()
	f := m.AddGlobal(ir.GlobalFunction, "f", ir.FunctionOf(m.Void(), nil, false), 0).Define()
	defer f.Discard()
	choices := []ir.Value{nil, f.AddBlock(""), m.Bool(true), m.Tuple(), m.Node(ir.DIFile, nil, nil)}
	random := rand.New(rand.NewPCG(3, 4))
	for op := range ir.Opcodes() {
		for range 50 {
			operands := make([]ir.Value, random.IntN(7))
			for i := range operands {
				operands[i] = choices[random.IntN(len(choices))]
			}
			in := f.NewInstruction(op, m.Int(8), operands...)
			in.SetSourceType([]*ir.Type{nil, m.Int(8), f.ValueType}[random.IntN(3)])
			if text := in.String(); !strings.Contains(text, op.String()) {
				t.Errorf("%v is printed as %q", op, text)
			}
		}
	}
}
