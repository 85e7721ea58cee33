package observe

import (
	"math"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/host/manager"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

func at(ms int) time.Time { return time.UnixMilli(int64(ms)) }

// tripWith returns a trip that leaves at 10 ms, is back at 90 ms and is verified at 110 ms.
func tripWith(timing *pb.Timing) manager.Trip {
	return manager.Trip{Steps: make([]manager.Step, 1), Start: at(10), End: at(110), Tally: wire.Tally{Timing: timing, Received: at(90)}}
}

func TestOverlappingTripsShareTheWallTime(t *testing.T) {
	const ms = time.Millisecond
	trip := tripWith(&pb.Timing{Start: at(20).UnixNano(), End: at(70).UnixNano(), Steps: []int64{int64(40 * ms)}})
	var got Breakdown
	got.Add(&manager.Stage{Steps: trip.Steps, Start: at(0), End: at(110), Trips: []manager.Trip{trip, trip}})
	want := Breakdown{
		Passes:   map[string]time.Duration{trip.Steps[0].Name(): 40 * ms},
		Starting: 10 * ms, Transit: 30 * ms, Packing: 10 * ms, Verifying: 20 * ms,
	}
	near := cmp.Comparer(func(a, b time.Duration) bool { return (a - b).Abs() < time.Microsecond })
	if diff := cmp.Diff(want, got, near); diff != "" {
		t.Error(diff)
	}
}

func TestAVisitLiesWithinItsTrip(t *testing.T) {
	for _, timing := range []*pb.Timing{
		nil,
		{Steps: []int64{1, 2}},
		{Start: math.MinInt64, End: math.MaxInt64, Steps: []int64{math.MaxInt64}},
		{Start: 0, End: math.MaxInt64, Steps: []int64{-5}},
		{Start: math.MaxInt64 - 9, End: math.MaxInt64, Steps: []int64{10}},
	} {
		trip := tripWith(timing)
		v := visitOf(trip)
		if v.start.Before(trip.Start) || v.start.Add(v.length).After(trip.Received) || v.steps[0] < 0 || v.steps[0] > v.length {
			t.Errorf("%v gives %+v", timing, v)
		}
	}
}

func TestSpansInARowDoNotOverlap(t *testing.T) {
	rows := rowsOf([]span{{name: "c", start: at(5), end: at(9)}, {name: "a", start: at(0), end: at(5)}, {name: "b", start: at(1), end: at(6)}})
	if len(rows) != 2 || len(rows[0]) != 2 || rows[0][1].name != "c" || rows[1][0].name != "b" {
		t.Errorf("got %v", rows)
	}
}
