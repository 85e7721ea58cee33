package transform

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
)

// A loopSplitter builds what a LoopConstrainer has planned.
type loopSplitter struct {
	*LoopConstrainer
	f         *ir.Function
	preheader *ir.Block
	expander  *scev.Expander // at the end of the preheader
	phis      []*ir.Instruction
	next      []ir.Value // what each of the header's phis takes from the latch
	selector  *ir.Block
}

// A loopCopy is the pre-, main or post-loop.
type loopCopy struct {
	*LoopStructure
	clone LoopClone
}

// A handover is a block that leads to a copy, and the values for that copy's phis.
type handover struct {
	from   *ir.Block
	values []ir.Value
}

func newLoopSplitter(c *LoopConstrainer) *loopSplitter {
	s := &loopSplitter{LoopConstrainer: c, f: c.loop.Header.Function(), preheader: c.loop.Preheader()}
	s.expander = scev.NewExpander(ir.Before(s.preheader.Terminator()))
	s.phis = slices.Collect(c.loop.Header.Phis())
	for _, phi := range s.phis {
		s.next = append(s.next, phi.IncomingFrom(c.structure.Latch))
	}
	return s
}

func (s *loopSplitter) split() (preStructure, postStructure *LoopStructure) {
	exits := loopExits(s.loop)
	main := loopCopy{LoopStructure: s.structure}
	copies := []loopCopy{main}
	var pre, post loopCopy
	if s.HasPreLoop() {
		pre = s.newCopy("preloop")
		copies = append(copies, pre)
	}
	if s.HasPostLoop() {
		post = s.newCopy("postloop")
		copies = append(copies, post)
	}

	// Each new branch at first goes to the header of a copy; enter puts a preheader in between.
	var initial []ir.Value
	for _, phi := range s.phis {
		initial = append(initial, phi.IncomingFrom(s.preheader))
	}
	var toMain, toPost []handover
	if s.mainCount != nil {
		toPost = append(toPost, s.selectExit(main, post))
	}
	if s.HasPreLoop() {
		toMain = append(toMain, s.leavePreLoop(pre, main))
	}
	start := s.dispatch(pre, main, post)
	if len(s.guards) > 0 {
		toPost = append(toPost, handover{s.preheader, initial})
	}
	if !s.HasPreLoop() || !s.preRuns.IsTrue() {
		toMain = append(toMain, handover{start, initial})
	}
	s.enter(pre, handover{start, initial})
	s.enter(main, toMain...)
	s.enter(post, toPost...)
	for _, exit := range exits {
		s.dedicate(exit, copies)
	}
	return pre.LoopStructure, post.LoopStructure
}

func (s *loopSplitter) newCopy(tag string) loopCopy {
	m, clone := s.f.Module(), CloneLoop(s.loop, tag)
	structure := s.structure.Map(clone.Map)
	structure.Tag = tag
	latch := structure.LatchBr
	latch.SetMetadata(cloneMark, m.Tuple())
	if !s.HotCopies {
		latch.SetMetadata(loopIDKind, slowLoopID(m, latch.Metadata(loopIDKind)))
	}
	return loopCopy{structure, clone}
}

// slowLoopID returns a loop ID that keeps LLVM from spending code on a loop, with the other properties of id.
func slowLoopID(m *ir.Module, id *ir.Metadata) *ir.Metadata {
	off := m.Bool(false).Metadata()
	return m.SelfNode(append(slices.DeleteFunc(slices.Clone(afterSelf(id)), asksForGrowth),
		m.Tuple(m.MDString("llvm.loop.unroll.disable")),
		m.Tuple(m.MDString("llvm.loop.vectorize.enable"), off),
		m.Tuple(m.MDString("llvm.loop.licm_versioning.disable")),
		m.Tuple(m.MDString("llvm.loop.distribute.enable"), off))...)
}

