// Package transform holds the edits that many passes need and that are easy to
// get subtly wrong: erasing dead code without losing debug information, changing
// the control-flow graph with its phis, and expanding constant expressions.
//
// Each takes valid IR and leaves valid IR, unless its comment says what is left to the caller.
package transform
