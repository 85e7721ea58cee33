// Package manager is the pass manager. It turns a pipeline's text into a [Plan],
// and runs that on a module in as few trips to plugins as it can.
package manager

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/opt"
	"github.com/passhost/passhost/host/pipeline"
	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Plan is a pipeline whose names and options have been checked.
type Plan []Step

// A Step is one run of one pass.
type Step struct {
	// Pass is the zero Pass for "verify". The host verifies whatever a plugin
	// returns, so that step only makes the passes before it return.
	Pass     registry.Pass
	Options  wire.Options
	Required bool
	// LLVM is set, instead of Pass, for llvm<PIPELINE>.
	LLVM *opt.Step

	graphs *graphStep // set, instead of Pass, for dot-cfg
}

// onlyLooks reports whether the step is verify or dot-cfg, which suit any code and change none.
func (s Step) onlyLooks() bool { return s.Pass.Plugin == nil && s.LLVM == nil }

// String returns the step as a pipeline would give it, with every option that is set.
func (s Step) String() string {
	if s.graphs != nil {
		return s.graphs.String()
	} else if s.onlyLooks() {
		return "verify"
	} else if s.LLVM != nil {
		return "llvm<" + s.LLVM.Pipeline + ">"
	}
	name, first, _ := strings.Cut(strings.TrimSuffix(s.Pass.GetName(), ">"), "<")
	var params []string
	if first != "" {
		params = append(params, first)
	}
	for _, option := range sortedKeys(s.Options) {
		params = append(params, option+"="+s.Options[option])
	}
	if !s.Pass.Plugin.Bundled() { // another may have a pass of the same name
		name = s.Pass.Plugin.Name() + "." + name
	}
	text := pipeline.Step{Name: name, Params: strings.Join(params, ";")}.String()
	if s.Required && !s.Pass.GetRequired() {
		return "required(" + text + ")"
	}
	return text
}

// String returns a pipeline that makes the same plan, whatever options are configured.
func (p Plan) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = step.String()
	}
	return strings.Join(steps, ",")
}

// Start starts, in the background, the plugins that the plan needs.
func (p Plan) Start() {
	for _, step := range p {
		if step.Pass.Plugin != nil {
			step.Pass.Plugin.Start()
		}
	}
}

// NewPlan checks a pipeline. Options that it leaves out come from configured, which is by pass and then by option.
func NewPlan(text config.Setting, plugins *registry.Registry, llvm opt.Tool, configured map[string]map[string]config.Setting) (Plan, error) {
	p := planner{text: text.Value, origin: text.Origin, plugins: plugins.For(text.Origin), opt: llvm, configured: map[*pb.Pass]wire.Options{}}
	if err := p.configure(configured); err != nil {
		return nil, err
	}
	steps, err := pipeline.Parse(text.Value)
	if err == nil {
		err = p.add(steps, scope{})
	}
	if err != nil {
		return nil, text.Origin.Errorf("%v", err)
	}
	return p.plan, nil
}

type planner struct {
	text       string
	origin     config.Origin
	plugins    *registry.Registry
	opt        opt.Tool
	configured map[*pb.Pass]wire.Options
	plan       Plan
}

// A scope is what the adaptors around a step say.
type scope struct{ inFunction, required bool }

func (p *planner) configure(configured map[string]map[string]config.Setting) error {
	for _, name := range sortedKeys(configured) {
		for _, option := range sortedKeys(configured[name]) {
			setting := configured[name][option]
			pass, err := p.plugins.Lookup(name)
			if err == nil {
				if p.configured[pass.Pass] == nil {
					p.configured[pass.Pass] = wire.Options{}
				}
				err = withSuggestion(pass, p.configured[pass.Pass].Set(pass.Pass, option, setting.Value))
			}
			if err != nil {
				return setting.Origin.Errorf("%v", err)
			}
		}
	}
	return nil
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// withSuggestion adds the nearest name to an error about an unknown option.
func withSuggestion(pass registry.Pass, err error) error {
	unknown, ok := errors.AsType[*wire.UnknownOptionError](err)
	if !ok {
		return err
	}
	var names []string
	for _, option := range pass.GetOptions() {
		names = append(names, option.GetName())
	}
	return fmt.Errorf("%w%s", err, config.DidYouMean(unknown.Option, names))
}

func (p *planner) add(steps pipeline.Pipeline, outer scope) error {
	for _, step := range steps {
		var err error
		inner := outer
		if step.Children == nil {
			err = p.addPass(step, outer)
		} else {
			inner, err = outer.enter(step.Name)
		}
		if err != nil {
			return &pipeline.Error{Text: p.text, Column: step.Column, Message: err.Error()}
		}
		if err := p.add(step.Children, inner); err != nil {
			return err
		}
	}
	return nil
}

var adaptors = []string{"module", "cgscc", "function", "machine-function", "loop", "loop-mssa", "required"}

// enter returns the scope inside an adaptor.
func (s scope) enter(adaptor string) (scope, error) {
	switch adaptor {
	case "module", "cgscc":
		if s.inFunction {
			return s, fmt.Errorf("%s(...) cannot be inside function(...)", adaptor)
		}
	case "function", "machine-function", "loop", "loop-mssa":
		s.inFunction = true
	case "required":
		s.required = true
	default:
		return s, fmt.Errorf("unknown adaptor %q%s", adaptor, config.DidYouMean(adaptor, adaptors))
	}
	return s, nil
}

func (p *planner) addPass(step pipeline.Step, outer scope) error {
	if step.Name == "verify" && step.Params == "" {
		p.plan = append(p.plan, Step{})
		return nil
	}
	if step.Name == "dot-cfg" || step.Name == "dot-cfg-only" {
		return p.addGraphs(step)
	}
	if step.Name == "llvm" {
		return p.addLLVM(step, outer)
	}
	pass, params, err := p.lookup(step)
	if err != nil {
		return p.suggestLLVM(step, err)
	}
	if outer.inFunction && pass.GetKind() == pb.Pass_MODULE {
		return fmt.Errorf("%s is a module pass, so it cannot be inside function(...)", pass.GetName())
	}
	options := wire.Options{}
	maps.Copy(options, p.configured[pass.Pass])
	if err := options.Parse(pass.Pass, params); err != nil {
		return withSuggestion(pass, err)
	}
	p.plan = append(p.plan, Step{Pass: pass, Options: options, Required: outer.required || pass.GetRequired()})
	return nil
}

// lookup finds the pass of a step, and the text of its options. In a name such
// as print<loops>, the first parameter is a part of the name.
func (p *planner) lookup(step pipeline.Step) (pass registry.Pass, options string, err error) {
	pass, err = p.plugins.Lookup(step.Name)
	unknown, ok := errors.AsType[*registry.UnknownPassError](err)
	if !ok {
		return pass, step.Params, err
	}
	if step.Params != "" {
		first, rest, _ := strings.Cut(step.Params, ";")
		pass, err := p.plugins.Lookup(step.Name + "<" + first + ">")
		if err == nil || slices.ContainsFunc(unknown.Known, func(name string) bool { return strings.HasPrefix(name, step.Name+"<") }) {
			return pass, rest, err
		}
	}
	unknown.Known = append(unknown.Known, "verify", "dot-cfg", "dot-cfg-only")
	return pass, "", unknown
}
