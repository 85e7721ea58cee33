package wire_test

import (
	"encoding/binary"
	"flag"
	"math/rand/v2"
	"slices"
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

// A damager hands the records of each reply to a function on their way to the host.
type damager struct {
	wire.Stream
	damage func(*pb.Records)
}

func (d damager) Recv() (*pb.Envelope, error) {
	envelope, err := d.Stream.Recv()
	for _, outcome := range envelope.GetResponse().GetResults().GetOutcomes() {
		d.damage(outcome.GetChanges())
	}
	return envelope, err
}

// A replyKind is a pass, and the way to run it.
type replyKind struct {
	pass sdk.AnyPass
	run  func(*wire.Mirror, *ir.Module, *pb.Step) (wire.Result, error)
}

var replyKinds = map[string]replyKind{
	"function": {&sdk.FunctionPass{Name: "add", Run: addEverything}, func(mirror *wire.Mirror, m *ir.Module, step *pb.Step) (wire.Result, error) {
		results, _, err := mirror.RunFunctions(&pb.RunFunctions{Steps: []*pb.Step{step}}, []*ir.Global{m.Global("f")})
		return append(results, wire.Result{})[0], err
	}},
	"module": {&sdk.ModulePass{Name: "add", Run: func(pass *sdk.Pass, m *ir.Module) error {
		return m.EditFunctions(func(f *ir.Function) error { return addEverything(pass, f) })
	}}, func(mirror *wire.Mirror, _ *ir.Module, step *pb.Step) (wire.Result, error) {
		result, _, err := mirror.RunModule(&pb.RunModule{Step: step})
		return result, err
	}},
}

func (k replyKind) connect(t *testing.T, damage func(*pb.Records)) *wire.Client {
	client, err := wire.Connect(damager{serve(t, k.pass), damage})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

// try checks that one reply is either refused and changes nothing, or leaves a module that can be read back.
func (k replyKind) try(t *testing.T, client *wire.Client) (refused bool) {
	m, err := asm.Parse("subject.ll", []byte(subject), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	before, mirror := m.String(), client.Open(m, nil)
	result, err := k.run(mirror, m, &pb.Step{Pass: "add"})
	if err != nil || mirror.Close() != nil {
		t.Fatal(err)
	}
	if result.Store != nil {
		result.Store()
	}
	m.ListDeclarations()
	after := m.String()
	if result.Err != nil {
		if after != before {
			t.Errorf("a reply was refused (%v), but left:\n%s", result.Err, after)
		}
	} else if _, err := asm.Parse("result.ll", []byte(after), asm.Options{}); err != nil {
		t.Errorf("a reply was accepted, but: %v", err)
	}
	return result.Err != nil
}

func TestDamagedReplies(t *testing.T) {
	for name, kind := range replyKinds {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			client := kind.connect(t, func(records *pb.Records) {
				words := records.GetWords()
				for range 1 + random.IntN(2) {
					word := &words[random.IntN(len(words))]
					*word = []uint32{*word + 1, *word - 1, *word ^ 1<<random.IntN(32), random.Uint32N(24), words[random.IntN(len(words))]}[random.IntN(5)]
				}
			})
			refused := 0
			for range *damages {
				if kind.try(t, client) {
					refused++
				}
			}
			if refused == 0 || refused == *damages {
				t.Errorf("%d replies of %d were refused", refused, *damages)
			}
		})
	}
}

// FuzzReply damages a reply by a list of edits, of four bytes each: what to do, where, and with what value.
func FuzzReply(f *testing.F) {
	for name := range replyKinds {
		for action := range byte(6) {
			f.Add(name == "module", []byte{action, 40, 0, 1})
		}
	}
	f.Fuzz(func(t *testing.T, wholeModule bool, edits []byte) {
		kind := replyKinds["function"]
		if wholeModule {
			kind = replyKinds["module"]
		}
		kind.try(t, kind.connect(t, func(records *pb.Records) {
			for ; len(edits) >= 4; edits = edits[4:] {
				editRecords(records, edits[0], int(binary.LittleEndian.Uint16(edits[1:])), edits[3])
			}
		}))
	})
}

func editRecords(records *pb.Records, action byte, position int, value byte) {
	words, text := records.GetWords(), records.GetText()
	at := position % len(words)
	switch action % 6 {
	case 0:
		words[at] = words[at]&^0xff | uint32(value)
	case 1:
		words[at] ^= 1 << (value % 32)
	case 2:
		words[at] = words[(at+int(value))%len(words)]
	case 3:
		copy(words[at:], words[at+1:])
	case 4:
		records.Words = slices.Insert(words, at, uint32(value))
	case 5:
		text[position%len(text)] = value
	}
}
