// Package output writes files so that a failed or interrupted run leaves an
// existing file as it was: the text goes to a temporary file beside it, which
// is renamed once complete. On Linux that file has no name until then, so even
// SIGKILL leaves none behind.
package output

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/passhost/passhost/host/internal/cleanup"
)

// Stdout is the path that stands for standard output.
const Stdout = "-"

// maxLinks is the length of the longest chain of symbolic links that is followed.
const maxLinks = 40

// ErrAborted is returned by Commit after Abort, and by Create after AbortAll.
var ErrAborted = cleanup.ErrAborted

// pending holds the files whose temporary file exists.
var pending cleanup.List[*File]

// File is an output in the making. It is not buffered.
type File struct {
	path        string // as the user gave it
	destination string // what file is renamed to; empty if it is written directly
	temporary   string // the name that file has, or gets, before that
	unnamed     bool
	file        *os.File

	replaces         bool // an existing file
	written, flushed int64
}

// Create starts writing path. A symbolic link is followed, and an existing
// file's permissions are kept. Standard output, devices and pipes are written
// directly. Defer a call to Abort, and call Commit when all is written.
func Create(path string) (*File, error) {
	f := &File{path: path, file: os.Stdout}
	if path == Stdout {
		return f, nil
	}
	if err := f.open(); err != nil {
		return nil, f.describe(err)
	}
	return f, nil
}

// IsTerminal reports whether what is written goes to a terminal.
func (f *File) IsTerminal() bool { return isatty.IsTerminal(f.file.Fd()) }

func (f *File) open() error {
	existing, err := os.Stat(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	destination, isDescriptor := followLinks(f.path)
	if existing == nil {
		return f.openTemporary(destination, 0o666)
	}
	if isDescriptor || !existing.Mode().IsRegular() {
		f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
		return err
	}
	if err := f.openTemporary(destination, existing.Mode().Perm()); err != nil {
		return err
	}
	f.replaces = true
	// Give back what the umask took. A file system without modes may refuse.
	_ = f.file.Chmod(existing.Mode().Perm())
	return nil
}

// followLinks returns the file that path leads to, which need not exist.
// A name for an open descriptor, such as /dev/stdout, leads to no file that may be replaced.
func followLinks(path string) (destination string, isDescriptor bool) {
	for range maxLinks {
		if strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
			return path, true
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			// Joining would cancel ".." against a folder that may itself be a link.
			dir, _ := filepath.Split(path)
			target = dir + target
		}
		path = target
	}
	return path, false
}

func (f *File) openTemporary(destination string, mode fs.FileMode) error {
	dir, _ := filepath.Split(destination)
	f.destination, f.temporary = destination, fmt.Sprintf("%s.passhost-%016x.tmp", dir, rand.Uint64())
	return pending.Begin(f, func() (err error) {
		f.file = openUnnamed(dir+".", mode)
		if f.unnamed = f.file != nil; !f.unnamed {
			f.file, err = os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
		}
		return err
	}, f.discard)
}

func (f *File) Write(data []byte) (int, error) {
	n, err := f.file.Write(data)
	// A rename over an existing file first writes the new one out, while every core waits. Starting early shortens that.
	const step = 512 << 10
	if f.written += int64(n); f.replaces && f.written-f.flushed >= step {
		whole := f.written &^ (step - 1)
		startWriteback(f.file, f.flushed, whole)
		f.flushed = whole
	}
	return n, f.describe(err)
}

// Commit closes the file and puts it in its place.
func (f *File) Commit() error {
	if f.path == Stdout {
		return nil
	}
	if f.destination == "" {
		return f.describe(f.file.Close())
	}
	return f.describe(pending.Finish(f, f.replaceDestination))
}

func (f *File) replaceDestination() (err error) {
	if f.unnamed {
		err = link(f.file, f.temporary)
	}
	if err := cmp.Or(err, f.file.Close()); err != nil {
		return err
	}
	return os.Rename(f.temporary, f.destination)
}

// Abort removes the temporary file. After Commit it does nothing. It may be
// called while another goroutine writes or commits.
func (f *File) Abort() {
	if f.destination != "" {
		pending.Undo(f)
	} else if f.path != Stdout {
		_ = f.file.Close()
	}
}

// AbortAll aborts every file and refuses new ones. It is for a signal handler that is about to exit.
func AbortAll() { pending.Abort() }

func (f *File) discard() {
	_ = f.file.Close()
	_ = os.Remove(f.temporary)
}

// describe words an error by the user's path, not the temporary file's.
func (f *File) describe(err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	if f.path == Stdout {
		return fmt.Errorf("cannot write to standard output: %w", err)
	}
	return fmt.Errorf("cannot write %s: %w", f.path, err)
}

// Write creates path, calls write, and commits the file if that succeeds.
func Write(path string, write func(*File) error) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Abort()
	if err := write(file); err != nil {
		return err
	}
	return file.Commit()
}

// Same reports whether two paths lead to one file, which need not exist yet.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second) && first.Mode().IsRegular()
	}
	a, errA = filepath.Abs(a)
	b, errB = filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}
