package config

import (
	_ "embed"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/knadh/koanf/v2"
)

//go:embed defaults.yaml
var defaults []byte

const (
	projectFileName = "passhost.yaml"
	variablePrefix  = "PASSHOST_"
	maxFileSize     = 1 << 20
)

// Sources says where to read configuration. The zero value gives the defaults.
type Sources struct {
	UserFile    string   // may be empty
	ProjectFile string   // may be empty
	UserPlugins string   // the folder that is always searched for plugins; may be empty
	Environment []string // KEY=value
	Flags       []Flag
}

// Flag is a command-line flag that sets a key.
type Flag struct {
	Name  string // as the user types it, such as "-log-level"
	Key   string // such as "log_level"
	Value string
}

// Discover returns this process's sources: the user's file, the nearest
// passhost.yaml, and the environment. The caller adds flags, and replaces
// ProjectFile if -config is given.
func Discover() Sources {
	sources := Sources{ProjectFile: findProjectFile(), Environment: os.Environ()}
	if dir, err := os.UserConfigDir(); err == nil {
		sources.UserPlugins = filepath.Join(dir, "passhost", "plugins")
		if path := filepath.Join(dir, "passhost", "config.yaml"); isFile(path) {
			sources.UserFile = path
		}
	}
	return sources
}

// findProjectFile looks in the working folder and its parents, as far as the top of the repository.
func findProjectFile() string {
	if isFile(projectFileName) {
		return projectFileName
	}
	dir, err := os.Getwd()
	if err != nil {
		return ""
	}
	for {
		parent := filepath.Dir(dir)
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil || parent == dir {
			return ""
		}
		dir = parent
		if path := filepath.Join(dir, projectFileName); isFile(path) {
			return path
		}
	}
}

// isFile is false for a link to a device or a pipe, whose reading might never end.
func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Load reads and merges the sources. A fault in one of them is an [*Error].
func Load(sources Sources) (*Config, error) {
	s := settings{userPlugins: sources.UserPlugins}
	if err := s.addYAML(defaults, Origin{Layer: Defaults, Name: "default"}); err != nil {
		return nil, err
	}
	for _, file := range []Origin{{Layer: UserFile, Name: sources.UserFile}, {Layer: ProjectFile, Name: sources.ProjectFile}} {
		if err := s.addFile(file); err != nil {
			return nil, err
		}
	}
	for _, variable := range sources.Environment {
		if err := s.addVariable(variable); err != nil {
			return nil, err
		}
	}
	for _, flag := range sources.Flags {
		if err := s.addText(strings.Split(flag.Key, delimiter), flag.Value, Origin{Layer: Flags, Name: flag.Name}); err != nil {
			return nil, err
		}
	}
	return s.decode()
}

func (s *settings) addFile(origin Origin) error {
	if origin.Name == "" {
		return nil
	}
	text, err := readAtMost(origin.Name, maxFileSize+1)
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	if err != nil {
		return origin.Errorf("cannot read the configuration: %v", err)
	}
	if len(text) > maxFileSize {
		return origin.Errorf("a configuration file may hold at most %d bytes", maxFileSize)
	}
	return s.addYAML(text, origin)
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// addVariable reads PASSHOST_TARGETS__RISCV__PIPELINE as the key targets, riscv, pipeline.
func (s *settings) addVariable(variable string) error {
	name, value, _ := strings.Cut(variable, "=")
	key, ok := strings.CutPrefix(name, variablePrefix)
	if !ok {
		return nil
	}
	return s.addText(strings.Split(strings.ToLower(key), "__"), value, Origin{Layer: Environment, Name: name})
}

// decode merges the layers and fills in a Config.
func (s *settings) decode() (*Config, error) {
	k := koanf.New(delimiter)
	for _, layer := range s.layers() {
		if err := k.Load(layer, nil); err != nil {
			return nil, err
		}
	}
	c := &Config{entries: s.inForce(), all: s.entries, userPlugins: s.userPlugins}
	strict := koanf.UnmarshalConf{DecoderConfig: &mapstructure.DecoderConfig{ErrorUnused: true, Result: c}}
	if err := k.UnmarshalWithConf("", c, strict); err != nil {
		return nil, err
	}
	c.Triple = normalizeTriple(c.Triple)
	for _, e := range slices.Backward(c.entries) {
		switch e.path[0] {
		case "targets":
			c.completeTarget(e)
		case "opt":
			if filepath.Base(c.Opt.Value) != c.Opt.Value && c.Opt.Value != "" {
				c.Opt.Value = e.origin.resolve(c.Opt.Value)
			}
		case "plugins":
			if err := c.completePlugin(e); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}
