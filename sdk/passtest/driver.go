package passtest

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

var (
	optionsLine = regexp.MustCompile(`(?m)^; options:(.*)`)
	fileLines   = regexp.MustCompile(`\A(; ModuleID.*\n)?(source_filename.*\n)?\n*`)
)

// A driver stands in for the host.
type driver struct {
	module *ir.Module
	mirror *wire.Mirror
	result Result
}

func apply(t testing.TB, name string, source []byte, passes sdk.Passes) Result {
	t.Helper()
	module, err := asm.Parse(name, source, asm.Options{})
	if err != nil {
		t.Fatal(err)
	}
	hostEnd, pluginEnd, end := wire.Pipe()
	defer end()
	log := hclog.New(&hclog.LoggerOptions{Level: hclog.Trace, Output: t.Output(), DisableTime: true})
	go func() {
		defer end()
		if err := (sdk.Plugin{Name: "test", Passes: passes}).Service().Serve(pluginEnd, log); err != nil {
			t.Error(err)
		}
	}()
	client, err := wire.Connect(hostEnd)
	if err != nil {
		t.Fatal(err)
	}

	d := driver{module: module, mirror: client.Open(module), result: Result{Counters: map[string]int{}}}
	for i, pass := range client.Manifest.GetPasses() {
		options := wire.Options{}
		if line := optionsLine.FindSubmatch(source); line != nil && i == 0 {
			if err := options.Parse(pass, string(line[1])); err != nil {
				t.Fatal(err)
			}
		}
		step := &pb.Step{Pass: pass.GetName(), Options: options, Required: pass.GetRequired(), WantPassed: true, WantMissed: true}
		if err := d.run(pass, step); err != nil {
			t.Fatalf("%s: %v", pass.GetName(), err)
		}
	}
	d.result.IR = fileLines.ReplaceAllString(module.String(), "")
	return d.result
}

func (d *driver) run(pass *pb.Pass, step *pb.Step) error {
	if pass.GetKind() == pb.Pass_MODULE {
		result, counters, err := d.mirror.RunModule(&pb.RunModule{Step: step})
		d.count(counters)
		return errors.Join(err, d.take(result))
	}
	functions := slices.DeleteFunc(slices.Collect(d.module.Definitions()), func(g *ir.Global) bool { return !wire.HasWork(pass, g) })
	results, counters, err := d.mirror.RunFunctions(&pb.RunFunctions{Steps: []*pb.Step{step}}, functions)
	d.count(counters)
	for i, result := range results {
		if err := d.take(result); err != nil {
			return fmt.Errorf("@%s: %w", functions[i].Name(), err)
		}
		if result.Store != nil {
			result.Store()
		}
	}
	if d.module.ListDeclarations() {
		d.mirror.GlobalsChanged()
	}
	return err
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
