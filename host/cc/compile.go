package cc

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/passhost/passhost/host/bitcode"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/diag"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/upgrade"
)

// A compilation is a job that generates code, cut in two.
type compilation struct {
	*call
	job
	source      []byte // standard input, if that is the source
	diagnostics bytes.Buffer
}

// compile runs the halves of a job with the pipeline between them.
//
// A few diagnostics come only as code is generated, such as those about inline assembly
// or the size of a stack frame, and only the whole job can locate them or apply
// pragmas to them. So if the back half has any, the whole job is run for what it says.
func (c *call) compile(j job) (err error) {
	comp := &compilation{call: c, job: j}
	if j.readsStdin() {
		if comp.source, err = io.ReadAll(os.Stdin); err != nil {
			return err
		}
	}
	err = comp.runHalves()
	_, failure := comp.diagnostics.WriteTo(os.Stderr)
	return cmp.Or(err, failure)
}

func (c *compilation) runHalves() error {
	simplified := filepath.Join(c.scratch, "simplified")
	if err := c.run(c.front(simplified), bytes.NewReader(c.source), &c.diagnostics); err != nil {
		return err
	}
	module, err := c.transform(simplified)
	if err != nil {
		return err
	}
	return c.keepingRecord(func() error { return c.runBack(module) })
}

// transform returns what the pipeline makes of the IR in a file.
func (c *compilation) transform(path string) (io.Reader, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m, err := bitcode.Read(c.input(), source, asm.Options{Warn: func(warning *diag.Diagnostic) {
		if warning.Message != upgrade.SummaryWarning { // that is a side effect of the cut
			c.diagnostics.WriteString(terminal.Safe(warning.Error()) + "\n")
		}
	}})
	if err != nil {
		return nil, err
	}
	if c.value("-x") != "ir" {
		dropFlag(m, "EnableSplitLTOUnit") // the back half sets it, if the user asked for LTO
	}
	if m, err = c.host.Run(m); err != nil {
		return nil, err
	}
	var result bytes.Buffer
	return &result, bitcode.Write(&result, m)
}

func dropFlag(m *ir.Module, name string) {
	for i, named := range m.NamedMetadata {
		if named.Name == "llvm.module.flags" {
			m.NamedMetadata[i].Nodes = slices.DeleteFunc(named.Nodes, func(flag *ir.Metadata) bool { return flag.Operand(1).Text() == name })
		}
	}
}

// keepingRecord runs the back half, and puts the front half's remarks back at the start of the optimization record.
func (c *compilation) keepingRecord(runBack func() error) error {
	path := c.value("-opt-record-file")
	if !isRegular(path) || c.value("-opt-record-format") == "bitstream" {
		return runBack()
	}
	front, err := os.ReadFile(path)
	if err := cmp.Or(err, runBack()); err != nil {
		return err
	}
	back, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(front, back...), 0o666)
}

func (c *compilation) runBack(module io.Reader) error {
	var printed strings.Builder
	failure := c.run(c.back(), module, &printed)
	said := locationFirst(printed.String())
	if !c.canRepeat() || failure == nil && !strings.Contains(said, "warning: ") {
		c.diagnostics.WriteString(said)
		return failure
	}
	var located strings.Builder
	verdict := c.run(c.whole(filepath.Join(c.scratch, "whole")), bytes.NewReader(c.source), &located)
	if verdict == nil && failure != nil { // the pipeline is to blame
		c.diagnostics.WriteString(said)
		return failure
	}
	remarks := onlyRemarks(c.diagnostics.String() + said)
	c.diagnostics.Reset()
	c.diagnostics.WriteString(remarks + located.String())
	return verdict
}

// canRepeat reports whether the source can be read again, as a pipe cannot.
func (c *compilation) canRepeat() bool {
	info, err := os.Stat(c.input())
	return c.readsStdin() || err == nil && info.Mode().IsRegular()
}

// locationFirst words the remarks about IR as clang words those about source.
func locationFirst(diagnostics string) string {
	return regexp.MustCompile(`(?m)^remark: (.+?:\d+:\d+): `).ReplaceAllString(diagnostics, "$1: remark: ")
}

func onlyRemarks(diagnostics string) string {
	var remarks strings.Builder
	for line := range strings.Lines(diagnostics) {
		if strings.Contains(line, "[-Rpass") {
			remarks.WriteString(line)
		}
	}
	return remarks.String()
}
