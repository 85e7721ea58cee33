package manager

import (
	"errors"
	"io"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// IRCode is a module as [Code].
type IRCode interface {
	Code
	// Module returns the module, which a step may have replaced.
	Module() *ir.Module
}

// IR returns a valid module as code to run a plan on.
func IR(m *ir.Module) IRCode { return &irCode{module: m} }

type irCode struct {
	module  *ir.Module
	mirrors []*wire.Mirror
}

func (c *irCode) Module() *ir.Module { return c.module }
func (c *irCode) file() string       { return c.module.ID }
func (c *irCode) extension() string  { return ".ll" }

func (c *irCode) view() View { return View{Name: c.file(), Module: c.module} }

func (c *irCode) accepts(kind pb.Pass_Kind) error {
	if kind == pb.Pass_MACHINE {
		return errors.New("it works on machine IR, which is read from a .mir file or with -x mir")
	}
	return nil
}

func (c *irCode) functions() (functions []function) {
	for g := range c.module.Definitions() {
		functions = append(functions, irFunction{g})
	}
	return functions
}

func (c *irCode) open(client *wire.Client, costs wire.CostSource) session {
	mirror := client.Open(c.module, costs)
	c.mirrors = append(c.mirrors, mirror)
	return irSession{mirror, c}
}

func (c *irCode) stored() {
	if c.module.ListDeclarations() {
		c.globalsChanged()
	}
}

func (c *irCode) globalsChanged() {
	for _, mirror := range c.mirrors {
		mirror.GlobalsChanged()
	}
}

// writeReproducer turns the other functions into declarations while it writes.
func (c *irCode) writeReproducer(w io.Writer, f function) error {
	if f != nil {
		keep := mustStayDefined(c.module)
		keep[f.(irFunction).Global] = true
		for g := range c.module.Definitions() {
			if !keep[g] && !g.Body().Has(ir.HasAddressedBlock) {
				defer declare(g)()
			}
		}
	}
	_, err := c.module.WriteTo(w)
	return err
}

// mustStayDefined returns the globals that aliases and ifuncs lead to.
func mustStayDefined(m *ir.Module) map[*ir.Global]bool {
	targets := map[*ir.Global]bool{}
	var visit func(c *ir.Constant)
	visit = func(c *ir.Constant) {
		targets[c.Global()] = true
		for _, operand := range c.Operands() {
			visit(operand)
		}
	}
	for _, g := range m.Globals() {
		if g.Kind() == ir.GlobalAlias || g.Kind() == ir.GlobalIFunc {
			visit(g.Init)
		}
	}
	return targets
}

// declare makes a function a declaration, and returns the function that undoes it.
func declare(g *ir.Global) (undo func()) {
	properties, body := g.Properties, g.Body()
	g.Properties = ir.Properties{ValueType: g.ValueType, Attrs: g.Attrs, CallConv: g.CallConv, UnnamedAddr: g.UnnamedAddr}
	g.SetBody(nil)
	return func() {
		g.Properties = properties
		g.SetBody(body)
	}
}

type irFunction struct{ *ir.Global }

func (f irFunction) size() int                     { return f.Body().Size() }
func (f irFunction) isOptNone() bool               { return f.HasAttr(ir.AttrOptNone) }
func (f irFunction) hasWorkFor(pass *pb.Pass) bool { return wire.HasWork(pass, f.Global) }

func (f irFunction) view() Function { return Function{IR: f.Global} }

type irSession struct {
	*wire.Mirror
	code *irCode
}

func (s irSession) runFunctions(request *pb.RunFunctions, functions []function) ([]wire.Result, wire.Tally, error) {
	globals := make([]*ir.Global, len(functions))
	for i, f := range functions {
		globals[i] = f.(irFunction).Global
	}
	return s.RunFunctions(request, globals)
}

func (s irSession) runModule(request *pb.RunModule) (wire.Result, wire.Tally, error) {
	defer s.code.globalsChanged()
	return s.RunModule(request)
}
