package wire_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// serve runs a plugin with one pass, and returns the host's end of its stream.
func serve(t *testing.T, pass sdk.AnyPass) wire.Stream {
	host, plugin, end := wire.Pipe()
	t.Cleanup(end)
	go func() {
		defer end()
		_ = sdk.Plugin{Name: "test", Passes: sdk.Passes{pass}}.Service().Serve(plugin, hclog.NewNullLogger())
	}()
	return host
}

// What a later LLVM might add.
const (
	newOpcode    = 200
	newFlag      = 1 << 30
	newAttribute = 250
	newTypeKind  = 99
	newConstKind = 77
)

func record(tag uint32, words ...uint32) []uint32 {
	return append([]uint32{tag, uint32(len(words)), 0}, words...)
}

// TestUnknownThingsPassThrough plays a newer host. It writes its records by hand, from docs/protocol.md.
func TestUnknownThingsPassThrough(t *testing.T) {
	const i32, void, signature, newType, newConstant, attributes, list, function = 1, 2, 3, 4, 5, 6, 7, 8
	module := slices.Concat(
		record(1, uint32(ir.IntType), 0, 32, 0, 0, 0, 0),
		record(1, uint32(ir.VoidType), 0, 0, 0, 0, 0, 0),
		record(1, uint32(ir.FunctionType), 0, 0, 0, 2, i32, i32, 0, 0),
		record(1, newTypeKind, 0, 5, 0, 1, i32, 0, 0),
		record(2, newConstKind, 0, 0, newType, 0, 0, 42, 0, 0),
		record(3, 1, newAttribute, 0, 7, 0, 0, 0, 0),
		record(4, 1, attributes),
		record(9, uint32(ir.GlobalFunction), 0, 123), // with a field to ignore
		record(90, 1, 2, 3),                          // a record to skip
		record(65, 0, 0, 0, 0, 0, 0),
		record(66, append([]uint32{function, signature, 0, 0, 0, 0, 0, 1}, make([]uint32, 17)...)...),
	)

	const hasFlags, hasAttributes, argument, constant = 2 << 8, 16 << 8, 0, 1<<2 | 2
	entities := []uint32{4, i32, newConstant, list, void}
	unknown := []uint32{newOpcode | hasFlags | hasAttributes | 2<<16, 0, newFlag, argument, constant, 2}
	flagged := []uint32{uint32(ir.Add) | hasFlags | 2<<16, 0, uint32(ir.NSW) | newFlag, argument, argument}
	ret := []uint32{uint32(ir.Ret) | 1<<16, 3, 2 << 2}
	dead := []uint32{uint32(ir.Mul) | 2<<16, 0, argument, argument}
	body := func(operands uint32, instructions ...[]uint32) []uint32 {
		count := uint32(len(instructions))
		words := append([]uint32{1, 1, count, operands, 0, 0, 0, 0, count}, slices.Concat(instructions...)...)
		return slices.Concat(entities, []uint32{uint32(len(words))}, words, []uint32{0})
	}
	const summaryWords = 9 // the features and the opcode bits
	sent := record(67, slices.Concat([]uint32{function}, make([]uint32, summaryWords), body(7, unknown, flagged, dead, ret))...)

	stream := serve(t, &sdk.FunctionPass{Name: "dce", Run: func(_ *sdk.Pass, f *ir.Function) error {
		for in := range f.Instructions() {
			if !in.HasUses() && !in.HasSideEffects() && !in.Op().IsTerminator() {
				in.Erase()
			}
		}
		return nil
	}})
	call := func(request *pb.Request, words []uint32) *pb.Response {
		if err := stream.Send(&pb.Envelope{Module: 1, Records: &pb.Records{Words: words}, Message: &pb.Envelope_Request{Request: request}}); err != nil {
			t.Fatal(err)
		}
		reply, err := stream.Recv()
		if err != nil {
			t.Fatal(err)
		}
		return reply.GetResponse()
	}
	call(&pb.Request{Kind: &pb.Request_Hello{Hello: &pb.Hello{
		Opcodes: []*pb.Opcode{{Code: newOpcode, Name: "novel", Traits: uint32(ir.TraitWrites), Flags: newFlag}},
	}}}, nil)
	if call(new(pb.Request), nil).GetError() == "" {
		t.Error("an unknown request was not refused")
	}
	response := call(&pb.Request{Kind: &pb.Request_RunFunctions{RunFunctions: &pb.RunFunctions{Steps: []*pb.Step{{Pass: "dce"}}}}}, slices.Concat(module, sent))

	outcomes := response.GetResults().GetOutcomes()
	if len(outcomes) != 1 || outcomes[0].GetChanges() == nil {
		t.Fatalf("no new body: %v", response)
	}
	got := outcomes[0].GetChanges().GetWords()[len(record(67, function))+summaryWords:]
	if diff := cmp.Diff(body(5, unknown, flagged, ret), got); diff != "" {
		t.Errorf("more than the dead instruction changed (-want +got):\n%s", diff)
	}
}

// TestDocumentedBody checks the example in docs/protocol.md.
func TestDocumentedBody(t *testing.T) {
	m, err := asm.Parse("f.ll", []byte("define i32 @f(i32 %x) {\nentry:\n%y = add nsw i32 %x, 7\nret i32 %y\n}"), asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := []uint32{1, 1, 2, 3, 0, 1, 5, 0, 2, 0x2030d, 0, 1, 8, 0, 6, 0x10001, 2, 4}
	if body := m.Global("f").Body(); !slices.Equal(body.Words, want) || body.Text != "xentryy" {
		t.Errorf("the words are %x and the text %q", body.Words, body.Text)
	}
}
