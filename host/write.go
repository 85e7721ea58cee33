package host

import (
	"io"
	"path/filepath"

	"github.com/passhost/passhost/host/bitcode"
	"github.com/passhost/passhost/host/output"
	"github.com/passhost/passhost/sdk/ir"
)

// A Format is a way to write a module.
type Format uint8

// The formats.
const (
	Automatic Format = iota // text for a terminal or a file named *.ll, and otherwise bitcode
	Text
	Bitcode
)

// WriteFile writes an [*ir.Module] in the given format, or machine IR as the text that it always is. The path "-" is
// standard output. If it fails, an existing file stays as it was.
func WriteFile(path string, code io.WriterTo, format Format) error {
	return output.Write(path, func(file *output.File) error {
		if format == Automatic && (filepath.Ext(path) == ".ll" || file.IsTerminal()) {
			format = Text
		}
		if m, ok := code.(*ir.Module); ok && format != Text {
			return bitcode.Write(file, m)
		}
		_, err := code.WriteTo(file)
		return err
	})
}
