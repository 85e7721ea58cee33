//go:build unix

package process

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestLastToLeaveRemovesTheSocketRoot(t *testing.T) {
	privateTempDir(t)
	root, release := holdSocketRoot()
	abandoned := filepath.Join(root, "plugin-dir1")
	if err := os.Mkdir(abandoned, 0o700); err != nil {
		t.Fatal(err)
	}
	start(t, self("echo"))
	if _, err := os.Stat(abandoned); err != nil {
		t.Errorf("a folder was removed while another host held the root: %v", err)
	}
	release()
}

func TestSocketRootMustBePrivate(t *testing.T) {
	privateTempDir(t)
	root, release := holdSocketRoot()
	release()
	for name, occupy := range map[string]func() error{
		"a link":         func() error { return os.Symlink(".", root) },
		"an open folder": func() error { return errors.Join(os.Mkdir(root, 0o700), os.Chmod(root, 0o777)) },
	} {
		if err := occupy(); err != nil {
			t.Fatal(err)
		}
		start(t, self("echo"))
		if err := os.Remove(root); err != nil {
			t.Errorf("%s in its place was not left alone: %v", name, err)
		}
	}
}
