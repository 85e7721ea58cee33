package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/wire"
)

func (f *flags) addPluginFlags() {
	f.Func("load-pass-plugin", "load the plugin that is this `program`; may be repeated", func(path string) error {
		f.host.Load = append(f.host.Load, path)
		return nil
	})
	f.setting("sandbox", "sandbox", "whether third-party plugins are confined, as a `state`: on or off")
	f.setting("plugin-timeout", "plugin_timeout", "the `time` that a third-party plugin has for each request, such as 30s")
	f.setting("plugin-memory", "plugin_memory", "the `MiB` that a plugin in the sandbox may allocate")
	f.setting("plugin-output", "plugin_output", "the `MiB` that a third-party plugin may print, or send for one module")
	f.setting("unbundle", "unbundle", "leave out the bundled plugins with these `names`, so that others can take their place")
	if dir, err := os.UserCacheDir(); err == nil {
		f.host.CacheDir = filepath.Join(dir, "passhost", "manifests")
	}
}

// listPlugins starts every third-party plugin, and lists those that load even if others do not.
func listPlugins(ctx context.Context, args []string) error {
	f := newFlags("Usage: passhost plugins [flags]\n\nStarts each plugin, and lists its sandbox state and what it offers.")
	if err := f.parseAlone(args); err != nil {
		return err
	}
	options, err := f.hostOptions(nil)
	if err != nil {
		return err
	}
	plugins, failures := host.Survey(ctx, options)
	var list strings.Builder
	for _, plugin := range plugins {
		describePlugin(&list, plugin)
	}
	_, err = fmt.Print(terminal.Safe(list.String()))
	return errors.Join(failures, err)
}

func describePlugin(list *strings.Builder, plugin *registry.Plugin) {
	fmt.Fprintf(list, "%s (protocol %d)\n", strings.TrimSpace(plugin.Name()+" "+plugin.Manifest.GetVersion()), wire.ProtocolVersion)
	row := func(label string, values ...string) {
		if len(values) > 0 {
			fmt.Fprintf(list, "    %-13s%s\n", label+":", strings.Join(values, ", "))
		}
	}
	row("path", plugin.Path())
	row("sandbox", sandboxState(plugin)...)
	row("passes", names(plugin.Manifest.GetPasses())...)
	row("cost models", names(plugin.Manifest.GetCostModels())...)
	for _, target := range plugin.Manifest.GetTargets() {
		row("target", fmt.Sprintf("%s, for %q", target.GetName(), target.GetTriples()))
	}
}

func sandboxState(plugin *registry.Plugin) []string {
	policy := plugin.Sandbox()
	switch {
	case plugin.Bundled():
		return []string{"off (bundled)"}
	case policy == nil:
		return []string{"off"}
	}
	state := []string{"on"}
	for _, path := range policy.Read {
		state = append(state, "may read "+path)
	}
	for _, path := range policy.Write {
		state = append(state, "may write "+path)
	}
	return state
}

func names[T interface{ GetName() string }](items []T) (names []string) {
	for _, item := range items {
		names = append(names, item.GetName())
	}
	return names
}
