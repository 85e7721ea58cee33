package wire_test

import (
	"flag"
	"math/rand/v2"
	"testing"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

var damages = flag.Int("damages", 1500, "the number of damaged replies of each kind")

const subject = `
@table = internal global [2 x ptr] [ptr @f, ptr getelementptr (i8, ptr @table, i64 4)], align 8
@name = alias i8, ptr @table

define i32 @f(i32 range(i32 0, 9) %x, ptr %p) !dbg !3 {
entry:
  %y = add nsw i32 %x, 1, !dbg !5
    #dbg_value(i32 %y, !6, !DIExpression(DW_OP_plus_uconst, 1), !5)
  switch i32 %y, label %end [ i32 1, label %more ]
more:
  %v = load atomic i32, ptr %p syncscope("agent") acquire, align 4
  call void asm sideeffect "nop", ""() [ "tag"(i32 %v) ]
  br label %end
end:
  %r = phi i32 [ %v, %more ], [ 0, %entry ]
  ret i32 %r
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{null})
!5 = !DILocation(line: 4, column: 7, scope: !3)
!6 = !DILocalVariable(name: "y", scope: !3, file: !1, line: 4)
`

// addEverything makes a reply that has each kind of record.
func addEverything(_ *sdk.Pass, f *ir.Function) error {
	m := f.Module()
	vector := ir.VectorOf(2, m.Int(70))
	pair := m.NamedStruct(ir.StructName{Name: "pair"}, []*ir.Type{m.Int(7), vector}, false)
	attrs := m.AttrList(m.AttrSet(ir.Attr{Kind: ir.AttrNoUnwind}, ir.Attr{Key: "key", Value: "value"}), nil)
	hook := m.Declare("hook", ir.FunctionOf(m.Void(), []*ir.Type{pair}, false), attrs)
	call := ir.AtEnd(f.Entry()).Call(hook, ir.Aggregate(pair, []*ir.Constant{ir.ConstInt(m.Int(7), 3), ir.ConstInt(vector, -2)}))
	call.SetMetadata("mark", m.SelfNode(m.Tuple(m.MDString("text"), ir.ConstInt(m.Int(3), 1).Metadata())))
	return nil
}

// A damager changes a few words in each reply.
type damager struct {
	wire.Stream
	random *rand.Rand
}

func (d damager) Recv() (*pb.Envelope, error) {
	envelope, err := d.Stream.Recv()
	for _, outcome := range envelope.GetResponse().GetResults().GetOutcomes() {
		words := outcome.GetChanges().GetWords()
		for range 1 + d.random.IntN(2) {
			word := &words[d.random.IntN(len(words))]
			*word = []uint32{*word + 1, *word - 1, *word ^ 1<<d.random.IntN(32), d.random.Uint32N(24), words[d.random.IntN(len(words))]}[d.random.IntN(5)]
		}
	}
	return envelope, err
}

// TestDamagedReplies checks that a reply is either refused and changes nothing, or leaves a module that can be read back.
func TestDamagedReplies(t *testing.T) {
	step := &pb.Step{Pass: "add"}
	for name, kind := range map[string]struct {
		pass sdk.AnyPass
		run  func(*wire.Mirror, *ir.Module) (wire.Result, error)
	}{
		"function": {&sdk.FunctionPass{Name: "add", Run: addEverything}, func(mirror *wire.Mirror, m *ir.Module) (wire.Result, error) {
			results, _, err := mirror.RunFunctions(&pb.RunFunctions{Steps: []*pb.Step{step}}, []*ir.Global{m.Global("f")})
			return append(results, wire.Result{})[0], err
		}},
		"module": {&sdk.ModulePass{Name: "add", Run: func(pass *sdk.Pass, m *ir.Module) error {
			return m.EditFunctions(func(f *ir.Function) error { return addEverything(pass, f) })
		}}, func(mirror *wire.Mirror, _ *ir.Module) (wire.Result, error) {
			result, _, err := mirror.RunModule(&pb.RunModule{Step: step})
			return result, err
		}},
	} {
		t.Run(name, func(t *testing.T) {
			client, err := wire.Connect(damager{serve(t, kind.pass), rand.New(rand.NewPCG(1, 2))})
			if err != nil {
				t.Fatal(err)
			}
			refused := 0
			for i := range *damages {
				m, err := asm.Parse("subject.ll", []byte(subject), asm.Options{})
				if err != nil {
					t.Fatal(err)
				}
				before, mirror := m.String(), client.Open(m, nil)
				result, err := kind.run(mirror, m)
				if err != nil || mirror.Close() != nil {
					t.Fatal(err)
				}
				if result.Store != nil {
					result.Store()
				}
				m.ListDeclarations()
				after := m.String()
				if result.Err != nil {
					if refused++; after != before {
						t.Errorf("reply %d was refused (%v), but left:\n%s", i, result.Err, after)
					}
				} else if _, err := asm.Parse("result.ll", []byte(after), asm.Options{}); err != nil {
					t.Errorf("reply %d was accepted, but: %v", i, err)
				}
			}
			if refused == 0 || refused == *damages {
				t.Errorf("%d replies of %d were refused", refused, *damages)
			}
		})
	}
}
