package ir

import (
	"math/bits"
	"slices"
	"strings"
)

// Flags are the yes-or-no modifiers of an instruction or a constant expression.
type Flags uint32

// The flags. The values are part of the protocol.
const (
	InBounds Flags = 1 << iota // implies NUSW, which is set with it
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn
	Weak
	Volatile
	InAlloca
	SwiftError
	Cleanup
	Tail
	MustTail
	NoTail
	HasUnwindDest // a catchswitch does not unwind to the caller
	ArgList       // a debug record's locations are a !DIArgList

	knownFlags = ArgList<<1 - 1

	// FastMath is every fast-math flag, spelled "fast".
	FastMath = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
	// PoisonFlags are the flags that make a result poison when their promise is broken.
	PoisonFlags = InBounds | NUSW | NUW | NSW | Exact | Disjoint | NNeg | SameSign | NNaN | NInf
)

// flagWords spells the flags that have a keyword, by bit.
var flagWords = []string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
	"weak", "volatile", "inalloca", "swifterror", "cleanup", "tail", "musttail", "notail",
}

// LookupFlags returns the flags that word stands for.
func LookupFlags(word string) (Flags, bool) {
	switch word {
	case "fast":
		return FastMath, true
	case "inbounds":
		return InBounds | NUSW, true
	}
	if bit := slices.Index(flagWords, word); bit >= 0 {
		return 1 << bit, true
	}
	return 0, false
}

// appendTo appends the keywords of f as LLVM orders them, each after a space.
func (f Flags) appendTo(buf []byte) []byte {
	if f&InBounds != 0 {
		f &^= NUSW
	}
	if f&FastMath == FastMath {
		buf, f = append(buf, " fast"...), f&^FastMath
	}
	for f &= 1<<len(flagWords) - 1; f != 0; f &= f - 1 {
		buf = append(append(buf, ' '), flagWords[bits.TrailingZeros32(uint32(f))]...)
	}
	return buf
}

func (f Flags) String() string { return strings.TrimPrefix(string(f.appendTo(nil)), " ") }

// An Ordering is the strength of an atomic operation.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

var orderingWords = []string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return spell(orderingWords, o) }

// LookupOrdering returns the ordering that word spells.
func LookupOrdering(word string) (Ordering, bool) {
	return lookupSpelling[Ordering](orderingWords, word)
}

// An RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The operations, numbered as in bitcode.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
)

var rmwWords = []string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
}

func (op RMWOp) String() string { return spell(rmwWords, op) }

// LookupRMWOp returns the operation that word spells.
func LookupRMWOp(word string) (RMWOp, bool) { return lookupSpelling[RMWOp](rmwWords, word) }
