package verify

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/passhost/passhost/sdk/ir"
)

// nodeBatch is how many nodes a worker takes at a time: few enough to stay in its cache while they are checked.
const nodeBatch = 512

// Ahead checks a reader's table of metadata on every core, to spare later checks the work. Nearly all debug information
// is in reach of any one function, so workers that start on different functions would each walk the whole of it.
//
// It reports nothing. If any node is at fault, none counts as checked, and the check that comes to it tells where.
func Ahead(m *ir.Module, table []*ir.Metadata) {
	batches := slices.Collect(slices.Chunk(table, nodeBatch))
	var listed ir.EntityMap[bool]
	for _, n := range table {
		if n != nil {
			listed.Set(n, true)
		}
	}
	var (
		workers sync.WaitGroup
		next    atomic.Int64
		faulty  atomic.Bool
	)
	work := func(c *checker) {
		var unlisted []*ir.Metadata // they stay seen, so that each worker checks them once
		for i := int(next.Add(1)) - 1; i < len(batches); i = int(next.Add(1)) - 1 {
			c.nodes = slices.DeleteFunc(append(c.nodes[:0], batches[i]...), func(n *ir.Metadata) bool { return n == nil })
			roots := len(c.nodes)
			c.queuedNodes(&listed)
			unlisted = append(unlisted, c.nodes[roots:]...)
		}
		for _, n := range unlisted {
			c.seen.Set(n, false)
		}
	}
	for range min(runtime.GOMAXPROCS(0), len(batches)) {
		workers.Go(func() {
			if run(m, work) != nil {
				faulty.Store(true)
			}
		})
	}
	if workers.Wait(); faulty.Load() {
		return
	}
	for _, n := range table {
		if n != nil {
			ir.MarkVerified(n)
		}
	}
}
