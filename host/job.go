package host

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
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
	return WriteFile(job.Output, code, job.Format)
}

// transform reads the input and runs its pipeline.
func (h *Host) transform(job Job) (io.WriterTo, error) {
	switch job.language() {
	case MIR:
		file, err := h.ReadMachineFile(job.Input)
		if err != nil {
			return nil, err
		}
		return file, h.RunMachine(file)
	case IR:
		m, err := h.ReadFile(job.Input)
		if err != nil {
			return nil, err
		}
		return h.Run(m)
	}
	return nil, fmt.Errorf("unknown language %q", job.Language)
}
