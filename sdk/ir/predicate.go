package ir

import "github.com/passhost/passhost/sdk/apint"

// A Predicate is the test that an icmp or fcmp makes.
type Predicate uint8

// The predicates, numbered as in LLVM. The four bits of a floating-point one
// accept equal, greater, less and unordered operands.
const (
	FFalse Predicate = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue

	EQ Predicate = iota + 16
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predicateWords = []string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (p Predicate) String() string { return spell(predicateWords, p) }

// LookupPredicate returns the predicate that word spells after op, which is [ICmp] or [FCmp].
func LookupPredicate(op Opcode, word string) (Predicate, bool) {
	if op == FCmp {
		return lookupSpelling[Predicate](predicateWords[:EQ], word)
	}
	p, ok := lookupSpelling[Predicate](predicateWords[EQ:], word)
	return p + EQ, ok
}

// IsFloat reports whether p belongs to fcmp.
func (p Predicate) IsFloat() bool { return p <= FTrue }

// IsInt reports whether p belongs to icmp.
func (p Predicate) IsInt() bool { return EQ <= p && p <= SLE }

// IsEquality reports whether p is eq or ne.
func (p Predicate) IsEquality() bool { return p == EQ || p == NE }

// IsSigned reports whether p orders signed integers.
func (p Predicate) IsSigned() bool { return SGT <= p && p <= SLE }

// IsUnsigned reports whether p orders unsigned integers.
func (p Predicate) IsUnsigned() bool { return UGT <= p && p <= ULE }

// The integer orders come in two runs of >, >=, <, <=: one bit adds equality and one turns the test round.
const (
	orEqualBit = 1
	lessBit    = 2
)

func (p Predicate) isOrder() bool { return UGT <= p && p <= SLE }

func (p Predicate) toggle(bits Predicate) Predicate { return UGT + ((p - UGT) ^ bits) }

// IsLess reports whether p is an integer < or <=.
func (p Predicate) IsLess() bool { return p.isOrder() && (p-UGT)&lessBit != 0 }

// IsGreater reports whether p is an integer > or >=.
func (p Predicate) IsGreater() bool { return p.isOrder() && !p.IsLess() }

// IsStrict reports whether p is an integer < or >.
func (p Predicate) IsStrict() bool { return p.isOrder() && (p-UGT)&orEqualBit == 0 }

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	switch {
	case p.IsFloat():
		return p ^ FTrue
	case p.IsEquality():
		return EQ + NE - p
	}
	return p.toggle(lessBit | orEqualBit)
}

// Swapped returns the predicate that gives p's answer with the operands exchanged.
func (p Predicate) Swapped() Predicate {
	switch {
	case p.IsFloat():
		return p&^FONE | p&FOGT<<1 | p&FOLT>>1
	case p.IsEquality():
		return p
	}
	return p.toggle(lessBit)
}

// WithStrict returns the strict or non-strict form of an integer order, and any other predicate as it is.
func (p Predicate) WithStrict(strict bool) Predicate {
	if p.isOrder() && p.IsStrict() != strict {
		return p.toggle(orEqualBit)
	}
	return p
}

// WithSign returns the signed or unsigned form of an integer order, and any other predicate as it is.
func (p Predicate) WithSign(signed bool) Predicate {
	if p.isOrder() && p.IsSigned() != signed {
		return p.toggle(SGT - UGT)
	}
	return p
}

// Holds evaluates an integer predicate.
func (p Predicate) Holds(x, y apint.Int) bool {
	switch {
	case p.IsEquality():
		return (x == y) == (p == EQ)
	case x == y:
		return !p.IsStrict()
	case p.IsSigned():
		return x.SLT(y) == p.IsLess()
	}
	return x.ULT(y) == p.IsLess()
}
