package main

import (
	"errors"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// adoptOrphans makes this process the parent of the plugins that passhost
// kills but does not wait for, so that their memory can be counted.
func adoptOrphans() error {
	return unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// peakMemory returns the peak resident bytes of the largest process of a command that has just ended.
func peakMemory(state *os.ProcessState) int64 {
	usage := *state.SysUsage().(*syscall.Rusage)
	var peak int64
	for {
		peak = max(peak, usage.Maxrss<<10)
		if _, err := syscall.Wait4(-1, nil, 0, &usage); errors.Is(err, syscall.ECHILD) {
			return peak
		}
	}
}
