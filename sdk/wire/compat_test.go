package wire_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

var extend = flag.Bool("extend", false, "add what the protocol has gained to its baseline")

// protoFacts lists all that a peer relies on in a .proto file, one fact a line.
func protoFacts(file *descriptorpb.FileDescriptorProto) (facts []string) {
	for _, service := range file.GetService() {
		for _, m := range service.GetMethod() {
			facts = append(facts, fmt.Sprintf("rpc %s.%s/%s %s streams=%v %s streams=%v", file.GetPackage(), service.GetName(), m.GetName(),
				m.GetInputType(), m.GetClientStreaming(), m.GetOutputType(), m.GetServerStreaming()))
		}
	}
	return append(facts, scopeFacts("", file.GetMessageType(), file.GetEnumType())...)
}

func scopeFacts(scope string, messages []*descriptorpb.DescriptorProto, enums []*descriptorpb.EnumDescriptorProto) (facts []string) {
	for _, enum := range enums {
		for _, value := range enum.GetValue() {
			facts = append(facts, fmt.Sprintf("enum %s%s %d %s", scope, enum.GetName(), value.GetNumber(), value.GetName()))
		}
	}
	for _, message := range messages {
		name := scope + message.GetName()
		for _, field := range message.GetField() {
			fact := fmt.Sprintf("field %s %d %s %v %v%s", name, field.GetNumber(), field.GetName(), field.GetLabel(), field.GetType(), field.GetTypeName())
			if field.OneofIndex != nil {
				fact += " in " + message.GetOneofDecl()[field.GetOneofIndex()].GetName()
			}
			facts = append(facts, fact)
		}
		facts = append(facts, scopeFacts(name+".", message.GetNestedType(), message.GetEnumType())...)
	}
	return facts
}

// recordFacts lists the numbers that records hold.
func recordFacts() (facts []string) {
	for op := range ir.Opcodes() {
		facts = append(facts, fmt.Sprintf("opcode %d %v", op, op))
	}
	for bit := range 32 {
		if flag := ir.Flags(1 << bit); flag.String() != "" {
			facts = append(facts, fmt.Sprintf("flag 1<<%d %v", bit, flag))
		}
	}
	for number := range 256 {
		if kind := ir.MetadataKind(number); kind.String() != "" {
			facts = append(facts, fmt.Sprintf("metadata %d %v", kind, kind))
			for _, field := range kind.Schema().Fields {
				list := map[bool]string{true: "node", false: "long"}[field.IsRef()]
				facts = append(facts, fmt.Sprintf("metadata %d %v %s %d %s", kind, kind, list, field.Slot, field.Name))
			}
		}
	}
	return slices.Concat(facts, unspelledFacts(),
		spellings[ir.AttrKind]("attribute"), spellings[ir.Predicate]("predicate"), spellings[ir.RMWOp]("atomicrmw"),
		spellings[ir.Ordering]("ordering"), spellings[ir.Linkage]("linkage"), spellings[ir.Visibility]("visibility"),
		spellings[ir.DLLStorage]("dll-storage"), spellings[ir.TLSModel]("tls-model"), spellings[ir.UnnamedAddr]("unnamed-address"),
		spellings[ir.ComdatSelection]("comdat-selection"))
}

// unspelledFacts lists the numbers that have no String method to ask.
func unspelledFacts() []string {
	return slices.Concat(
		named("type", "void label metadata token x86_amx half bfloat float double x86_fp80 fp128 ppc_fp128 integer pointer vector array struct function target",
			ir.VoidType, ir.LabelType, ir.MetadataType, ir.TokenType, ir.AMXType, ir.HalfType, ir.BFloatType, ir.FloatType, ir.DoubleType, ir.FP80Type,
			ir.FP128Type, ir.PPCFP128Type, ir.IntType, ir.PointerType, ir.VectorType, ir.ArrayType, ir.StructType, ir.FunctionType, ir.TargetType),
		named("constant", "integer float zero undef poison aggregate bytes splat global expression blockaddress asm dso_local_equivalent no_cfi ptrauth data",
			ir.IntConst, ir.FloatConst, ir.ZeroConst, ir.UndefConst, ir.PoisonConst, ir.AggregateConst, ir.BytesConst, ir.SplatConst, ir.GlobalConst,
			ir.ExprConst, ir.BlockAddressConst, ir.InlineAsmConst, ir.DSOEquivalentConst, ir.NoCFIConst, ir.PtrAuthConst, ir.DataConst),
		named("global", "variable alias ifunc function", ir.GlobalVariable, ir.GlobalAlias, ir.GlobalIFunc, ir.GlobalFunction),
		named("trait", "terminator binary cast commutative call pad debug reads writes pure", ir.TraitTerminator, ir.TraitBinary, ir.TraitCast,
			ir.TraitCommutative, ir.TraitCall, ir.TraitPad, ir.TraitDebug, ir.TraitReads, ir.TraitWrites, ir.TraitPure),
		named("feature", "cycle vector constant-expression addressed-block", ir.HasCycle, ir.HasVector, ir.HasConstantExpr, ir.HasAddressedBlock),
		named("flag", "unwind-destination argument-list", ir.HasUnwindDest, ir.ArgList),
		named("sanitizer", "no_sanitize_address no_sanitize_hwaddress sanitize_memtag sanitize_address_dyninit",
			ir.NoSanitizeAddress, ir.NoSanitizeHWAddress, ir.SanitizeMemtag, ir.SanitizeAddressDynInit),
		named("tls-model", "generaldynamic", ir.GeneralDynamicTLS),
		named("cost-hint", "static-alloca inline-call feeds-selects", tti.StaticAlloca, tti.InlineCall, tti.FeedsSelects),
		named("cost-value-kind", "uniform uniform-constant non-uniform-constant", tti.UniformValue, tti.UniformConstant, tti.NonUniformConstant),
		named("cost-properties", "power-of-2 negated-power-of-2", tti.PowerOf2, tti.NegatedPowerOf2),
		named("cost-origin", "constant undef load insert", tti.FromConstant, tti.FromUndef, tti.FromLoad, tti.FromInsert),
	)
}

