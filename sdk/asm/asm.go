// Package asm reads LLVM 22's textual IR.
//
// Text allows any reference to come before its definition, which would tie a one-pass reader to one core and to
// placeholders that are patched later. This reader first indexes the top-level entities, and then reads them kind by
// kind, so that all that an entity can refer to exists by the time it is read:
//
//  1. target, types, comdats and attribute groups;
//  2. the heads of globals, which give each its address;
//  3. metadata nodes;
//  4. the tails of globals: initializers and attachments;
//  5. function bodies, each of which is verified and packed while it is still in the cache.
//
// Every step but the first uses all cores. Neither the module nor the error depends on how many there are.
//
// The reader checks only what the IR cannot express, such as the type written before a use. All other rules are the
// verifier's.
package asm

import (
	"cmp"
	"math"
	"strings"
	"unsafe"

	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// The limits on input. Those that bitcode has too stand with [ir.MaxDepth].
const (
	MaxInputSize = math.MaxInt32 // bytes

	maxDigits     = 20_000
	maxCheapWidth = 1024      // a negative constant takes its whole width to store, however short its text
	maxWideBytes  = 256 << 20 // for all negative constants that are wider than that
	maxAliasText  = 1 << 16   // bytes that a type alias may stand for, once the aliases in it are spelled out
	maxAttrs      = 1024      // in one set
)

// Options adjust how a module is read. The functions may be nil, and are called on the caller's goroutine.
type Options struct {
	// Triple, if it is not empty, replaces the module's target triple.
	Triple string
	// OnTriple is told the triple, which may be empty, long before the module is complete. It may be told twice.
	OnTriple func(triple string)
	// DefaultLayout gives the data layout of a module that names none. If there is a triple and still no layout,
	// alignments that the text leaves out stay left out.
	DefaultLayout func(triple string) string
	// OnNodes is given, once the module is read, a way to find the node that the text calls !number, or nil.
	OnNodes func(node func(number uint32) *ir.Metadata)
	// Warn receives the warnings.
	Warn func(*diag.Diagnostic)
}

// SettleTarget gives m, which has the triple and the data layout that its input names, those that the options ask for.
// It returns what is wrong with the layout.
func (o *Options) SettleTarget(m *ir.Module) error {
	m.Triple = cmp.Or(o.Triple, m.Triple)
	if o.OnTriple != nil {
		o.OnTriple(m.Triple)
	}
	if m.DataLayout == "" && o.DefaultLayout != nil {
		m.DataLayout = o.DefaultLayout(m.Triple)
	}
	_, err := ir.ParseDataLayout(m.DataLayout)
	return err
}

// Parse reads and verifies a module. The module refers to src, which must not change afterwards.
//
// An error is a [*diag.Diagnostic]: the first fault of syntax if there is one, or else the first reference to
// something undefined, or else the first that the verifier finds.
func Parse(filename string, src []byte, opts Options) (*ir.Module, error) {
	text := strings.TrimPrefix(unsafe.String(unsafe.SliceData(src), len(src)), "\uFEFF")
	source := diag.Source{Name: filename, Text: text}
	switch {
	case len(text) > MaxInputSize:
		return nil, source.Errorf(0, "the input is too large (the limit is 2 GiB)")
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		return nil, source.Errorf(0, "the input is UTF-16; save it as UTF-8")
	}
	r := readSource(source, opts)
	if r.fault != nil {
		return nil, source.Errorf(r.fault.pos, "%s", r.fault.message)
	}
	if opts.OnNodes != nil {
		opts.OnNodes(r.nodes.node)
	}
	if entries := r.entities[entitySummary]; len(entries) > 0 && opts.Warn != nil {
		opts.Warn(source.Warnf(int(entries[0].start), "%s", upgrade.SummaryWarning))
	}
	return r.mod, nil
}
