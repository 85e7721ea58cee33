package ir

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"weak"
)

// This file finds the two mistakes of a pass that the API cannot prevent: an
// edit that would never reach the host, and a pointer into an arena that is reused.

// A snapshot is the state of a mirror's module as the host last sent it.
type snapshot struct {
	header Header
	states []globalState
}

// CheckUnedited returns an error if a function pass has assigned to the mirror's header or to a global's properties.
func (l *Link) CheckUnedited() error {
	m, h := l.mod, l.sent.header
	sameList := func(a, b NamedMetadata) bool { return a.Name == b.Name && slices.Equal(a.Nodes, b.Nodes) }
	if m.ID != h.ID || m.SourceFilename != h.SourceFilename || m.Triple != h.Triple || m.DataLayout != h.DataLayout ||
		m.Asm != h.Asm || !slices.EqualFunc(m.NamedMetadata, h.NamedMetadata, sameList) {
		return errors.New("a function pass changed the module's header; use a module pass")
	}
	for i := range l.sent.states {
		s := &l.sent.states[i]
		if err := s.global.CheckUnedited(&s.Properties); err != nil {
			return err
		}
		if s.global.body != s.body {
			return fmt.Errorf("a function pass replaced the body of @%s; use a module pass", s.name)
		}
	}
	m.pendingMu.Lock()
	defer m.pendingMu.Unlock()
	for _, g := range m.pending {
		if err := g.CheckUnedited(&Properties{ValueType: g.ValueType, Attrs: g.Attrs}); err != nil {
			return err
		}
	}
	return nil
}

// CheckUnedited returns an error if a function pass has changed the properties of g from what they were.
func (g *Global) CheckUnedited(were *Properties) error {
	if !g.equal(were) {
		return fmt.Errorf("a function pass changed the properties of @%s; use a module pass", g.name)
	}
	return nil
}

func (p *Properties) equal(q *Properties) bool {
	return p.ValueType == q.ValueType && p.Linkage == q.Linkage && p.Visibility == q.Visibility && p.DLLStorage == q.DLLStorage &&
		p.ThreadLocal == q.ThreadLocal && p.UnnamedAddr == q.UnnamedAddr && p.DSOLocal == q.DSOLocal && p.Align == q.Align &&
		p.Section == q.Section && p.Partition == q.Partition && p.Comdat == q.Comdat && p.Attrs == q.Attrs &&
		p.IsConstant == q.IsConstant && p.ExternallyInitialized == q.ExternallyInitialized && p.Sanitizers == q.Sanitizers &&
		p.CodeModel == q.CodeModel && p.CallConv == q.CallConv && p.GC == q.GC &&
		p.constants() == q.constants() && slices.Equal(p.Attachments, q.Attachments)
}

// A graveyard watches the functions that have been freed. Their storage is not
// reused, so each stays reachable from any block, instruction or argument of its own.
type graveyard struct {
	mu    sync.Mutex
	freed []weak.Pointer[Function]
}

// WatchPointers prepares for [Link.CheckNoPointerKept], at some cost in speed.
func (l *Link) WatchPointers() { l.mod.graveyard = new(graveyard) }

// bury takes the arena of f, and returns an empty one to reuse in its place.
func (g *graveyard) bury(f *Function) *arena {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.freed = append(g.freed, weak.Make(f))
	return new(arena)
}

// CheckNoPointerKept returns an error if anything still points into a function that has been freed.
func (l *Link) CheckNoPointerKept() error {
	g := l.mod.graveyard
	g.mu.Lock()
	defer g.mu.Unlock()
	const collections = 3 // a sync.Pool holds on for two
	for i := 0; i < collections && len(g.freed) > 0; i++ {
		runtime.GC()
		g.freed = slices.DeleteFunc(g.freed, func(f weak.Pointer[Function]) bool { return f.Value() == nil })
	}
	for _, pointer := range g.freed {
		if f := pointer.Value(); f != nil {
			return fmt.Errorf("the pass kept a pointer into @%s; a function's blocks, instructions and arguments die with it", f.name)
		}
	}
	return nil
}
