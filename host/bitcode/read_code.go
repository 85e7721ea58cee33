package bitcode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/verify"
	"github.com/passhost/passhost/sdk/wire/parallel"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// A body is a function block, and what has come of it.
type body struct {
	global   *ir.Global
	block    bitstream.Block
	packed   *ir.Body
	verified bool
	invalid  error
}

// unread marks a function as a definition until all bodies are read, so that no worker sees another's work.
var unread = new(ir.Body)

// bodyBatch is about how many bits of function blocks a worker takes at a time.
const bodyBatch = 64 << 10

// code reads the bodies and verifies the module. Like opt, it drops debug information that is of another version or
// invalid, with a warning.
func (d *decoder) code() {
	retired := upgrade.Declarations(d.mod)
	d.retired = make(map[*ir.Global]*upgrade.Replacement, len(retired))
	for _, old := range retired {
		d.retired[old.Declaration] = old.Replacement
	}
	verify.Ahead(d.mod, d.metadata)
	d.eachBody(d.bodies, (*decoder).functionBlock)
	for _, b := range d.bodies {
		b.global.SetBody(b.packed)
	}
	for _, old := range retired {
		if old.Callee != nil {
			old.Callee.List()
		}
	}
	d.mod.ListDeclarations()

	d.eachBody(slices.DeleteFunc(slices.Clone(d.bodies), func(b *body) bool {
		return b.verified && d.addressed[b.global] == nil
	}), (*decoder).revisit)
	for _, b := range d.bodies {
		b.global.SetBody(b.packed)
	}

	invalid := d.firstInvalid()
	if version := upgrade.DebugInfoVersion(d.mod); version != upgrade.CurrentDebugInfoVersion && d.hasDebugInfo() {
		invalid = d.stripDebugInfo(fmt.Sprintf("ignoring debug info with an invalid version (%d)", version))
	} else if invalid != nil && invalid.DebugInfo {
		invalid = d.stripDebugInfo("ignoring invalid debug info: " + invalid.Error())
	}
	if invalid != nil {
		d.at = d.placeOf(invalid.Global)
		d.fail("%v", invalid)
	}
}

func (d *decoder) eachBody(bodies []*body, visit func(*decoder, *body)) {
	runs := parallel.Batches(bodies, func(b *body) int { return int(b.block.End - b.block.Start) }, bodyBatch)
	d.inParallel(len(runs), func(d *decoder, i int) {
		for _, b := range runs[i].Items {
			visit(d, b)
		}
	})
}

// revisit does what had to wait for the other bodies: it marks the blocks whose addresses they take, and verifies.
func (d *decoder) revisit(b *body) {
	f := b.global.Open()
	defer f.Discard()
	blocks := slices.Collect(f.Blocks())
	for _, use := range d.addressed[b.global] {
		d.at = use.at
		element(d, blocks, uint64(use.index), "block").SetToken(use.index + 1)
	}
	if b.invalid = verify.Function(f); f.Changed() {
		d.pack(f, b)
	}
}

func (d *decoder) pack(f *ir.Function, b *body) {
	var err error
	if b.packed, err = f.Pack(); err != nil {
		d.fail("%v", err)
	}
}

// firstInvalid returns the first broken rule, except that one of debug information comes last.
func (d *decoder) firstInvalid() (first *verify.Error) {
	consider := func(err error) {
		if invalid, ok := errors.AsType[*verify.Error](err); ok && (first == nil || first.DebugInfo && !invalid.DebugInfo) {
			first = invalid
		}
	}
	for _, b := range d.bodies {
		consider(b.invalid)
	}
	if first == nil || first.DebugInfo {
		consider(verify.Globals(d.mod))
	}
	return first
}

// hasDebugInfo reports whether there may be any, which spares other modules a pass over their bodies.
func (d *decoder) hasDebugInfo() bool {
	return slices.ContainsFunc(d.mod.NamedMetadata, upgrade.IsDebugInfoList) ||
		slices.ContainsFunc(d.crew.workers, func(worker *decoder) bool { return worker.sawDebugInfo })
}

// stripDebugInfo drops the debug information, with a warning if there is any, and verifies what is left.
func (d *decoder) stripDebugInfo(warning string) *verify.Error {
	stripped := upgrade.StripModuleDebugInfo(d.mod)
	err := d.mod.EditFunctions(func(f *ir.Function) error {
		stripped = upgrade.StripFunctionDebugInfo(f) || stripped
		return nil
	})
	if err != nil {
		d.fail("%v", err)
	}
	invalid, _ := errors.AsType[*verify.Error](verify.Module(d.mod))
	if invalid == nil && stripped {
		d.warn(warning)
	}
	return invalid
}

// placeOf returns the bit at which the body of g starts, or else its record, or else 0.
func (d *decoder) placeOf(g *ir.Global) uint64 {
	if i := slices.IndexFunc(d.bodies, func(b *body) bool { return b.global == g }); i >= 0 {
		return d.bodies[i].block.Start
	}
	if i := slices.IndexFunc(d.globals, func(r globalRecord) bool { return r.global == g }); i >= 0 {
		return d.globals[i].at
	}
	return 0
}
