package tti

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// A Query is an operation to be priced. It points to no instruction, so equal
// queries have equal costs, and [Query.Append] gives the key to cache them by.
// Op, Type and Operands are required; the rest refines the answer.
type Query struct {
	Op        ir.Opcode
	Intrinsic string    // of a call, without its type suffixes: "llvm.smin"
	Type      *ir.Type  // of the result
	Operands  []Operand // as in the IR; of a call only the arguments, and none of a phi or a terminator
	Flags     ir.Flags
	Predicate ir.Predicate // of a comparison
	Align     uint64       // of a memory access, in bytes; 0 for the type's own
	Mask      Mask         // of a shufflevector
	Address   Address      // of a getelementptr
	Hints     Hints
	// Access is the type in which the only user takes the result: what it loads
	// or stores through a getelementptr, or what it truncates a load to. It may be nil.
	// A getelementptr with no such user has the vector type that it points to, if any.
	Access *ir.Type
	// Immediate, if positive, asks instead for the cost of having the constant
	// Operands[Immediate-1] in this operation. See [ImmediateOf].
	Immediate int
}

// An Operand is what a [Query] knows of one operand.
type Operand struct {
	Type   *ir.Type
	Info   OperandValueInfo
	Origin Origin
	// Repeats is 1 more than the index of an earlier operand that is the same value, or 0.
	Repeats int
	Int     apint.Int // the value of an integer constant or a splat of one; otherwise of width 0
}

// Index returns the value of an integer constant, if it is small enough to be a lane or a count.
func (o Operand) Index() (int, bool) {
	if o.Int.Width() == 0 || o.Int.ActiveBits() > 31 {
		return 0, false
	}
	return int(o.Int.Uint64()), true
}

// An Origin says where an operand comes from. The values are part of the protocol.
type Origin uint8

// The origins.
const (
	FromRegister Origin = iota // any value not named below
	FromConstant               // a constant other than undef and poison
	FromUndef                  // undef or poison
	FromLoad                   // a load, as the operand of an extension
	FromInsert                 // an insertelement, as the first operand of a shufflevector
)

// IsConstant reports whether the operand is a constant of any sort.
func (o Origin) IsConstant() bool { return o == FromConstant || o == FromUndef }

// An Address is what a getelementptr computes, in the terms of an addressing mode: base + Offset + Scale*index.
type Address struct {
	Global  bool // the base is the address of a global
	Offset  int64
	Scale   int64 // 0 if every index is constant
	Complex bool  // there are several variable indices, or a scalable stride
}

// Hints are facts about an operation's surroundings. The values are part of the protocol.
type Hints uint32

// The hints.
const (
	StaticAlloca Hints = 1 << iota // an alloca of a constant size in the entry block
	InlineCall                     // a call to a C library function that usually becomes an instruction
	FeedsSelects                   // a comparison that only chooses between integers in registers
)

// NewQuery returns the query for an operation on the given operands.
func NewQuery(op ir.Opcode, result *ir.Type, operands ...Operand) *Query {
	return &Query{Op: op, Type: result, Operands: operands}
}

// ImmediateOf returns the query for what it takes to supply the integer constant
// that is operand i of q: [Free] if it fits in the instruction.
func ImmediateOf(q *Query, i int) *Query {
	immediate := *q
	immediate.Immediate = i + 1
	return &immediate
}

// Unknown returns an operand of which only the type is known.
func Unknown(t *ir.Type) Operand { return Operand{Type: t} }

// OperandOf describes v as an operand.
func OperandOf(v ir.Value) Operand {
	operand := Operand{Type: v.Type(), Info: OperandInfo(v)}
	if v, ok := v.(*ir.Constant); ok {
		operand.Origin = FromConstant
		if v.IsUndefOrPoison() {
			operand.Origin = FromUndef
		}
		if value, ok := ir.AsInt(v); ok {
			operand.Int = value
		}
	}
	return operand
}

// Scalar returns the query for one lane of an operation that works lane by lane.
func (q *Query) Scalar() *Query {
	lane := *q
	lane.Type = q.Type.Scalar()
	lane.Operands = make([]Operand, len(q.Operands))
	for i, operand := range q.Operands {
		operand.Type = operand.Type.Scalar()
		if operand.Info.IsConstant() {
			operand.Info.Kind = UniformConstant
		} else {
			operand.Info = OperandValueInfo{}
		}
		lane.Operands[i] = operand
	}
	return &lane
}

// Check returns an error if q lacks a part that providers rely on.
func (q *Query) Check() error {
	want := 0
	switch op := q.Op; {
	case op == ir.Select || op == ir.InsertElement:
		want = 3
	case op.IsBinary() || op == ir.ICmp || op == ir.FCmp || op == ir.Store || op == ir.ExtractElement || op == ir.ShuffleVector:
		want = 2
	case op.IsCast() || op == ir.FNeg:
		want = 1
	}
	switch {
	case q.Type == nil:
		return fmt.Errorf("cost query for %s has no result type", q.Op)
	case len(q.Operands) < want:
		return fmt.Errorf("cost query for %s has %d operands, want %d", q.Op, len(q.Operands), want)
	case q.Op == ir.ShuffleVector && !fitsShuffle(q):
		return errors.New("cost query for shufflevector has a mask that does not fit its types")
	case q.Immediate > len(q.Operands) || q.Immediate > 0 && q.Operands[q.Immediate-1].Int.Width() == 0:
		return fmt.Errorf("cost query for %s asks about operand %d, which is no integer constant", q.Op, q.Immediate-1)
	}
	return nil
}

func fitsShuffle(q *Query) bool {
	source := q.Operands[0].Type
	if !source.IsVector() || !q.Type.IsVector() || uint64(len(q.Mask)) != q.Type.Len() {
		return false
	}
	return uint64(slices.Max(q.Mask)+1) <= 2*source.Len()
}
