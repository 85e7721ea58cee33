package generic

import (
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// simplifycfg removes the branches and blocks that decide nothing.
//
//	entry: br i1 true, label %a, label %b
//	a:     br label %join
//	b:     br label %join                         =>   entry: ret i32 1
//	join:  %v = phi i32 [ 1, %a ], [ 2, %b ]
//	       ret i32 %v
//
// It never moves an instruction to where it would not have run, nor makes a select.
var simplifycfg = &sdk.FunctionPass{
	Name: "simplifycfg",
	Doc:  "fold constant branches, erase unreachable and empty blocks, and merge straight-line ones",
	Run:  runSimplifyCFG,
}

// maxCFGRounds keeps the time linear where each round uncovers just one more step. Real code needs two or three.
const maxCFGRounds = 16

func runSimplifyCFG(pass *sdk.Pass, f *ir.Function) error {
	s := cfgSimplifier{pass, f}
	s.eraseUnreachable()
	for range maxCFGRounds {
		before := f.CFGVersion()
		s.foldBranches()
		s.eraseUnreachable()
		s.mergeAndBypass()
		if f.CFGVersion() == before {
			break
		}
	}
	return nil
}

type cfgSimplifier struct {
	pass *sdk.Pass
	f    *ir.Function
}

const unreachableCounter = "Number of unreachable blocks erased"

func (s cfgSimplifier) eraseUnreachable() {
	s.pass.CountN(unreachableCounter, transform.EraseUnreachable(s.f))
}

// foldBranches goes in reverse postorder, so that one folded branch can decide a phi and that the next branch.
func (s cfgSimplifier) foldBranches() {
	dom := s.f.Dominators()           // removing edges keeps every dominance
	lostEdges := map[*ir.Block]bool{} // the blocks whose phis have stale entries
	var conditions []ir.Value
	for _, b := range dom.ReversePostorder() {
		term := b.Terminator()
		if lostEdges[b] && !hasPreds(b) {
			markSuccs(lostEdges, b)
			transform.EraseBlock(b)
			s.pass.Count(unreachableCounter)
			continue
		}
		if lostEdges[b] {
			transform.PrunePhis(b)
			delete(lostEdges, b)
		}
		for phi := range b.Phis() {
			if value := fold.Phi(phi, dom); value != nil {
				phi.ReplaceAllUsesWith(value)
				phi.Erase()
			}
		}
		if dest := onlyDestination(term); dest != nil {
			s.pass.Count("Number of branches folded")
			s.pass.Passed(term, "BranchFolded", "this %s always goes the same way", term.Op())
			markSuccs(lostEdges, b)
			conditions = append(conditions, term.Condition())
			if jump := ir.Before(term).Br(dest); dom.Dominates(dest, b) {
				jump.SetMetadata(loopID, term.Metadata(loopID))
			}
			term.Erase()
		}
	}
	for b := range lostEdges {
		transform.PrunePhis(b)
	}
	transform.EraseDead(conditions...)
}

// loopID is the kind of the metadata on a loop's back edges.
const loopID = "llvm.loop"

func hasPreds(b *ir.Block) bool {
	for range b.Preds() {
		return true
	}
	return false
}

func markSuccs(marks map[*ir.Block]bool, b *ir.Block) {
	for succ := range b.Succs() {
		marks[succ] = true
	}
}

// onlyDestination returns the one block that a conditional branch or a switch can go to, or nil.
func onlyDestination(term *ir.Instruction) *ir.Block {
	if term.Condition() == nil {
		return nil
	}
	n, known := ir.AsInt(term.Condition())
	switch {
	case !known:
		for succ := range term.Block().Succs() {
			if succ != term.Succ(0) {
				return nil
			}
		}
	case term.Op() == ir.Switch:
		for i := range term.NumCases() {
			if value, dest := term.Case(i); value == term.Condition() {
				return dest
			}
		}
	case n.IsZero():
		return term.Succ(1)
	}
	return term.Succ(0)
}

// mergeAndBypass joins straight lines from their start, and then bypasses empty blocks from
// the end of the function. In these directions each instruction and each edge moves once.
func (s cfgSimplifier) mergeAndBypass() {
	dom := s.f.Dominators()
	order := dom.ReversePostorder()
	isHeader := make([]bool, s.f.NumBlockIDs())
	for _, b := range order {
		isHeader[b.ID()] = slices.ContainsFunc(dom.Preds(b), func(pred *ir.Block) bool { return dom.Dominates(b, pred) })
	}
	for _, b := range order {
		if len(dom.Preds(b)) == 1 && transform.MergeBlock(b) {
			s.pass.Count("Number of blocks merged")
		}
	}
	for _, b := range slices.Backward(order) {
		if !b.IsErased() {
			s.pass.CountN("Number of empty blocks erased", bypassEmptyPreds(b, isHeader))
		}
	}
}

// bypassEmptyPreds sends straight to dest the edges that reach it through empty blocks, and returns how many of those went.
func bypassEmptyPreds(dest *ir.Block, isHeader []bool) (erased int) {
	var queue []*ir.Block
	for pred := range dest.Preds() {
		if isEmpty(pred) && pred != dest {
			queue = append(queue, pred)
		}
	}
	if len(queue) == 0 {
		return 0
	}
	by := bypass{dest, slices.Collect(dest.Phis()), phiRows(dest), isHeader}
	for i := 0; i < len(queue); i++ {
		empty := queue[i]
		preds := slices.Collect(empty.Preds())
		if !by.keepsLoops(empty, preds) || !by.redirect(empty, preds) {
			continue
		}
		erased++
		for _, pred := range preds {
			if isEmpty(pred) && pred != dest {
				queue = append(queue, pred)
			}
		}
	}
	for _, phi := range by.phis {
		phi.RemoveIncomingIf(func(_ ir.Value, pred *ir.Block) bool { return pred.IsErased() })
	}
	return erased
}

// isEmpty reports whether b has only phis and a jump, and nothing but branches refers to it.
func isEmpty(b *ir.Block) bool {
	return transform.IsJump(b.FirstNonPhi()) && b.Token() == 0 && b != b.Function().Entry()
}

// phiRows returns, for each predecessor of b, the values that b's phis take from it. It saves searching wide phis.
func phiRows(b *ir.Block) map[*ir.Block][]ir.Value {
	rows := map[*ir.Block][]ir.Value{}
	column := 0
	for phi := range b.Phis() {
		for value, pred := range phi.Incoming() {
			rows[pred] = append(rows[pred][:column], value)
		}
		column++
	}
	return rows
}

// A bypass redirects edges to dest. Until it is done, dest's phis keep their entries for the erased blocks.
type bypass struct {
	dest     *ir.Block
	phis     []*ir.Instruction
	rows     map[*ir.Block][]ir.Value
	isHeader []bool // by block ID
}

// keepsLoops reports whether the loops stay as they are without empty, each with its own metadata.
func (by *bypass) keepsLoops(empty *ir.Block, preds []*ir.Block) bool {
	if len(preds) > 1 && (by.isHeader[empty.ID()] || by.isHeader[by.dest.ID()]) {
		return false // it is a loop's header, preheader or one latch
	}
	// Each predecessor may become a latch of dest's loop, so it must not be one of another loop.
	hasID := empty.Terminator().Metadata(loopID) != nil
	for _, pred := range preds {
		term := pred.Terminator()
		if by.isHeader[by.dest.ID()] && term.Metadata(loopID) != nil || hasID && term.Op() != ir.Br {
			return false
		}
		for i := 0; hasID && i < term.NumSuccs(); i++ {
			if succ := term.Succ(i); succ != by.dest && by.isHeader[succ.ID()] {
				return false
			}
		}
	}
	return true
}

// redirect moves the edges from preds to empty over to dest, and erases empty, if the phis allow it.
func (by *bypass) redirect(empty *ir.Block, preds []*ir.Block) bool {
	rows, ok := by.rowsThrough(empty, preds)
	if !ok {
		return false
	}
	id := empty.Terminator().Metadata(loopID)
	for i, pred := range preds {
		by.rows[pred] = rows[i]
		for column, phi := range by.phis {
			phi.AddIncoming(rows[i][column], pred)
		}
		if id != nil {
			pred.Terminator().SetMetadata(loopID, id)
		}
	}
	empty.ReplaceUsesIf(by.dest, func(u *ir.Use) bool { return u.User().Op() != ir.Phi })
	transform.EraseBlock(empty)
	return true
}

// rowsThrough returns what dest's phis would take from each of preds. It fails if one of them has an edge
// to dest already that brings other values, or if a phi of empty is needed elsewhere.
func (by *bypass) rowsThrough(empty *ir.Block, preds []*ir.Block) ([][]ir.Value, bool) {
	columns := map[ir.Value]int{}
	for phi := range empty.Phis() {
		for use := range phi.Uses() {
			if use.User().Block() != by.dest || use.Block() != empty && !use.Block().IsErased() {
				return nil, false
			}
		}
		columns[phi] = len(columns)
	}
	inner := phiRows(empty)
	rows := make([][]ir.Value, len(preds))
	for i, pred := range preds {
		if op := pred.Terminator().Op(); op == ir.IndirectBr || op == ir.CallBr {
			return nil, false
		}
		rows[i] = slices.Clone(by.rows[empty])
		for j, value := range rows[i] {
			if column, ok := columns[value]; ok {
				rows[i][j] = inner[pred][column]
			}
		}
		if existing, ok := by.rows[pred]; ok && !slices.Equal(existing, rows[i]) {
			return nil, false
		}
	}
	return rows, true
}
