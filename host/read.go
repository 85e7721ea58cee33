package host

import (
	"bytes"
	"fmt"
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
	name, file := "<stdin>", os.Stdin
	if path != Stdin {
		if file, err = os.Open(path); err != nil {
			return path, nil, err
		}
		defer file.Close()
		name = path
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		source, err = readStream(name, file)
	case info.Size() > asm.MaxInputSize:
		err = fmt.Errorf("%s is too large (the limit is 2 GiB)", name)
	default:
		source, err = readSized(file, info.Size())
	}
	return name, source, err
}

func readSized(r io.Reader, size int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}

// readStream reads an input that does not tell its size. A long one waits in a temporary file until it has proved
// not to be too large, so an endless one takes no memory to refuse.
func readStream(name string, stream io.Reader) ([]byte, error) {
	const heldSize, maxSize = 32 << 20, 256 << 20
	head, err := io.ReadAll(io.LimitReader(stream, heldSize))
	if err != nil || len(head) < heldSize {
		return head, err
	}
	tail, err := os.CreateTemp("", "passhost-input-")
	if err != nil {
		return nil, err
	}
	if os.Remove(tail.Name()) != nil { // Windows keeps the name of an open file
		defer os.Remove(tail.Name())
	}
	defer tail.Close()
	size, err := io.Copy(tail, io.LimitReader(stream, maxSize-heldSize+1))
	if err != nil {
		return nil, err
	} else if heldSize+size > maxSize {
		return nil, fmt.Errorf("%s is too large (the limit is 256 MiB for a pipe, and 2 GiB for a file)", name)
	}
	return readSized(io.MultiReader(bytes.NewReader(head), io.NewSectionReader(tail, 0, size)), heldSize+size)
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
