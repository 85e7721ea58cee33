package registry

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/host/sandbox"
)

// LoadOptions say where third-party plugins come from.
type LoadOptions struct {
	Config *config.Config
	// Paths are further programs. Each replaces a configured plugin of its name.
	Paths []string
	// CacheDir keeps the manifests of plugins, so that a run starts only those it uses, and reads its input meanwhile. It may be empty.
	CacheDir string
	// Refresh asks every plugin for its manifest, even if it is cached.
	Refresh bool
	Logger  hclog.Logger
}

// A LoadError says in one line why a program cannot serve as a plugin.
type LoadError struct {
	Path string
	Err  error
}

func (e *LoadError) Error() string { return fmt.Sprintf("cannot load plugin %s: %v", e.Path, e.Err) }

func (e *LoadError) Unwrap() error { return e.Err }

// Load adds the third-party plugins, after the bundled ones. It adds all that it can, and joins the errors of the rest.
func (r *Registry) Load(options LoadOptions) error {
	programs, err := configured(options.Config)
	if err != nil {
		return err
	}
	err = r.loadAll(requested(options.Config, options.Paths), options)
	programs = slices.DeleteFunc(programs, func(p program) bool {
		replacement := r.find(p.name)
		return replacement != nil && !replacement.Bundled()
	})
	return errors.Join(err, r.loadAll(programs, options))
}

func (r *Registry) loadAll(programs []program, options LoadOptions) error {
	plugins, errs := make([]*Plugin, len(programs)), make([]error, len(programs))
	var group sync.WaitGroup
	for i, p := range programs {
		group.Go(func() { plugins[i], errs[i] = r.load(p, options) })
	}
	group.Wait()
	for i, plugin := range plugins {
		if errs[i] != nil {
			continue
		}
		if err := r.checkName(plugin.Name(), programs[i].name); err != nil {
			plugin.Stop()
			errs[i] = &LoadError{plugin.Path(), err}
		} else {
			r.plugins = append(r.plugins, plugin)
		}
	}
	return errors.Join(errs...)
}

func (r *Registry) checkName(name, expected string) error {
	switch other := r.find(name); {
	case expected != "" && name != expected:
		return fmt.Errorf("it calls itself %s, not %s: rename its file or entry", name, expected)
	case other == nil:
		return nil
	case other.Bundled():
		return fmt.Errorf("the name %s is reserved for a bundled plugin: rename it, or replace that one with -unbundle=%[1]s", name)
	default:
		return fmt.Errorf("%s is plugin %s too: load only one of them", other.Path(), name)
	}
}

// load returns a plugin whose manifest is known. It starts it only if there is no other way to learn that.
func (r *Registry) load(p program, options LoadOptions) (*Plugin, error) {
	path, err := filepath.Abs(p.path)
	if err != nil {
		return nil, &LoadError{p.path, err}
	}
	file, err := checkProgram(path)
	if err != nil {
		return nil, &LoadError{path, err}
	}
	plugin := &Plugin{ctx: r.ctx, spec: p.spec(path, options), pin: p.entry.SHA256.Value}
	plugin.LoadFlags = loadFlags(plugin.spec, options.Config)
	if err := sandbox.Available(); err != nil && plugin.Sandbox() != nil {
		return nil, &LoadError{path, fmt.Errorf("%w; if you trust the plugin, pass -sandbox=off", err)}
	}
	plugin.cache = newCacheFile(options.CacheDir, path, file, plugin.pin)
	if !options.Refresh {
		plugin.Manifest = plugin.cache.read()
	}
	if plugin.Manifest == nil {
		client, err := plugin.Client()
		if err != nil {
			plugin.Stop()
			return nil, err
		}
		plugin.Manifest = client.Manifest
	}
	return plugin, nil
}

// checkProgram finds the common mistakes that need no process to find.
func checkProgram(path string) (fs.FileInfo, error) {
	file, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file: build it, or correct the path")
	case err != nil:
		return nil, err
	case !file.Mode().IsRegular():
		return nil, errors.New("it is not a file: give the path of the program that `go build` writes")
	case slices.Contains([]string{".so", ".dylib", ".dll"}, filepath.Ext(path)) || strings.Contains(file.Name(), ".so."):
		return nil, errors.New("it is a shared library, as LLVM's plugins are: run it with opt, or port it with `passhost new`")
	case file.Mode()&0o111 == 0 && runtime.GOOS != "windows":
		return nil, errors.New("it is not executable: if it is a plugin's program, run `chmod +x` on it")
	}
	return file, nil
}

func (p program) spec(path string, options LoadOptions) process.Spec {
	cfg := options.Config
	spec := process.Spec{
		Name: cmp.Or(p.name, strings.TrimPrefix(filepath.Base(path), ProgramPrefix)), Path: path, Logger: options.Logger,
		Limits: process.Limits{Time: cfg.PluginTimeout, Output: mebibytes(cfg.PluginOutput)},
	}
	if !p.sandboxed(cfg) {
		spec.Env = os.Environ()
		return spec
	}
	spec.Sandbox = &sandbox.Policy{Read: p.entry.Read, Write: p.entry.Write, Memory: mebibytes(cfg.PluginMemory)}
	// Go's runtime cannot see the limits from inside.
	spec.Env = []string{fmt.Sprintf("GOMAXPROCS=%d", runtime.GOMAXPROCS(0))}
	if spec.Sandbox.Memory > 0 {
		spec.Env = append(spec.Env, fmt.Sprintf("GOMEMLIMIT=%d", spec.Sandbox.Memory/4*3))
	}
	for _, name := range p.entry.Environment {
		if value, ok := os.LookupEnv(name); ok {
			spec.Env = append(spec.Env, name+"="+value)
		}
	}
	return spec
}

func mebibytes(n int) int64 { return min(int64(n), 1<<30) << 20 }

func loadFlags(spec process.Spec, cfg *config.Config) []string {
	confined := "on"
	if spec.Sandbox == nil {
		confined = "off"
	}
	flags := []string{
		"-load-pass-plugin=" + spec.Path, "-sandbox=" + confined, fmt.Sprint("-plugin-timeout=", cfg.PluginTimeout),
		fmt.Sprint("-plugin-memory=", cfg.PluginMemory), fmt.Sprint("-plugin-output=", cfg.PluginOutput),
	}
	if len(cfg.Unbundle) > 0 {
		flags = append(flags, "-unbundle="+strings.Join(cfg.Unbundle, ","))
	}
	return flags
}
