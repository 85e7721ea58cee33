package ir

import (
	"cmp"
	"slices"

	"github.com/passhost/passhost/sdk/apint"
)

// An Attr is one attribute. Its kind's [AttrForm] says which other fields count.
type Attr struct {
	Kind       AttrKind
	Int        uint64      // in LLVM's encoding; an alignment is in bytes
	Type       *Type       // of byval, sret and their like
	Key, Value string      // of an [AttrString]
	Bounds     []apint.Int // of range and initializes: lower and upper, pair by pair
}

func compareAttrs(a, b Attr) int {
	if a.Kind == b.Kind {
		return cmp.Compare(a.Key, b.Key)
	}
	return cmp.Or(cmp.Compare(a.Kind.rank(), b.Kind.rank()), cmp.Compare(a.Kind, b.Kind))
}

func equalAttrs(a, b Attr) bool {
	return a.Kind == b.Kind && a.Int == b.Int && a.Type == b.Type && a.Key == b.Key && a.Value == b.Value &&
		slices.Equal(a.Bounds, b.Bounds)
}

// An AttrSet is the interned attributes of a function, its result or one parameter. The empty set is nil.
type AttrSet struct {
	entity
	attrs []Attr
	kinds [4]uint64 // a bit for each kind present
}

// AttrSet returns the set of attrs. Where two have the same kind and key, the later one wins.
func (m *Module) AttrSet(attrs ...Attr) *AttrSet {
	if len(attrs) == 0 {
		return nil
	}
	sorted := append(make([]Attr, 0, 8), attrs...)
	slices.Reverse(sorted)
	slices.SortStableFunc(sorted, compareAttrs)
	sorted = slices.CompactFunc(sorted, func(a, b Attr) bool { return a.Kind == b.Kind && a.Key == b.Key })

	var h hash
	for i := range sorted {
		a := &sorted[i]
		h = h.word(uint64(a.Kind)).word(a.Int).text(a.Key).text(a.Value)
		if a.Type != nil {
			h = h.word(uint64(a.Type.serial))
		}
		for _, bound := range a.Bounds {
			low, high := bound.Parts()
			h = h.word(low).text(high)
		}
	}
	return m.attrSets.intern(h, func(s *AttrSet) bool { return slices.EqualFunc(s.attrs, sorted, equalAttrs) }, func() *AttrSet {
		s := &AttrSet{attrs: slices.Clone(sorted)}
		s.serial = m.nextSerial()
		for i, a := range s.attrs {
			s.attrs[i].Bounds = slices.Clone(a.Bounds)
			s.kinds[a.Kind/64] |= 1 << (a.Kind % 64)
		}
		return s
	})
}

// All returns the attributes in the order LLVM prints them.
func (s *AttrSet) All() []Attr {
	if s == nil {
		return nil
	}
	return slices.Clip(s.attrs)
}

// Has reports whether s has an attribute of the given kind.
func (s *AttrSet) Has(kind AttrKind) bool { return s != nil && s.kinds[kind/64]&(1<<(kind%64)) != 0 }

// Get returns the attribute of the given kind.
func (s *AttrSet) Get(kind AttrKind) (Attr, bool) {
	if s.Has(kind) {
		for i := range s.attrs {
			if s.attrs[i].Kind == kind {
				return s.attrs[i], true
			}
		}
	}
	return Attr{}, false
}

// Value returns the value of the string attribute "key".
func (s *AttrSet) Value(key string) (string, bool) {
	for _, a := range s.All() {
		if a.Kind == AttrString && a.Key == key {
			return a.Value, true
		}
	}
	return "", false
}

// Without returns the attributes that are of none of the given kinds, for [Module.AttrSet] to make a set of.
func (s *AttrSet) Without(kinds ...AttrKind) []Attr {
	return slices.DeleteFunc(slices.Clone(s.All()), func(a Attr) bool { return slices.Contains(kinds, a.Kind) })
}

// An AttrList is the interned attributes of a function or a call. The empty list is nil.
type AttrList struct {
	entity
	sets []*AttrSet // function, result, parameters; no trailing nil
}

// AttrList returns the list with the given sets, any of which may be nil.
func (m *Module) AttrList(fn, result *AttrSet, params ...*AttrSet) *AttrList {
	return m.internAttrList(append(append(make([]*AttrSet, 0, 16), fn, result), params...))
}

func (m *Module) internAttrList(sets []*AttrSet) *AttrList {
	for len(sets) > 0 && sets[len(sets)-1] == nil {
		sets = sets[:len(sets)-1]
	}
	if len(sets) == 0 {
		return nil
	}
	var h hash
	for _, s := range sets {
		if h = h.word(1); s != nil {
			h = h.word(uint64(s.serial))
		}
	}
	return m.attrLists.intern(h, func(l *AttrList) bool { return slices.Equal(l.sets, sets) }, func() *AttrList {
		l := &AttrList{sets: slices.Clone(sets)}
		l.serial = m.nextSerial()
		return l
	})
}

func (l *AttrList) at(i int) *AttrSet {
	if l == nil || i >= len(l.sets) {
		return nil
	}
	return l.sets[i]
}

// Function returns the attributes of the function itself.
func (l *AttrList) Function() *AttrSet { return l.at(0) }

// Result returns the attributes of the result.
func (l *AttrList) Result() *AttrSet { return l.at(1) }

// Param returns the attributes of parameter i.
func (l *AttrList) Param(i int) *AttrSet { return l.at(2 + i) }

// Params returns the sets of the parameters, up to the last that has any.
func (l *AttrList) Params() []*AttrSet {
	if l == nil || len(l.sets) < 2 {
		return nil
	}
	return l.sets[2:]
}
