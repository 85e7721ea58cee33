// Package config decides what passhost does for each target. It merges, from
// weakest to strongest, the built-in defaults, the user's file, the project's
// file, PASSHOST_* variables and flags, and remembers where each value came
// from.
//
// The struct tags of [Config] are the schema. A project's file may come from a
// stranger's repository, so every key says who may set it: `from:"anywhere"`,
// or `from:"user"` for a key that names a file to write or a program to run,
// or that lifts a restriction.
package config

import (
	"fmt"
	"time"
)

// Version is the version of the file format that this package reads.
const Version = 1

// Config is the merged configuration.
type Config struct {
	Version int `koanf:"version" from:"anywhere"`

	// Passes, if set, replaces the pipeline of whichever target is chosen.
	Passes Setting `koanf:"passes" from:"anywhere"`
	// Triple, if not empty, replaces the module's own.
	Triple string `koanf:"triple" from:"anywhere"`
	// CPU and Features are opt's -mcpu and -mattr.
	CPU      string `koanf:"cpu" from:"anywhere"`
	Features string `koanf:"features" from:"anywhere"`
	// CostModel, if set, replaces the cost model of whichever target is chosen.
	CostModel Setting `koanf:"cost_model" from:"anywhere"`
	// CostKind is opt's -cost-kind: the costs that are shown to the user.
	CostKind Setting `koanf:"cost_kind" from:"anywhere" oneof:"throughput latency code-size size-latency all"`

	VerifyEach bool `koanf:"verify_each" from:"anywhere"`
	// OnFailure says whether a pass that fails on a function fails the run, or leaves the function as it was.
	OnFailure string `koanf:"on_failure" from:"anywhere" oneof:"fail skip"`
	LogLevel  string `koanf:"log_level" from:"anywhere" oneof:"trace debug info warn error off"`
	// RemarksOutput is the file that receives remarks in LLVM's YAML.
	RemarksOutput string `koanf:"remarks_output" from:"user"`
	// Opt is the program that runs llvm<PIPELINE> steps: a path, or a name to look for on PATH.
	Opt Setting `koanf:"opt" from:"user"`

	Targets map[string]*Target `koanf:"targets" from:"anywhere"`

	// PluginFolders hold programs named passhost-plugin-NAME; see [Config.Folders].
	PluginFolders []string           `koanf:"plugin_folders" from:"anywhere"`
	Plugins       map[string]*Plugin `koanf:"plugins" from:"anywhere"`
	// Unbundle lists the bundled plugins to leave out.
	Unbundle []string `koanf:"unbundle" from:"user"`
	// Sandbox says whether third-party plugins are confined.
	Sandbox Setting `koanf:"sandbox" from:"user" oneof:"on off"`
	// The limits of a third-party plugin, with sizes in MiB. Zero means none.
	PluginTimeout time.Duration `koanf:"plugin_timeout" from:"user"`
	PluginMemory  int           `koanf:"plugin_memory" from:"user"`
	PluginOutput  int           `koanf:"plugin_output" from:"user"`

	entries     []entry // the values in force, in the order first set
	all         []entry // those that were overridden too, weakest first
	userPlugins string  // see Sources
}

// Target says what to do with the modules of some triples.
type Target struct {
	Name string `koanf:"-"`

	// Triples are patterns in which * stands for any text.
	Triples         []string `koanf:"triples" from:"anywhere"`
	Pipeline        Setting  `koanf:"pipeline" from:"anywhere"`
	MachinePipeline Setting  `koanf:"machine_pipeline" from:"anywhere"`
	CostModel       Setting  `koanf:"cost_model" from:"anywhere"`
	// DataLayouts maps triple patterns to the layout of a module that states none.
	DataLayouts map[string]Setting `koanf:"data_layouts" from:"anywhere"`
	// Options maps a pass and the name of one of its options to a value.
	Options map[string]map[string]Setting `koanf:"options" from:"anywhere"`

	layer Layer // the one that set Triples
}

// Setting is text that only the host can check, so it keeps its origin: to
// locate an error in it, and to decide how far to trust it.
type Setting struct {
	Value  string
	Origin Origin
}

// IsSet reports whether any layer gave the setting a value, even an empty one.
func (s Setting) IsSet() bool { return s.Origin.Layer != 0 }

// Layer is a source of configuration. A greater one overrides a lesser.
type Layer uint8

// The layers.
const (
	Defaults Layer = iota + 1
	Plugins        // the targets that plugins bring
	UserFile
	ProjectFile
	Environment
	Flags
)

// Origin is where a value was set.
type Origin struct {
	Layer        Layer
	Name         string // of the file, variable or flag
	Line, Column int    // in a file, from 1; 0 if unknown
}

// Trusted reports whether the value comes from the user, as opposed to a project's file or a plugin.
func (o Origin) Trusted() bool { return o.Layer != ProjectFile && o.Layer != Plugins }

func (o Origin) String() string {
	switch {
	case o.Layer == Defaults || o.Line == 0:
		return o.Name
	case o.Column == 0:
		return fmt.Sprintf("%s:%d", o.Name, o.Line)
	}
	return fmt.Sprintf("%s:%d:%d", o.Name, o.Line, o.Column)
}

// Errorf returns an [*Error] about the value set at o.
func (o Origin) Errorf(format string, args ...any) error {
	return &Error{Origin: o, Message: fmt.Sprintf(format, args...)}
}

// Error is a fault in the configuration.
type Error struct {
	Origin  Origin
	Message string
}

// Error formats e as a compiler's diagnostic.
func (e *Error) Error() string { return fmt.Sprintf("%v: error: %s", e.Origin, e.Message) }
