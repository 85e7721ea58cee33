package manager

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// reproduce saves the input that a step failed on, and returns the sentence that tells the user so.
func (r *run) reproduce(step Step, f function) string {
	script, err := r.saveReproducer(step, f)
	if err != nil {
		return fmt.Sprintf("no reproducer could be saved: %v", err)
	}
	return "to reproduce it: sh " + shellQuote(script)
}

// saveReproducer writes the input and a script that reruns the step to a new private folder, and returns the script's path.
func (r *run) saveReproducer(step Step, f function) (string, error) {
	var input bytes.Buffer
	if err := r.code.writeReproducer(&input, f); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp("", "passhost-reproducer-")
	if err != nil {
		return "", err
	}
	name, script := "input"+r.code.extension(), filepath.Join(dir, "rerun.sh")

	flags := slices.Concat(step.Pass.Plugin.LoadFlags, []string{"-passes=" + step.String(), "-on-failure=fail", "-disable-output"})
	if step.Pass.GetUsesCosts() {
		if provider := r.CostModel.Plugin; provider != step.Pass.Plugin {
			flags = slices.Concat(provider.LoadFlags, flags)
			if provider.Sandbox() != nil { // The last such flag holds for both plugins.
				flags = append(flags, "-sandbox=on")
			}
		}
		flags = append(flags, "-cost-model="+r.CostModel.QualifiedName())
	}
	if cpu := r.Target.GetCpu(); cpu != "" {
		flags = append(flags, "-mcpu="+cpu)
	}
	if features := r.Target.GetFeatures(); features != "" {
		flags = append(flags, "-mattr="+features)
	}
	for i, flag := range flags {
		flags[i] = shellQuote(flag)
	}
	command := fmt.Sprintf("#!/bin/sh\nexec \"${PASSHOST:-passhost}\" %s \"$(dirname \"$0\")/%s\" \"$@\"\n", strings.Join(flags, " "), name)
	return script, cmp.Or(os.WriteFile(filepath.Join(dir, name), input.Bytes(), 0o600), os.WriteFile(script, []byte(command), 0o600))
}

// shellQuote makes text one word of a POSIX shell's command.
func shellQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
