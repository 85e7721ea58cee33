package host

import (
	"fmt"
	"os"
	"slices"

	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/host/sandbox"
	"github.com/passhost/passhost/sdk"
)

// bundledVariable tells a copy of this program which of its plugins to be.
const bundledVariable = "PLUGIN_BUNDLED"

// served lists the plugins that a copy of this program can be.
var served []sdk.Plugin

// ServeBundled lets a program be its own plugins. Call it first in main, with the
// plugins of [Options.Bundled]. It returns at once, except in a copy of the program
// that a Host has started, which serves one plugin, or puts a program in the sandbox, and exits.
func ServeBundled(plugins ...sdk.Plugin) {
	sandbox.Shim()
	served = plugins
	name := os.Getenv(bundledVariable)
	for _, plugin := range plugins {
		if plugin.Name == name {
			sdk.Serve(plugin)
			os.Exit(0)
		}
	}
}

func (h *Host) addBundled(plugins []sdk.Plugin) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	for _, name := range h.config.Unbundle {
		if !hasPlugin(plugins, name) {
			return fmt.Errorf("cannot unbundle %q: no bundled plugin has that name", name)
		}
	}
	for _, plugin := range plugins {
		if slices.Contains(h.config.Unbundle, plugin.Name) {
			continue
		}
		if !hasPlugin(served, plugin.Name) { // the copy would run main, and start another
			return fmt.Errorf("main must first give the plugin %q to host.ServeBundled", plugin.Name)
		}
		spec := process.Spec{Name: plugin.Name, Path: self, Env: []string{bundledVariable + "=" + plugin.Name}, Logger: h.log}
		h.plugins.Add(spec, plugin.Service().Manifest)
	}
	return nil
}

func hasPlugin(plugins []sdk.Plugin, name string) bool {
	return slices.ContainsFunc(plugins, func(plugin sdk.Plugin) bool { return plugin.Name == name })
}
