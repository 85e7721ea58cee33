package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	kernelInputs = []string{"kernels-O2.ll", "kernels-rust.ll"}
	rustPanic    = regexp.MustCompile(`@\w+panic_bounds_check\w*`)
	// Without the call only an unreachable is left, and LLVM removes the check that leads to it.
	failingCall = regexp.MustCompile(`(?m)^ +(?:tail )?call void @\w*bounds_fail\(.*$`)
)

// The builds of the kernels, in the order of the table's columns.
const (
	unchanged = iota
	afterOpt
	afterPasshost
	checksDeleted
	kernelBuilds
)

// A kernelTime is the best time of one call in each build, in nanoseconds.
type kernelTime struct {
	name string
	best [kernelBuilds]float64
}

// printKernels prints how much faster loops with bounds checks run at -O2 after each irce, and with no checks at all.
func (b *bench) printKernels() error {
	var times []kernelTime
	for _, input := range kernelInputs {
		if !b.match.MatchString("run time " + input) {
			continue
		}
		more, err := b.timeKernels(input)
		if errors.Is(err, errUnavailable) {
			log.Printf("run time of %s: %v", input, err)
		} else if err != nil {
			return err
		}
		times = append(times, more...)
	}
	if len(times) == 0 {
		return nil
	}
	fmt.Print("\n| Kernel | Time | After opt's irce | After passhost's | Checks deleted |\n| --- | ---: | ---: | ---: | ---: |\n")
	var speedUps [kernelBuilds][]float64
	for _, t := range times {
		fmt.Printf("| %s | %.0f ns |", t.name, t.best[unchanged])
		for build := afterOpt; build < kernelBuilds; build++ {
			speedUps[build] = append(speedUps[build], t.best[unchanged]/t.best[build])
			fmt.Printf(" %.2fx |", t.best[unchanged]/t.best[build])
		}
		fmt.Println()
	}
	fmt.Printf("| Geometric mean | | %.2fx | %.2fx | %.2fx |\n",
		geometricMean(speedUps[afterOpt]), geometricMean(speedUps[afterPasshost]), geometricMean(speedUps[checksDeleted]))
	return nil
}

func (b *bench) timeKernels(input string) (times []kernelTime, err error) {
	programs, err := b.buildKernels(input)
	if err != nil {
		return nil, err
	}
	for range b.runs {
		for build, program := range programs {
			output, err := exec.Command(program).Output()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", program, err)
			}
			for i, line := range slices.Collect(strings.Lines(string(output))) {
				if i == len(times) {
					times = append(times, kernelTime{})
				}
				var nanoseconds float64
				if _, err := fmt.Sscan(line, &times[i].name, &nanoseconds); err != nil {
					return nil, err
				}
				if best := &times[i].best[build]; *best == 0 || nanoseconds < *best {
					*best = nanoseconds
				}
			}
		}
	}
	return times, nil
}

// buildKernels links each build of the kernels with the stopwatch.
func (b *bench) buildKernels(input string) (programs [kernelBuilds]string, err error) {
	opt, errOpt := findTool("opt")
	clang, errClang := findTool("clang")
	path, errInput := b.corpus.file(input)
	if err := errors.Join(errOpt, errClang, errInput); err != nil {
		return programs, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return programs, err
	}
	checked := rustPanic.ReplaceAllString(strings.ReplaceAll(string(text), "@main(", "@unused_main("), "@rust_bounds_fail")
	stopwatch, _ := sources.ReadFile("src/stopwatch.c")
	for name, content := range map[string]string{"checked.ll": checked, "unchecked.ll": failingCall.ReplaceAllString(checked, ""), "stopwatch.c": string(stopwatch)} {
		if err := os.WriteFile(filepath.Join(b.scratch, name), []byte(content), 0o666); err != nil {
			return programs, err
		}
	}
	for build, command := range [kernelBuilds][]string{
		unchanged:     {opt, "checked.ll"},
		afterOpt:      {opt, "checked.ll", "-passes=irce"},
		afterPasshost: {b.passhost, "checked.ll", "-passes=irce,instsimplify,simplifycfg"},
		checksDeleted: {opt, "unchecked.ll"},
	} {
		programs[build] = filepath.Join(b.scratch, fmt.Sprint("kernels", build))
		if err := step(b.scratch, command[0], append(command[1:], "-o", "kernels.bc")...); err != nil {
			return programs, err
		}
		// Aligned loops keep the luck of code placement out of the comparison.
		if err := step(b.scratch, clang, "-O2", "-w", "-falign-loops=64", "kernels.bc", "stopwatch.c", "-o", programs[build]); err != nil {
			return programs, err
		}
	}
	return programs, nil
}
