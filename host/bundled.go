package host

import (
	"os"

	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/host/sandbox"
	"github.com/passhost/passhost/sdk"
)

// bundledVariable tells a copy of this program which of its plugins to be.
const bundledVariable = "PLUGIN_BUNDLED"

// ServeBundled lets a program be its own plugins. Call it first in main, with the
// plugins of [Options.Bundled]. It returns at once, except in a copy of the program
// that a Host has started, which serves one plugin, or puts a program in the sandbox, and exits.
func ServeBundled(plugins ...sdk.Plugin) {
	sandbox.Shim()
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
	for _, plugin := range plugins {
		spec := process.Spec{Name: plugin.Name, Path: self, Env: []string{bundledVariable + "=" + plugin.Name}, Logger: h.log}
		h.plugins.Add(spec, plugin.Service().Manifest)
	}
	return nil
}
