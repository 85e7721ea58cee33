package remark

import "strings"

// Hold returns a reporter with the same choices as r, which keeps all that it is told, and the
// function that passes that on to r. So the messages of work done in parallel do not mingle.
func (r *Reporter) Hold() (held *Reporter, release func()) {
	var shown, documents strings.Builder
	held = &Reporter{Stderr: &shown, Passed: r.Passed, Missed: r.Missed}
	if r.YAML != nil {
		held.YAML = &documents
	}
	return held, func() {
		if shown.Len() > 0 {
			r.write(r.Stderr, shown.String())
		}
		r.write(r.YAML, documents.String())
		for counter, n := range held.Counters() {
			r.Count(counter, n)
		}
	}
}
