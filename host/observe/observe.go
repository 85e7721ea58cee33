// Package observe holds the observers behind opt's debugging flags: dumps of the
// code, bisection, a table of times and a trace. A run without them does none of their work.
package observe

import (
	"slices"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/sdk/ir"
)

// wholeModule is what opt calls the subject of a module pass.
const wholeModule = "[module]"

// A Filter lists the names of the functions to show. An empty one shows all.
type Filter []string

// Has reports whether f is to be shown.
func (names Filter) Has(f manager.Function) bool {
	return len(names) == 0 || slices.Contains(names, f.Name()) || slices.Contains(names, "*")
}

// A Version is a function as it was at some time. It stays valid while function passes run.
type Version struct {
	manager.Function
	body *ir.Body
	text string // of a machine function
}

// Current returns f as it now is.
func Current(f manager.Function) Version {
	if f.Machine != nil {
		return Version{Function: f, text: f.Machine.Text}
	}
	return Version{Function: f, body: f.IR.Body()}
}

// Open unpacks the version of an IR function. The caller must discard the result.
func (v Version) Open() *ir.Function { return ir.Definition{Global: v.IR, Body: v.body}.Open() }

// A Printer prints the functions of a module whose globals stay as they are. The zero Printer is ready for use.
type Printer struct{ ir ir.Printer }

// Print returns the text of a version, with its metadata numbered from zero.
func (p *Printer) Print(v Version) string {
	p.ir.ForgetNodes()
	return p.print(v)
}

// Change returns the text of a version, and of the function as it now is, with the
// same numbers for the same metadata. If the function has not changed, it returns no text.
func (p *Printer) Change(old Version) (before, after string, changed bool) {
	now := Current(old.Function)
	if now == old {
		return "", "", false
	}
	before, after = p.Print(old), p.print(now)
	return before, after, before != after
}

func (p *Printer) print(v Version) string {
	if v.Machine != nil {
		return v.text
	}
	f := v.Open()
	defer f.Discard()
	return p.ir.Function(f)
}
