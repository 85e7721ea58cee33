package ir

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/passhost/passhost/sdk/wire/alloc"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

// A hash accumulates the identity of an entity that is being interned.
type hash uint64

var hashSeed = maphash.MakeSeed()

func (h hash) word(w uint64) hash {
	hi, lo := bits.Mul64(uint64(h)^w^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return hash(hi ^ lo)
}

func (h hash) text(s string) hash {
	if s == "" {
		return h
	}
	return h.word(maphash.String(hashSeed, s))
}

// An internTable keeps one T of each identity. Most requests are for a value
// that is already there, and take no lock; the rest lock one of several shards.
type internTable[T any] struct {
	shards [1 << shardBits]internShard[T]
}

const shardBits = 4

func (h hash) shard() int { return int(h >> (64 - shardBits)) }

type internShard[T any] struct {
	slots atomic.Pointer[[]internSlot[T]] // open addressing, at most three quarters full
	_     cacheLine
	mu    sync.Mutex
	count int
	_     cacheLine
}

// A cacheLine keeps what one core writes apart from what the others read.
type cacheLine [64]byte

// An internSlot is written once, its hash first.
type internSlot[T any] struct {
	hash  hash
	value atomic.Pointer[T]
}

// intern returns the value with hash h that same accepts, or else adds the one that create makes.
func (t *internTable[T]) intern(h hash, same func(*T) bool, create func() *T) *T {
	s := &t.shards[h.shard()]
	if slots := s.slots.Load(); slots != nil {
		if _, value := probe(*slots, h, same); value != nil {
			return value
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	slot, value := probe(s.reserve(1), h, same)
	if value == nil {
		value = create()
		s.fill(slot, h, value)
	}
	return value
}

// addAll adds the values that hashOf accepts, and reports whether none was equal to another or to one that was there.
// One worker fills each shard, which so stays in its cache.
func (t *internTable[T]) addAll(values []*T, hashOf func(*T) (hash, bool), equal func(a, b *T) bool) bool {
	const chunkSize = 4096
	chunks := slices.Collect(slices.Chunk(values, chunkSize))
	workers := min(parallel.Cores(), len(chunks))
	type entry struct {
		hash  hash
		value *T
	}
	entries := make([][1 << shardBits][]entry, workers)
	parallel.Share(chunks, workers, func(worker int, mine iter.Seq2[int, []*T]) {
		lists := &entries[worker]
		for i := range lists {
			lists[i] = make([]entry, 0, len(values)/workers>>shardBits)
		}
		for _, chunk := range mine {
			for _, value := range chunk {
				if h, ok := hashOf(value); ok {
					lists[h.shard()] = append(lists[h.shard()], entry{h, value})
				}
			}
		}
	})
	var clash atomic.Bool
	parallel.Share(make([]struct{}, len(t.shards)), workers, func(_ int, mine iter.Seq2[int, struct{}]) {
		for i := range mine {
			s, count := &t.shards[i], 0
			for worker := range entries {
				count += len(entries[worker][i])
			}
			slots := s.reserve(count)
			for worker := range entries {
				for _, e := range entries[worker][i] {
					if slot, found := probe(slots, e.hash, func(other *T) bool { return equal(other, e.value) }); found != nil {
						clash.Store(true)
					} else {
						s.fill(slot, e.hash, e.value)
					}
				}
			}
		}
	})
	return !clash.Load()
}

func (s *internShard[T]) fill(slot *internSlot[T], h hash, value *T) {
	slot.hash = h
	slot.value.Store(value)
	s.count++
}

// probe returns the value with hash h that same accepts, or else the free slot where it belongs.
func probe[T any](slots []internSlot[T], h hash, same func(*T) bool) (*internSlot[T], *T) {
	mask := hash(len(slots) - 1)
	for i := h & mask; ; i = (i + 1) & mask {
		slot := &slots[i]
		if value := slot.value.Load(); value == nil || slot.hash == h && same(value) {
			return slot, value
		}
	}
}

// reserve returns the slots, with room for more values.
func (s *internShard[T]) reserve(more int) []internSlot[T] {
	var old []internSlot[T]
	if slots := s.slots.Load(); slots != nil {
		old = *slots
	}
	needed := (s.count + more) * 4 / 3
	if needed < len(old) {
		return old
	}
	grown := alloc.Touched[internSlot[T]](max(16, 4*len(old), 1<<bits.Len(uint(needed))))
	for i := range old {
		if value := old[i].value.Load(); value != nil {
			slot, _ := probe(grown, old[i].hash, func(*T) bool { return false })
			slot.hash = old[i].hash
			slot.value.Store(value)
		}
	}
	s.slots.Store(&grown)
	return grown
}
