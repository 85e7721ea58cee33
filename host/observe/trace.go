package observe

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/remark"
	"github.com/passhost/passhost/sdk/wire"
)

// A Trace records what each process did and when, for Chrome's trace viewer or Perfetto.
type Trace struct {
	start time.Time

	mu        sync.Mutex
	processes []*process // the host first
	plugins   map[*wire.Client]*process
}

type process struct {
	name   string
	groups map[string][]span // by the name of their rows
}

// A span is a stretch of work. Those inside it follow each other.
type span struct {
	name, detail string
	start, end   time.Time
	inside       []span
}

// The groups of rows, in the order that they are shown.
const (
	pipelineRows = "pipeline"
	tripRows     = "trips"
	workerRows   = "worker"
)

// NewTrace returns a trace that starts now.
func NewTrace() *Trace {
	t := &Trace{start: time.Now(), plugins: map[*wire.Client]*process{}}
	t.addProcess("passhost")
	return t
}

func (t *Trace) addProcess(name string) *process {
	p := &process{name, map[string][]span{}}
	t.processes = append(t.processes, p)
	return p
}

func (p *process) add(group string, s span) { p.groups[group] = append(p.groups[group], s) }

// Observe implements [manager.Observer].
func (t *Trace) Observe(manager.Plan, manager.View, *remark.Reporter) manager.Watch {
	return manager.Watch{Needs: manager.Times, After: t.addStage}
}

// Phase implements [manager.PhaseObserver].
func (t *Trace) Phase(phase manager.Phase) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.processes[0].add(pipelineRows, span{name: phase.Name, detail: phase.File, start: phase.Start, end: phase.End})
}

func (t *Trace) addStage(stage *manager.Stage) {
	t.mu.Lock()
	defer t.mu.Unlock()
	var names []string
	for _, step := range stage.Steps {
		names = append(names, step.Name())
	}
	whole := span{name: strings.Join(names, ","), detail: stage.Name, start: stage.Start, end: stage.End}
	t.processes[0].add(pipelineRows, whole)
	if stage.Steps[0].LLVM != nil {
		t.addProcess("opt").add(workerRows, whole)
	}
	for _, trip := range stage.Trips {
		t.addTrip(stage.Name, trip)
	}
}

func (t *Trace) addTrip(file string, trip manager.Trip) {
	plugin, detail := trip.Steps[0].Pass.Plugin.Name(), file
	if trip.Functions > 0 {
		detail = fmt.Sprintf("%s, %d of its functions", file, trip.Functions)
	}
	t.processes[0].add(tripRows, span{"trip to " + plugin, detail, trip.Start, trip.End, []span{
		{name: "verify results", start: trip.Received, end: trip.End},
	}})

	// The passes take turns on each function. Each is drawn once, as long as all its turns.
	v := visitOf(trip)
	request := span{name: "request", detail: detail, start: v.start, end: v.start.Add(v.length)}
	at := v.start
	for i, step := range trip.Steps {
		request.inside = append(request.inside, span{name: step.Name(), start: at, end: at.Add(v.steps[i])})
		at = at.Add(v.steps[i])
	}
	if t.plugins[trip.Process] == nil {
		t.plugins[trip.Process] = t.addProcess("plugin " + plugin)
	}
	t.plugins[trip.Process].add(workerRows, request)
}

// An event is an entry of Chrome's trace format. Its times are in microseconds.
type event struct {
	Phase    string            `json:"ph"`
	Name     string            `json:"name"`
	Process  int               `json:"pid"`
	Thread   int               `json:"tid"`
	Start    int64             `json:"ts"`
	Duration int64             `json:"dur"`
	Args     map[string]string `json:"args,omitempty"`
}

// Write writes the trace as JSON. The runs must have ended.
func (t *Trace) Write(w io.Writer) error {
	var events []event
	for i, p := range t.processes {
		pid, tid := i+1, 0
		events = append(events, event{Phase: "M", Name: "process_name", Process: pid, Args: map[string]string{"name": p.name}})
		for _, group := range []string{pipelineRows, tripRows, workerRows} {
			for _, row := range rowsOf(p.groups[group]) {
				tid++
				events = append(events, event{Phase: "M", Name: "thread_name", Process: pid, Thread: tid, Args: map[string]string{"name": group}})
				events = t.appendEvents(events, pid, tid, row)
			}
		}
	}
	return json.NewEncoder(w).Encode(map[string][]event{"traceEvents": events})
}

func (t *Trace) appendEvents(events []event, pid, tid int, spans []span) []event {
	for _, s := range spans {
		start, end := s.start.Sub(t.start).Microseconds(), s.end.Sub(t.start).Microseconds()
		e := event{Phase: "X", Name: s.name, Process: pid, Thread: tid, Start: start, Duration: end - start}
		if s.detail != "" {
			e.Args = map[string]string{"detail": s.detail}
		}
		events = t.appendEvents(append(events, e), pid, tid, s.inside)
	}
	return events
}

// rowsOf deals spans into as few rows as keep them from overlapping, which the format forbids.
func rowsOf(spans []span) (rows [][]span) {
	slices.SortFunc(spans, func(a, b span) int { return a.start.Compare(b.start) })
	for _, s := range spans {
		free := slices.IndexFunc(rows, func(row []span) bool { return !row[len(row)-1].end.After(s.start) })
		if free < 0 {
			free, rows = len(rows), append(rows, nil)
		}
		rows[free] = append(rows[free], s)
	}
	return rows
}
