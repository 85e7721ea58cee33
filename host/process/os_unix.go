//go:build unix

package process

import (
	"os"
	"syscall"
)

// processAttributes puts a plugin in a process group of its own, which keeps
// Ctrl-C from it and lets killGroup reach its children.
func processAttributes() *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(attributes)
	return attributes
}

func killGroup(leader *os.Process) error {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL)
	return leader.Kill() // It may have left its group.
}
