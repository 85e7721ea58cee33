package host

import (
	"context"

	"github.com/passhost/passhost/host/registry"
)

// Survey asks every plugin what it offers, whatever the cache says. It returns
// those that load, stopped, and the errors of the others.
func Survey(ctx context.Context, options Options) ([]*registry.Plugin, error) {
	h, err := newHost(ctx, options)
	if err != nil {
		return nil, err
	}
	defer h.Close()
	err = h.loadPlugins(options, true)
	return h.plugins.Plugins(), err
}

// loadPlugins fills the registry, and adds the plugins' targets to the configuration.
func (h *Host) loadPlugins(options Options, refresh bool) error {
	if err := h.addBundled(options.Bundled); err != nil {
		return err
	}
	load := registry.LoadOptions{Config: h.config, Paths: options.Load, CacheDir: options.CacheDir, Refresh: refresh, Logger: h.log}
	if err := h.plugins.Load(load); err != nil {
		return err
	}
	var err error
	if h.config, err = h.config.WithTargets(h.plugins.Targets()); err != nil {
		return err
	}
	return checkLayouts(h.config)
}