func asksForGrowth(property *ir.Metadata) bool {
	if property.Kind() != ir.MDTuple {
		return false
	}
	name := strings.TrimPrefix(property.Operand(0).Text(), "llvm.loop.")
	return slices.ContainsFunc([]string{"unroll", "vectorize", "interleave", "licm_versioning", "distribute"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// dispatch replaces the preheader's branch by the tests that choose the first loop
// to run. It returns the block that leads to the pre-loop and the main loop.
func (s *loopSplitter) dispatch(pre, main, post loopCopy) *ir.Block {
	old, start := s.preheader.Terminator(), s.preheader
	b := ir.Before(old)
	var preRuns ir.Value
	if s.HasPreLoop() {
		preRuns = s.expander.Expand(s.preRuns)
	}
	if len(s.guards) > 0 {
		safe := s.expander.Expand(s.guards[0])
		for _, guard := range s.guards[1:] {
			safe = b.Binary(ir.And, safe, s.expander.Expand(guard))
		}
		start = s.f.NewBlock("safe")
		start.MoveAfter(s.preheader)
		b.CondBr(safe, start, post.Header).SetMetadata("prof", likelyWeights(s.f.Module()))
		b = ir.AtEnd(start)
		b.Loc = old.Loc()
	}
	switch {
	case !s.HasPreLoop():
		b.Br(main.Header)
	case s.preRuns.IsTrue():
		b.Br(pre.Header)
	default:
		b.CondBr(preRuns, pre.Header, main.Header)
	}
	old.Erase()
	return start
}

func likelyWeights(m *ir.Module) *ir.Metadata {
	weight := func(n int64) *ir.Metadata { return ir.ConstInt(m.Int(32), n).Metadata() }
	return m.Tuple(m.MDString("branch_weights"), weight(2000), weight(1))
}

// enter gives a copy, if there is one, a preheader that merges the ways into it.
func (s *loopSplitter) enter(l loopCopy, ways ...handover) {
	if l.LoopStructure == nil {
		return
	}
	preheader := ways[0].from
	values := ways[0].values
	if len(ways) > 1 || !IsJump(preheader.Terminator()) {
		preheader = s.f.NewBlock(l.Tag + ".preheader")
		preheader.MoveBefore(l.Header)
		for _, way := range ways {
			way.from.Terminator().ReplaceOperand(l.Header, preheader)
		}
		ir.AtEnd(preheader).Br(l.Header).SetLoc(ways[0].from.Terminator().Loc())
	}
	if len(ways) > 1 {
		values = nil
		for i, phi := range s.phis {
			merged := appendPhi(preheader, phi.Type(), derivedName(phi, "resume"))
			for _, way := range ways {
				merged.AddIncoming(way.values[i], way.from)
			}
			values = append(values, merged)
		}
	}
	for i, original := range s.phis {
		phi := l.clone.Map(original).(*ir.Instruction)
		phi.SetIncomingValue(s.entryIndex(phi), values[i])
	}
	for phi := range l.Header.Phis() {
		phi.SetIncomingBlock(s.entryIndex(phi), preheader)
	}
}

// entryIndex returns which of the two entries of a header's phi is still the old preheader's.
func (s *loopSplitter) entryIndex(phi *ir.Instruction) int {
	if phi.IncomingBlock(0) == s.preheader {
		return 0
	}
	return 1
}

// A latchExit is a new block that a copy leaves to when its counter runs out.
type latchExit struct {
	handover
	closed func(ir.Value) ir.Value // takes a value of the original loop out of the copy
}

// countOut replaces the latch's test by a fresh counter. Unlike the induction
// variable, that can be neither poison nor undef, and LLVM merges the two.
func (s *loopSplitter) countOut(l loopCopy, count *scev.Expr, exitName string) latchExit {
	b := ir.Before(l.LatchBr)
	counter := ir.AtStart(l.Header).Phi(l.ExitCountTy).Named(l.Tag + ".iteration")
	counter.AddIncoming(ir.ConstInt(l.ExitCountTy, 0), s.preheader)
	counter.AddIncoming(b.Binary(ir.Add, counter, ir.ConstInt(l.ExitCountTy, 1)).Named(l.Tag+".iteration.next"), l.Latch)
	p := [...]ir.Predicate{ir.EQ, ir.NE}[l.LatchBrExitIdx]
	test := l.LatchBr.Condition().(*ir.Instruction)
	l.LatchBr.SetOperand(0, b.Cmp(p, counter, s.expander.Expand(count)))
	if IsDead(test) {
		test.Erase()
	}

	exit := s.f.NewBlock(exitName)
	exit.MoveAfter(l.Latch)
	l.LatchBr.SetSucc(l.LatchBrExitIdx, exit)
	phis := map[ir.Value]*ir.Instruction{}
	out := latchExit{handover{from: exit}, func(v ir.Value) ir.Value {
		if !s.loop.Defines(v) {
			return v
		}
		if phis[v] == nil {
			phis[v] = appendPhi(exit, v.Type(), derivedName(v, "lcssa"))
			phis[v].AddIncoming(l.clone.Map(v), l.Latch)
		}
		return phis[v]
	}}
	for _, v := range s.next {
		out.values = append(out.values, out.closed(v))
	}
	return out
}

// leavePreLoop sends the pre-loop on to the main loop. The original latch cannot have exited by then.
func (s *loopSplitter) leavePreLoop(pre, main loopCopy) handover {
	for phi, entries := range phiEntries(pre.LatchExit, pre.Latch) {
		removeEntries(phi, entries)
	}
	out := s.countOut(pre, s.preCount, "preloop.exit")
	ir.AtEnd(out.from).Br(main.Header).SetLoc(pre.LatchBr.Loc())
	return out.handover
}

// selectExit repeats the original latch's test after the main loop, to choose between the exit and the post-loop.
func (s *loopSplitter) selectExit(main, post loopCopy) handover {
	again := main.LatchBr.Condition().(*ir.Instruction).Clone()
	entries := phiEntries(main.LatchExit, main.Latch)
	out := s.countOut(main, s.mainCount, "main.exit.selector")
	for phi := range main.LatchExit.Phis() {
		i := entries[phi][0]
		phi.SetIncomingValue(i, out.closed(phi.IncomingValue(i)))
		phi.SetIncomingBlock(i, out.from)
	}
	for i, operand := range again.Operands() {
		again.SetOperand(i, out.closed(operand))
	}
	b := ir.AtEnd(out.from)
	b.Loc = main.LatchBr.Loc()
	b.CondBr(b.Insert(again), post.Header, post.Header).SetSucc(main.LatchBrExitIdx, main.LatchExit)
	s.selector = out.from
	return out.handover
}

// dedicate gives each copy its own block on the way to an exit that they share.
func (s *loopSplitter) dedicate(exit loopExit, copies []loopCopy) {
	var groups []predGroup
	for _, l := range copies {
		group := predGroup{name: derivedName(exit.block, "from."+l.Tag)}
		for _, original := range exit.from {
			if from := l.clone.Map(original).(*ir.Block); slices.Contains(from.Terminator().Operands(), ir.Value(exit.block)) {
				group.preds = append(group.preds, from)
			}
		}
		if len(group.preds) > 0 {
			groups = append(groups, group)
		}
	}
	if s.selector != nil && exit.block == s.structure.LatchExit && s.loop.Parent != nil && !s.loop.Parent.Contains(exit.block) {
		groups = append(groups, predGroup{derivedName(exit.block, "from.selector"), []*ir.Block{s.selector}})
	}
	splitPreds(exit.block, true, groups...)
}
