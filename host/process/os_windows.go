package process

import (
	"net/netip"
	"os"
	"syscall"
)

func holdSocketRoot() (root string, release func()) { return os.TempDir(), func() {} }

// isOwnAddress accepts a loopback port, which is all that go-plugin serves on Windows.
func isOwnAddress(network, address, _ string) bool {
	port, err := netip.ParseAddrPort(address)
	return network == "tcp" && err == nil && port.Addr().IsLoopback()
}

func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killGroup(leader *os.Process) error { return leader.Kill() }
