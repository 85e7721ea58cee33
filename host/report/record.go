// Package report makes the page of -report: the pipeline, what each pass did to
// each function, and the remarks, in one file that needs no network.
//
// The page holds its data compressed, in pieces that it opens as they are looked at, so
// a large module loads as quickly as a small one. No text from the input or
// from a plugin is ever part of its markup: the page's script adds that as text nodes.
package report

import (
	"strings"
	"sync"

	"github.com/passhost/passhost/host"
	"github.com/passhost/passhost/host/flowgraph"
	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/observe"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/tti"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Report is an observer that records any number of runs, and then writes them as a page.
type Report struct {
	// Functions are those whose changes it keeps.
	Functions observe.Filter
	// Host, if it is set before the runs start, is asked for the costs of functions.
	Host *host.Host

	mu      sync.Mutex
	modules []*module
}

// A module is the record of one run. Its exported fields, and those of its parts, are the data of the page.
type module struct {
	Name      string      `json:"name"`
	Triple    string      `json:"triple"`
	Defined   int         `json:"defined"` // functions, at the start
	CostKind  string      `json:"costKind"`
	Passes    []*pass     `json:"passes"`
	Functions []*function `json:"functions"`
	Remarks   []note      `json:"remarks"`
}

// A pass is one step of the pipeline.
type pass struct {
	Name   string `json:"name"`
	Step   string `json:"step"` // with its options
	Plugin string `json:"plugin"`
	// The times are in seconds.
	Time     float64          `json:"time"`
	Boundary float64          `json:"boundary"`
	Verify   float64          `json:"verify"`
	Counters map[string]int64 `json:"counters"`
	Failure  string           `json:"failure,omitempty"`
}

// A function is one that some pass changed, or the globals that are not definitions.
type function struct {
	Name      string    `json:"name"`
	IsGlobals bool      `json:"isGlobals,omitempty"`
	Changes   []*change `json:"changes"`
	// Where its details are: a piece, and an index in that.
	Piece int `json:"piece"`
	Index int `json:"index"`
}

// A change is what one pass did to one function.
type change struct {
	Pass   int     `json:"pass"`
	Before version `json:"before"`
	After  version `json:"after"`
}

// A version is a function at one time. The zero version is one that does not exist.
type version struct {
	Size int       `json:"size"` // in instructions
	Cost *tti.Cost `json:"cost,omitempty"`

	text  string
	graph *flowgraph.Graph
}

type note struct {
	Pass     int    `json:"pass"`
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	Function string `json:"function"`
	Location string `json:"location"`
	Text     string `json:"text"`
}

// globalsName is the name of the stand-in for all that is not a definition. No function's label is empty.
const globalsName = ""

// Observe implements [manager.Observer].
func (r *Report) Observe(_ manager.Plan, code manager.View, reporter *remark.Reporter) manager.Watch {
	functions := code.Definitions()
	m := &module{Name: terminal.Safe(code.Name), Triple: terminal.Safe(code.Triple()), Defined: len(functions)}
	r.mu.Lock()
	r.modules = append(r.modules, m)
	r.mu.Unlock()

	rec := &recorder{module: m, filter: r.Functions, byName: map[string]*function{}}
	if r.Host != nil && code.Module != nil {
		rec.costs = newCostBook(r.Host, reporter)
		rec.costs.update(code, r.Functions.Current(functions))
		m.CostKind = rec.costs.kind.String()
	}
	return manager.Watch{Needs: manager.EachStep | manager.Times | manager.Remarks, Before: rec.before, After: rec.after}
}

// A recorder fills in a module as its run goes on.
type recorder struct {
	*module
	filter observe.Filter
	costs  *costBook
	byName map[string]*function

	// What the current step was given. A function pass leaves old versions readable; after any other, it is too late.
	given []manager.Version
	whole []namedVersion
}

type namedVersion struct {
	name string
	version
}

func (r *recorder) before(stage *manager.Stage) {
	if stage.Steps[0].OnFunctions() {
		r.given = r.filter.Current(stage.Functions)
	} else {
		r.whole = r.snapshot(stage.View)
	}
}

func (r *recorder) after(stage *manager.Stage) {
	r.Passes = append(r.Passes, passOf(stage))
	for _, n := range stage.Notes {
		r.Remarks = append(r.Remarks, noteOf(len(r.Passes)-1, n))
	}
	if stage.Steps[0].OnFunctions() {
		r.compareFunctions(stage.View)
	} else {
		r.costs.update(stage.View, r.filter.Current(stage.Definitions()))
		r.compareWhole(r.whole, r.snapshot(stage.View))
	}
	r.given, r.whole = nil, nil
}

func (r *recorder) compareFunctions(code manager.View) {
	var printer observe.Printer
	var changed []manager.Version
	var changes []*change
	for _, old := range r.given {
		if before, after, differ := printer.Change(old); differ {
			now := old.Current()
			changed = append(changed, now)
			changes = append(changes, r.add(printer.Label(old.Function), r.versionOf(old, before), r.versionOf(now, after)))
		}
	}
	r.costs.update(code, changed)
	for i, c := range changes {
		c.After.Cost = r.costs.of(changed[i])
	}
}

func (r *recorder) versionOf(v manager.Version, text string) version {
	graph := v.Graph(false)
	return version{Size: graph.Size(), Cost: r.costs.of(v), text: text, graph: graph}
}

func (r *recorder) snapshot(code manager.View) (versions []namedVersion) {
	var printer observe.Printer
	if len(r.filter) == 0 {
		versions = append(versions, namedVersion{globalsName, version{text: printer.Globals(code.Module)}})
	}
	for _, v := range r.filter.Current(code.Definitions()) {
		versions = append(versions, namedVersion{printer.Label(v.Function), r.versionOf(v, printer.Print(v))})
	}
	return versions
}

// compareWhole pairs functions by name, so one that is renamed is deleted and made anew.
func (r *recorder) compareWhole(before, after []namedVersion) {
	unseen := map[string]version{}
	for _, old := range before {
		unseen[old.name] = old.version
	}
	for _, now := range after {
		if old := unseen[now.name]; old.text != now.text {
			r.add(now.name, old, now.version)
		}
		delete(unseen, now.name)
	}
	for _, old := range before {
		if _, deleted := unseen[old.name]; deleted {
			r.add(old.name, old.version, version{})
		}
	}
}

func (r *recorder) add(name string, before, after version) *change {
	f := r.byName[name]
	if f == nil {
		f = &function{Name: terminal.Safe(name)}
		if name == globalsName {
			f = &function{Name: "Globals and declarations", IsGlobals: true}
		}
		r.byName[name], r.Functions = f, append(r.Functions, f)
	}
	c := &change{len(r.Passes) - 1, before, after}
	f.Changes = append(f.Changes, c)
	return c
}

func passOf(stage *manager.Stage) *pass {
	step := stage.Steps[0]
	var times observe.Breakdown
	times.Add(stage)
	p := &pass{
		Name: terminal.Safe(step.Name()), Step: terminal.Safe(step.String()), Plugin: "opt", Counters: map[string]int64{},
		Time: times.Passes[step.Name()].Seconds(), Boundary: times.Boundary().Seconds(), Verify: times.Verifying.Seconds(),
	}
	if step.Pass.Plugin != nil {
		p.Plugin = terminal.Safe(step.Pass.Plugin.Name())
	}
	if stage.Err != nil {
		p.Failure = terminal.Safe(stage.Err.Error())
	}
	for _, trip := range stage.Trips {
		for _, counter := range trip.Counters {
			p.Counters[terminal.Safe(counter.GetName())] += counter.GetValue()
		}
	}
	return p
}

func noteOf(pass int, n *pb.Note) note {
	return note{
		Pass:     pass,
		Kind:     strings.ToLower(n.GetKind().String()),
		Name:     terminal.Safe(n.GetName()),
		Function: terminal.Safe(string(n.GetFunction())),
		Location: terminal.Safe(remark.Location(n, "")),
		Text:     terminal.Safe(strings.TrimRight(string(n.GetText()), "\n")),
	}
}
