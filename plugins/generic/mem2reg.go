package generic

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// mem2reg builds SSA form for the allocas that are only loaded and stored.
//
//	entry: %x = alloca i32
//	       store i32 0, ptr %x
//	       br i1 %c, label %then, label %join        entry: br i1 %c, label %then, label %join
//	then:  store i32 1, ptr %x                  =>   then:  br label %join
//	       br label %join                            join:  %x.0 = phi i32 [ 1, %then ], [ 0, %entry ]
//	join:  %v = load i32, ptr %x
//
// A [phiPlacer] finds where each alloca needs phis. One walk of the graph then renames all the allocas together.
var mem2reg = &sdk.FunctionPass{
	Name:  "mem2reg",
	Doc:   "promote allocas that are only loaded and stored to SSA values",
	Needs: sdk.Needs{Opcodes: []ir.Opcode{ir.Alloca}},
	Run:   runMem2Reg,
}

// maxIndirection bounds the rounds, each of which walks the function. An alloca
// whose address was kept in a promoted one may be promotable in the next.
const maxIndirection = 32

func runMem2Reg(pass *sdk.Pass, f *ir.Function) error {
	for range maxIndirection {
		var slots []slot
		for in := range f.Entry().Instructions() {
			if in.Op() == ir.Alloca && obstacle(in) == nil {
				pass.Passed(in, "Promoted", "promoted an alloca of %s", in.SourceType())
				slots = append(slots, slot{alloca: in})
			}
		}
		if len(slots) == 0 {
			break
		}
		pass.CountN("Number of allocas promoted", len(slots))
		pass.CountN("Number of phis inserted", promote(f, slots))
	}
	for in := range f.Entry().Instructions() {
		if in.Op() != ir.Alloca {
			continue
		}
		if user := obstacle(in); user != nil {
			pass.Missed(user, "NotPromoted", "an alloca of %s stays in memory: this %s %s", in.SourceType(), user.Op(), objection(user, in))
		} else {
			pass.Missed(in, "TooIndirect", "an alloca stays in memory: its address went through %d others", maxIndirection)
		}
	}
	return nil
}

// obstacle returns a user that keeps an alloca in memory, or nil.
func obstacle(alloca *ir.Instruction) *ir.Instruction {
	for use := range alloca.Uses() {
		switch user := use.User(); user.Op() {
		case ir.Load, ir.Store:
			stored := user.Op() == ir.Store && use.Index() == 0
			if stored || user.Has(ir.Volatile) || user.AccessType() != alloca.SourceType() || mayNeedTokenPhi(user, alloca) {
				return user
			}
		case ir.BitCast, ir.AddrSpaceCast, ir.GetElementPtr:
			for derived := range user.Users() {
				if !isHint(derived) {
					return user
				}
			}
		default:
			if !isHint(user) {
				return user
			}
		}
	}
	return nil
}

// mayNeedTokenPhi reports whether a user is a late store of something that no phi can merge, such as a DirectX handle.
func mayNeedTokenPhi(user, alloca *ir.Instruction) bool {
	return user.Op() == ir.Store && user.Block() != alloca.Block() && alloca.SourceType().IsTokenLike()
}

// objection says what an obstacle does to an alloca.
func objection(user, alloca *ir.Instruction) string {
	switch {
	case user.Has(ir.Volatile):
		return "is volatile"
	case mayNeedTokenPhi(user, alloca):
		return "could need a phi, which its type cannot have"
	case user.Op() == ir.Load, user.Op() == ir.Store && user.Operand(0) != alloca:
		return "is of another type"
	}
	return "takes its address"
}

// isHint reports whether a user of a pointer only tells the optimizer about it.
func isHint(user *ir.Instruction) bool {
	name := user.IntrinsicName()
	return user.Op() == ir.Call && (transform.IsLifetimeMarker(user) || name == "llvm.assume" || name == "llvm.fake.use")
}

