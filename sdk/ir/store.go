package ir

import "unsafe"

// A SliceStore carves many small slices, such as the fields for [Metadata.Define], out of few allocations. They live as
// long as any of them does.
type SliceStore[T any] struct {
	free  []T
	chunk int
}

const maxChunkBytes = 64 << 10

// Take returns n zeros.
func (s *SliceStore[T]) Take(n int) []T {
	if n > len(s.free) {
		s.chunk = min(2*s.chunk+8, maxChunkBytes/int(unsafe.Sizeof(s.free[0])))
		s.free = make([]T, max(n, s.chunk))
	}
	run := s.free[:n:n]
	s.free = s.free[n:]
	return run
}

// Clone returns a copy of values.
func (s *SliceStore[T]) Clone(values []T) []T {
	run := s.Take(len(values))
	copy(run, values)
	return run
}

// AppendDoubling is append for a table that may grow long. Append's own steps of a quarter leave four times its
// size behind, and fresh memory is the larger part of filling it.
func AppendDoubling[T any](table []T, entries ...T) []T {
	return append(roomy(table, len(entries)), entries...)
}

// roomy returns table, or else a copy of twice the size, with room for more entries.
func roomy[T any](table []T, more int) []T {
	if len(table)+more > cap(table) {
		return append(make([]T, 0, 2*len(table)+more), table...)
	}
	return table
}
