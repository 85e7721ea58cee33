//go:build unix

package process

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// maxSocketRoot leaves room for go-plugin's folder and file names in a socket
// address, which holds 104 bytes on macOS.
const maxSocketRoot = 64

// holdSocketRoot returns the folder in which to make a plugin's private folder,
// and a function to call once that is no longer needed.
//
// A host that is killed while a plugin starts cannot clean up. So a user's hosts
// share one root, each with a lock on it that the kernel drops if it dies, and
// the last to leave removes the root with all that is in it.
func holdSocketRoot() (root string, release func()) {
	temp, name := os.TempDir(), fmt.Sprint("passhost-", os.Geteuid())
	if !filepath.IsAbs(temp) || len(filepath.Join(temp, name)) > maxSocketRoot || unix.Access(temp, unix.W_OK) != nil {
		temp = "/tmp"
	}
	root = filepath.Join(temp, name)
	for range 4 {
		if fd, ok := lockOwnFolder(root); ok {
			return root, func() {
				if unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) == nil && isAt(fd, root) {
					_ = os.RemoveAll(root)
				}
				_ = unix.Close(fd)
			}
		}
		time.Sleep(100 * time.Microsecond) // Another host may be removing it.
	}
	return filepath.Clean(temp), func() {}
}

// lockOwnFolder makes a folder if need be, and takes a shared lock on it unless other users have access.
func lockOwnFolder(path string) (fd int, ok bool) {
	_ = unix.Mkdir(path, 0o700)
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, false
	}
	var info unix.Stat_t
	private := unix.Fstat(fd, &info) == nil && int(info.Uid) == os.Geteuid() && info.Mode&0o777 == 0o700
	if private && unix.Flock(fd, unix.LOCK_SH|unix.LOCK_NB) == nil && isAt(fd, path) {
		return fd, true
	}
	_ = unix.Close(fd)
	return 0, false
}

// isAt reports whether path still names an open folder.
func isAt(fd int, path string) bool {
	var open, named unix.Stat_t
	return unix.Fstat(fd, &open) == nil && unix.Lstat(path, &named) == nil && open.Dev == named.Dev && open.Ino == named.Ino
}

// isOwnAddress reports whether a plugin's address is a socket, and no link to one, in its private folder.
func isOwnAddress(network, address, dir string) bool {
	if network != "unix" || address != filepath.Join(dir, filepath.Base(address)) {
		return false
	}
	info, err := os.Lstat(address)
	return err == nil && info.Mode().Type() == fs.ModeSocket
}
