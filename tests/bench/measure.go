package main

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// cost is what a whole run of a command took.
type cost struct {
	milliseconds float64 // of wall time
	megabytes    float64 // the peak of its largest process; 0 where it cannot be measured
}

// race runs the commands by turns, so that a change in the machine's load
// falls on all alike, and returns the median cost of each.
func race(dir string, runs int, commands ...[]string) ([]cost, error) {
	times, memories := make([][]float64, len(commands)), make([][]float64, len(commands))
	for range runs {
		for i, command := range commands {
			c, err := measure(dir, command)
			if err != nil {
				return nil, err
			}
			times[i], memories[i] = append(times[i], c.milliseconds), append(memories[i], c.megabytes)
		}
	}
	medians := make([]cost, len(commands))
	for i := range medians {
		medians[i] = cost{median(times[i]), median(memories[i])}
	}
	return medians, nil
}

func measure(dir string, command []string) (cost, error) {
	var stderr strings.Builder
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if err != nil {
		return cost{}, fmt.Errorf("%v: %w\n%s", cmd, err, &stderr)
	}
	return cost{milliseconds: elapsed.Seconds() * 1e3, megabytes: float64(peakMemory(cmd.ProcessState)) / 1e6}, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
