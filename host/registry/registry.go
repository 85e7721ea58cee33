// Package registry finds the plugins, decides how far to trust each, and knows
// which offers which pass. It starts a plugin only when a pipeline needs it.
package registry

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Registry is the plugins of one host.
type Registry struct {
	ctx     context.Context
	plugins []*Plugin
	origin  config.Origin // see For
}

// New returns an empty registry. Its plugins are killed when ctx is done.
func New(ctx context.Context) *Registry { return &Registry{ctx: ctx} }

// Add registers a bundled plugin, whose manifest is known without starting it.
func (r *Registry) Add(spec process.Spec, manifest *pb.Manifest) {
	r.plugins = append(r.plugins, &Plugin{Manifest: manifest, ctx: r.ctx, spec: spec, bundled: true})
}

func (r *Registry) find(name string) *Plugin {
	for _, plugin := range r.plugins {
		if plugin.Name() == name {
			return plugin
		}
	}
	return nil
}

// For returns the registry in which to look up the names of a setting. The user cannot
// settle a clash in the defaults or in a plugin's target, so there a name means
// that plugin's own, and after that a bundled plugin's.
func (r *Registry) For(origin config.Origin) *Registry {
	view := *r
	view.origin = origin
	return &view
}

// precedence is greater for the plugin that a name should mean.
func (r *Registry) precedence(p *Plugin) int {
	switch layer := r.origin.Layer; {
	case layer == config.Plugins && r.origin == config.PluginOrigin(p.Name()):
		return 2
	case (layer == config.Plugins || layer == config.Defaults) && p.bundled:
		return 1
	}
	return 0
}

// Plugins returns the plugins in the order they were added.
func (r *Registry) Plugins() []*Plugin { return r.plugins }

// Close stops the plugins that are running.
func (r *Registry) Close() {
	for _, plugin := range r.plugins {
		plugin.Stop()
	}
}

// A Pass is a pass and the plugin that offers it.
type Pass struct {
	*pb.Pass
	Plugin *Plugin
}

// QualifiedName returns the name that tells p from a namesake in another plugin.
func (p Pass) QualifiedName() string { return p.Plugin.Name() + "." + p.GetName() }

// AnswersTo reports whether name is that of p or an alias, alone or as plugin.pass.
func (p Pass) AnswersTo(name string) bool {
	name = strings.TrimPrefix(name, p.Plugin.Name()+".")
	return name == p.GetName() || slices.Contains(p.GetAliases(), name)
}

// Passes yields every pass, plugin by plugin.
func (r *Registry) Passes() iter.Seq[Pass] {
	return func(yield func(Pass) bool) {
		for _, plugin := range r.plugins {
			for _, pass := range plugin.Manifest.GetPasses() {
				if !yield(Pass{pass, plugin}) {
					return
				}
			}
		}
	}
}

// An UnknownPassError names a pass that no plugin offers.
type UnknownPassError struct {
	Name  string
	Known []string
}

func (e *UnknownPassError) Error() string {
	return fmt.Sprintf("unknown pass %q%s", e.Name, config.DidYouMean(e.Name, e.Known))
}

// Lookup finds a pass by its name or an alias, alone or as plugin.pass.
func (r *Registry) Lookup(name string) (Pass, error) {
	var found []Pass
	var known []string
	for pass := range r.Passes() {
		if known = append(known, pass.GetName()); pass.AnswersTo(name) {
			found = append(found, pass)
		}
	}
	if len(found) == 0 {
		return Pass{}, &UnknownPassError{name, known}
	}
	slices.SortStableFunc(found, func(a, b Pass) int { return r.precedence(b.Plugin) - r.precedence(a.Plugin) })
	if len(found) == 1 || r.precedence(found[0].Plugin) > r.precedence(found[1].Plugin) {
		return found[0], nil
	}
	return Pass{}, fmt.Errorf("more than one plugin has a pass %q; write %s or %s", name, found[0].QualifiedName(), found[1].QualifiedName())
}
