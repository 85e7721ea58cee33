package parallel_test

import (
	"iter"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/passhost/passhost/sdk/wire/parallel"
)

func TestEachJobIsDoneOnce(t *testing.T) {
	for _, count := range []int{0, 1, 3, 1000} {
		jobs, done := make([]int, count), make([]atomic.Int32, count)
		parallel.Share(jobs, 4, func(worker int, mine iter.Seq2[int, int]) {
			if worker >= min(4, count) {
				t.Errorf("%d jobs have a worker %d", count, worker)
			}
			for i := range mine {
				done[i].Add(1)
			}
		})
		for i := range done {
			if times := done[i].Load(); times != 1 {
				t.Errorf("job %d of %d was done %d times", i, count, times)
			}
		}
	}
}

func TestLeavingEarlyStopsTheOthers(t *testing.T) {
	left := make(chan struct{})
	parallel.Share(make([]int, 100), 2, func(worker int, mine iter.Seq2[int, int]) {
		if worker == 0 {
			for range mine {
				break
			}
			close(left)
			return
		}
		<-left
		for i := range mine {
			t.Errorf("job %d was handed out", i)
		}
	})
}

func TestHeavyBatchesComeFirst(t *testing.T) {
	got := parallel.Batches([]int{6, 5, 4, 8, 50, 3}, func(weight int) int { return weight }, 10)
	want := []parallel.Batch[int]{
		{Items: []int{50}, Index: 2, Start: 4, Weight: 50},
		{Items: []int{6, 5}, Index: 0, Start: 0, Weight: 11},
		{Items: []int{4, 8}, Index: 1, Start: 2, Weight: 12},
		{Items: []int{3}, Index: 3, Start: 5, Weight: 3},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
