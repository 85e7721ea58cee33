// Package parallel shares work among cores, for the readers, the writers, the verifier and the pass manager.
//
// Their workers each keep buffers and caches from job to job, so a worker is a loop over jobs rather than a call for each.
package parallel

import (
	"iter"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Cores returns how many workers can run at once.
func Cores() int { return runtime.GOMAXPROCS(0) }

// A turn is how long a worker goes on taking jobs before it lets other goroutines run. Left to the scheduler, each step
// of a plugin's start would wait up to 10 ms for a core.
const turn = 200 * time.Microsecond

// Share calls work for up to the given number of workers, of which worker 0 is the calling goroutine, and waits for
// them. They take the jobs in order. Once one leaves its loop early, the others are given no more.
func Share[J any](jobs []J, workers int, work func(worker int, mine iter.Seq2[int, J])) {
	var taken atomic.Int64
	mine := func(yield func(int, J) bool) {
		rested := time.Now()
		for i := int(taken.Add(1)) - 1; i < len(jobs); i = int(taken.Add(1)) - 1 {
			if !yield(i, jobs[i]) {
				taken.Store(int64(len(jobs)))
				return
			}
			if time.Since(rested) > turn {
				runtime.Gosched()
				rested = time.Now()
			}
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(workers, len(jobs)); worker++ {
		others.Go(func() { work(worker, mine) })
	}
	if len(jobs) > 0 {
		work(0, mine)
	}
	others.Wait()
}

// A Batch is a run of items that one worker takes.
type Batch[T any] struct {
	Items  []T
	Index  int // among the batches, in the order of their items
	Start  int // the index of the first item
	Weight int
}

// Batches cuts items into runs that are just heavy enough to be worth handing out. Those that turn out much heavier
// come first, so that no worker is left alone with one at the end.
func Batches[T any](items []T, weight func(T) int, least int) (batches []Batch[T]) {
	start, sum := 0, 0
	for i, item := range items {
		if sum += weight(item); sum >= least || i == len(items)-1 {
			batches = append(batches, Batch[T]{items[start : i+1], len(batches), start, sum})
			start, sum = i+1, 0
		}
	}
	slices.SortStableFunc(batches, func(a, b Batch[T]) int { return b.Weight/least - a.Weight/least })
	return batches
}
