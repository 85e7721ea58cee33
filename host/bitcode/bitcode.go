// Package bitcode reads the bitcode of LLVM 19 to 22, and writes that of LLVM 22.
//
// Both directions are shaped by one fact: a function's block depends only on the module's tables. So the reader
// builds those first, and then decodes, verifies and packs the bodies on every core. The writer numbers all that the
// bodies refer to without unpacking one, and then encodes them on every core. Metadata nodes are split among the
// cores too. Neither a result nor an error depends on how many there are.
//
// Like the reader of text, this one checks only what the IR cannot express. All other rules are the verifier's.
package bitcode

import (
	"bytes"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Is reports whether data starts like bitcode, bare or in a wrapper.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
}

// appendDoubling is append for a table that may grow long. Append's own steps of a quarter leave four times its
// size behind, and fresh memory is the larger part of filling it.
func appendDoubling[T any](table []T, entries ...T) []T {
	if len(table)+len(entries) > cap(table) {
		table = append(make([]T, 0, 2*len(table)+len(entries)), table...)
	}
	return append(table, entries...)
}

// A crew is one W for each core, made on first use.
type crew[W any] struct {
	hire    func() W
	workers []W
}

// first returns the worker of the calling goroutine.
func (c *crew[W]) first() W {
	if len(c.workers) == 0 {
		c.workers = append(c.workers, c.hire())
	}
	return c.workers[0]
}

// run does count jobs, starting them in order, and returns the error of the first that has one. It starts no more
// after an error.
func (c *crew[W]) run(count int, job func(worker W, i int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failure  error
		failedAt = count
	)
	work := func(worker W) {
		for i := int(next.Add(1)) - 1; i < count; i = int(next.Add(1)) - 1 {
			if err := job(worker, i); err != nil {
				next.Store(int64(count))
				mu.Lock()
				if i < failedAt {
					failure, failedAt = err, i
				}
				mu.Unlock()
			}
		}
	}
	first := c.first()
	var others sync.WaitGroup
	for i := 1; i < min(runtime.GOMAXPROCS(0), count); i++ {
		if i == len(c.workers) {
			c.workers = append(c.workers, c.hire())
		}
		worker := c.workers[i]
		others.Go(func() { work(worker) })
	}
	work(first)
	others.Wait()
	return failure
}

// A batch is a run of items that one worker takes.
type batch[T any] struct {
	items  []T
	index  int // among the batches, in the order of their items
	weight int
}

// batches cuts items into runs that are just heavy enough to be worth handing out. The heaviest come first, so that
// no worker is left alone with one at the end.
func batches[T any](items []T, weight func(T) int, least int) (runs []batch[T]) {
	start, sum := 0, 0
	for i, item := range items {
		if sum += weight(item); sum >= least || i == len(items)-1 {
			runs = append(runs, batch[T]{items[start : i+1], len(runs), sum})
			start, sum = i+1, 0
		}
	}
	slices.SortStableFunc(runs, func(a, b batch[T]) int { return b.weight - a.weight })
	return runs
}
