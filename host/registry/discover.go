package registry

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/passhost/passhost/config"
)

// ProgramPrefix starts the name of each program in a plugin folder.
const ProgramPrefix = "passhost-plugin-"

// A program is a file that may be a plugin, and what the configuration says of it.
type program struct {
	path string
	name string // that it must give itself; "" for one from -load-pass-plugin
	// trusted says that the user chose it, as opposed to a project's file.
	trusted bool
	// entry has grants only if the user gave them to this very file.
	entry config.Plugin
}

// requested returns the programs that -load-pass-plugin names. Each has the entry that names the same file.
func requested(cfg *config.Config, paths []string) (programs []program) {
	for _, path := range paths {
		if slices.ContainsFunc(programs, func(p program) bool { return sameFile(p.path, path) }) {
			continue
		}
		p := program{path: path, trusted: true}
		for _, name := range slices.Sorted(maps.Keys(cfg.Plugins)) {
			if entry := cfg.Plugins[name]; entry.Trusted() && sameFile(entry.Path.Value, path) {
				p.entry = *entry
			}
		}
		programs = append(programs, p)
	}
	return programs
}

// configured returns the programs of the configuration's entries and folders, by name.
func configured(cfg *config.Config) ([]program, error) {
	programs := map[string]program{}
	for _, folder := range cfg.Folders() {
		found, err := inFolder(folder)
		if err != nil {
			return nil, err
		}
		for _, p := range found {
			other, clash := programs[p.name]
			if !clash {
				programs[p.name] = p
			} else if entry := cfg.Plugins[p.name]; !sameFile(other.path, p.path) && (entry == nil || !entry.Path.IsSet()) {
				return nil, fmt.Errorf("both %s and %s are plugin %s: remove one, or choose with plugins.%[3]s.path", other.path, p.path, p.name)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Plugins)) {
		entry := cfg.Plugins[name]
		p, found := programs[name]
		if entry.Path.IsSet() {
			p = program{path: entry.Path.Value, name: name, trusted: true}
		} else if !found {
			return nil, entry.SHA256.Origin.Errorf("no plugin folder has %s%s: install it, or give its path", ProgramPrefix, name)
		}
		if p.entry = *entry; !entry.Trusted() {
			p.trusted, p.entry = false, config.Plugin{SHA256: entry.SHA256}
		}
		programs[name] = p
	}
	return slices.SortedFunc(maps.Values(programs), func(a, b program) int { return strings.Compare(a.name, b.name) }), nil
}

func inFolder(folder config.Setting) (programs []program, err error) {
	files, err := os.ReadDir(folder.Value)
	if err != nil && (folder.Origin.Layer != config.Defaults || !errors.Is(err, fs.ErrNotExist)) {
		return nil, folder.Origin.Errorf("cannot read a plugin folder: %v", err)
	}
	for _, file := range files {
		name, ok := strings.CutPrefix(strings.TrimSuffix(file.Name(), ".exe"), ProgramPrefix)
		if ok && IsName(name) && !file.IsDir() {
			programs = append(programs, program{path: filepath.Join(folder.Value, file.Name()), name: name, trusted: folder.Origin.Trusted()})
		}
	}
	return programs, nil
}

// sandboxed applies the rule that keeps a cloned repository harmless: for
// a program that a project's file names, only a flag lifts the sandbox.
func (p program) sandboxed(cfg *config.Config) bool {
	switch {
	case cfg.Sandbox.Origin.Layer == config.Flags:
		return cfg.Sandbox.Value != "off"
	case !p.trusted:
		return true
	case p.entry.Sandbox.IsSet():
		return p.entry.Sandbox.Value != "off"
	}
	return cfg.Sandbox.Value != "off"
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
