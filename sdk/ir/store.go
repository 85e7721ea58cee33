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
