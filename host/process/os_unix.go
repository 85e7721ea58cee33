//go:build unix

package process

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxSocketRoot leaves room for go-plugin's folder and file names in a socket
// address, which holds 104 bytes on macOS.
const maxSocketRoot = 60

// socketRoot returns the folder in which a plugin's private folder is made.
func socketRoot() string {
	dir := os.TempDir()
	if filepath.IsAbs(dir) && len(dir) <= maxSocketRoot && unix.Access(dir, unix.W_OK) == nil {
		return filepath.Clean(dir)
	}
	return "/tmp"
}

// isOwnAddress reports whether a plugin's address is a socket, and no link to one, in its private folder.
func isOwnAddress(network, address, dir string) bool {
	if network != "unix" || address != filepath.Join(dir, filepath.Base(address)) {
		return false
	}
	info, err := os.Lstat(address)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}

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
