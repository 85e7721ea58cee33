package upgrade

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// recordFor returns the debug record that has replaced an intrinsic, or 0.
func recordFor(name string, signature *ir.Type) ir.Opcode {
	switch params := len(signature.Params()); {
	case !signature.Result().IsVoid():
	case name == "llvm.dbg.value" && (params == 3 || params == 4):
		return ir.DbgValue
	case name == "llvm.dbg.declare" && params == 3:
		return ir.DbgDeclare
	case name == "llvm.dbg.assign" && params == 6:
		return ir.DbgAssign
	case name == "llvm.dbg.label" && params == 1:
		return ir.DbgLabel
	}
	return 0
}

// makeRecord replaces a call to a debug intrinsic by a record.
func makeRecord(call *ir.Instruction, op ir.Opcode) {
	count := len(call.SourceType().Params())
	args, locations := call.Args()[:count], call.Args()[count:]
	if !call.Has(ir.ArgList) {
		locations = []ir.Value{unwrap(args[0])}
	}

	var nodes, values []ir.Value
	switch {
	case op == ir.DbgLabel:
		nodes = args
	case op == ir.DbgAssign:
		nodes = []ir.Value{args[1], args[2], args[3], args[5]}
		values = append([]ir.Value{unwrap(args[4])}, locations...)
	case count == 4: // with an offset, which records cannot express
		if offset, ok := ir.AsInt(args[1]); !ok || !offset.IsZero() {
			call.Erase()
			return
		}
		nodes, values = args[2:], locations
	default:
		nodes, values = args[1:], locations
	}
	operands := slices.Concat(nodes, values)
	for i, v := range nodes {
		if n, ok := v.(*ir.Metadata); !ok || !n.IsNode() {
			operands[i] = call.Type().Module().Tuple() // still invalid, but only as debug information
		}
	}
	ir.Before(call).New(op, call.Type(), operands...).With(call.Flags() & ir.ArgList)
	call.Erase()
}

// unwrap returns the constant that v holds as metadata, or else v.
func unwrap(v ir.Value) ir.Value {
	if n, ok := v.(*ir.Metadata); ok && n.Constant() != nil {
		return n.Constant()
	}
	return v
}
