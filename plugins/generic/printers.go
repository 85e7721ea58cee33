package generic

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
	"github.com/passhost/passhost/sdk/transform"
)

// The passes that show the SDK's analyses, in opt's format where opt has the analysis.
var (
	printLoops           = printingPass("print<loops>", "print the loop nest", (*analysisPrinter).loops)
	printDomTree         = printingPass("print<domtree>", "print the dominator tree", (*analysisPrinter).domTree)
	printScalarEvolution = printingPass("print<scalar-evolution>", "print each integer's and pointer's expression and range, and each loop's count", (*analysisPrinter).scalarEvolution)
	printLoopStructure   = printingPass("print<loop-structure>", "print each loop's induction variable and bound, or why it has none", (*analysisPrinter).loopStructures)
)

func printingPass(name, doc string, show func(*analysisPrinter)) *sdk.FunctionPass {
	return &sdk.FunctionPass{Name: name, Doc: doc, Required: true, Run: func(pass *sdk.Pass, f *ir.Function) error {
		nest := analysis.Loops(f)
		show(&analysisPrinter{out: pass.Output(), f: f, nest: nest, se: scev.New(f, nest)})
		return nil
	}}
}

type analysisPrinter struct {
	ir.Printer
	out  io.Writer
	f    *ir.Function
	nest *analysis.LoopNest
	se   *scev.Analysis
}

func (p *analysisPrinter) line(format string, args ...any) { fmt.Fprintf(p.out, format+"\n", args...) }

func (p *analysisPrinter) expr(e *scev.Expr) string { return p.se.Format(e, &p.Printer) }

// indent stops growing at some depth, or the text for a long chain would be quadratic.
func indent(levels int) string { return strings.Repeat("  ", min(levels, 64)) }

func (p *analysisPrinter) loops() {
	p.line("Loop info for function '%s':", p.f.Name())
	for _, l := range p.nest.All() {
		var blocks []string
		for _, b := range l.Blocks() {
			blocks = append(blocks, p.Operand(b)+roles(b, l))
		}
		p.line("%sLoop at depth %d containing: %s", indent(2*(l.Depth-1)), l.Depth, strings.Join(blocks, ","))
	}
}

func roles(b *ir.Block, l *analysis.Loop) (marks string) {
	succs := slices.Collect(b.Succs())
	if b == l.Header {
		marks += "<header>"
	}
	if slices.Contains(succs, l.Header) {
		marks += "<latch>"
	}
	if slices.ContainsFunc(succs, func(succ *ir.Block) bool { return !l.Contains(succ) }) {
		marks += "<exiting>"
	}
	return marks
}

func (p *analysisPrinter) domTree() {
	dom := p.f.Dominators()
	p.line("DominatorTree for function: %s", p.f.Name())
	blocks := slices.SortedFunc(slices.Values(dom.ReversePostorder()), func(a, b *ir.Block) int { return dom.Preorder(a) - dom.Preorder(b) })
	for _, b := range blocks {
		p.line("%s[%d] %s", indent(dom.Level(b)+1), dom.Level(b)+1, p.Operand(b))
	}
}

func (p *analysisPrinter) scalarEvolution() {
	p.line("Classifying expressions for: %s", p.Operand(p.f.Addr()))
	for in := range p.f.Instructions() {
		if p.se.Describes(in.Type()) && in.Op() != ir.ICmp && in.Op() != ir.FCmp {
			e := p.se.Of(in)
			p.line("  %s\n  -->  %s in %s", p.Instruction(in), p.expr(e), p.se.Range(e))
		}
	}
	p.line("Determining loop execution counts for: %s", p.Operand(p.f.Addr()))
	for _, l := range slices.Backward(p.nest.All()) {
		header, count := p.Operand(l.Header), p.se.Count(l)
		if count.Exact {
			p.line("Loop %s: backedge-taken count is %s", header, p.expr(count.Max))
		} else {
			p.line("Loop %s: Unpredictable backedge-taken count.", header)
		}
		if count.Max != nil {
			most := p.se.FactsAt(l.Header).Range(count.Max).Max(false)
			p.line("Loop %s: constant max backedge-taken count is i%d %s", header, most.Width(), most)
			p.line("Loop %s: symbolic max backedge-taken count is %s", header, p.expr(count.Max))
		}
	}
}

func (p *analysisPrinter) loopStructures() {
	p.line("Loop structures for function '%s':", p.f.Name())
	for _, l := range p.nest.All() {
		s, err := transform.ParseLoopStructure(p.se, l, transform.LoopStructureOptions{})
		if err != nil {
			p.line("Loop %s: none: %v", p.Operand(l.Header), err)
			continue
		}
		p.line("Loop %s:", p.Operand(l.Header))
		p.line("  Latch: %s", p.Operand(s.Latch))
		p.line("  LatchExit: %s (edge %d)", p.Operand(s.LatchExit), s.LatchBrExitIdx)
		p.line("  IndVarBase: %s", p.Operand(s.IndVarBase))
		p.line("  IndVarStart: %s", p.expr(s.IndVarStart))
		p.line("  IndVarStep: %s", s.IndVarStep)
		p.line("  LoopExitAt: %s", p.expr(s.LoopExitAt))
		p.line("  IndVarIncreasing: %t", s.IndVarIncreasing)
		p.line("  IsSignedPredicate: %t", s.IsSignedPredicate)
		p.line("  ExitCount: %s %s", s.ExitCountTy, p.expr(s.ExitCount))
		for _, condition := range s.Conditions {
			p.line("  Condition: %s", p.expr(condition))
		}
	}
}
