package ir

import (
	"bytes"
	"iter"
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"

	"github.com/passhost/passhost/sdk/wire/parallel"
)

// With few spare buffers or none, workers must wait for the chunk that is due, and never keep it from being written.
func TestOutboxWritesInOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for spare := range 4 {
		var got, want bytes.Buffer
		delays := make([]int, 300)
		for i := range delays {
			delays[i] = random.IntN(8) * random.IntN(8)
			want.WriteString(strconv.Itoa(i))
		}
		out := newOutbox(&got, len(delays), spare)
		parallel.Share(delays, 6, func(_ int, mine iter.Seq2[int, int]) {
			var text []byte
			for i, delay := range mine {
				for range delay {
					runtime.Gosched()
				}
				text = out.exchange(i, append(text, strconv.Itoa(i)...))
			}
		})
		if got.String() != want.String() || out.written != int64(want.Len()) {
			t.Errorf("with %d spare buffers, it wrote %d bytes: %s", spare, out.written, &got)
		}
	}
}
