package upgrade

import "github.com/passhost/passhost/sdk/ir"

// records gives the debug record that has replaced each intrinsic.
var records = map[string]ir.Opcode{
	"llvm.dbg.value": ir.DbgValue, "llvm.dbg.declare": ir.DbgDeclare,
	"llvm.dbg.assign": ir.DbgAssign, "llvm.dbg.label": ir.DbgLabel,
}

// makeRecord replaces a call to a debug intrinsic by a record. An argument that is missing or of the wrong kind
// becomes the empty tuple, which leaves the debug information invalid but the code sound.
func makeRecord(call *ir.Instruction, op ir.Opcode) {
	defer call.Erase()
	m, count := call.Type().Module(), len(call.SourceType().Params())
	args, listed := call.Args()[:count], call.Args()[count:]
	if op == ir.DbgValue && count == 4 { // with an offset, which records cannot express
		if offset, ok := ir.AsInt(args[1]); !ok || !offset.IsZero() {
			return
		}
		args = without(args, 1)
	}
	value := func(i int) ir.Value {
		if i >= len(args) {
			return m.Tuple()
		}
		return Unwrap(args[i])
	}
	node := func(i int) ir.Value {
		if n, ok := value(i).(*ir.Metadata); ok && n.IsNode() {
			return n
		}
		return m.Tuple()
	}

	operands := []ir.Value{node(1), node(2)}
	if op == ir.DbgAssign {
		operands = append(operands, node(3), node(5), value(4))
	}
	switch {
	case op == ir.DbgLabel:
		operands = []ir.Value{node(0)}
	case call.Has(ir.ArgList):
		operands = append(operands, listed...)
	default:
		operands = append(operands, value(0))
	}
	ir.Before(call).New(op, m.Void(), operands...).With(call.Flags() & ir.ArgList)
}

// Unwrap returns the constant that v holds as metadata, or else v.
func Unwrap(v ir.Value) ir.Value {
	if n, ok := v.(*ir.Metadata); ok && n.Constant() != nil {
		return n.Constant()
	}
	return v
}
