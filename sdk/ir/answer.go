package ir

import "fmt"

// A pass that reads one node or body usually goes on to those sent near it, so an answer includes some. One that keeps
// asking for nodes of a kind gets all of that kind from then on, unasked.
const (
	nodesPerFetch     = 1024
	bodyBytesPerFetch = 1 << 20
	fetchLookBack     = 256
	fetchLookAhead    = 16 << 10
	fetchesBeforeAll  = 2
)

// Answer writes what a plugin asked for with [Remote.Fetch].
func (e *Encoder) Answer(number uint32) error {
	entities := e.link.entities
	if int(number) >= len(entities) {
		return fmt.Errorf("there is no entity %d", number)
	}
	end := min(len(entities), int(number)+fetchLookAhead)
	switch wanted := entities[number].(type) {
	case *Metadata:
		if !wanted.IsNode() || !e.fill(wanted) {
			break // they are on their way already
		}
		if e.link.fetches[wanted.kind]++; e.link.fetches[wanted.kind] > fetchesBeforeAll {
			e.fillNodes(wanted.kind, entities, len(entities))
		} else {
			e.fillNodes(wanted.kind, entities[max(0, int(number)-fetchLookBack):end], nodesPerFetch)
		}
	case *Global:
		e.answerBodies(entities[number:end])
	default:
		return fmt.Errorf("entity %d has nothing to fetch", number)
	}
	return nil
}

// fill sends the fields of a stub with this message, and reports whether they had not been sent before.
func (e *Encoder) fill(n *Metadata) bool {
	if e.link.filled.Get(n) {
		return false
	}
	e.link.filled.Set(n, true)
	e.unfilled = append(e.unfilled, n)
	return true
}

func (e *Encoder) fillNodes(kind MetadataKind, among []Entity, budget int) {
	for _, x := range among {
		if n, ok := x.(*Metadata); ok && n.kind == kind && budget > 0 && e.fill(n) {
			budget--
		}
	}
}

func (e *Encoder) answerBodies(nearby []Entity) {
	budget := bodyBytesPerFetch
	for _, x := range nearby {
		if g, ok := x.(*Global); ok && g.body != nil && budget > 0 {
			e.Body(g, g.body)
			budget -= g.body.Size()
		}
	}
}
