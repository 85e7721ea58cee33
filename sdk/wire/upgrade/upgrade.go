// Package upgrade brings the intrinsics and metadata of older LLVM releases up to date. It works on the IR, so that
// the readers of text and of bitcode share it.
//
// It knows the target-independent intrinsics. Those of a target pass through as they are, for LLVM to upgrade.
package upgrade

import (
	"errors"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// A Replacement says what becomes of the calls to an outdated intrinsic.
type Replacement struct {
	// Callee is the declaration that takes the place of the outdated one, or nil if none does. It comes from
	// [ir.Module.Declare], so it is the reader's to list.
	Callee *ir.Global

	intrinsic *ir.Intrinsic
	overloads []*ir.Type
	leftover  *ir.Type // the signature of a Callee that the intrinsic does not allow, and that nothing will call
	record    ir.Opcode
	// rewrite changes a call, and returns the function that it then calls. It is nil if only the callee changes.
	rewrite func(call *ir.Instruction, callee *ir.Global) (*ir.Global, error)
}

// Retired is an outdated declaration that has been removed from its module.
type Retired struct {
	Declaration *ir.Global
	*Replacement
}

// Accepts reports whether a call with the given signature can be rewritten.
func (r Retired) Accepts(signature *ir.Type) bool {
	return signature == r.Declaration.ValueType || r.MakesRecord() && signature.Result().IsVoid()
}

// Declarations removes the outdated declarations of intrinsics from m, and returns them in order. Every call to one
// has to go through [Replacement.Rewrite]. The other intrinsics get the attributes that LLVM gives them.
func Declarations(m *ir.Module) []Retired {
	var retired []Retired
	outdated := map[*ir.Global]bool{}
	for _, g := range m.Globals() {
		if !g.IsIntrinsic() || g.HasBody() {
			continue
		}
		if r := find(g.Name(), g.ValueType); r != nil {
			retired, outdated[g] = append(retired, Retired{g, r}), true
		} else if x := g.Intrinsic(); x != nil && x.Accepts(g.ValueType) {
			g.Attrs = x.Attrs(g.ValueType)
		}
	}
	if len(retired) > 0 {
		m.RemoveGlobals(func(g *ir.Global) bool { return outdated[g] })
	}
	for _, r := range retired {
		if r.declare(m); r.Callee != nil && r.rewrite == nil {
			r.Callee.CallConv = r.Declaration.CallConv
		}
	}
	return retired
}

// Intrinsic returns the replacement for a function of the given name and type, or nil if it needs none.
func Intrinsic(name string, signature *ir.Type) *Replacement {
	r := find(name, signature)
	if r != nil {
		r.declare(signature.Module())
	}
	return r
}

func (r *Replacement) declare(m *ir.Module) {
	switch {
	case r.leftover != nil:
		name, _ := r.intrinsic.Mangle(r.overloads...)
		r.Callee = m.Declare(name, r.leftover, nil)
	case r.intrinsic != nil:
		r.Callee = m.DeclareIntrinsic(r.intrinsic.Name, r.overloads...)
	}
}

// MakesRecord reports whether r turns calls into debug records. Such a call may have a !DIArgList as its location:
// it then has the flag [ir.ArgList], and the values of the list follow its other arguments.
func (r *Replacement) MakesRecord() bool { return r != nil && r.record != 0 }

// Rewrite brings one call up to date, or erases it. It returns the function that is now called, if any.
func (r *Replacement) Rewrite(call *ir.Instruction) (*ir.Global, error) {
	if r.rewrite == nil && r.record == 0 {
		call.SetOperand(0, r.Callee.Addr())
		return r.Callee, nil
	}
	args, params := len(call.Args()), len(call.SourceType().Params())
	if call.Op() != ir.Call || args < params || args > params && !call.Has(ir.ArgList) {
		return nil, errors.New("an outdated intrinsic needs a plain call with the arguments of its signature")
	}
	if r.record != 0 {
		makeRecord(call, r.record)
		return nil, nil
	}
	return r.rewrite(call, r.Callee)
}

// find returns the replacement for a declaration, with nothing declared yet.
func find(name string, signature *ir.Type) *Replacement {
	if r := changed(name, signature); r != nil {
		return r
	}
	current := rename(name)
	r := replaceWith(current, signature)
	if r == nil || current != name {
		return r
	}
	if mangled, unique := r.intrinsic.Mangle(r.overloads...); name == mangled || !unique && strings.HasPrefix(name, mangled+".") {
		return nil
	}
	return r
}

// replaceWith returns a replacement by the named intrinsic, or nil if that cannot have the signature.
func replaceWith(name string, signature *ir.Type) *Replacement {
	x := ir.LookupIntrinsic(name)
	if x == nil {
		return nil
	}
	overloads, ok := x.Match(signature)
	if !ok {
		return nil
	}
	return &Replacement{intrinsic: x, overloads: overloads}
}

// renamed lists how the names of intrinsics have changed. The first prefix that matches counts.
var renamed = []struct{ old, current string }{
	{"llvm.experimental.vector.extract.last.active", "llvm.experimental.vector.extract.last.active"},
	{"llvm.experimental.vector.extract", "llvm.vector.extract"},
	{"llvm.experimental.vector.insert", "llvm.vector.insert"},
	{"llvm.experimental.vector.interleave2", "llvm.vector.interleave2"},
	{"llvm.experimental.vector.deinterleave2", "llvm.vector.deinterleave2"},
	{"llvm.experimental.vector.partial.reduce", "llvm.vector.partial.reduce"},
	{"llvm.experimental.vector.reduce.v2", "llvm.vector.reduce"},
	{"llvm.experimental.vector.reduce", "llvm.vector.reduce"},
	{"llvm.experimental.vector.reverse", "llvm.vector.reverse"},
	{"llvm.experimental.stepvector", "llvm.stepvector"},
	{"llvm.flt.rounds", "llvm.get.rounding"},
	{"llvm.invariant.group.barrier", "llvm.launder.invariant.group"},
	{"llvm.aarch64.thread.pointer", "llvm.thread.pointer"},
	{"llvm.arm.thread.pointer", "llvm.thread.pointer"},
}

func rename(name string) string {
	for _, r := range renamed {
		if named(name, r.old) {
			return r.current + name[len(r.old):]
		}
	}
	return name
}

// named reports whether name is one of bases, with or without a suffix of types.
func named(name string, bases ...string) bool {
	for _, base := range bases {
		if rest, ok := strings.CutPrefix(name, base); ok && (rest == "" || rest[0] == '.') {
			return true
		}
	}
	return false
}

// IsTargetIntrinsic reports whether name is in the name space of one of LLVM's targets.
func IsTargetIntrinsic(name string) bool {
	return named(name, "llvm.aarch64", "llvm.amdgcn", "llvm.arm", "llvm.bpf", "llvm.dx", "llvm.hexagon",
		"llvm.loongarch", "llvm.mips", "llvm.nvvm", "llvm.ppc", "llvm.r600", "llvm.riscv", "llvm.s390", "llvm.spv",
		"llvm.ve", "llvm.wasm", "llvm.x86", "llvm.xcore")
}
