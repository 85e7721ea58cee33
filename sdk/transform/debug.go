package transform

import (
	"iter"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// The operands of debug records that have no accessor.
const (
	expressionOperand        = 1
	assignIDOperand          = 2
	addressExpressionOperand = 3
	addressOperand           = 4
)

// The DWARF operations that this package reads or writes by name.
const (
	dwOpDeref      = 0x06
	dwOpConstu     = 0x10
	dwOpConsts     = 0x11
	dwOpMinus      = 0x1c
	dwOpMul        = 0x1e
	dwOpPlus       = 0x22
	dwOpPlusUconst = 0x23
	dwOpStackValue = 0x9f
	dwOpFragment   = 0x1000
	dwOpConvert    = 0x1001
	dwOpArg        = 0x1005
)

// operations yields each operation of a DIExpression together with its operands.
func operations(elements []uint64) iter.Seq[[]uint64] {
	return func(yield func([]uint64) bool) {
		for rest := elements; len(rest) > 0; {
			size := min(1+ir.ExpressionOperands(rest[0]), len(rest))
			if !yield(rest[:size]) {
				return
			}
			rest = rest[size:]
		}
	}
}

// findOperation returns the first operation op in a DIExpression, with its operands, or nil.
func findOperation(elements []uint64, op uint64) []uint64 {
	for operation := range operations(elements) {
		if operation[0] == op {
			return operation
		}
	}
	return nil
}

// A StackVariable is a source variable, or a fragment of one, that lives in an alloca.
type StackVariable struct {
	variable, expression, loc *ir.Metadata
	fits                      bool                  // the alloca's content gives all of its value
	assignments               map[*ir.Metadata]bool // the IDs of stores that have a record of their own
}

// DetachVariables erases the debug records that place variables in an alloca, and returns those
// variables. A pass that removes the alloca calls [StackVariable.Describe] wherever they change.
func DetachVariables(alloca *ir.Instruction) (variables []StackVariable) {
	var assignments []*ir.Instruction
	for _, record := range slices.Collect(alloca.DebugUsers()) {
		if record.IsErased() {
			continue
		}
		expression := record.Expression()
		switch record.Op() {
		case ir.DbgDeclare:
		case ir.DbgAssign:
			if record.Operand(addressOperand) != alloca {
				continue
			}
			if record.Operand(assignIDOperand) != alloca.Metadata("DIAssignID") {
				assignments = append(assignments, record)
				continue
			}
		default:
			elements := expression.Numbers()
			if len(elements) == 0 || elements[0] != dwOpDeref {
				continue // the variable is a pointer to the alloca, and dies with it
			}
			if len(elements) > 1 && elements[1] != dwOpFragment {
				continue
			}
			expression = alloca.Type().Module().Node(ir.DIExpression, nil, elements[1:])
		}
		variables = append(variables, newStackVariable(record, expression, alloca.SourceType()))
		record.Erase()
	}
	for _, record := range assignments {
		demoteAssignment(record, variables)
	}
	return variables
}

func newStackVariable(record *ir.Instruction, expression *ir.Metadata, content *ir.Type) StackVariable {
	m, elements := content.Module(), expression.Numbers()
	v := StackVariable{variable: record.Variable(), expression: expression}
	// Line 0 keeps a debugger from stepping back to the declaration at each assignment.
	v.loc = newLocation(m, 0, 0, record.Loc().Ref("scope"), record.Loc().Ref("inlinedAt"))

	size := m.Layout().AllocSize(content)
	switch {
	case len(elements) == 1 && elements[0] == dwOpDeref: // the alloca holds the variable's address
		v.fits = true
	case len(elements) == 0:
		v.fits = 8*size.Min >= variableBits(v.variable)
	case len(elements) == 3 && elements[0] == dwOpFragment:
		v.fits = 8*size.Min >= elements[2]
	}
	return v
}

// variableBits returns the size of a variable's type, or 0 if it is not known.
func variableBits(variable *ir.Metadata) uint64 {
	const maxTypedefs = 64 // metadata may be cyclic
	t := variable.Ref("type")
	for range maxTypedefs {
		if size := t.Ref("size").Constant(); size != nil && !size.IsZero() {
			return size.Bits().Uint64()
		}
		if t.Kind() != ir.DIDerivedType {
			break
		}
		t = t.Ref("baseType")
	}
	return 0
}

// demoteAssignment turns a #dbg_assign into the #dbg_value that it implies.
func demoteAssignment(record *ir.Instruction, variables []StackVariable) {
	if record.IsErased() {
		return
	}
	operands := append([]ir.Value{record.Variable(), record.Expression()}, record.Locations()...)
	ir.Before(record).New(ir.DbgValue, record.Type(), operands...).SetFlags(record.Flags())
	for i := range variables {
		if v := &variables[i]; v.variable == record.Variable() {
			if v.assignments == nil {
				v.assignments = map[*ir.Metadata]bool{}
			}
			v.assignments[record.Operand(assignIDOperand).(*ir.Metadata)] = true
		}
	}
	record.Erase()
}

// Describe inserts a record that v's alloca would now hold content. The store that
// put it there, if there is one, is given so that no assignment is described twice.
func (v *StackVariable) Describe(b *ir.Builder, content ir.Value, store *ir.Instruction) {
	if store != nil && v.assignments[store.Metadata("DIAssignID")] {
		return
	}
	if !v.fits {
		content = ir.Poison(content.Type())
	}
	b.DbgValue(content, v.variable, v.expression).SetLoc(v.loc)
}
