//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const maxOpenFiles = 256

// Available returns nil if this system can confine programs, and otherwise the reason.
func Available() error {
	if landlockVersion() < 1 {
		return fmt.Errorf("%w: it needs Linux 5.13 or later, with Landlock enabled", ErrUnavailable)
	}
	return nil
}

// exec restricts this thread and replaces the process with a program. That ends
// the other threads, so they need no restricting. It returns only if it fails.
func (p Policy) exec(program string, args []string) error {
	runtime.LockOSThread()
	path, err := syscall.BytePtrFromString(program)
	if err != nil {
		return err
	}
	argv, _ := syscall.SlicePtrFromStrings(args) // these came from C strings
	envp, _ := syscall.SlicePtrFromStrings(os.Environ())
	key := execKey{rand.Uint32(), rand.Uint32(), rand.Uint32()}

	for _, step := range []struct {
		what string
		do   func() error
	}{
		{"following the parent", func() error { return unix.Prctl(unix.PR_SET_PDEATHSIG, uintptr(unix.SIGKILL), 0, 0, 0) }},
		{"closing inherited files", func() error { return unix.CloseRange(3, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC) }},
		{"dropping privileges", dropPrivileges},
		{"restricting files", func() error { return p.restrictFiles(program) }},
		{"restricting system calls", func() error { return installFilter(allowedCalls(key)) }},
		{"limiting resources", p.limitResources},
	} {
		if err := step.do(); err != nil {
			return fmt.Errorf("%s: %w", step.what, err)
		}
	}
	_, _, errno := unix.RawSyscall6(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(path)), uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&envp[0])),
		uintptr(key[0]), uintptr(key[1]), uintptr(key[2]))
	switch errno {
	case unix.ENOEXEC:
		return fmt.Errorf("cannot run %s: it is no program for this machine", program)
	case unix.EACCES:
		return fmt.Errorf("cannot run %s: %w; if it is a script, it must be allowed to read its interpreter", program, errno)
	}
	return fmt.Errorf("cannot run %s: %w", program, errno)
}

// dropPrivileges leaves root only the power to ignore file modes, which Landlock overrules.
func dropPrivileges() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var held [2]unix.CapUserData
	if err := unix.Capget(&header, &held[0]); err != nil {
		return err
	}
	kept := held[0].Effective & (1 << unix.CAP_DAC_OVERRIDE)
	held = [2]unix.CapUserData{{Effective: kept, Permitted: kept}}
	if err := unix.Capset(&header, &held[0]); err != nil {
		return err
	}
	return unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
}

func (p Policy) limitResources() error {
	limits := map[int]uint64{unix.RLIMIT_CORE: 0, unix.RLIMIT_NOFILE: maxOpenFiles}
	if len(p.Write) == 0 {
		limits[unix.RLIMIT_FSIZE] = 0 // files can be made beside a socket, but not filled
	}
	if p.Memory > 0 {
		// The first limit counts writable pages only. The second stops a program that
		// protects what it has filled, and leaves room for what runtimes reserve unused.
		limits[unix.RLIMIT_DATA] = uint64(p.Memory)
		limits[unix.RLIMIT_AS] = uint64(p.Memory) + 4<<30 + uint64(runtime.NumCPU())*80<<20
	}
	for resource, limit := range limits {
		var old unix.Rlimit
		if err := unix.Getrlimit(resource, &old); err != nil {
			return err
		}
		if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: min(limit, old.Cur), Max: min(limit, old.Max)}); err != nil {
			return err
		}
	}
	return nil
}
