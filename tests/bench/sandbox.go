package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/passhost/passhost/host/sandbox"
)

// A sandboxJob is a pipeline to run with a bundled plugin, and with its stand-alone build in the sandbox.
type sandboxJob struct {
	plugin, pipeline string
	inputs           []string
}

var sandboxJobs = []sandboxJob{
	{"generic", "mem2reg,instsimplify,dce", large},
	{"generic", "instnamer", large},
	{"riscv", "riscv-copyelim", machineInputs},
	{"dxil", "dxil-data-scalarization,scalarizer<load-store>,dxil-flatten-arrays", []string{"tiles-O3.ll"}},
}

// printSandbox prints what it costs a plugin to be a third party's. It fails if that changes a result.
func (b *bench) printSandbox() error {
	t := table{b.match, "\n| Pipeline | Input | Bundled | Stand-alone, in the sandbox | Difference |\n| --- | --- | ---: | ---: | ---: |\n"}
	for _, job := range sandboxJobs {
		for _, input := range job.inputs {
			if err := t.add("sandbox "+job.pipeline+" "+input, func() (string, error) { return b.sandboxRow(job, input) }); err != nil {
				return err
			}
		}
	}
	return nil
}

func (b *bench) sandboxRow(job sandboxJob, input string) (string, error) {
	if err := sandbox.Available(); err != nil {
		return "", fmt.Errorf("%w: %w", errUnavailable, err)
	}
	path, err := b.corpus.file(input)
	if err != nil {
		return "", err
	}
	program, err := b.standAlone(job.plugin)
	if err != nil {
		return "", err
	}
	command := []string{b.passhost, "-S", "-passes=" + job.pipeline, path}
	medians, err := race(b.scratch, b.runs,
		slices.Concat(command, []string{"-o", "bundled"}),
		slices.Concat(command, []string{"-o", "alone", "-sandbox=on", "-unbundle=" + job.plugin, "-load-pass-plugin=" + program}))
	if err != nil {
		return "", err
	}
	want, wantErr := os.ReadFile(filepath.Join(b.scratch, "bundled"))
	got, gotErr := os.ReadFile(filepath.Join(b.scratch, "alone"))
	if err := errors.Join(wantErr, gotErr); err != nil {
		return "", err
	} else if !bytes.Equal(got, want) {
		return "", fmt.Errorf("%s on %s: the stand-alone plugin gives another result", job.pipeline, input)
	}
	bundled, alone := medians[0].milliseconds, medians[1].milliseconds
	return fmt.Sprintf("| `%s` | %s | %.1f ms | %.1f ms | %+.1f%% |\n", job.pipeline, input, bundled, alone, 100*(alone/bundled-1)), nil
}

// standAlone builds a bundled plugin as a program of its own, once.
func (b *bench) standAlone(plugin string) (string, error) {
	name := "passhost-plugin-" + plugin
	program := filepath.Join(b.scratch, name)
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	if output, err := exec.Command("go", "build", "-o", program, "github.com/passhost/passhost/plugins/"+plugin+"/"+name).CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, output)
	}
	return program, nil
}
