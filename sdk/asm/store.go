package asm

// A store carves many small slices out of few allocations. They live as long as any of them does.
type store[T any] struct {
	free  []T
	chunk int
}

func (s *store[T]) clone(values []T) []T {
	n := len(values)
	if n > len(s.free) {
		s.chunk = min(2*s.chunk+64, 8192)
		s.free = make([]T, max(n, s.chunk))
	}
	run := s.free[:n:n]
	s.free = s.free[n:]
	copy(run, values)
	return run
}
