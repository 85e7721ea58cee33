package bitcode

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/passhost/passhost/host/bitcode/bitstream"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// The releases of LLVM whose bitcode is read.
const (
	oldestRelease = 19
	newestRelease = 22
)

// An Error says why bitcode was not read.
type Error struct {
	File     string
	Offset   int // in bytes, of the record at fault
	Message  string
	Producer string // as the file names it, such as "LLVM19.1.7"; may be empty
	// Unsupported says that the bitcode may well be sound, but is of a form that cannot be read faithfully.
	Unsupported bool
}

func (e *Error) Error() string {
	text := fmt.Sprintf("%s: at byte %d: %s", e.File, e.Offset, e.Message)
	if !e.Unsupported {
		return text
	}
	tool := fmt.Sprintf("opt-%d", newestRelease)
	if release := releaseOf(e.Producer); release > newestRelease {
		tool = fmt.Sprintf("opt-%d -S", release)
	}
	return fmt.Sprintf("%s\nthe file is from %s, and passhost reads the bitcode of LLVM %d to %d; convert it with: %s FILE -o NEW",
		text, cmp.Or(e.Producer, "an unnamed producer"), oldestRelease, newestRelease, tool)
}

// releaseOf returns the major version in a producer's name such as "LLVM19.1.7", or 0.
func releaseOf(producer string) int {
	version, _, _ := strings.Cut(strings.TrimPrefix(producer, "LLVM"), ".")
	release, _ := strconv.Atoi(version)
	return release
}

// A reader holds what the decoders of one module share. Its tables are complete before the first body is read.
type reader struct {
	opts     asm.Options
	mod      *ir.Module
	data     []byte // the stream, without any wrapper
	base     int    // where that is in the file
	producer string
	info     bitstream.Info
	layouts  *layoutIndex
	crew     crew[*decoder]

	strings    string
	layout     *ir.DataLayout // nil until the target is settled
	types      []*ir.Type
	groups     map[uint64]group
	attrLists  []*ir.AttrList
	sections   []string
	collectors []string
	comdats    []ir.Comdat
	bundleTags []string
	syncScopes []string
	kinds      map[uint64]string
	globals    []globalRecord
	constants  []constantSlot // the module's values, which start with the addresses of the globals
	metadata   []*ir.Metadata
	bodies     []*body
	retired    map[*ir.Global]*upgrade.Replacement

	allowance atomic.Int64 // see [decoder.spend]
	mu        sync.Mutex
	addressed map[*ir.Global][]blockUse
}

// Read reads and verifies a module. The module refers to data, which must not change afterwards. An error is an [*Error].
func Read(filename string, data []byte, opts asm.Options) (*ir.Module, error) {
	r := &reader{
		opts: opts, mod: ir.NewModule(), data: data, info: bitstream.Info{}, layouts: indexLayouts(),
		groups: map[uint64]group{}, kinds: map[uint64]string{}, addressed: map[*ir.Global][]blockUse{},
	}
	r.mod.ID, r.mod.SourceFilename = filename, filename
	r.crew.hire = r.newDecoder
	r.allowance.Store(baseAllowance + allowancePerByte*int64(len(data)))
	if err := r.unwrap(); err != nil {
		return nil, err
	}
	d := r.crew.first()
	if err := d.try(d.file); err != nil {
		return nil, err
	}
	return r.mod, nil
}

// unwrap finds the stream. A wrapper is five words: its magic number, a version, the stream's offset and size, and a CPU.
func (r *reader) unwrap() error {
	const wrapperSize = 20
	if len(r.data) > asm.MaxInputSize {
		return r.errorAt(0, "the input is too large (the limit is 2 GiB)")
	}
	if bytes.HasPrefix(r.data, []byte(wrapperMagic)) && len(r.data) >= wrapperSize {
		offset, size := uint64(binary.LittleEndian.Uint32(r.data[8:])), uint64(binary.LittleEndian.Uint32(r.data[12:]))
		if offset+size > uint64(len(r.data)) {
			return r.errorAt(0, "the data is cut short: its wrapper promises more")
		}
		r.data, r.base = r.data[offset:offset+size], int(offset)
	}
	if !bytes.HasPrefix(r.data, []byte(magic)) {
		return r.errorAt(0, "there is no bitcode here")
	}
	return nil
}

