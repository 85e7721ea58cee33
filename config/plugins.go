package config

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Plugin is the entry of one plugin.
type Plugin struct {
	// Path is the program. It may be left to a plugin folder, unless the entry grants something.
	Path Setting `koanf:"path" from:"anywhere"`
	// SHA256 is the checksum that the program must have, in hexadecimal.
	SHA256 Setting `koanf:"sha256" from:"anywhere"`

	// The rest is granted to the program at Path, if the user named it.
	Sandbox     Setting  `koanf:"sandbox" from:"user" oneof:"on off"`
	Read        []string `koanf:"read" from:"user"`
	Write       []string `koanf:"write" from:"user"`
	Environment []string `koanf:"environment" from:"user"`
}

// Trusted reports whether the user alone chose the plugin's program.
func (p *Plugin) Trusted() bool { return p.Path.Origin.Trusted() && p.SHA256.Origin.Trusted() }

// Folders returns the folders to look for plugins in. The user's own, which need not exist, comes first.
func (c *Config) Folders() (folders []Setting) {
	if c.userPlugins != "" {
		folders = append(folders, Setting{c.userPlugins, Origin{Layer: Defaults, Name: "default"}})
	}
	for _, e := range c.entries {
		if e.path[0] == "plugin_folders" {
			for _, folder := range c.PluginFolders {
				folders = append(folders, Setting{e.origin.resolve(folder), e.origin})
			}
		}
	}
	return folders
}

// completePlugin resolves the paths in e, a key of a plugin's entry.
func (c *Config) completePlugin(e entry) error {
	plugin := c.Plugins[e.path[1]]
	resolveAll := func(paths []string) (resolved []string) {
		for _, path := range paths {
			resolved = append(resolved, e.origin.resolve(path))
		}
		return resolved
	}
	switch e.path[2] {
	case "path":
		plugin.Path.Value = e.origin.resolve(plugin.Path.Value)
		return nil
	case "sha256":
		return nil
	case "read":
		plugin.Read = resolveAll(plugin.Read)
	case "write":
		plugin.Write = resolveAll(plugin.Write)
	}
	if !plugin.Path.IsSet() {
		return e.origin.Errorf("%s applies to one program, so plugin %s needs a path", e.path[2], e.path[1])
	}
	return nil
}

// resolve makes a path that a file gives relative to that file, and expands a leading ~.
func (o Origin) resolve(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if inFile := o.Layer == UserFile || o.Layer == ProjectFile; inFile && !filepath.IsAbs(path) {
		return filepath.Join(filepath.Dir(o.Name), path)
	}
	return path
}

// An Offer is a target that a plugin brings.
type Offer struct {
	Plugin, Name string
	Triples      []string
	// An empty cost model or data layout is left unset.
	Pipeline, MachinePipeline, CostModel, DataLayout string
}

// PluginOrigin returns the origin of the settings that a plugin brings.
func PluginOrigin(plugin string) Origin { return Origin{Layer: Plugins, Name: "plugin " + plugin} }

// WithTargets returns the configuration with the targets of plugins in it, where
// any source but the defaults overrides them. Only then is it an error for a target to have no triples.
func (c *Config) WithTargets(offers []Offer) (*Config, error) {
	if len(offers) > 0 {
		var err error
		if c, err = c.merge(offers); err != nil {
			return nil, err
		}
	}
	return c, c.checkTriples()
}

func (c *Config) merge(offers []Offer) (*Config, error) {
	s := settings{userPlugins: c.userPlugins}
	rest := c.all
	for ; len(rest) > 0 && rest[0].origin.Layer == Defaults; rest = rest[1:] {
		s.entries = append(s.entries, rest[0])
	}
	for _, offer := range offers {
		if err := s.addOffer(offer); err != nil {
			return nil, err
		}
	}
	s.entries = append(s.entries, rest...)
	return s.decode()
}

func (s *settings) addOffer(offer Offer) error {
	origin := PluginOrigin(offer.Plugin)
	for _, e := range s.entries {
		if e.path[0] != "targets" || e.path[2] != "triples" {
			continue
		}
		shared := func(pattern string) bool { return slices.Contains(offer.Triples, pattern) }
		if patterns, _ := e.value.([]string); e.origin.Layer == Plugins && slices.ContainsFunc(patterns, shared) {
			return origin.Errorf("its target %s has a triple pattern of target %s (%v): load only one of them", offer.Name, e.path[1], e.origin)
		}
		if e.path[1] == offer.Name {
			return origin.Errorf("there is already a target %s (%v): the plugin must name its own differently", offer.Name, e.origin)
		}
	}
	add := func(value any, path ...string) {
		s.entries = append(s.entries, entry{append([]string{"targets", offer.Name}, path...), value, origin})
	}
	add(offer.Triples, "triples")
	add(Setting{offer.Pipeline, origin}, "pipeline")
	add(Setting{offer.MachinePipeline, origin}, "machine_pipeline")
	if offer.CostModel != "" {
		add(Setting{offer.CostModel, origin}, "cost_model")
	}
	if offer.DataLayout != "" {
		add(Setting{offer.DataLayout, origin}, "data_layouts", "*")
	}
	return nil
}

func (c *Config) checkTriples() error {
	for _, e := range slices.Backward(c.entries) {
		if e.path[0] == "targets" && c.Targets[e.path[1]].Triples == nil {
			usable := slices.DeleteFunc(slices.Sorted(maps.Keys(c.Targets)), func(name string) bool { return c.Targets[name].Triples == nil })
			return e.origin.Errorf("target %q has no triples%s", e.path[1], DidYouMean(e.path[1], usable))
		}
	}
	return nil
}
