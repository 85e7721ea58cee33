package llvmtest

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
)

const module = "github.com/passhost/passhost"

// Build builds passhost into dir, as a user would, and returns its path. The
// working folder must be inside the checkout. It has the race detector if this program does.
func Build(dir string) (string, error) {
	path := filepath.Join(dir, "passhost")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	info, _ := debug.ReadBuildInfo()
	race := info != nil && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	if output, err := exec.Command("go", "build", fmt.Sprint("-race=", race), "-o", path, module+"/cmd/passhost").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building passhost: %w\n%s", err, output)
	}
	return path, nil
}

// Passhost returns the path of passhost, which is built once for each test binary.
func Passhost(tb testing.TB) string {
	tb.Helper()
	path, err := buildOnce()
	if err != nil {
		tb.Fatal(err)
	}
	return path
}

var buildOnce = sync.OnceValues(func() (string, error) {
	if err := dependOnSources(); err != nil {
		return "", err
	}
	// go test removes the folder of the test binary when it is done.
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	return Build(filepath.Dir(self))
})

// dependOnSources lists the checkout's folders. go test sees the folders that
// a test opens but not what its children read, and would otherwise report a
// cached result after passhost had changed.
func dependOnSources() error {
	root, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", module).Output()
	if err != nil {
		return fmt.Errorf("finding the checkout: %w", err)
	}
	return filepath.WalkDir(strings.TrimSpace(string(root)), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}
