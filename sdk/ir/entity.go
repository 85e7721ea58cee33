package ir

import (
	"hash/maphash"
	"math/bits"
	"sync"
	"sync/atomic"
)

// An Entity belongs to a module rather than to one body: a [*Type], [*Constant],
// [*AttrSet], [*AttrList], [*Metadata] or [*Global].
type Entity interface{ header() *entity }

type entity struct {
	// serial is dense and never zero. It indexes side tables, and stays private
	// because it depends on the timing of parallel workers.
	serial   uint32
	verified atomic.Bool
}

func (e *entity) header() *entity { return e }

// Verified reports whether the verifier has accepted e, an immutable entity.
func Verified(e Entity) bool { return e.header().verified.Load() }

// MarkVerified spares the verifier from checking e again.
func MarkVerified(e Entity) { e.header().verified.Store(true) }

// An EntityMap holds a T for each entity of one module, zero until it is set.
// It is a slice underneath: far faster than a map, and not safe for concurrent writes.
type EntityMap[T any] struct{ values []T }

// Get returns the value of e.
func (m *EntityMap[T]) Get(e Entity) (value T) {
	if serial := e.header().serial; int(serial) < len(m.values) {
		return m.values[serial]
	}
	return value
}

// Set changes the value of e.
func (m *EntityMap[T]) Set(e Entity, value T) { *m.at(e.header().serial) = value }

func (m *EntityMap[T]) at(serial uint32) *T {
	if int(serial) >= len(m.values) {
		grown := make([]T, 2*int(serial)+64)
		copy(grown, m.values)
		m.values = grown
	}
	return &m.values[serial]
}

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
type internTable[T any] struct{ shards [16]internShard[T] }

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
	s := &t.shards[h>>60]
	if slots := s.slots.Load(); slots != nil {
		if _, value := probe(*slots, h, same); value != nil {
			return value
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	slot, value := probe(s.reserve(), h, same)
	if value == nil {
		value = create()
		slot.hash = h
		slot.value.Store(value)
		s.count++
	}
	return value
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

// reserve returns the slots, with room for one more value.
func (s *internShard[T]) reserve() []internSlot[T] {
	var old []internSlot[T]
	if slots := s.slots.Load(); slots != nil {
		old = *slots
	}
	if 4*s.count < 3*len(old) {
		return old
	}
	grown := make([]internSlot[T], max(16, 4*len(old)))
	clear(grown) // a fresh page that is read before it is written faults twice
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
