//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// access is a set of Landlock's rights to files.
type access uint64

const (
	readAccess access = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_READ_DIR | unix.LANDLOCK_ACCESS_FS_EXECUTE

	// fileAccess holds the rights that apply to a file, as opposed to a folder.
	fileAccess access = unix.LANDLOCK_ACCESS_FS_READ_FILE | unix.LANDLOCK_ACCESS_FS_EXECUTE |
		unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE

	createAccess = readAccess | fileAccess | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE
	writeAccess  = createAccess | unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR

	// go-plugin finds a free name for its socket by making a file.
	socketAccess = createAccess | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK
)

// systemFiles are what a dynamically linked program needs to start.
var systemFiles = []string{
	"/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache", "/dev/urandom",
	"/sys/kernel/mm/transparent_hugepage/hpage_pmd_size",
}

// landlockVersion returns the kernel's Landlock ABI, or 0 if it has none.
func landlockVersion() int {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return 0
	}
	return int(version)
}

// A ruleset denies each right that it handles, except where that is granted.
type ruleset struct {
	fd      uintptr
	handled access
}

// newRuleset handles what Landlock's first version does, and truncation from the
// third. The system call filter covers all that later versions added.
func newRuleset() (ruleset, error) {
	handled := access(unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<1 - 1)
	if landlockVersion() >= 3 {
		handled |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: uint64(handled)}
	fd, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	return ruleset{fd, handled}, asError(errno)
}

// grant gives rights to a file, or to all that is in a folder. A path that does not exist needs none.
func (r ruleset) grant(path string, rights access) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if errors.Is(err, unix.ENOENT) {
		return nil
	} else if err != nil {
		return err
	}
	defer unix.Close(fd)

	var info unix.Stat_t
	if err := unix.Fstat(fd, &info); err != nil {
		return err
	}
	if info.Mode&unix.S_IFMT != unix.S_IFDIR {
		rights &= fileAccess
	}
	rule := unix.LandlockPathBeneathAttr{Allowed_access: uint64(rights & r.handled), Parent_fd: int32(fd)}
	_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, r.fd, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	return asError(errno)
}

func (p Policy) restrictFiles(program string) error {
	rules, err := newRuleset()
	if err != nil {
		return err
	}
	for _, grant := range []struct {
		paths  []string
		rights access
	}{
		{[]string{program}, readAccess},
		{systemFiles, readAccess},
		{[]string{"/dev/null"}, writeAccess},
		{[]string{p.SocketDir}, socketAccess},
		{p.Read, readAccess},
		{p.Write, writeAccess},
	} {
		for _, path := range grant.paths {
			if err := rules.grant(path, grant.rights); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	_, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules.fd, 0, 0)
	return asError(errno)
}

func asError(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}
