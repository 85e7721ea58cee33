package manager

import (
	"github.com/passhost/passhost/host/flowgraph"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/mirfile"
)

// A View is the code of a run: a module or machine IR. Observers must not change it.
type View struct {
	Name    string
	Module  *ir.Module
	Machine *mirfile.File
}

// String returns the text of all the code.
func (v View) String() string {
	if v.Machine != nil {
		return v.Machine.String()
	}
	return v.Module.String()
}

// Triple returns the target that the code is for.
func (v View) Triple() string {
	if v.Machine != nil {
		return v.Machine.Module.Triple
	}
	return v.Module.Triple
}

// Definitions returns the functions, in order.
func (v View) Definitions() (functions []Function) {
	var code Code = machineCode{v.Machine}
	if v.Machine == nil {
		code = IR(v.Module)
	}
	for _, f := range code.functions() {
		functions = append(functions, f.view())
	}
	return functions
}

// A Function is a definition in a [View]. One of its fields is set.
type Function struct {
	IR      *ir.Global
	Machine *mirfile.Function
}

// Name returns the name of the function, which is empty if it is numbered.
func (f Function) Name() string {
	if f.Machine != nil {
		return f.Machine.Name
	}
	return f.IR.Name()
}

// Label is like Name, but gives a numbered function its number.
func (f Function) Label(printer *ir.Printer) string {
	if f.IR != nil && f.Name() == "" {
		return printer.Operand(f.IR.Addr())
	}
	return f.Name()
}

// A Version is a function as it was at some time. It stays valid while function passes run.
type Version struct {
	Function
	body *ir.Body
	text string // of a machine function
}

// Current returns f as it now is.
func (f Function) Current() Version {
	if f.Machine != nil {
		return Version{Function: f, text: f.Machine.Text}
	}
	return Version{Function: f, body: f.IR.Body()}
}

// Text returns the definition.
func (v Version) Text(printer *ir.Printer) string {
	if v.Machine != nil {
		return v.text
	}
	f := v.open()
	defer f.Discard()
	return printer.Function(f)
}

// Graph returns the control-flow graph, with the code of its blocks if asked.
func (v Version) Graph(withCode bool) *flowgraph.Graph {
	if v.Machine != nil {
		return flowgraph.OfMachine(v.text, withCode)
	}
	f := v.open()
	defer f.Discard()
	return flowgraph.Of(f, withCode)
}

func (v Version) open() *ir.Function { return ir.Definition{Global: v.IR, Body: v.body}.Open() }
