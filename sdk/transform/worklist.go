package transform

import (
	"iter"

	"github.com/passhost/passhost/sdk/ir"
)

// A Worklist is a queue that holds each instruction at most once. The zero Worklist is empty.
type Worklist struct {
	queue  []*ir.Instruction
	queued map[*ir.Instruction]bool
}

// Add queues v if it is an instruction that is not waiting already.
func (w *Worklist) Add(v ir.Value) {
	in, ok := v.(*ir.Instruction)
	if !ok || w.queued[in] {
		return
	}
	if w.queued == nil {
		w.queued = map[*ir.Instruction]bool{}
	}
	w.queue, w.queued[in] = append(w.queue, in), true
}

// Drain takes out and yields the instructions in order, apart from erased ones. The loop may add more.
func (w *Worklist) Drain() iter.Seq[*ir.Instruction] {
	return func(yield func(*ir.Instruction) bool) {
		for len(w.queue) > 0 {
			in := w.queue[0]
			w.queue = w.queue[1:]
			delete(w.queued, in)
			if !in.IsErased() && !yield(in) {
				return
			}
		}
	}
}
