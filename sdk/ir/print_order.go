package ir

import (
	"io"
	"sync"
)

// An outbox writes chunks of text in order, though they are finished in any. A worker that is ahead leaves its chunk
// and goes on, and the one whose chunk is due writes all that are ready.
type outbox struct {
	w       io.Writer
	written int64
	err     error

	mu     sync.Mutex
	freed  sync.Cond
	ready  [][]byte // by chunk
	due    int
	idle   [][]byte
	unmade int // how many more buffers there may be
}

func newOutbox(w io.Writer, chunks, spareBuffers int) *outbox {
	o := &outbox{w: w, ready: make([][]byte, chunks), unmade: spareBuffers}
	o.freed.L = &o.mu
	return o
}

func newChunkBuffer() []byte { return make([]byte, 0, 2*chunkSize) }

// exchange takes the text of a chunk, and returns an empty buffer for another.
func (o *outbox) exchange(chunk int, text []byte) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.ready[chunk] = text
	for ; chunk == o.due && chunk < len(o.ready) && o.ready[chunk] != nil; chunk++ {
		text, o.ready[chunk] = o.ready[chunk], nil
		o.write(text)
		o.due, o.idle = chunk+1, append(o.idle, text[:0])
		o.freed.Signal()
	}
	for len(o.idle) == 0 {
		if o.unmade > 0 {
			o.unmade--
			return newChunkBuffer()
		}
		o.freed.Wait()
	}
	last := len(o.idle) - 1
	text, o.idle = o.idle[last], o.idle[:last]
	return text
}

// write lets go of the lock meanwhile. The chunk stays due, so no other worker writes.
func (o *outbox) write(text []byte) {
	o.mu.Unlock()
	defer o.mu.Lock()
	if o.err == nil {
		var n int
		n, o.err = o.w.Write(text)
		o.written += int64(n)
	}
}
