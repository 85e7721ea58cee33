package scev

import (
	"fmt"
	"strings"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
)

// Format spells e in LLVM's notation, in which {start,+,step}<%header> is a recurrence.
// The marks <nuw> and <nsw> are those of [Analysis.NeverWraps].
func (a *Analysis) Format(e *Expr, p *ir.Printer) string {
	if l := a.innermostLoop(e); l != nil {
		if r := a.Recurrence(e, l); r != nil && r.Last == nil && !r.Step.IsZero() {
			return fmt.Sprintf("{%s,+,%s}%s<%s>", a.Format(r.Start, p), a.Format(r.Step, p), a.wrapMarks(e, r), p.Operand(l.Header))
		}
	}
	return e.format(p, func(operand *Expr) string { return a.Format(operand, p) })
}

func (a *Analysis) innermostLoop(e *Expr) (innermost *analysis.Loop) {
	e.hasLeaf(func(leaf *Expr) bool {
		if in, ok := leaf.value.(*ir.Instruction); ok {
			if l := a.nest.LoopOf(in.Block()); l != nil && (innermost == nil || l.Depth > innermost.Depth) {
				innermost = l
			}
		}
		return false
	})
	return innermost
}

func (a *Analysis) wrapMarks(e *Expr, r *Recurrence) (marks string) {
	if a.NeverWraps(e, r.Loop, false) && r.IsIncreasing() {
		marks += "<nuw>"
	}
	if a.NeverWraps(e, r.Loop, true) {
		marks += "<nsw>"
	}
	return marks
}

// String spells e with the names of phis in place of recurrences.
func (e *Expr) String() string { return e.format(new(ir.Printer), (*Expr).String) }

func (e *Expr) format(p *ir.Printer, operand func(*Expr) string) string {
	switch e.kind {
	case sum:
		return e.formatSum(operand)
	case product:
		return fmt.Sprintf("(%s * %s)", operand(e.x), operand(e.y))
	case quotient:
		return fmt.Sprintf("(%s /u %s)", operand(e.x), e.constant.AppendUnsigned(nil))
	case truncation, zeroExtension, signExtension:
		op := [...]ir.Opcode{ir.Trunc, ir.ZExt, ir.SExt}[e.kind-truncation]
		return fmt.Sprintf("(%s i%d %s to i%d)", op, e.x.Width(), operand(e.x), e.Width())
	case extremum:
		return fmt.Sprintf("(%s %s %s)", operand(e.y), strings.TrimPrefix(extremumIntrinsics[e.pred], "llvm."), operand(e.x))
	case comparison:
		return fmt.Sprintf("(%s %s %s)", operand(e.x), e.pred, operand(e.y))
	case frozen:
		return fmt.Sprintf("(freeze %s)", p.Operand(e.value))
	}
	return p.Operand(e.value)
}

func (e *Expr) formatSum(operand func(*Expr) string) string {
	var parts []string
	if !e.constant.IsZero() || len(e.terms) == 0 {
		parts = append(parts, e.constant.String())
	}
	for _, t := range e.terms {
		if t.factor.IsOne() {
			parts = append(parts, operand(t.expr))
		} else {
			parts = append(parts, fmt.Sprintf("(%s * %s)", t.factor, operand(t.expr)))
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return "(" + strings.Join(parts, " + ") + ")"
}
