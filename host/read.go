package host

import (
	"io"
	"os"

	"github.com/passhost/passhost/host/bitcode"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// ReadFile reads and verifies the module in a file.
func (h *Host) ReadFile(path string) (*ir.Module, error) {
	name, source, err := Load(path)
	if err != nil {
		return nil, err
	}
	return h.Read(name, source)
}

// Load returns the name by which messages know a file, and its contents.
func Load(path string) (name string, source []byte, err error) {
	if path == Stdin {
		source, err = io.ReadAll(io.LimitReader(os.Stdin, asm.MaxInputSize+1))
		return "<stdin>", source, err
	}
	source, err = os.ReadFile(path)
	return path, source, err
}

// Read reads and verifies a module, as text or bitcode, which goes on referring to source.
// The plugins of its pipeline start meanwhile.
func (h *Host) Read(name string, source []byte) (*ir.Module, error) {
	if bitcode.Is(source) {
		return bitcode.Read(name, source, h.readOptions(false))
	}
	return asm.Parse(name, source, h.readOptions(false))
}

func (h *Host) readOptions(machine bool) asm.Options {
	return asm.Options{
		Triple:        h.config.Triple,
		OnTriple:      func(triple string) { _, _ = h.plan(triple, machine) }, // Run reports a fault in the pipeline
		DefaultLayout: h.defaultLayout,
		Warn:          func(warning *diag.Diagnostic) { h.reporter.Show(warning.Error() + "\n") },
	}
}

func (h *Host) defaultLayout(triple string) string {
	target, err := h.config.Target(triple)
	if err != nil {
		return "" // Run reports it
	}
	return target.DataLayout(triple).Value
}