// dropHints removes a promotable pointer from all but its loads and stores.
func dropHints(pointer *ir.Instruction) {
	var users []*ir.Instruction
	for user := range pointer.Users() {
		if user.Op() != ir.Load && user.Op() != ir.Store {
			users = append(users, user)
		}
	}
	for _, user := range users {
		if user.IntrinsicName() != "llvm.assume" {
			dropHints(user)
			user.Erase()
			continue
		}
		bundles := user.Bundles()
		for i, bundle := range bundles {
			if slices.Contains(bundle.Inputs, ir.Value(pointer)) {
				bundles[i].Tag = "ignore"
			}
		}
		user.SetBundles(bundles...)
		user.ReplaceOperand(pointer, ir.Poison(pointer.Type()))
	}
}

// A slot is an alloca that is being promoted.
type slot struct {
	alloca    *ir.Instruction
	variables []transform.StackVariable
	stores    []*ir.Block // the blocks that store to it
	loads     []*ir.Block // the blocks that load it before they store to it
	content               // while renaming
}

// A content is what a slot holds, and the debug location of the last store to it.
type content struct {
	value ir.Value
	loc   *ir.Metadata
}

// A promotion is one round of mem2reg.
type promotion struct {
	dom      *ir.DomTree
	slotOf   []*slot // by value ID: of an alloca, and of each phi made for it
	position []int   // by block ID: the order in which blocks are written, and their phis numbered
	phis     []*ir.Instruction
	undo     []overwritten // while renaming
}

type overwritten struct {
	slot    *slot
	content content
}

// promote removes the allocas of slots, and returns the number of phis that it took.
func promote(f *ir.Function, slots []slot) int {
	p := promotion{dom: f.Dominators(), slotOf: make([]*slot, f.NumValueIDs()), position: make([]int, f.NumBlockIDs())}
	for i := range slots {
		s := &slots[i]
		dropHints(s.alloca)
		s.variables, s.value = transform.DetachVariables(s.alloca), ir.Undef(s.alloca.SourceType())
		p.slotOf[s.alloca.ID()] = s
	}
	p.findAccesses(f)
	placer := phiPlacer{dom: p.dom}
	for i := range slots {
		s := &slots[i]
		p.insertPhis(s, placer.place(s.stores, s.loads))
	}
	p.rename(f)
	for _, s := range slots {
		s.alloca.ReplaceAllUsesWith(ir.Poison(s.alloca.Type()))
		s.alloca.Erase()
	}
	return len(p.phis) - p.erasePointlessPhis()
}

// slotFor returns the slot of an alloca or a phi, or nil.
func (p *promotion) slotFor(v ir.Value) *slot {
	if in, ok := v.(*ir.Instruction); ok && in.ID() < len(p.slotOf) {
		return p.slotOf[in.ID()]
	}
	return nil
}

// accessed returns the slot that in loads or stores, or nil.
func (p *promotion) accessed(in *ir.Instruction) *slot {
	if s := p.slotFor(in.Pointer()); s != nil && in.Pointer() == s.alloca { // and not a phi of the slot's content
		return s
	}
	return nil
}

// findAccesses lists the blocks that load and store each slot. It erases the accesses that cannot run.
func (p *promotion) findAccesses(f *ir.Function) {
	endsWith := func(blocks []*ir.Block, b *ir.Block) bool { return len(blocks) > 0 && blocks[len(blocks)-1] == b }
	position := 0
	for b := range f.Blocks() {
		position++
		p.position[b.ID()] = position
		for in := range b.Instructions() {
			switch s := p.accessed(in); {
			case s == nil:
			case !p.dom.Reachable(b):
				in.ReplaceAllUsesWith(ir.Poison(in.AccessType()))
				in.Erase()
			case endsWith(s.stores, b):
			case in.Op() == ir.Store:
				s.stores = append(s.stores, b)
			case !endsWith(s.loads, b):
				s.loads = append(s.loads, b)
			}
		}
	}
}

