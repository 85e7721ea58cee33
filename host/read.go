package host

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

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

// maxStreamSize bounds an input that does not tell its size, all of which must be held before it proves too large.
const maxStreamSize = 256 << 20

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
		buffer := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
		_, err = buffer.ReadFrom(file)
		source = buffer.Bytes()
	}
	return name, source, err
}

// readStream is io.ReadAll, but refuses an endless stream before it joins the pieces, which doubles the memory.
func readStream(name string, stream io.Reader) ([]byte, error) {
	const pieceSize = 1 << 20
	var pieces [][]byte
	for len(pieces) < maxStreamSize/pieceSize {
		piece := make([]byte, pieceSize)
		n, err := io.ReadFull(stream, piece)
		pieces = append(pieces, piece[:n])
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return slices.Concat(pieces...), nil
		} else if err != nil {
			return nil, err
		}
	}
	return nil, fmt.Errorf("%s is too large (the limit is 256 MiB for a pipe, and 2 GiB for a file)", name)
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
