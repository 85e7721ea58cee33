package manager

import (
	"cmp"
	"iter"
	"sync/atomic"
	"time"

	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/parallel"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A batch is the functions of one message, and what became of them.
type batch struct {
	functions []function
	results   []wire.Result // nil if it was not sent, or was lost
	trip      Trip
	lost      error // the plugin or the cost model died, or broke the protocol
}

func (b *batch) send(to peer, request *pb.RunFunctions) {
	b.trip = Trip{Process: to.client, Functions: len(b.functions), Start: time.Now()}
	b.results, b.trip.Tally, b.lost = to.runFunctions(request, b.functions)
	b.trip.End = time.Now()
}

// err returns the first thing that went wrong.
func (b *batch) err() error {
	err := b.lost
	for _, result := range b.results {
		err = cmp.Or(err, result.Err)
	}
	return err
}

// Batches are large enough to hide a round trip, and small enough to stay in cache and keep every core busy.
// A pass that asks for costs waits on round trips of its own, which overlap only between batches.
const (
	minCostBatchBytes = 2 << 10
	minBatchBytes     = 32 << 10
	maxBatchBytes     = 512 << 10
	batchesPerWorker  = 8
)

// makeBatches returns the batches in the order to send them in.
func makeBatches(s stage, functions []function, workers int) []parallel.Batch[function] {
	total, least := 0, minBatchBytes
	if Plan(s).UsesCosts() {
		least = minCostBatchBytes
	}
	for _, f := range functions {
		total += f.size()
	}
	return parallel.Batches(functions, function.size, min(max(total/(workers*batchesPerWorker), least), maxBatchBytes))
}

// sendTogether keeps a batch in flight on every core, and sends none that comes after one that has failed for good.
func (r *run) sendTogether(s stage, functions []function) ([]*batch, error) {
	defer s.plugin().Use(false)()
	peer, err := r.peer(s.plugin())
	if err != nil {
		return nil, err
	}
	workers := parallel.Cores() + 1 // one more, to work while another waits for its reply
	runs := makeBatches(s, functions, workers)
	batches := make([]*batch, len(runs))
	for _, run := range runs {
		batches[run.Index] = &batch{functions: run.Items}
	}
	request := &pb.RunFunctions{Steps: r.steps(s), Target: r.Target}

	var failed atomic.Int64 // some batch whose failure makes those after it pointless
	failed.Store(int64(len(batches)))
	parallel.Share(runs, workers, func(_ int, mine iter.Seq2[int, parallel.Batch[function]]) {
		for _, run := range mine {
			if int64(run.Index) > failed.Load() {
				continue
			}
			b := batches[run.Index]
			if b.send(peer, request); b.lost != nil {
				s.plugin().Abandon(peer.client)
				return
			} else if r.endsAttempt(s, b) {
				failed.Store(int64(run.Index))
			}
		}
	})
	batches[0].lost = r.costs.blame(batches[0].lost)
	return batches, nil
}

func (r *run) endsAttempt(s stage, b *batch) bool {
	return b.lost != nil || b.err() != nil && (len(s) > 1 || !r.maySkip(s[0]))
}

// sendAlone sends one function at a time to a plugin that has no other work, so that its death points at one.
func (r *run) sendAlone(s stage, functions []function) (batches []*batch, err error) {
	defer s.plugin().Use(true)()
	request := &pb.RunFunctions{Steps: r.steps(s), Target: r.Target}
	for i := range functions {
		peer, err := r.peer(s.plugin())
		if err != nil {
			return nil, err
		}
		b := &batch{functions: functions[i : i+1]}
		if b.send(peer, request); b.lost != nil {
			s.plugin().Abandon(peer.client)
		}
		if err := r.costs.blame(b.lost); err != nil {
			b.results, b.lost = []wire.Result{{Err: err}}, nil
		}
		if batches = append(batches, b); r.endsAttempt(s, b) {
			break
		}
	}
	return batches, nil
}