func named[E ~uint8 | ~uint16 | ~uint32](what, words string, values ...E) (facts []string) {
	for i, word := range strings.Fields(words) {
		facts = append(facts, fmt.Sprintf("%s %d %s", what, values[i], word))
	}
	return facts
}

func spellings[E interface {
	~uint8
	fmt.Stringer
}](what string) (facts []string) {
	for number := range 256 {
		if word := E(number).String(); word != "" && !strings.Contains(word, fmt.Sprint(number)) {
			facts = append(facts, fmt.Sprintf("%s %d %s", what, number, word))
		}
	}
	return facts
}

func lost(old, current []string) []string {
	return slices.DeleteFunc(slices.Clone(old), func(fact string) bool { return slices.Contains(current, fact) })
}

// TestProtocolOnlyGrows compares the protocol with the baseline of its version. An addition passes as it is.
func TestProtocolOnlyGrows(t *testing.T) {
	path := fmt.Sprintf("testdata/protocol-%d.txt", wire.ProtocolVersion)
	text, err := os.ReadFile(path)
	if err != nil && !*extend {
		t.Fatalf("%v; -extend writes the baseline of a new version", err)
	}
	baseline := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\r' || r == '\n' })
	current := append(protoFacts(protodesc.ToFileDescriptorProto(pb.File_passhost_proto)), recordFacts()...)
	if gone := lost(baseline, current); len(gone) > 0 {
		t.Fatalf("plugins rely on what has changed; restore it, or raise ProtocolVersion:\n%s", strings.Join(gone, "\n"))
	}
	if *extend {
		if err := os.WriteFile(path, []byte(strings.Join(current, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWhichChangesAreCompatible(t *testing.T) {
	type file = descriptorpb.FileDescriptorProto
	original := protodesc.ToFileDescriptorProto(pb.File_passhost_proto)
	breaks := func(change func(*file)) bool {
		changed := proto.CloneOf(original)
		change(changed)
		return len(lost(protoFacts(original), protoFacts(changed))) > 0
	}
	for name, change := range map[string]func(*file){
		"a field removed":    func(f *file) { f.MessageType[0].Field = f.MessageType[0].Field[1:] },
		"a field renumbered": func(f *file) { f.MessageType[0].Field[0].Number = new(int32(99)) },
		"a field retyped":    func(f *file) { f.MessageType[0].Field[0].Type = descriptorpb.FieldDescriptorProto_TYPE_STRING.Enum() },
		"a field in a oneof": func(f *file) { f.MessageType[0].Field[0].OneofIndex = new(int32(0)) },
		"another package":    func(f *file) { f.Package = new("passhost.v2") },
		"no stream":          func(f *file) { f.Service[0].Method[0].ClientStreaming = nil },
	} {
		if !breaks(change) {
			t.Errorf("%s goes unnoticed", name)
		}
	}
	if breaks(func(f *file) {
		f.MessageType[0].Field = append(f.MessageType[0].Field, &descriptorpb.FieldDescriptorProto{Name: new("more"), Number: new(int32(99))})
	}) {
		t.Error("an added field counts as a break")
	}
}

// TestCostQueryOnlyGrows allows new fields only at the end of a query.
func TestCostQueryOnlyGrows(t *testing.T) {
	i32 := ir.NewModule().Int(32)
	got := tti.NewQuery(ir.Mul, i32, tti.Unknown(i32), tti.OperandOf(ir.ConstInt(i32, 8))).Append(nil)
	want := []byte{
		17, 0, 0, 0, 0, 0, 0, 13, 32, 0, 2, // a mul of i32, with two operands:
		13, 32, 0, 0, 0, 0, 0, // any value,
		13, 32, 2, 1, 1, 0, 32, 8, 0, // and the constant 8;
		0, 0, 0, 0, 0, // no mask and no address
	}
	if !bytes.HasPrefix(got, want) {
		t.Errorf("the query is %v, and should start with %v", got, want)
	}
}
