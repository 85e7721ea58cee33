package ir

import (
	"iter"
	"slices"
	"sync"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A slab hands out zeroed runs of T from chunks that it keeps for reuse.
type slab[T any] struct {
	chunks [][]T // each as long as its used part
	next   int   // the chunk being filled
	list   []*T  // the last that scatter returned

	// spare, if set, is where full-size chunks come from and go back to. Otherwise each arena
	// that ever held a long function would keep the room for one.
	spare *sync.Pool
}

// Chunks start small, since a module pass may hold every function open at once, and double up to fullChunk.
const (
	firstChunk = 4
	doublings  = 8
	fullChunk  = firstChunk << doublings
)

func (s *slab[T]) take(n int) []T {
	for ; s.next < len(s.chunks); s.next++ {
		chunk := s.chunks[s.next]
		if used := len(chunk); used+n <= cap(chunk) {
			s.chunks[s.next] = chunk[:used+n]
			return chunk[used : used+n : used+n]
		}
	}
	chunk := s.newChunk(max(n, firstChunk<<min(len(s.chunks), doublings)))
	s.chunks = append(s.chunks, chunk[:n])
	return chunk[:n:n]
}

func (s *slab[T]) newChunk(size int) []T {
	if size == fullChunk && s.spare != nil {
		if chunk, ok := s.spare.Get().(*[fullChunk]T); ok {
			return chunk[:]
		}
	}
	return alloc.Touched[T](size)
}

// scatter returns n of T, in a list that is good until the next call. Unlike one long run, they fit in the chunks that there are.
func (s *slab[T]) scatter(n int) []*T {
	s.list = slices.Grow(s.list[:0], n)[:n]
	for list := s.list; len(list) > 0; {
		for s.next < len(s.chunks) && len(s.chunks[s.next]) == cap(s.chunks[s.next]) {
			s.next++
		}
		room := fullChunk
		if s.next < len(s.chunks) {
			room = cap(s.chunks[s.next]) - len(s.chunks[s.next])
		}
		run := s.take(min(len(list), room))
		for i := range run {
			list[i] = &run[i]
		}
		list = list[len(run):]
	}
	return s.list
}

// all yields what has been taken, in order.
func (s *slab[T]) all() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, chunk := range s.chunks {
			for i := range chunk {
				if !yield(&chunk[i]) {
					return
				}
			}
		}
	}
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

func (s *slab[T]) clone(values []T) []T {
	run := s.take(len(values))
	copy(run, values)
	return run
}

func (s *slab[T]) reset() {
	for i := range min(s.next+1, len(s.chunks)) {
		clear(s.chunks[i])
		s.chunks[i] = s.chunks[i][:0]
	}
	if s.next = 0; s.spare != nil && len(s.chunks) > doublings {
		s.chunks = slices.DeleteFunc(s.chunks, s.giveBack)
	}
}

// giveBack reports whether chunk has gone to the spare ones.
func (s *slab[T]) giveBack(chunk []T) bool {
	if cap(chunk) == fullChunk {
		s.spare.Put((*[fullChunk]T)(chunk[:fullChunk]))
	}
	return cap(chunk) == fullChunk
}

// An arena is the storage of one open function. Fresh memory and the collector
// would cost more than all the rest of unpacking, so arenas are reused.
type arena struct {
	instructions slab[Instruction]
	blocks       slab[Block]
	arguments    slab[Argument]
	operands     slab[Value]
	uses         slab[Use]
	attachments  slab[Attachment]
	extras       slab[extra]
	ints         slab[int32]
	blockLists   slab[*Block]

	// Scratch.
	names nameSet
	edges []cfgEdge
}

// A freeList keeps values for reuse. It is not a sync.Pool, which would drop them at each collection.
type freeList[T any] struct {
	mu   sync.Mutex
	idle []*T
}

func (l *freeList[T]) get() *T {
	l.mu.Lock()
	defer l.mu.Unlock()
	last := len(l.idle) - 1
	if last < 0 {
		return new(T)
	}
	value := l.idle[last]
	l.idle = l.idle[:last]
	return value
}

func (l *freeList[T]) put(value *T) {
	const maxIdle = 64
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.idle) < maxIdle {
		l.idle = append(l.idle, value)
	}
}

var (
	arenas freeList[arena]
	spare  struct{ instructions, blocks, operands, uses sync.Pool } // which the collector empties once long functions are past
)

func newArena() *arena {
	a := arenas.get()
	a.instructions.spare, a.blocks.spare, a.operands.spare, a.uses.spare = &spare.instructions, &spare.blocks, &spare.operands, &spare.uses
	return a
}

func (a *arena) release() {
	a.instructions.reset()
	a.blocks.reset()
	a.arguments.reset()
	a.operands.reset()
	a.uses.reset()
	a.attachments.reset()
	a.extras.reset()
	a.ints.reset()
	a.blockLists.reset()
	arenas.put(a)
}
