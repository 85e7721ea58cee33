// Package observe holds the observers behind opt's debugging flags: dumps of the
// code, bisection, a table of times and a trace. A run without them does none of their work.
package observe

import (
	"slices"
	"strings"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/sdk/ir"
)

// wholeModule is what opt calls the subject of a module pass.
const wholeModule = "[module]"

// A Filter lists the names of the functions to show. An empty one shows all.
type Filter []string

// Current returns the versions that those of the functions that are to be shown now have.
func (names Filter) Current(functions []manager.Function) (versions []manager.Version) {
	for _, f := range functions {
		if len(names) == 0 || slices.Contains(names, f.Name()) {
			versions = append(versions, f.Current())
		}
	}
	return versions
}

// A Printer prints the functions of a module whose globals stay as they are. The zero Printer is ready for use.
type Printer struct{ ir ir.Printer }

// Print returns the text of a version, with its metadata numbered from zero.
func (p *Printer) Print(v manager.Version) string {
	p.ir.ForgetNodes()
	return v.Text(&p.ir)
}

// Change returns the text of a version, and of the function as it now is, with the
// same numbers for the same metadata. If the function has not changed, it returns no text.
func (p *Printer) Change(old manager.Version) (before, after string, changed bool) {
	now := old.Current()
	if now == old {
		return "", "", false
	}
	before, after = p.Print(old), now.Text(&p.ir)
	return before, after, before != after
}

// Label returns the name of f or, if it has none, its number.
func (p *Printer) Label(f manager.Function) string { return f.Label(&p.ir) }

// Globals returns the text of the globals that are not function definitions.
func (p *Printer) Globals(m *ir.Module) string {
	var text strings.Builder
	for _, g := range m.Globals() {
		if !g.HasBody() {
			p.ir.ForgetNodes()
			text.WriteString(p.ir.Global(g))
		}
	}
	return text.String()
}
