//go:build !linux

package main

import "os"

// Only Linux lets the benchmark see a plugin's memory, and the host's alone would flatter passhost.

func adoptOrphans() error               { return nil }
func peakMemory(*os.ProcessState) int64 { return 0 }
