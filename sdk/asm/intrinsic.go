package asm

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// Calls to intrinsics are the one place where reading adds globals: an intrinsic needs no declaration, and an outdated
// declaration gives way to a new one. LLVM appends them to the module in an order that follows from its own data
// structures. The reader reproduces that order, so that its output compares equal with opt's.

// An intrinsicKey is an intrinsic as a call spells it.
type intrinsicKey struct {
	name      string
	signature *ir.Type
}

// A retiredIntrinsic is an outdated declaration.
type retiredIntrinsic struct {
	upgrade.Retired
	pos int
}

// An intrinsicCallee is what becomes of the calls that spell an intrinsic in one way.
type intrinsicCallee struct {
	addr        *ir.Constant
	replacement *upgrade.Replacement // nil if the calls are up to date
	added       *ir.Global           // the declaration, if the text has none
	origin      addition
}

// An addition is a reason to list a declaration that the text does not have.
type addition struct {
	global *ir.Global
	pos    int    // of the outdated declaration, or 0 if there is none
	name   string // as it is spelled
	rank   int    // among the calls that are spelled alike
}

// at returns the reason that a call at pos gives. LLVM goes through the calls after a declaration from last to first,
// and then through those before it from first to last.
func (a addition) at(g *ir.Global, pos int) addition {
	if a.global, a.rank = g, pos; pos > a.pos {
		a.rank = -pos
	}
	return a
}

type outdatedCall struct {
	in     *ir.Instruction
	callee *intrinsicCallee
	pos    int
}

// intrinsicState is what a parser needs to read calls to intrinsics.
type intrinsicState struct {
	callees       map[intrinsicKey]*intrinsicCallee
	outdatedCalls []outdatedCall // in the current function
	additions     []addition
}

func (r *reader) retireIntrinsics() {
	retired := map[*ir.Global]upgrade.Retired{}
	for _, old := range upgrade.Declarations(r.mod) {
		retired[old.Declaration] = old
	}
	if len(retired) == 0 {
		return
	}
	p := r.parsers[0]
	for i := range r.globals {
		def := &r.globals[i]
		if old, ok := retired[def.global]; ok {
			r.retired[def.name.name] = &retiredIntrinsic{old, def.namePos}
			p.additions = append(p.additions, addition{global: old.Callee, pos: def.namePos, rank: math.MinInt})
		}
	}
}

// intrinsicCallee resolves the callee at pos, whose name starts with "llvm.".
func (p *parser) intrinsicCallee(key intrinsicKey, pos int) *intrinsicCallee {
	if c := p.callees[key]; c != nil {
		return c
	}
	c := &intrinsicCallee{addr: ir.Poison(p.mod.Pointer(0)), origin: addition{name: key.name}}
	switch g, old := p.mod.Global(key.name), p.retired[key.name]; {
	case g != nil:
		c.addr = g.Addr()
	case old != nil && !old.Accepts(key.signature):
		p.unresolved(pos, "the call does not match the signature of '%s'", p.spellingAt(pos))
		return c
	case old != nil:
		c.replacement, c.origin = old.Replacement, addition{pos: old.pos}
	default:
		if c.replacement = upgrade.Intrinsic(key.name, key.signature); c.replacement != nil {
			c.added = c.replacement.Callee
			break
		}
		if c.added = p.declareIntrinsic(key, pos); c.added == nil {
			return c
		}
		c.addr = c.added.Addr()
	}
	p.callees[key] = c
	return c
}

// declareIntrinsic declares an intrinsic that is up to date, or returns nil if there is no such intrinsic.
func (p *parser) declareIntrinsic(key intrinsicKey, pos int) *ir.Global {
	x := ir.LookupIntrinsic(key.name)
	switch {
	case x != nil && x.Accepts(key.signature):
		overloads, _ := x.Match(key.signature)
		return p.mod.DeclareIntrinsic(x.Name, overloads...)
	case x != nil:
		p.unresolved(pos, "'%s' cannot have the signature '%s'", p.spellingAt(pos), key.signature)
		return nil
	case !upgrade.IsTargetIntrinsic(key.name):
		p.unresolved(pos, "use of undefined value '%s'", p.spellingAt(pos))
		return nil
	}
	// Nothing is known of a target's intrinsic, so each signature gets a declaration, which listIntrinsics names.
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.opaque[key] == nil {
		p.opaque[key] = p.mod.Declare(key.name+".\x00"+strconv.Itoa(len(p.opaque)), key.signature, nil)
	}
	return p.opaque[key]
}

func (p *parser) noteIntrinsicCall(in *ir.Instruction, callee *intrinsicCallee, pos int) {
	if callee.replacement != nil {
		p.outdatedCalls = append(p.outdatedCalls, outdatedCall{in, callee, pos})
	}
	if callee.added != nil {
		p.additions = append(p.additions, callee.origin.at(callee.added, pos))
	}
}

// upgradeCalls rewrites the calls to outdated intrinsics in the current function, which is complete.
func (p *parser) upgradeCalls() {
	for _, call := range p.outdatedCalls {
		start := p.valuePos[call.in.ID()]
		g, err := call.callee.replacement.Rewrite(call.in)
		if err != nil {
			p.failAt(call.pos, "%v", err)
		}
		for len(p.valuePos) < p.fn.NumValueIDs() {
			p.valuePos = append(p.valuePos, start)
		}
		if g != nil {
			p.additions = append(p.additions, call.callee.origin.at(g, call.pos))
		}
	}
}

// listIntrinsics appends the new declarations to the module.
func (r *reader) listIntrinsics() {
	var additions []addition
	for _, p := range r.parsers {
		additions = append(additions, p.additions...)
	}
	slices.SortStableFunc(additions, func(a, b addition) int {
		return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.name, b.name), cmp.Compare(a.rank, b.rank))
	})
	for _, a := range additions {
		if a.global != nil && a.global.List() && r.opaque[intrinsicKey{a.name, a.global.ValueType}] != nil {
			a.global.SetName(a.name)
		}
	}
}
