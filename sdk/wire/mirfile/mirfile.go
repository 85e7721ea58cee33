// Package mirfile reads and writes a whole .mir file: YAML documents, of which
// the first may hold the IR module and each other is a machine function. It checks
// them all, and keeps them as text, so what no pass changes is written back as it came.
package mirfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/mir"
)

// A File is a checked .mir file.
type File struct {
	Name string
	// Module is the IR that the functions were made from. It is empty if the file has none, and is never written.
	Module    *ir.Module
	Functions []*Function

	node func(number uint32) *ir.Metadata
	end  string // what follows the last function
}

// A Function is the document of one machine function.
type Function struct {
	Name string
	Text string
	// Attrs are those of the IR function that it was made from.
	Attrs *ir.AttrSet

	before string // what lies between it and the function before
	offset int    // of the original text

	lost       []string // see [lostInBody]
	growsStack bool
}

// Read reads and checks a file. The options are for the IR in it. An error is a [*diag.Diagnostic].
func Read(name string, src []byte, options asm.Options) (*File, error) {
	if len(src) > asm.MaxInputSize {
		return nil, diag.Source{Name: name}.Errorf(0, "the input is too large (the limit is 2 GiB)")
	}
	text := strings.ReplaceAll(string(bytes.TrimPrefix(src, []byte("\uFEFF"))), "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n") // a line break of its own to YAML
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	source, f := diag.Source{Name: name, Text: text}, &File{Name: name}
	module := f.split(text)

	options.OnNodes = func(node func(uint32) *ir.Metadata) { f.node = node }
	faults := make([]error, len(f.Functions))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	group.Go(func() (err error) {
		f.Module, err = asm.Parse(name, []byte(module), options)
		return err
	})
	for i, fn := range f.Functions {
		group.Go(func() error {
			faults[i] = fn.check(source)
			return nil
		})
	}
	if err := cmp.Or(group.Wait(), cmp.Or(faults...)); err != nil {
		return nil, err
	}
	return f, f.link(source, module != "", options.Warn)
}

// split finds the functions, and returns the IR with blank lines before it, so that its lines keep their numbers.
func (f *File) split(text string) (module string) {
	taken := 0
	for start, end := range documents(text) {
		marker, _, _ := strings.Cut(text[start:end], "\n")
		if strings.HasPrefix(marker, "---") {
			start += len(marker) + 1
		}
		switch {
		case len(f.Functions) == 0 && module == "" && strings.HasPrefix(strings.TrimSpace(strings.TrimPrefix(marker, "---")), "|"):
			module = strings.Repeat("\n", strings.Count(text[:start], "\n")) + withoutTrailingComments(text[start:end])
		case !isBlank(text[start:end]):
			f.Functions = append(f.Functions, &Function{Text: text[start:end], before: text[taken:start], offset: start})
			taken = end
		}
	}
	f.end = text[taken:]
	return module
}

func (fn *Function) check(source diag.Source) error {
	parsed, err := mir.ParseFunction(fn.Text)
	if fault, ok := errors.AsType[*mir.SyntaxError](err); ok {
		return source.Errorf(fn.offset+fault.Offset, "%s", fault.Message)
	}
	defer parsed.Discard()
	fn.Name, fn.lost = parsed.Name(), lostInBody(parsed)
	fn.growsStack = parsed.HasVariableSizedFrame()
	return nil
}

// link finds the IR function of each machine function.
func (f *File) link(source diag.Source, hasModule bool, warn func(*diag.Diagnostic)) error {
	seen := make(map[string]bool, len(f.Functions))
	for _, fn := range f.Functions {
		if g := f.Module.Global(fn.Name); g != nil && g.IsFunction() {
			fn.Attrs = g.Attrs.Function()
		} else if hasModule {
			return source.Errorf(fn.offset, "function '%s' is not in the IR module", fn.Name)
		}
		if seen[fn.Name] {
			return source.Errorf(fn.offset, "machine function '%s' is defined twice", fn.Name)
		}
		seen[fn.Name] = true
	}
	if warn != nil {
		f.warnOfLosses(source, warn)
	}
	return nil
}

// Node returns the metadata that the file calls !number, or nil.
func (f *File) Node(number uint32) *ir.Metadata { return f.node(number) }

// Accept checks the text that a pass has made of fn.
func (fn *Function) Accept(text string) error {
	parsed, err := mir.ParseFunction(text)
	if fault, ok := errors.AsType[*mir.SyntaxError](err); ok {
		return diag.Source{Name: fn.Name, Text: text}.Errorf(fault.Offset, "%s", fault.Message)
	}
	defer parsed.Discard()
	if parsed.Name() != fn.Name || !strings.HasSuffix(text, "\n") || nextMarker(text, 0) < len(text) {
		return errors.New("a machine pass may change its own function only")
	}
	return nil
}

// WriteTo writes the file.
func (f *File) WriteTo(w io.Writer) (int64, error) {
	buffered, size := bufio.NewWriterSize(w, 256<<10), 0
	write := func(text string) {
		n, _ := buffered.WriteString(text) // Flush reports an error
		size += n
	}
	for _, fn := range f.Functions {
		write(fn.before)
		write(fn.Text)
	}
	write(f.end)
	if err := buffered.Flush(); err != nil {
		return 0, err
	}
	return int64(size), nil
}

func (f *File) String() string {
	var text strings.Builder
	_, _ = f.WriteTo(&text)
	return text.String()
}

// Only returns the text of the file with just one of its machine functions.
func (f *File) Only(fn *Function) string { return f.Functions[0].before + fn.Text + f.end }
