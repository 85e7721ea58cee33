package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"text/tabwriter"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/config"
	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/remark"
)

// flags is the command line of any command: the flags that set configuration, and those the command adds.
type flags struct {
	*flag.FlagSet
	usage   string
	sources config.Sources
	host    host.Options
}

func newFlags(usage string) *flags {
	f := &flags{FlagSet: flag.NewFlagSet("passhost", flag.ContinueOnError), usage: usage, sources: config.Discover()}
	f.SetOutput(io.Discard)
	f.StringVar(&f.sources.ProjectFile, "config", f.sources.ProjectFile, "read `file` instead of the nearest passhost.yaml")
	f.setting("passes", "passes", "run this `pipeline` instead of the target's")
	f.setting("mtriple", "triple", "replace the module's target `triple`")
	f.setting("mcpu", "cpu", "the `processor` to tune for")
	f.setting("mattr", "features", "target `features`, such as +m,+v")
	f.setting("cost-model", "cost_model", "consult the cost model of this `name` instead of the target's")
	f.setting("cost-kind", "cost_kind", "the `kind` of cost to show: throughput, latency, code-size, size-latency or all")
	f.setting("opt", "opt", "the `program` that runs llvm<...> steps; by default, opt-22 or opt on PATH")
	f.setting("on-failure", "on_failure", "what a failing pass does to the run, as a `policy`: fail, or skip that function")
	f.setting("log-level", "log_level", "show logs from this `level` up: trace, debug, info, warn, error or off")
	f.setting("pass-remarks-output", "remarks_output", "write every remark to `file` as YAML")
	f.BoolFunc("verify-each", "verify after each pass, not only after each trip to a plugin", f.setter("verify-each", "verify_each"))
	f.addPluginFlags()
	return f
}

// setting defines a flag that sets a key of the configuration.
func (f *flags) setting(name, key, usage string) { f.Func(name, usage, f.setter(name, key)) }

func (f *flags) setter(name, key string) func(string) error {
	return func(value string) error {
		f.sources.Flags = append(f.sources.Flags, config.Flag{Name: "-" + name, Key: key, Value: value})
		return nil
	}
}

func (f *flags) addRemarkFlags(reporter *remark.Reporter) {
	f.pattern(&reporter.Passed, "pass-remarks", "show what the passes that match `regexp` did")
	f.pattern(&reporter.Missed, "pass-remarks-missed", "show what the passes that match `regexp` left alone, and why")
}

func (f *flags) pattern(into **regexp.Regexp, name, usage string) {
	f.Func(name, usage, func(value string) (err error) {
		*into, err = regexp.Compile(value)
		return err
	})
}

// parse takes flags before, between and after the other arguments, which it returns.
func (f *flags) parse(args []string) (operands []string, err error) {
	for len(args) > 0 {
		if err := f.Parse(args); err != nil {
			return nil, f.explain(err)
		}
		rest := f.Args()
		if taken := len(args) - len(rest); len(rest) == 0 || taken > 0 && args[taken-1] == "--" {
			return append(operands, rest...), nil
		}
		operands, args = append(operands, rest[0]), rest[1:]
	}
	return operands, nil
}

// parseAlone is parse for a command that takes flags only.
func (f *flags) parseAlone(args []string) error {
	operands, err := f.parse(args)
	if len(operands) > 0 {
		return fmt.Errorf("unexpected argument %q", operands[0])
	}
	return err
}

func (f *flags) explain(err error) error {
	if errors.Is(err, flag.ErrHelp) {
		return cmp.Or(f.printHelp(), err)
	}
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: ")
	if !unknown {
		return err
	}
	var known []string
	f.VisitAll(func(defined *flag.Flag) { known = append(known, "-"+defined.Name) })
	return fmt.Errorf("unknown flag %s%s", name, cmp.Or(config.DidYouMean(name, known), "; -help lists the flags"))
}

func (f *flags) printHelp() error {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\n\nFlags, with one dash or two:\n", f.usage)
	f.VisitAll(func(defined *flag.Flag) {
		value, usage := flag.UnquoteUsage(defined)
		if value != "" {
			value = "=" + strings.ToUpper(value)
		}
		fmt.Fprintf(w, "  -%s%s\t%s\n", defined.Name, value, usage)
	})
	return w.Flush()
}

// newHost returns a host for the configuration that the flags select.
func (f *flags) newHost(ctx context.Context, reporter *remark.Reporter) (*host.Host, *config.Config, error) {
	options, err := f.hostOptions(reporter)
	if err != nil {
		return nil, nil, err
	}
	h, err := host.New(ctx, options)
	if err != nil {
		return nil, nil, err
	}
	return h, h.Config(), nil
}

func (f *flags) hostOptions(reporter *remark.Reporter) (host.Options, error) {
	cfg, err := config.Load(f.sources)
	if err != nil {
		return host.Options{}, err
	}
	options := f.host
	options.Config, options.Bundled, options.Reporter = cfg, bundled, reporter
	options.Logger = hclog.New(&hclog.LoggerOptions{Name: "passhost", Level: hclog.LevelFromString(cfg.LogLevel), Output: os.Stderr})
	return options, nil
}
