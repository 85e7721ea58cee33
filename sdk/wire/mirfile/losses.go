package mirfile

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/mir"
)

// LLVM 22 does not write all that it knows of a function to MIR, so it cannot
// resume compiling some functions. It fails on a few, and miscompiles the others.

func lostInBody(f *mir.Function) (lost []string) {
	if slices.ContainsFunc(f.Blocks, func(b *mir.Block) bool { return b.Has("landing-pad") }) {
		lost = append(lost, "exception tables")
	}
	for _, in := range f.Instructions() {
		if in.Opcode == "INLINEASM_BR" {
			return append(lost, "asm goto labels")
		}
	}
	return lost
}

func (f *File) warnOfLosses(source diag.Source, warn func(*diag.Diagnostic)) {
	// Each warning is located from the one before, since every function may have one.
	linesBefore, start := 0, 0
	for _, fn := range f.Functions {
		lost := fn.lost
		if _, probed := fn.Attrs.Value("probe-stack"); probed && fn.growsStack { // the probes of a fixed frame are made later
			lost = append(lost, "stack probes")
		}
		if len(lost) == 0 {
			continue
		}
		linesBefore, start = linesBefore+strings.Count(source.Text[start:fn.offset], "\n"), fn.offset
		warning := diag.Source{Name: source.Name, Text: fn.Text}.Warnf(0,
			"LLVM 22 cannot resume function '%s' from MIR: it loses its %s; compile that function without stopping",
			fn.Name, strings.Join(lost, " and "))
		warning.Line += linesBefore
		warn(warning)
	}
}
