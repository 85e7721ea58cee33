// Package alloc holds the ways in which the IR, its readers and its writers avoid fresh memory, which
// costs more to get than to fill.
package alloc

import "unsafe"

// A Store carves many small slices out of few allocations. They live as long as any of them does.
type Store[T any] struct {
	free  []T
	chunk int
}

// Take returns n zeros.
func (s *Store[T]) Take(n int) []T {
	const maxChunkBytes = 64 << 10
	if n > len(s.free) {
		s.chunk = min(2*s.chunk+8, maxChunkBytes/int(unsafe.Sizeof(s.free[0])))
		s.free = Touched[T](max(n, s.chunk))
	}
	run := s.free[:n:n]
	s.free = s.free[n:]
	return run
}

// Clone returns a copy of values.
func (s *Store[T]) Clone(values []T) []T {
	run := s.Take(len(values))
	copy(run, values)
	return run
}

// Grow is slices.Grow for a table that may grow long: it doubles. Go's own steps of a quarter leave four times the
// table's size behind.
func Grow[T any](table []T, more int) []T {
	if len(table)+more > cap(table) {
		return append(make([]T, 0, 2*len(table)+more), table...)
	}
	return table
}

// Append is append with the steps of [Grow].
func Append[T any](table []T, entries ...T) []T { return append(Grow(table, len(entries)), entries...) }

// Touched is make for memory that may be read before it is written, as even a nil check does. A fresh page
// would then fault twice, and the second time stop every core.
func Touched[T any](n int) []T {
	table := make([]T, n)
	clear(table)
	return table
}

// A Table holds a T for each of some dense numbers, zero until it is set.
type Table[T any] []T

// At returns the place of number i, which is good until the next call.
func (t *Table[T]) At(i int) *T {
	if i >= len(*t) {
		t.grow(i)
	}
	return &(*t)[i]
}

func (t *Table[T]) grow(i int) {
	grown := Touched[T](i + i/4 + 32)
	copy(grown, *t)
	*t = grown
}
