package passtest

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/mirfile"
	"github.com/passhost/passhost/sdk/wire/pb"
)

var (
	optionsLine = regexp.MustCompile(`(?m)^[;#] options:(.*)`)
	fileLines   = regexp.MustCompile(`\A(; ModuleID.*\n)?(source_filename.*\n)?\n*`)
)

// A driver stands in for the host.
type driver struct {
	client  *wire.Client
	module  *ir.Module
	mirror  *wire.Mirror
	machine *mirfile.File // set for machine passes
	result  Result
}

func (r Runner) apply(t testing.TB, name string, source []byte, passes sdk.Passes) Result {
	t.Helper()
	result, err := r.run(t.Output(), name, source, passes)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func (r Runner) run(logTo io.Writer, name string, source []byte, passes sdk.Passes) (Result, error) {
	hostEnd, pluginEnd, end := wire.Pipe()
	defer end()
	log := hclog.New(&hclog.LoggerOptions{Level: hclog.Trace, Output: logTo, DisableTime: true})
	plugin := sdk.Plugin{Name: "test", Passes: passes, CostModels: []sdk.CostModel{r.costModel}}
	go func() {
		defer end()
		if err := plugin.Service().ServeStrictly(pluginEnd, log); err != nil {
			log.Error("the session failed", "error", err)
		}
	}()
	client, err := wire.Connect(hostEnd)
	if err != nil {
		return Result{}, err
	}

	d := driver{client: client, result: Result{Counters: map[string]int{}}}
	if isMachine(passes) {
		d.machine, err = mirfile.Read(name, source, asm.Options{})
	} else if d.module, err = asm.Parse(name, source, asm.Options{}); err == nil {
		d.mirror = client.Open(d.module, func(ask *pb.AskCosts) (*pb.Costs, error) { return client.AskCosts(r.costModel.Name, ask) })
	}
	if err != nil {
		return Result{}, err
	}
	for i, pass := range client.Manifest.GetPasses() {
		options := wire.Options{}
		if line := optionsLine.FindSubmatch(source); line != nil && i == 0 {
			if err := options.Parse(pass, string(line[1])); err != nil {
				return Result{}, err
			}
		}
		step := &pb.Step{Pass: pass.GetName(), Options: options, Required: pass.GetRequired(), WantPassed: true, WantMissed: true}
		if err := d.run(pass, step); err != nil {
			return Result{}, fmt.Errorf("%s: %w", pass.GetName(), err)
		}
	}
	if d.machine != nil {
		d.result.IR = d.machine.String()
	} else {
		d.result.IR = fileLines.ReplaceAllString(d.module.String(), "")
	}
	return d.result, nil
}

func isMachine(passes sdk.Passes) bool {
	return slices.ContainsFunc(passes, func(pass sdk.AnyPass) bool {
		_, machine := pass.(*sdk.MachinePass)
		return machine
	})
}

func (d *driver) run(pass *pb.Pass, step *pb.Step) error {
	if pass.GetKind() == pb.Pass_MODULE {
		result, tally, err := d.mirror.RunModule(&pb.RunModule{Step: step})
		d.count(tally.Counters)
		return errors.Join(err, d.take(result))
	}
	request := &pb.RunFunctions{Steps: []*pb.Step{step}}
	if d.machine != nil {
		results, tally, err := d.client.RunMachine(request, d.machine, d.machine.Functions)
		d.count(tally.Counters)
		return errors.Join(err, d.store(results, func(i int) string { return d.machine.Functions[i].Name }))
	}
	functions := slices.DeleteFunc(slices.Collect(d.module.Definitions()), func(g *ir.Global) bool { return !wire.HasWork(pass, g) })
	results, tally, err := d.mirror.RunFunctions(request, functions)
	d.count(tally.Counters)
	err = errors.Join(err, d.store(results, func(i int) string { return functions[i].Name() }))
	if d.module.ListDeclarations() {
		d.mirror.GlobalsChanged()
	}
	return err
}

// store takes the result of each function, up to the first that failed.
func (d *driver) store(results []wire.Result, name func(i int) string) error {
	for i, result := range results {
		if err := d.take(result); err != nil {
			return fmt.Errorf("@%s: %w", name(i), err)
		}
		if result.Store != nil {
			result.Store()
		}
	}
	return nil
}

func (d *driver) count(counters []*pb.Counter) {
	for _, counter := range counters {
		d.result.Counters[counter.GetName()] += int(counter.GetValue())
	}
}

// take keeps the notes of a result, and returns its error.
func (d *driver) take(result wire.Result) error {
	for _, note := range result.Notes {
		if note.GetKind() == pb.Note_OUTPUT {
			d.result.Output += string(note.GetText())
		} else {
			d.result.Notes = append(d.result.Notes, describe(note))
		}
	}
	if failure, ok := errors.AsType[*wire.PassError](result.Err); ok && failure.Stack != "" {
		return fmt.Errorf("%w\n%s", failure, failure.Stack)
	}
	return result.Err
}

func describe(note *pb.Note) string {
	line := strings.ToLower(note.GetKind().String())
	if len(note.GetFunction()) > 0 {
		line += " @" + string(note.GetFunction())
	}
	if note.GetLine() != 0 {
		line += fmt.Sprintf(" at %s:%d:%d", note.GetFile(), note.GetLine(), note.GetColumn())
	}
	if note.GetName() != "" {
		line += ": " + note.GetName()
	}
	return line + ": " + string(note.GetText())
}
