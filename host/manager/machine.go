package manager

import (
	"errors"
	"io"

	"github.com/passhost/passhost/host/mirfile"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Machine returns a file of machine IR as code to run a plan on.
func Machine(file *mirfile.File) Code { return machineCode{file} }

type machineCode struct{ *mirfile.File }

func (c machineCode) file() string      { return c.Name }
func (c machineCode) extension() string { return ".mir" }
func (c machineCode) stored()           {}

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

func (c machineCode) open(client *wire.Client) session { return machineSession{client, c.File} }

func (c machineCode) writeReproducer(w io.Writer, f function) error {
	return c.WriteOnly(w, f.(machineFunction).Function)
}

type machineFunction struct{ *mirfile.Function }

func (f machineFunction) Name() string             { return f.Function.Name }
func (f machineFunction) size() int                { return len(f.Text) }
func (f machineFunction) isOptNone() bool          { return f.IR != nil && f.IR.HasAttr(ir.AttrOptNone) }
func (f machineFunction) hasWorkFor(*pb.Pass) bool { return true }

// A machineSession has no state in the plugin: each function carries all that a pass may know of it.
type machineSession struct {
	client *wire.Client
	file   *mirfile.File
}

func (machineSession) Close() error { return nil }

func (machineSession) runModule(*pb.RunModule) (wire.Result, []*pb.Counter, error) {
	return wire.Result{}, nil, errors.ErrUnsupported
}

func (s machineSession) runFunctions(request *pb.RunFunctions, functions []function) ([]wire.Result, []*pb.Counter, error) {
	run := &pb.RunMachine{Steps: request.GetSteps(), Target: request.GetTarget(), Triple: []byte(s.file.Module.Triple)}
	for _, f := range functions {
		run.Functions = append(run.Functions, wire.MachineFunction(f.(machineFunction).Text, f.(machineFunction).IR))
	}
	results, counters, err := s.client.RunMachine(run, func(i int, text string) (func(), error) {
		f := functions[i].(machineFunction)
		return func() { f.Text = text }, f.Accept(text)
	})
	for _, result := range results {
		for _, note := range result.Notes {
			if note.LocationNode != nil {
				wire.Locate(note, s.file.Node(note.GetLocationNode()))
			}
		}
	}
	return results, counters, err
}
