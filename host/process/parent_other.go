//go:build unix && !linux

package process

import "syscall"

// dieWithParent has no means here; wire.Serve exits when its connection closes.
func dieWithParent(*syscall.SysProcAttr) {}
