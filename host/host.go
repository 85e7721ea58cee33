// Package host is passhost as a library: it reads a module, runs the pipeline that
// the configuration chooses for it in plugin processes, and leaves the module
// ready to write. The passhost command is a thin layer over it.
package host

import (
	"cmp"
	"context"
	"sync"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/opt"
	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// Options configure a [Host]. Each may be left out.
type Options struct {
	// Config is by default the built-in configuration.
	Config *config.Config
	// Passes, if not empty, is the pipeline for every target, whatever the configuration says.
	Passes string
	// Bundled lists the plugins that are linked into this program; see [ServeBundled].
	Bundled []sdk.Plugin
	// Load lists the programs of plugins to load besides those of the configuration.
	Load []string
	// CacheDir keeps what configured plugins offer, so that only those that a run needs are started.
	CacheDir string
	// Reporter receives warnings, remarks and counters.
	Reporter *remark.Reporter
	// Observers watch each run of a pipeline.
	Observers []manager.Observer
	// Logger receives the logs of the host and its plugins.
	Logger hclog.Logger
	// ExpectOptNone leaves out the warning that a pass did nothing because functions are optnone.
	ExpectOptNone bool
}

// A Host runs pipelines. It starts each plugin once, for any number of modules, and is safe for concurrent use.
type Host struct {
	config   *config.Config
	plugins  *registry.Registry
	reporter *remark.Reporter
	log      hclog.Logger
	opt      opt.Tool
	plans    *planCache
	costs    *wire.CostCache

	observers     []manager.Observer
	expectOptNone bool
}

// A planCache holds the pipelines that have been checked.
type planCache struct {
	sync.Mutex
	byKey map[planKey]manager.Plan
}

// A planKey says what a pipeline is for.
type planKey struct {
	target  *config.Target
	machine bool
}

// New returns a host, which must be closed. Its plugins are killed when ctx is done.
func New(ctx context.Context, options Options) (*Host, error) {
	h, err := newHost(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := h.loadPlugins(options, false); err != nil {
		h.Close()
		return nil, err
	}
	h.opt = opt.New(ctx, h.config)
	return h, nil
}

func newHost(ctx context.Context, options Options) (_ *Host, err error) {
	h := &Host{
		config:   options.Config,
		plugins:  registry.New(ctx),
		reporter: cmp.Or(options.Reporter, new(remark.Reporter)),
		log:      cmp.Or(options.Logger, hclog.NewNullLogger()),
		plans:    &planCache{byKey: map[planKey]manager.Plan{}},
		costs:    new(wire.CostCache),

		observers:     options.Observers,
		expectOptNone: options.ExpectOptNone,
	}
	if h.config == nil {
		if h.config, err = config.Load(config.Sources{}); err != nil {
			return nil, err
		}
	}
	if options.Passes != "" {
		own := *h.config
		own.Passes = config.Setting{Value: options.Passes, Origin: config.Origin{Layer: config.Flags, Name: "Options.Passes"}}
		h.config = &own
	}
	return h, nil
}

// Config returns the configuration, with the targets that plugins bring.
func (h *Host) Config() *config.Config { return h.config }

// WithReporter returns a view of h, with the same plugins, whose runs report to another reporter.
func (h *Host) WithReporter(reporter *remark.Reporter) *Host {
	view := *h
	view.reporter = reporter
	return &view
}

// Close stops the plugins.
func (h *Host) Close() { h.plugins.Close() }

// Plugins returns the plugins and their passes.
func (h *Host) Plugins() *registry.Registry { return h.plugins }

// Prepare checks a pipeline that is the same for every target, if one is
// configured, and starts its plugins. It lets a program fail before it reads any input.
func (h *Host) Prepare() error {
	if !h.config.Passes.IsSet() {
		return nil
	}
	plan, err := manager.NewPlan(h.config.Passes, h.plugins, h.opt, nil)
	plan.Start()
	return err
}

// PrepareFor is Prepare for the IR of one triple. It reports whether the pipeline has any step.
func (h *Host) PrepareFor(triple string) (hasSteps bool, err error) {
	plan, err := h.plan(triple, false)
	return len(plan) > 0, err
}

// plan returns the pipeline for IR or machine IR of a triple, with its plugins started.
func (h *Host) plan(triple string, machine bool) (manager.Plan, error) {
	target, err := h.config.Target(triple)
	if err != nil {
		return nil, err
	}
	h.plans.Lock()
	defer h.plans.Unlock()
	key := planKey{target, machine}
	if plan, ok := h.plans.byKey[key]; ok {
		return plan, nil
	}
	text := target.Pipeline
	if machine {
		text = target.MachinePipeline
	}
	if h.config.Passes.IsSet() {
		text = h.config.Passes
	}
	plan, err := manager.NewPlan(text, h.plugins, h.opt, h.passOptions(target))
	if err != nil {
		return nil, err
	}
	if model, err := h.costModelFor(target, plan); err != nil {
		return nil, err
	} else if plan.UsesCosts() {
		model.Plugin.Start()
	}
	h.log.Debug("chose a pipeline", "triple", triple, "target", target.Name, "pipeline", text.Value)
	plan.Start()
	h.plans.byKey[key] = plan
	return plan, nil
}

// Run runs the pipeline for m's triple on m, which must be valid, and returns the result.
// Passes change m in place, but an llvm<PIPELINE> step makes a new module, so only the result is of use afterwards.
func (h *Host) Run(m *ir.Module) (*ir.Module, error) {
	code := manager.IR(m)
	if err := h.run(code, m.Triple, false); err != nil {
		return nil, err
	}
	return code.Module(), nil
}

func (h *Host) run(code manager.Code, triple string, machine bool) error {
	plan, err := h.plan(triple, machine)
	if err != nil {
		return err
	}
	target := &pb.Target{Cpu: h.config.CPU, Features: h.config.Features}
	var model registry.CostModel
	if plan.UsesCosts() {
		if model, err = h.CostModel(triple); err != nil {
			return err
		}
		target.CostModel = model.QualifiedName()
	}
	return plan.Run(code, manager.Options{
		Target:        target,
		CostModel:     model,
		Reporter:      h.reporter,
		Observers:     h.observers,
		VerifyEach:    h.config.VerifyEach,
		SkipFailures:  h.config.OnFailure == "skip",
		ExpectOptNone: h.expectOptNone,
	})
}
