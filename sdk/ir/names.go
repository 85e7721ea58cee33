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
	names.reset(f)
	renamed := false
	for i, l := range names.values { // an old name takes precedence
		l.newName = l.newName || !names.add(i)
		renamed = renamed || l.newName
	}
	if renamed && names.addNew() {
		f.changed = true
	}
	clear(names.values)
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

// A nameSet is a set of the names in a function that, unlike a map, is emptied in time proportional to its next use.
type nameSet struct {
	values []*local          // all that have a name, in order
	slots  []nameSlot        // open addressing
	text   alloc.Store[byte] // of the names that it has spelled, which is never reused
}

type nameSlot struct {
	hash  uint32
	value uint32 // its index, plus one
}

// addNew adds the new names, and reports whether any needed a suffix.
func (s *nameSet) addNew() bool {
	suffix, taken := int64(0), ""
	for i, l := range s.values {
		if !l.newName {
			continue
		}
		if l.newName = false; l.name != taken && s.add(i) {
			continue
		}
		taken = l.name
		for added := false; !added; added = s.add(i) {
			suffix++
			l.name = s.spell(taken, suffix)
		}
	}
	return suffix > 0
}

// spell returns base with a suffix.
func (s *nameSet) spell(base string, suffix int64) string {
	var digits [20]byte
	tail := strconv.AppendInt(digits[:0], suffix, 10)
	name := s.text.Take(len(base) + len(tail))
	copy(name[copy(name, base):], tail)
	return unsafe.String(&name[0], len(name))
}

// reset empties the set, and lists the values of f.
func (s *nameSet) reset(f *Function) {
	s.values = f.appendNamed(s.values[:0])
	s.slots = zeroed(s.slots, 1<<bits.Len(uint(len(s.values)*3/2)))
}

// add adds the name of a value, and reports whether it is new.
func (s *nameSet) add(value int) bool {
	name := s.values[value].name
	hash, mask := uint32(maphash.String(hashSeed, name)), uint32(len(s.slots)-1)
	i := hash & mask
	for ; s.slots[i].value != 0; i = (i + 1) & mask {
		if s.slots[i].hash == hash && s.values[s.slots[i].value-1].name == name {
			return false
		}
	}
	s.slots[i] = nameSlot{hash, uint32(value + 1)}
	return true
}
