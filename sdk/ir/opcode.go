package ir

import (
	"iter"
	"strconv"
	"sync"
)

// An Opcode says what an [Instruction] does. The values are part of the
// protocol: new ones go at the end. Each comment gives the operands.
type Opcode uint8

// The opcodes.
const (
	Ret         Opcode = iota + 1 // [value]
	Br                            // dest; or condition, then, else
	Switch                        // value, default, (case, dest)...
	IndirectBr                    // address, dests...
	Invoke                        // callee, args..., bundle inputs..., normal, unwind
	CallBr                        // callee, args..., bundle inputs..., default, indirect...
	Resume                        // exception
	Unreachable                   //
	CleanupRet                    // pad, [unwind]
	CatchRet                      // pad, dest
	CatchSwitch                   // parent pad, handlers..., [unwind, if flagged HasUnwindDest]

	FNeg
	Add
	FAdd
	Sub
	FSub
	Mul
	FMul
	UDiv
	SDiv
	FDiv
	URem
	SRem
	FRem
	Shl
	LShr
	AShr
	And
	Or
	Xor

	Alloca        // count
	Load          // pointer
	Store         // value, pointer
	GetElementPtr // pointer, indices...
	Fence         //
	CmpXchg       // pointer, expected, new
	AtomicRMW     // pointer, value

	Trunc
	ZExt
	SExt
	FPToUI
	FPToSI
	UIToFP
	SIToFP
	FPTrunc
	FPExt
	PtrToInt
	PtrToAddr
	IntToPtr
	BitCast
	AddrSpaceCast

	CleanupPad     // parent pad, args...
	CatchPad       // catchswitch, args...
	LandingPad     // clauses...; one of array type is a filter
	ICmp           // left, right
	FCmp           // left, right
	Phi            // (value, block)...
	Call           // callee, args..., bundle inputs...
	Select         // condition, then, else
	VAArg          // list
	ExtractElement // vector, index
	InsertElement  // vector, element, index
	ShuffleVector  // left, right, constant mask
	ExtractValue   // aggregate
	InsertValue    // aggregate, element
	Freeze         // value

	// Debug records. A location is a value, or the empty tuple.
	DbgValue        // variable, expression, locations...
	DbgDeclare      // variable, expression, locations...
	DbgDeclareValue // variable, expression, locations...
	DbgAssign       // variable, expression, assign ID, address expression, address, locations...
	DbgLabel        // label

	numOpcodes
)

// Traits are the facts about an opcode that hold whatever its operands.
type Traits uint16

// The traits. The values are part of the protocol.
const (
	TraitTerminator Traits = 1 << iota
	TraitBinary
	TraitCast
	TraitCommutative
	TraitCall
	TraitPad
	TraitDebug
	TraitReads  // may read memory
	TraitWrites // may write memory
	TraitPure   // the result depends on the operands alone, and nothing else happens, though it may trap
)

// An OpcodeInfo is one row of the opcode table.
type OpcodeInfo struct {
	Name   string
	Traits Traits
	Flags  Flags // those that it may carry
}

const (
	arithmetic  = TraitBinary | TraitPure
	commutative = arithmetic | TraitCommutative
	conversion  = TraitCast | TraitPure
	anyMemory   = TraitReads | TraitWrites
	noWrap      = NUW | NSW
)