func (r *reader) errorAt(bit uint64, message string) *Error {
	const maxMessage = 1000 // it may quote a name or a type, which can be of any length
	if len(message) > maxMessage {
		message = message[:maxMessage] + "..."
	}
	return &Error{File: r.mod.ID, Offset: r.base + int(bit/8), Message: message, Producer: r.producer}
}

func (r *reader) warn(message string) {
	if r.opts.Warn != nil {
		r.opts.Warn(&diag.Diagnostic{File: r.mod.ID, Severity: diag.Warning, Message: message})
	}
}

// file reads the outermost blocks. The string table comes after the module that needs it.
func (d *decoder) file() {
	var modules []bitstream.Block
	for c := bitstream.NewCursor(d.data, d.info); !c.AtPadding(); {
		entry := c.Next()
		if d.at = c.Start; entry != bitstream.SubBlock {
			d.fail("expected a block")
		}
		switch c.Block.ID {
		case blockIdentification:
			d.identification(c.Block)
		case blockModule:
			modules = append(modules, c.Block)
		case blockStringTable:
			for range d.records(c.Block) {
				d.strings = borrow(d.inner.Blob)
			}
		}
	}
	switch {
	case len(modules) == 0:
		d.fail("the data is cut short: there is no module")
	case len(modules) > 1:
		d.at = modules[1].Start
		d.fail("the file, from %s, holds %d modules; take one out with: llvm-modextract-%d -n 0 FILE -o NEW",
			d.producer, len(modules), newestRelease)
	}
	d.module(modules[0])
	d.code()
}

// borrow returns part of the input as a string, without a copy.
func borrow(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }

func (d *decoder) identification(b bitstream.Block) {
	const maxProducer = 100
	for code := range d.records(b) {
		switch code {
		case identProducer:
			name := d.text()
			d.producer = name[:min(len(name), maxProducer)]
			if release := releaseOf(d.producer); release != 0 && (release < oldestRelease || release > newestRelease) {
				d.refuse("bitcode of LLVM %d cannot be read faithfully", release)
			}
		case identEpoch:
			d.upTo(0, "epoch")
		default:
			d.rest()
		}
	}
}

// Some things cost far more to build than to state, such as the arguments of a definition. So that time and memory
// stay in proportion to the input, they are charged to an allowance.
const (
	baseAllowance    = 1 << 22
	allowancePerByte = 16
)

func (d *decoder) spend(amount int) {
	if d.allowance.Add(-int64(amount)) < 0 {
		d.fail("the module expands to more than the limit for a file of its size")
	}
}

// repeat charges for one more use of a name from a table, unless it is short, and returns it.
func (d *decoder) repeat(name string) string {
	const short = 64
	if len(name) > short {
		d.spend(len(name))
	}
	return name
}

// try turns the panic by which a decoder gives up into an error.
func (d *decoder) try(work func()) (err error) {
	defer func() {
		failure := recover()
		if failure == nil {
			return
		}
		cause, ok := failure.(error)
		if !ok {
			panic(failure)
		}
		if own, ok := errors.AsType[*Error](cause); ok {
			err = own
		} else if stream, ok := errors.AsType[*bitstream.Error](cause); ok {
			err = d.errorAt(stream.Bit, stream.Message)
		} else if errors.Is(cause, errShortRecord) {
			err = d.errorAt(d.at, cause.Error())
		} else { // The IR's constructors trust their arguments. Go's own checks find a shape that they cannot take.
			err = d.errorAt(d.at, fmt.Sprintf("malformed record (%v)", cause))
		}
	}()
	work()
	return nil
}

// inParallel does count jobs on the crew's decoders, of which d is one, and fails with the first that does.
func (d *decoder) inParallel(count int, job func(d *decoder, i int)) {
	err := d.crew.run(count, func(worker *decoder, i int) error {
		return worker.try(func() { job(worker, i) })
	})
	if err != nil {
		panic(err)
	}
}
