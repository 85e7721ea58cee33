package asm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// readCode reads the bodies and verifies the module. Like opt, it drops debug information that is of another version
// or invalid, with a warning. The second is rare and shows only at the end, so the bodies are then read again.
func (r *reader) readCode() {
	r.verifying = r.fault == nil
	version := upgrade.DebugInfoVersion(r.mod)
	r.stripping = version != upgrade.CurrentDebugInfoVersion
	if r.verifying && !r.stripping {
		verify.Ahead(r.mod, r.nodes.nodes)
	}
	r.readAndVerify()

	pos, warning := r.stripped-1, fmt.Sprintf("ignoring debug info with an invalid version (%d)", version)
	if r.fault != nil && r.fault.class == faultDebugInfo && !r.stripping {
		pos, warning = r.fault.pos, "ignoring invalid debug info: "+r.fault.message
		r.fault, r.stripping = nil, true
		r.readAndVerify()
	}
	if r.fault == nil && pos >= 0 && r.opts.Warn != nil {
		r.opts.Warn(r.source.Warnf(pos, "%s", warning))
	}
}

func (r *reader) readAndVerify() {
	if r.stripping && upgrade.StripModuleDebugInfo(r.mod) {
		r.stripped = r.namedPos("llvm.dbg.cu") + 1
	}
	r.readBodies()
	if r.fault != nil && r.fault.class < faultInvalid {
		return
	}
	if invalid, ok := errors.AsType[*verify.Error](verify.Globals(r.mod)); ok {
		pos := r.namedPos(invalid.NamedMetadata)
		for i := range r.globals {
			if def := &r.globals[i]; def.global == invalid.Global {
				pos = def.namePos
			}
		}
		r.reportInvalid(invalid, pos)
	}
}

// finishFunction verifies and packs the current function.
func (p *parser) finishFunction(def *globalDef) {
	if p.stripping && upgrade.StripFunctionDebugInfo(p.fn) {
		p.mu.Lock()
		if p.stripped == 0 || def.namePos < p.stripped {
			p.stripped = def.namePos + 1
		}
		p.mu.Unlock()
	}
	if invalid, ok := errors.AsType[*verify.Error](verify.Function(p.fn)); ok {
		pos := def.namePos
		if invalid.Position >= 0 {
			pos = int(p.valuePos[slices.Collect(p.fn.WithDebugRecords())[invalid.Position].ID()])
		}
		p.reportInvalid(invalid, pos)
	}
	var err error
	if def.body, err = p.fn.Pack(); err != nil {
		p.failAt(def.namePos, "%v", err)
	}
}

// reportInvalid reports what the verifier found: at the definition of the node at fault if there is one, or else at pos.
func (r *reader) reportInvalid(invalid *verify.Error, pos int) {
	class := faultInvalid
	if invalid.DebugInfo && !r.stripping {
		class = faultDebugInfo
	}
	if start := r.nodePositions().Get; invalid.Node != nil && start(invalid.Node) != 0 {
		pos = int(start(invalid.Node)) - 1
	}
	r.report(fault{class, pos, invalid.Message})
}

// locateNodes returns where each numbered node is first defined, plus one.
func (r *reader) locateNodes() *ir.EntityMap[int32] {
	var positions ir.EntityMap[int32]
	for i, e := range slices.Backward(r.entities[entityNode]) {
		positions.Set(r.nodes.nodes[i], e.start+1)
	}
	return &positions
}

// namedPos returns where the named metadata !name is defined, or 0.
func (r *reader) namedPos(name string) int {
	l := lexer{src: r.source.Text}
	for _, e := range r.entities[entityNamedNode] {
		if l.seek(int(e.start)); l.text == name {
			return l.pos
		}
	}
	return 0
}