func (p *promotion) insertPhis(s *slot, joins []*ir.Block) {
	slices.SortFunc(joins, func(a, b *ir.Block) int { return cmp.Compare(p.position[a.ID()], p.position[b.ID()]) })
	for version, b := range joins {
		phi := ir.AtStart(b).Phi(s.alloca.SourceType()).Named(s.alloca.Name() + "." + strconv.Itoa(version))
		p.slotOf = append(p.slotOf, make([]*slot, phi.ID()+1-len(p.slotOf))...)
		p.slotOf[phi.ID()], p.phis = s, append(p.phis, phi)
	}
}

// rename walks the graph depth first with the content of every slot, which it rolls back when it backtracks.
func (p *promotion) rename(f *ir.Function) {
	type edge struct {
		from, to *ir.Block
		undoLen  int
	}
	renamed := make([]bool, f.NumBlockIDs())
	for stack := []edge{{to: f.Entry()}}; len(stack) > 0; {
		e := pop(&stack)
		for len(p.undo) > e.undoLen {
			old := pop(&p.undo)
			old.slot.content = old.content
		}
		for phi := range e.to.Phis() {
			if s := p.slotFor(phi); s != nil {
				if phi.NumIncoming() == 0 {
					phi.SetLoc(s.loc)
				} else {
					phi.SetLoc(transform.MergeLocations(phi.Loc(), s.loc))
				}
				phi.AddIncoming(s.value, e.from)
			}
		}
		if !renamed[e.to.ID()] {
			renamed[e.to.ID()] = true
			p.renameBlock(e.to)
			term := e.to.Terminator()
			for i := term.NumSuccs() - 1; i >= 0; i-- {
				stack = append(stack, edge{e.to, term.Succ(i), len(p.undo)})
			}
		}
	}
	for _, phi := range p.phis {
		for _, pred := range p.dom.Preds(phi.Block()) {
			if !p.dom.Reachable(pred) {
				phi.AddIncoming(ir.Poison(phi.Type()), pred)
			}
		}
	}
}

func (p *promotion) renameBlock(b *ir.Block) {
	var start *ir.Builder
	if first := b.FirstNonPhi(); first.Op() != ir.CatchSwitch { // which leaves no room for a debug record
		start = ir.AtStart(b)
	}
	for in := range b.Instructions() {
		switch in.Op() {
		case ir.Phi:
			if s := p.slotFor(in); s != nil {
				p.define(s, in, start, nil)
			}
		case ir.Load:
			if s := p.accessed(in); s != nil {
				in.ReplaceAllUsesWith(s.value)
				in.Erase()
			}
		case ir.Store:
			if s := p.accessed(in); s != nil {
				p.define(s, in.Operand(0), ir.Before(in), in)
				in.Erase()
			}
		}
	}
}

// define gives s a new value, and tells the debugger so at the given place, if there is one.
func (p *promotion) define(s *slot, value ir.Value, at *ir.Builder, store *ir.Instruction) {
	p.undo = append(p.undo, overwritten{s, s.content})
	if s.value = value; store != nil {
		s.loc = store.Loc()
	}
	if at == nil {
		return
	}
	for i := range s.variables {
		s.variables[i].Describe(at, value, store)
	}
}

// erasePointlessPhis erases the new phis that turned out to have one value, and returns their number.
func (p *promotion) erasePointlessPhis() (erased int) {
	var again transform.Worklist
	simplify := func(phi *ir.Instruction) {
		value := fold.Phi(phi, p.dom)
		if value == nil {
			return
		}
		for user := range phi.Users() {
			if p.slotFor(user) != nil {
				again.Add(user)
			}
		}
		phi.ReplaceAllUsesWith(value)
		phi.Erase()
		erased++
	}
	for _, phi := range p.phis {
		simplify(phi)
	}
	for phi := range again.Drain() {
		simplify(phi)
	}
	return erased
}
