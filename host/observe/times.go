package observe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/host/remark"
)

// A Breakdown says where wall time went.
type Breakdown struct {
	// Passes is the time inside each pass, by name.
	Passes map[string]time.Duration
	// The parts of the process boundary.
	Starting time.Duration // waiting for a plugin to be ready
	Transit  time.Duration // encoding requests, and moving and decoding messages
	Packing  time.Duration // unpacking and packing functions in the plugin
	// Verifying is the host's check of what came back.
	Verifying time.Duration
}

// Boundary returns the time that passes inside the host would not have needed.
func (b *Breakdown) Boundary() time.Duration { return b.Starting + b.Transit + b.Packing }

// Add adds the time of a stage. Its trips overlap, so each part gets
// the same share of the stage's wall time as it has of the trips' time.
func (b *Breakdown) Add(stage *manager.Stage) {
	if b.Passes == nil {
		b.Passes = map[string]time.Duration{}
	}
	for _, step := range stage.Steps {
		b.Passes[step.Name()] += 0 // a pass with no work is listed too
	}
	if len(stage.Trips) == 0 {
		b.Passes[stage.Steps[0].Name()] += stage.End.Sub(stage.Start)
		return
	}
	first, busy := stage.End, time.Duration(1)
	for _, trip := range stage.Trips {
		if busy += trip.End.Sub(trip.Start); trip.Start.Before(first) {
			first = trip.Start
		}
	}
	b.Starting += first.Sub(stage.Start)
	scale := float64(stage.End.Sub(first)) / float64(busy)
	share := func(d time.Duration) time.Duration { return time.Duration(scale * float64(d)) }
	for _, trip := range stage.Trips {
		v := visitOf(trip)
		packing := v.length
		for i, step := range trip.Steps {
			b.Passes[step.Name()] += share(v.steps[i])
			packing -= v.steps[i]
		}
		b.Packing += share(packing)
		b.Transit += share(trip.Received.Sub(trip.Start) - v.length)
		b.Verifying += share(trip.End.Sub(trip.Received))
	}
}

// A visit is the part of a trip that was spent in the plugin.
type visit struct {
	start  time.Time
	length time.Duration
	steps  []time.Duration
}

// visitOf believes a plugin as far as the host's own clock allows. If the
// plugin gives no account, its steps get the whole trip in equal parts.
func visitOf(trip manager.Trip) visit {
	away := trip.Received.Sub(trip.Start)
	timing := trip.Timing
	if len(timing.GetSteps()) != len(trip.Steps) {
		each := away / time.Duration(len(trip.Steps))
		return visit{trip.Start, away, slices.Repeat([]time.Duration{each}, len(trip.Steps))}
	}
	within := func(nanoseconds int64, limit time.Duration) time.Duration {
		return min(max(time.Duration(nanoseconds), 0), limit)
	}
	v := visit{length: within(timing.GetEnd()-timing.GetStart(), away)}
	v.start = trip.Start.Add(within(timing.GetStart()-trip.Start.UnixNano(), away-v.length))
	left := v.length
	for _, claimed := range timing.GetSteps() {
		step := within(claimed, left)
		v.steps, left = append(v.steps, step), left-step
	}
	return v
}

// Times adds up the time of any number of runs. The zero Times is ready for use.
type Times struct {
	mu     sync.Mutex
	stages Breakdown
	phases map[string]time.Duration
}

// Observe implements [manager.Observer].
func (t *Times) Observe(manager.Plan, manager.View, *remark.Reporter) manager.Watch {
	return manager.Watch{Needs: manager.Times, After: func(stage *manager.Stage) {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.stages.Add(stage)
	}}
}

// Phase implements [manager.PhaseObserver].
func (t *Times) Phase(phase manager.Phase) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.phases == nil {
		t.phases = map[string]time.Duration{}
	}
	t.phases[phase.Name] += phase.End.Sub(phase.Start)
}

// String returns the table of -time-passes. The runs must have ended.
func (t *Times) String() string {
	b := &t.stages
	total := b.Boundary() + b.Verifying + sum(b.Passes) + sum(t.phases)
	var table strings.Builder
	table.WriteString(remark.Heading("Pass execution timing report"))
	fmt.Fprintf(&table, "  Total Execution Time: %.4f seconds (wall clock)\n\n   ---Wall Time---  --- Name ---\n", total.Seconds())
	row := func(d time.Duration, name string) {
		fmt.Fprintf(&table, "%9.4f (%5.1f%%)  %s\n", d.Seconds(), 100*float64(d)/float64(max(total, 1)), name)
	}
	for _, name := range longestFirst(b.Passes) {
		row(b.Passes[name], name)
	}
	row(b.Boundary(), "(process boundary)")
	row(b.Starting, "  waiting for plugins to start")
	row(b.Transit, "  encoding and transit")
	row(b.Packing, "  unpacking and packing in plugins")
	row(b.Verifying, "(verify results)")
	for _, name := range slices.Sorted(maps.Keys(t.phases)) {
		row(t.phases[name], "("+name+")")
	}
	row(total, "Total")
	return table.String() + "\n"
}

func sum(times map[string]time.Duration) (total time.Duration) {
	for _, d := range times {
		total += d
	}
	return total
}

func longestFirst(times map[string]time.Duration) []string {
	return slices.SortedFunc(maps.Keys(times), func(a, b string) int {
		return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a, b))
	})
}
