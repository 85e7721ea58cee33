package config

import (
	"errors"
	"reflect"
	"strings"

	"github.com/knadh/koanf/maps"
)

// maxEntries bounds what YAML's aliases can multiply a small file into.
const maxEntries = 20_000

// entry is one value that a source gave to one key.
type entry struct {
	path   []string
	value  any // of the key's type in Config
	origin Origin
}

func (e entry) id() string { return strings.Join(e.path, delimiter) }

// settings collects entries, weakest layer first. They are checked against the
// schema as they come, while their place in the source is still known.
type settings struct {
	entries     []entry
	visited     int // YAML nodes
	userPlugins string
}

func (s *settings) add(k key, value any, origin Origin) error {
	if k.path[0] == "version" && value != Version {
		return origin.Errorf("this passhost reads version %d of the configuration format, not version %v", Version, value)
	}
	s.entries = append(s.entries, entry{path: k.path, value: value, origin: origin})
	return nil
}

// addText sets a key from a variable or a flag.
func (s *settings) addText(path []string, text string, origin Origin) error {
	k := rootKey()
	for _, name := range path {
		if origin.Layer == Environment && k.typ.Kind() == reflect.Map {
			name = strings.ReplaceAll(name, "_", "-") // A variable's name cannot hold a dash.
		}
		var err error
		if k, err = k.child(name, origin); err != nil {
			return err
		}
	}
	value, err := k.parse(text, origin)
	if err != nil {
		return err
	}
	return s.add(k, value, origin)
}

// inForce returns the last entry of each key, in the order in which the keys first came.
func (s *settings) inForce() []entry {
	var result []entry
	index := make(map[string]int, len(s.entries))
	for _, e := range s.entries {
		if i, ok := index[e.id()]; ok {
			result[i] = e
		} else {
			index[e.id()] = len(result)
			result = append(result, e)
		}
	}
	return result
}

// layers returns a provider for each layer that set something, weakest first.
func (s *settings) layers() []provider {
	var layers []provider
	var current Layer
	for _, e := range s.entries {
		if e.origin.Layer != current {
			current = e.origin.Layer
			layers = append(layers, provider{})
		}
		layers[len(layers)-1][e.id()] = e.value
	}
	return layers
}

// provider is a koanf.Provider of one layer's values, by delimited key.
type provider map[string]any

func (p provider) Read() (map[string]any, error) { return maps.Unflatten(p, delimiter), nil }
func (provider) ReadBytes() ([]byte, error)      { return nil, errors.ErrUnsupported }
