// Package registry knows which plugin offers which pass, and starts a plugin
// only when a pipeline needs it.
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
}

// New returns an empty registry. Its plugins are killed when ctx is done.
func New(ctx context.Context) *Registry { return &Registry{ctx: ctx} }

// Add registers a plugin whose manifest is known without starting it.
func (r *Registry) Add(spec process.Spec, manifest *pb.Manifest) {
	r.plugins = append(r.plugins, &Plugin{Manifest: manifest, ctx: r.ctx, spec: spec})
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

func (p Pass) answersTo(name string) bool {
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
		if known = append(known, pass.GetName()); pass.answersTo(name) {
			found = append(found, pass)
		}
	}
	switch len(found) {
	case 0:
		return Pass{}, &UnknownPassError{name, known}
	case 1:
		return found[0], nil
	}
	return Pass{}, fmt.Errorf("more than one plugin has a pass %q; write %s or %s", name, found[0].QualifiedName(), found[1].QualifiedName())
}