var opcodes = [256]OpcodeInfo{
	Ret:         {"ret", TraitTerminator, 0},
	Br:          {"br", TraitTerminator, 0},
	Switch:      {"switch", TraitTerminator, 0},
	IndirectBr:  {"indirectbr", TraitTerminator, 0},
	Invoke:      {"invoke", TraitTerminator | TraitCall | anyMemory, 0},
	CallBr:      {"callbr", TraitTerminator | TraitCall | anyMemory, 0},
	Resume:      {"resume", TraitTerminator, 0},
	Unreachable: {"unreachable", TraitTerminator, 0},
	CleanupRet:  {"cleanupret", TraitTerminator, 0},
	CatchRet:    {"catchret", TraitTerminator | anyMemory, 0},
	CatchSwitch: {"catchswitch", TraitTerminator | TraitPad, HasUnwindDest},

	FNeg: {"fneg", TraitPure, FastMath},
	Add:  {"add", commutative, noWrap},
	FAdd: {"fadd", commutative, FastMath},
	Sub:  {"sub", arithmetic, noWrap},
	FSub: {"fsub", arithmetic, FastMath},
	Mul:  {"mul", commutative, noWrap},
	FMul: {"fmul", commutative, FastMath},
	UDiv: {"udiv", arithmetic, Exact},
	SDiv: {"sdiv", arithmetic, Exact},
	FDiv: {"fdiv", arithmetic, FastMath},
	URem: {"urem", arithmetic, 0},
	SRem: {"srem", arithmetic, 0},
	FRem: {"frem", arithmetic, FastMath},
	Shl:  {"shl", arithmetic, noWrap},
	LShr: {"lshr", arithmetic, Exact},
	AShr: {"ashr", arithmetic, Exact},
	And:  {"and", commutative, 0},
	Or:   {"or", commutative, Disjoint},
	Xor:  {"xor", commutative, 0},

	Alloca:        {"alloca", 0, InAlloca | SwiftError},
	Load:          {"load", TraitReads, Volatile},
	Store:         {"store", TraitWrites, Volatile},
	GetElementPtr: {"getelementptr", TraitPure, InBounds | NUSW | NUW},
	Fence:         {"fence", anyMemory, 0},
	CmpXchg:       {"cmpxchg", anyMemory, Weak | Volatile},
	AtomicRMW:     {"atomicrmw", anyMemory, Volatile},

	Trunc:         {"trunc", conversion, noWrap},
	ZExt:          {"zext", conversion, NNeg},
	SExt:          {"sext", conversion, 0},
	FPToUI:        {"fptoui", conversion, 0},
	FPToSI:        {"fptosi", conversion, 0},
	UIToFP:        {"uitofp", conversion, NNeg},
	SIToFP:        {"sitofp", conversion, 0},
	FPTrunc:       {"fptrunc", conversion, FastMath},
	FPExt:         {"fpext", conversion, FastMath},
	PtrToInt:      {"ptrtoint", conversion, 0},
	PtrToAddr:     {"ptrtoaddr", conversion, 0},
	IntToPtr:      {"inttoptr", conversion, 0},
	BitCast:       {"bitcast", conversion, 0},
	AddrSpaceCast: {"addrspacecast", conversion, 0},

	CleanupPad:     {"cleanuppad", TraitPad, 0},
	CatchPad:       {"catchpad", TraitPad | anyMemory, 0},
	LandingPad:     {"landingpad", TraitPad, Cleanup},
	ICmp:           {"icmp", TraitPure, SameSign},
	FCmp:           {"fcmp", TraitPure, FastMath},
	Phi:            {"phi", 0, FastMath},
	Call:           {"call", TraitCall | anyMemory, Tail | MustTail | NoTail | FastMath},
	Select:         {"select", TraitPure, FastMath},
	VAArg:          {"va_arg", anyMemory, 0},
	ExtractElement: {"extractelement", TraitPure, 0},
	InsertElement:  {"insertelement", TraitPure, 0},
	ShuffleVector:  {"shufflevector", TraitPure, 0},
	ExtractValue:   {"extractvalue", TraitPure, 0},
	InsertValue:    {"insertvalue", TraitPure, 0},
	Freeze:         {"freeze", 0, 0},

	DbgValue:        {"#dbg_value", TraitDebug, ArgList},
	DbgDeclare:      {"#dbg_declare", TraitDebug, ArgList},
	DbgDeclareValue: {"#dbg_declare_value", TraitDebug, ArgList},
	DbgAssign:       {"#dbg_assign", TraitDebug, ArgList},
	DbgLabel:        {"#dbg_label", TraitDebug, 0},
}

// Opcodes yields every opcode in the table.
func Opcodes() iter.Seq[Opcode] {
	return func(yield func(Opcode) bool) {
		for op := range opcodes {
			if opcodes[op].Name != "" && !yield(Opcode(op)) {
				return
			}
		}
	}
}

// LearnOpcode adds a row from a newer host's table, unless op has one. It is called during the handshake.
func LearnOpcode(op Opcode, info OpcodeInfo) {
	if opcodes[op].Name == "" {
		opcodes[op] = info
	}
}

var opcodesByName = sync.OnceValue(func() map[string]Opcode {
	byName := make(map[string]Opcode, numOpcodes)
	for op := range Opcodes() {
		byName[opcodes[op].Name] = op
	}
	return byName
})

// LookupOpcode returns the opcode that name spells.
func LookupOpcode(name string) (Opcode, bool) {
	op, ok := opcodesByName()[name]
	return op, ok
}

// Info returns the row of op. Its name is empty if there is no such opcode.
func (op Opcode) Info() OpcodeInfo { return opcodes[op] }

func (op Opcode) String() string {
	if name := opcodes[op].Name; name != "" {
		return name
	}
	return "opcode" + strconv.Itoa(int(op))
}

// Is reports whether op has any of the traits.
func (op Opcode) Is(traits Traits) bool { return opcodes[op].Traits&traits != 0 }

// IsTerminator reports whether op ends a block.
func (op Opcode) IsTerminator() bool { return op.Is(TraitTerminator) }

// IsBinary reports whether op is an arithmetic or bitwise operation on two values of one type.
func (op Opcode) IsBinary() bool { return op.Is(TraitBinary) }

// IsCast reports whether op converts one value to another type.
func (op Opcode) IsCast() bool { return op.Is(TraitCast) }

// IsCommutative reports whether the order of op's operands does not matter.
func (op Opcode) IsCommutative() bool { return op.Is(TraitCommutative) }

// IsCall reports whether op is call, invoke or callbr.
func (op Opcode) IsCall() bool { return op.Is(TraitCall) }

// IsPad reports whether op begins an exception handler.
func (op Opcode) IsPad() bool { return op.Is(TraitPad) }

// IsDebug reports whether op is a debug record.
func (op Opcode) IsDebug() bool { return op.Is(TraitDebug) }
