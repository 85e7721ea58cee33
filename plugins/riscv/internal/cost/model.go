// Package cost is the RISC-V cost model. It gives the figures that LLVM's does,
// so that a pass tuned against one decides the same against the other.
//
// A cost is found in three steps. The type is legalized to some number of
// registers or register groups (types.go). The extensions say whether there is
// an instruction for the operation on that type (lowering.go). If there is, a
// vector instruction costs as much as its group has registers (vector.go); if
// not, the operation is priced as its expansion, or lane by lane.
package cost

import (
	"strings"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/tti"
)

// A Model prices operations for one RISC-V subtarget.
type Model struct {
	tti.Generic
	features  features
	xlen      int  // the bits in a scalar register
	elen      int  // the bits in the widest lane; 0 without vectors
	minVLen   int  // the least number of bits in a vector register
	maxVScale int  // 0 if unbounded
	exact     bool // minVLen is also the most
}

// New returns the model of a subtarget. It ignores processors and features that it does not know.
func New(s tti.Subtarget) tti.Provider {
	m := &Model{features: subtargetFeatures(s), xlen: 32, maxVScale: int(s.MaxVScale)}
	if strings.HasPrefix(s.Triple, "riscv64") {
		m.xlen = 64
	}
	switch {
	case m.has(zve64x):
		m.elen = 64
	case m.has(zve32x):
		m.elen = 32
	}
	m.minVLen = max(m.features.vlen(), vlenOf(s.MinVScale))
	m.exact = m.minVLen == vlenOf(s.MaxVScale)
	return m
}

// vlenOf returns the register size that a bound on vscale stands for, or 0 if the ISA allows none such.
func vlenOf(vscale uint32) int {
	if vscale == 0 || vscale > maxVLen/blockBits {
		return 0
	}
	return blockBits << log2(int(vscale))
}

// has reports whether the subtarget has any of the features.
func (m *Model) has(f features) bool { return m.features&f != 0 }

// A pricer is a model at work on one kind of cost.
type pricer struct {
	*Model
	context     tti.Context
	extendsLoad bool // the query is an extension of a loaded value
}

func (m *Model) pricer(c tti.Context) pricer { return pricer{Model: m, context: c} }

func (p pricer) throughput() bool { return p.context.Kind == tti.Throughput }

// ControlFlow implements [tti.Provider]: branches are taken to be predicted, so they use no throughput.
func (m *Model) ControlFlow(c tti.Context, q *tti.Query) tti.Cost {
	switch q.Op {
	case ir.Br, ir.Switch, ir.Ret:
		return m.pricer(c).branch()
	case ir.Phi:
		return tti.Free
	}
	return tti.Basic
}

func (p pricer) branch() tti.Cost {
	if p.throughput() {
		return tti.Free
	}
	return tti.Basic
}
