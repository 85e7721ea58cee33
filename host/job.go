package host

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/passhost/passhost/host/manager"
)

// A Language is a kind of input.
type Language string

// The languages. The zero Language is MIR for a file named *.mir, and IR for any other.
const (
	IR  Language = "ir" // text or bitcode
	MIR Language = "mir"
)

// A Job is a file to read, run its pipeline on, and write.
type Job struct {
	// Input and Output are paths, or "-" for the standard streams. Without an Output, nothing is written.
	Input, Output string
	Language      Language
	Format        Format
}

func (j Job) language() Language {
	if j.Language == "" && filepath.Ext(j.Input) == ".mir" {
		return MIR
	}
	return cmp.Or(j.Language, IR)
}

// Process does a job. If it fails, an existing output stays as it was.
func (h *Host) Process(job Job) error {
	code, err := h.transform(job)
	if err := cmp.Or(err, h.reporter.Err()); err != nil || job.Output == "" {
		return err
	}
	defer h.endPhase("write", job.Output, time.Now())
	return WriteFile(job.Output, code, job.Format)
}

// transform reads the input and runs its pipeline.
func (h *Host) transform(job Job) (io.WriterTo, error) {
	code, err := h.readInput(job)
	switch {
	case err != nil:
		return nil, err
	case code.Machine != nil:
		return code.Machine, h.RunMachine(code.Machine)
	}
	return h.Run(code.Module)
}

// Pipeline reads the input of a job, and returns the plan that would run on it.
func (h *Host) Pipeline(job Job) (manager.Plan, error) {
	code, err := h.readInput(job)
	switch {
	case err != nil:
		return nil, err
	case code.Machine != nil:
		return h.plan(code.Machine.Module.Triple, true)
	}
	return h.plan(code.Module.Triple, false)
}

func (h *Host) readInput(job Job) (code manager.View, err error) {
	defer h.endPhase("read and verify", job.Input, time.Now())
	switch job.language() {
	case MIR:
		code.Machine, err = h.ReadMachineFile(job.Input)
	case IR:
		code.Module, err = h.ReadFile(job.Input)
	default:
		err = fmt.Errorf("unknown language %q", job.Language)
	}
	return code, err
}

func (h *Host) endPhase(name, file string, start time.Time) {
	for _, observer := range h.observers {
		if observer, ok := observer.(manager.PhaseObserver); ok {
			observer.Phase(manager.Phase{Name: name, File: file, Start: start, End: time.Now()})
		}
	}
}
