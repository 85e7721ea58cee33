package ir

import (
	"hash/maphash"
	"math/bits"
	"slices"
	"strconv"
	"unsafe"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// UniqueNames gives a numeric suffix to each new name that clashes with another,
// as LLVM does. Closing or printing a function does it.
func (f *Function) UniqueNames() {
	if !f.newNames {
		return
	}
	f.newNames = false
	names := &f.arena.names
	named := f.appendNamed(names.named[:0])
	names.reset(len(named))
	fresh := named[:0] // those that an old name takes precedence over
	for _, l := range named {
		if l.newName || !names.add(l) {
			fresh = append(fresh, l)
		}
	}
	suffix, taken := int64(0), ""
	for _, l := range fresh {
		if l.newName = false; l.name != taken && names.add(l) {
			continue
		}
		taken, f.changed = l.name, true
		for added := false; !added; added = names.add(l) {
			suffix++
			l.name = names.spell(taken, suffix)
		}
	}
	clear(named)
	names.named = named
}

// TrustNames declares that no two names clash, which saves a reader that has checked them a second check.
func (f *Function) TrustNames() { f.newNames = false }

func (f *Function) appendNamed(named []*local) []*local {
	named = slices.Grow(named, f.NumValueIDs()+f.NumBlockIDs())
	visit := func(l *local) {
		if l.name != "" {
			named = append(named, l)
		}
	}
	for _, arg := range f.args {
		visit(&arg.localValue)
	}
	for b := f.first; b != nil; b = b.next {
		visit(&b.localValue)
		for in := b.first; in != nil; in = in.next {
			visit(&in.localValue)
		}
	}
	return named
}

// A nameSet is a set of values with distinct names that, unlike a map, is emptied in time proportional to its next use.
type nameSet struct {
	slots []*local
	named []*local          // scratch
	text  alloc.Store[byte] // of the names that it has spelled, which is never reused
}

// spell returns base with a suffix.
func (s *nameSet) spell(base string, suffix int64) string {
	var digits [20]byte
	tail := strconv.AppendInt(digits[:0], suffix, 10)
	name := s.text.Take(len(base) + len(tail))
	copy(name[copy(name, base):], tail)
	return unsafe.String(&name[0], len(name))
}

func (s *nameSet) reset(capacity int) {
	s.slots = zeroed(s.slots, 1<<bits.Len(uint(capacity+capacity/2)))
}

// add adds l, and reports whether it could: whether its name is new.
func (s *nameSet) add(l *local) bool {
	mask := uint64(len(s.slots) - 1)
	i := maphash.String(hashSeed, l.name) & mask
	for ; s.slots[i] != nil; i = (i + 1) & mask {
		if s.slots[i].name == l.name {
			return false
		}
	}
	s.slots[i] = l
	return true
}
