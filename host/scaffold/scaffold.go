// Package scaffold writes the module of a new plugin. The SDK is not published, so
// the module takes it from a checkout, and with it the versions of its dependencies.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/passhost/passhost/host/registry"
)

const sdkModule = "github.com/passhost/passhost"

// templates holds the files of a module, each with .txt added, and with NAME for the plugin's name.
//
//go:embed template
var templates embed.FS

// FindCheckout returns passhost's checkout: the one around the working folder, the
// release archive that this program came in, or else the one that it was built from.
func FindCheckout() (string, error) {
	working, _ := os.Getwd()
	program, _ := os.Executable()
	program, _ = filepath.EvalSymlinks(program)
	_, source, _, _ := runtime.Caller(0)
	for _, dir := range []string{working, filepath.Dir(program), filepath.Dir(source)} {
		for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := readModule(dir); err == nil {
				return dir, nil
			}
		}
	}
	return "", errors.New("cannot find passhost's checkout, which holds the SDK: give its path with -sdk")
}

func readModule(checkout string) (*modfile.File, error) {
	path := filepath.Join(checkout, "go.mod")
	text, err := os.ReadFile(path)
	if err != nil || modfile.ModulePath(text) != sdkModule {
		return nil, fmt.Errorf("%s is not a checkout of passhost: it has no go.mod for %s", checkout, sdkModule)
	}
	return modfile.Parse(path, text, nil)
}

// Write makes the folder dir, which must not exist, and a plugin with the given name in it.
func Write(dir, name, checkout string) error {
	files, err := render(name, checkout)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists", dir)
	} else if err != nil {
		return err
	}
	for path, text := range files {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text, 0o666)); err != nil {
			return errors.Join(err, os.RemoveAll(dir))
		}
	}
	return nil
}

// render returns the contents of each file, by its path in the module.
func render(name, checkout string) (map[string][]byte, error) {
	checkout, err := filepath.Abs(checkout)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{".gitignore": []byte("/" + registry.ProgramPrefix + name + "\n")}
	if files["go.mod"], err = goMod(name, checkout); err != nil {
		return nil, err
	}
	if files["go.sum"], err = os.ReadFile(filepath.Join(checkout, "go.sum")); err != nil {
		return nil, err
	}
	return files, fs.WalkDir(templates, "template", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := templates.ReadFile(path)
		files[strings.TrimSuffix(strings.TrimPrefix(path, "template/"), ".txt")] = []byte(strings.ReplaceAll(string(text), "NAME", name))
		return err
	})
}

// goMod names the module so that `go build` writes a program that a plugin folder can hold.
func goMod(name, checkout string) ([]byte, error) {
	sdk, err := readModule(checkout)
	if err != nil {
		return nil, err
	}
	mod := new(modfile.File)
	if err := errors.Join(mod.AddModuleStmt(registry.ProgramPrefix+name), mod.AddGoStmt(sdk.Go.Version)); err != nil {
		return nil, err
	}
	mod.AddNewRequire(sdkModule, "v0.0.0", false)
	for _, required := range sdk.Require {
		mod.AddNewRequire(required.Mod.Path, required.Mod.Version, true)
	}
	mod.SetRequireSeparateIndirect(mod.Require)
	if err := mod.AddReplace(sdkModule, "", checkout, ""); err != nil {
		return nil, err
	}
	mod.Cleanup()
	return mod.Format()
}
