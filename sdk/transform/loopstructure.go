package transform

import (
	"errors"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
)

// A LoopStructure describes a loop that, however its latch is written, behaves like
//
//	iv := IndVarStart
//	do {
//		body, which may have other exits
//		iv = IndVarBase = iv + IndVarStep
//	} while (iv < LoopExitAt) // or > if it decreases
//
// Provided that the Conditions hold on entry, IndVarBase does not wrap before the latch exits.
type LoopStructure struct {
	Tag string // which copy this is: "main", "preloop" or "postloop"

	Header, Latch  *ir.Block
	LatchBr        *ir.Instruction
	LatchExit      *ir.Block
	LatchBrExitIdx int // the edge of LatchBr that leads to LatchExit

	IndVarBase        ir.Value // what the latch compares
	IndVarStart       *scev.Expr
	IndVarStep        apint.Int
	LoopExitAt        *scev.Expr
	IndVarIncreasing  bool
	IsSignedPredicate bool

	ExitCount   *scev.Expr // how many times the latch goes back before it exits
	ExitCountTy *ir.Type
	Conditions  []*scev.Expr
}

// LoopStructureOptions restricts the loops that [ParseLoopStructure] takes.
type LoopStructureOptions struct {
	NoUnsignedLatch bool
}

// cloneMark is the attachment on the latch of a pre- or post-loop. LLVM's constrainer knows it too.
const cloneMark = "loop_constrainer.loop.clone"

// ParseLoopStructure returns the structure of l, or the reason why it has none. It leaves the IR as it is.
func ParseLoopStructure(se *scev.Analysis, l *analysis.Loop, options LoopStructureOptions) (*LoopStructure, error) {
	latch := l.Latch()
	if latch == nil {
		return nil, errors.New("the loop has several back edges")
	}
	branch := latch.Terminator()
	if branch.Metadata(cloneMark) != nil {
		return nil, errors.New("the loop is a pre- or post-loop of a constrained one")
	}
	test, err := se.ExitTest(l, latch, options.NoUnsignedLatch)
	if err != nil {
		return nil, err
	}
	exit, r := 0, test.Recurrence
	if branch.Succ(0) == l.Header {
		exit = 1
	}
	step, _ := r.Step.AsConstant()
	return &LoopStructure{
		Tag:               "main",
		Header:            l.Header,
		Latch:             latch,
		LatchBr:           branch,
		LatchExit:         branch.Succ(exit),
		LatchBrExitIdx:    exit,
		IndVarBase:        test.IndVar,
		IndVarStart:       se.Sub(r.Start, r.Step),
		IndVarStep:        step,
		LoopExitAt:        test.Bound,
		IndVarIncreasing:  r.IsIncreasing(),
		IsSignedPredicate: test.Predicate.IsSigned(),
		ExitCount:         test.Count,
		ExitCountTy:       branch.Type().Module().Int(test.Count.Width()),
		Conditions:        test.Conditions,
	}, nil
}

// Map returns the structure of a copy of the loop, given the copy of each value; see [LoopClone.Map].
func (s *LoopStructure) Map(copyOf func(ir.Value) ir.Value) *LoopStructure {
	mapped := *s
	mapped.Header = copyOf(s.Header).(*ir.Block)
	mapped.Latch = copyOf(s.Latch).(*ir.Block)
	mapped.LatchBr = copyOf(s.LatchBr).(*ir.Instruction)
	mapped.LatchExit = copyOf(s.LatchExit).(*ir.Block)
	mapped.IndVarBase = copyOf(s.IndVarBase)
	return &mapped
}
