//go:build unix

package output

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"testing"

	"github.com/passhost/passhost/host/internal/cleanup"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// begin creates path and writes "new" to it.
func begin(t *testing.T, path string) *File {
	t.Helper()
	f, err := Create(path)
	check(t, err)
	t.Cleanup(f.Abort)
	_, err = io.WriteString(f, "new")
	check(t, err)
	return f
}

func wantText(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func wantFiles(t *testing.T, want int) {
	t.Helper()
	if files, err := os.ReadDir("."); err != nil || len(files) != want {
		t.Errorf("the folder holds %v (%v), want %d files", files, err, want)
	}
}

func TestCommitReplacesAndKeepsMode(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.WriteFile("out", []byte("old"), 0o600), os.Chmod("out", 0o767))
	f := begin(t, "out")
	wantText(t, "out", "old")
	check(t, f.Commit())
	f.Abort()
	wantText(t, "out", "new")
	wantFiles(t, 1)
	if info, err := os.Stat("out"); err != nil || info.Mode() != 0o767 {
		t.Errorf("the mode was not kept: %v, %v", info, err)
	}
}

func TestAbortLeavesFileAlone(t *testing.T) {
	t.Cleanup(func() { pending = cleanup.List[*File]{} })
	for _, abort := range []func(*File){(*File).Abort, func(*File) { AbortAll() }} {
		t.Chdir(t.TempDir())
		check(t, os.WriteFile("out", []byte("old"), 0o600))
		f := begin(t, "out")
		abort(f)
		if err := f.Commit(); !errors.Is(err, ErrAborted) {
			t.Errorf("Commit after abort: %v", err)
		}
		wantText(t, "out", "old")
		wantFiles(t, 1)
	}
	if _, err := Create("late"); !errors.Is(err, ErrAborted) {
		t.Errorf("Create after AbortAll: %v", err)
	}
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, os.MkdirAll("a/b", 0o777), os.Symlink("a/b", "short"), os.Symlink("../real", "a/b/link"))
	for range 2 { // The link dangles the first time.
		check(t, begin(t, "short/link").Commit())
		wantText(t, "a/real", "new")
		check(t, os.WriteFile("a/real", nil, 0o600))
	}
}

func TestPipeIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	check(t, syscall.Mkfifo("pipe", 0o600))
	reader, err := os.OpenFile("pipe", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	check(t, err)
	defer reader.Close()
	check(t, begin(t, "pipe").Commit())
	if got, err := io.ReadAll(reader); err != nil || string(got) != "new" {
		t.Errorf("read %q, %v", got, err)
	}
}

func TestDescriptorIsWrittenDirectly(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	check(t, err)
	defer log.Close()
	_, err = log.WriteString("old ")
	check(t, err, begin(t, fmt.Sprintf("/dev/fd/%d", log.Fd())).Commit())
	wantText(t, "log", "old new")
}

func TestErrorsNameTheUsersPath(t *testing.T) {
	t.Chdir(t.TempDir())
	for path, want := range map[string]string{
		"no/out": "cannot write no/out: no such file or directory",
		".":      "cannot write .: is a directory",
	} {
		if _, err := Create(path); err == nil || err.Error() != want {
			t.Errorf("error %v, want %s", err, want)
		}
	}
}
