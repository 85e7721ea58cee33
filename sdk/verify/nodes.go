package verify

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/parallel"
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
	var faulty atomic.Bool
	parallel.Share(batches, parallel.Cores(), func(_ int, mine iter.Seq2[int, []*ir.Metadata]) {
		if run(m, func(c *checker) { c.listedNodes(mine, &listed) }) != nil {
			faulty.Store(true)
		}
	})
	if faulty.Load() {
		return
	}
	for _, n := range table {
		if n != nil {
			ir.MarkVerified(n)
		}
	}
}

func (c *checker) listedNodes(batches iter.Seq2[int, []*ir.Metadata], listed *ir.EntityMap[bool]) {
	var unlisted []*ir.Metadata // they stay seen, so that each worker checks them once
	for _, batch := range batches {
		c.nodes = slices.DeleteFunc(append(c.nodes[:0], batch...), func(n *ir.Metadata) bool { return n == nil })
		roots := len(c.nodes)
		c.queuedNodes(listed)
		unlisted = append(unlisted, c.nodes[roots:]...)
	}
	for _, n := range unlisted {
		c.seen.Set(n, false)
	}
}
