package mir

import "sync"

// storage holds the many small parts of one function, and is reused for the next.
// Fresh memory would cost as much as the parsing.
type storage struct {
	blocks       slab[Block]
	successors   slab[Successor]
	liveIns      slab[LiveIn]
	code         slab[*Instruction]
	instructions slab[Instruction]
	operands     slab[Operand]
	memory       slab[MemoryOperand]
	strings      slab[string]
}

var storages = sync.Pool{New: func() any { return new(storage) }}

// Discard lets the next [ParseFunction] reuse the memory of f, which must not be used again.
// It is for whoever parsed f, and not for a pass.
func (f *Function) Discard() {
	s := f.storage
	*f = Function{}
	if s == nil {
		return
	}
	for _, slab := range []interface{ reset() }{&s.blocks, &s.successors, &s.liveIns, &s.code, &s.instructions, &s.operands, &s.memory, &s.strings} {
		slab.reset()
	}
	storages.Put(s)
}

// A slab makes lists one at a time, out of chunks that it keeps.
type slab[T any] struct {
	chunks [][]T
	next   int // the first chunk that is not in use
	open   []T // the list being made; its capacity is the rest of a chunk
}

const chunkLength = 512

func (s *slab[T]) reset() { s.next, s.open = 0, nil }

// add appends to the open list, and returns the element.
func (s *slab[T]) add(x T) *T {
	if len(s.open) == cap(s.open) && len(s.open) < chunkLength/2 {
		if s.next == len(s.chunks) {
			s.chunks = append(s.chunks, make([]T, 0, chunkLength))
		}
		s.open = append(s.chunks[s.next], s.open...)
		s.next++
	}
	s.open = append(s.open, x)
	return &s.open[len(s.open)-1]
}

// close returns the open list, or nil if it is empty. Appending to it leaves its neighbours alone.
func (s *slab[T]) close() []T {
	n := len(s.open)
	if n == 0 {
		return nil
	}
	list := s.open[:n:n]
	s.open = s.open[n:]
	return list
}

// one returns a copy of x.
func (s *slab[T]) one(x T) *T {
	s.add(x)
	return &s.close()[0]
}

// extend appends the open list to another.
func (s *slab[T]) extend(list []T) []T {
	if len(list) > 0 {
		return append(list, s.close()...)
	}
	return s.close()
}
