package ir

import (
	"iter"

	"github.com/passhost/passhost/sdk/apint"
)

// A Value can be an operand: an [*Instruction], [*Argument], [*Block], [*Constant] or [*Metadata].
//
// Where a call passes a local value as metadata, the operand is the value
// itself, and the callee's parameter has type metadata.
type Value interface {
	Type() *Type
	String() string
	local() *local // nil for what belongs to the module
}

// A Local is a value that belongs to one function: an [*Instruction], [*Argument] or [*Block].
type Local interface {
	Value
	Name() string
	SetName(name string)
	Uses() iter.Seq[*Use]
	Users() iter.Seq[*Instruction]
	DebugUsers() iter.Seq[*Instruction]
	HasUses() bool
	HasOneUse() bool
	ReplaceAllUsesWith(v Value)
	ReplaceUsesIf(v Value, replace func(*Use) bool)
}

func (*Constant) local() *local { return nil }
func (*Metadata) local() *local { return nil }

// AsInt returns the value of an integer constant, or of every lane of a splat of one.
func AsInt(v Value) (apint.Int, bool) {
	if c, ok := v.(*Constant); ok {
		if c = c.SplatValue(); c != nil && c.kind == IntConst {
			return c.Bits(), true
		}
	}
	return apint.Int{}, false
}

// AsGlobal returns the global whose address v is, or nil.
func AsGlobal(v Value) *Global {
	if c, ok := v.(*Constant); ok {
		return c.global
	}
	return nil
}

// AsOp returns v if it is an instruction with the opcode op, and otherwise nil.
func AsOp(v Value, op Opcode) *Instruction {
	if in, ok := v.(*Instruction); ok && in.op == op {
		return in
	}
	return nil
}

// NameOf returns the name of a local value or a global's address, and "" for any other value.
func NameOf(v Value) string {
	if l := v.local(); l != nil {
		return l.name
	}
	if g := AsGlobal(v); g != nil {
		return g.name
	}
	return ""
}

// localValue is what instructions, arguments and blocks share.
type localValue = local

type local struct {
	fn       *Function
	typ      *Type
	name     string
	firstUse *Use
	id       int32
	newName  bool // the name may clash with another
	erased   bool
}

// Type returns the type of the value.
func (l *local) Type() *Type { return l.typ }

// Function returns the function that the value belongs to.
func (l *local) Function() *Function { return l.fn }

// ID returns a small number for indexing slices. Blocks have IDs below
// [Function.NumBlockIDs]; arguments and instructions below [Function.NumValueIDs].
func (l *local) ID() int { return int(l.id) }

// Name returns the name without the "%", or "" if the value is numbered.
func (l *local) Name() string { return l.name }

// SetName names the value. If the name is taken, it gets a numeric suffix when the function is closed.
func (l *local) SetName(name string) {
	if name != l.name && !l.typ.IsVoid() {
		l.name, l.newName = name, true
		l.fn.changed, l.fn.newNames = true, true
	}
}

// An Argument is a function's parameter, seen from inside.
type Argument struct {
	localValue
}

func (a *Argument) local() *local { return &a.localValue }

// Index returns the position of a among the arguments.
func (a *Argument) Index() int { return int(a.id) }

// Attrs returns the attributes of the parameter.
func (a *Argument) Attrs() *AttrSet { return a.fn.Attrs.Param(a.Index()) }
