package manager

import (
	"errors"
	"io"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/mirfile"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Machine returns a file of machine IR as code to run a plan on.
func Machine(file *mirfile.File) Code { return machineCode{file} }

type machineCode struct{ *mirfile.File }

func (c machineCode) file() string      { return c.Name }
func (c machineCode) extension() string { return ".mir" }
func (c machineCode) stored()           {}

func (c machineCode) view() View { return View{Name: c.Name, Machine: c.File} }

func (c machineCode) accepts(kind pb.Pass_Kind) error {
	if kind != pb.Pass_MACHINE {
		return errors.New("it works on IR, and the input is machine IR")
	}
	return nil
}

func (c machineCode) functions() (functions []function) {
	for _, f := range c.Functions {
		functions = append(functions, machineFunction{f})
	}
	return functions
}

func (c machineCode) open(client *wire.Client, _ wire.CostSource) session {
	return machineSession{client, c.File}
}

func (c machineCode) writeReproducer(w io.Writer, f function) error {
	_, err := io.WriteString(w, c.Only(f.(machineFunction).Function))
	return err
}

type machineFunction struct{ *mirfile.Function }

func (f machineFunction) Name() string             { return f.Function.Name }
func (f machineFunction) size() int                { return len(f.Text) }
func (f machineFunction) isOptNone() bool          { return f.Attrs.Has(ir.AttrOptNone) }
func (f machineFunction) hasWorkFor(*pb.Pass) bool { return true }

func (f machineFunction) view() Function { return Function{Machine: f.Function} }

type machineSession struct {
	client *wire.Client
	file   *mirfile.File
}

func (machineSession) Close() error { return nil }

func (machineSession) runModule(*pb.RunModule) (wire.Result, wire.Tally, error) {
	return wire.Result{}, wire.Tally{}, errors.ErrUnsupported
}

func (s machineSession) runFunctions(request *pb.RunFunctions, functions []function) ([]wire.Result, wire.Tally, error) {
	batch := make([]*mirfile.Function, len(functions))
	for i, f := range functions {
		batch[i] = f.(machineFunction).Function
	}
	return s.client.RunMachine(request, s.file, batch)
}
