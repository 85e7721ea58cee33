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
	"cmp"
	"iter"

	"github.com/passhost/passhost/sdk/wire/parallel"
)

// Is reports whether data starts like bitcode, bare or in a wrapper.
func Is(data []byte) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix(data, []byte(wrapperMagic))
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
	workers := min(parallel.Cores(), count)
	for len(c.workers) < workers {
		c.workers = append(c.workers, c.hire())
	}
	failures := make([]error, count)
	parallel.Share(failures, workers, func(worker int, mine iter.Seq2[int, error]) {
		for i := range mine {
			if failures[i] = job(c.workers[worker], i); failures[i] != nil {
				return
			}
		}
	})
	return cmp.Or(failures...)
}
