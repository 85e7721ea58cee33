package ir

import (
	"sync/atomic"

	"github.com/passhost/passhost/sdk/wire/alloc"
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
type EntityMap[T any] struct{ values alloc.Table[T] }

// Get returns the value of e.
func (m *EntityMap[T]) Get(e Entity) (value T) {
	if serial := e.header().serial; int(serial) < len(m.values) {
		return m.values[serial]
	}
	return value
}

// Set changes the value of e.
func (m *EntityMap[T]) Set(e Entity, value T) { *m.at(e.header().serial) = value }

func (m *EntityMap[T]) at(serial uint32) *T { return m.values.At(int(serial)) }
