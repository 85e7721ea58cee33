package ir

import (
	"hash/maphash"
	"math/bits"
	"strconv"
)

// UniqueNames gives a numeric suffix to each new name that clashes with another,
// as LLVM does. Closing or printing a function does it.
func (f *Function) UniqueNames() {
	if !f.newNames {
		return
	}
	f.newNames = false
	names := &f.arena.names
	count := 0
	f.eachNamed(func(*local) { count++ })
	names.reset(count)
	f.eachNamed(func(l *local) {
		l.newName = l.newName || !names.add(l.name)
	})
	suffix := 0
	var buf []byte
	f.eachNamed(func(l *local) {
		if !l.newName {
			return
		}
		l.newName = false
		for base := l.name; !names.add(l.name); {
			suffix++
			buf = strconv.AppendInt(append(buf[:0], base...), int64(suffix), 10)
			l.name = string(buf)
		}
	})
}

// TrustNames declares that no two names clash, which saves a reader that has checked them a second check.
func (f *Function) TrustNames() { f.newNames = false }

func (f *Function) eachNamed(visit func(*local)) {
	for _, arg := range f.args {
		if arg.name != "" {
			visit(&arg.localValue)
		}
	}
	for b := f.first; b != nil; b = b.next {
		if b.name != "" {
			visit(&b.localValue)
		}
		for in := b.first; in != nil; in = in.next {
			if in.name != "" {
				visit(&in.localValue)
			}
		}
	}
}

// A nameSet is a set of non-empty strings that, unlike a map, is emptied in time proportional to its next use.
type nameSet struct{ slots []string }

func (s *nameSet) reset(capacity int) {
	size := 2 << bits.Len(uint(capacity))
	s.slots = zeroed(s.slots, size)
}

// add reports whether name is new.
func (s *nameSet) add(name string) bool {
	mask := uint64(len(s.slots) - 1)
	for i := maphash.String(hashSeed, name) & mask; s.slots[i] != name; i = (i + 1) & mask {
		if s.slots[i] == "" {
			s.slots[i] = name
			return true
		}
	}
	return false
}
