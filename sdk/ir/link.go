package ir

import (
	"sync"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A Link is one end of the connection between a module in the host and its
// mirror in a plugin. It serves the SDK and the host; passes have no use for it.
//
// The host describes each entity once, as a record, when something that it sends
// first needs it. Both ends number entities in the order of those records. What
// a plugin adds goes back as an overlay: records that are numbered apart, and are
// good for one reply only, so that no reply depends on another.
type Link struct {
	mod    *Module
	remote Remote // nil at the host's end

	// VerifyDeclaration, if set, can refuse a function that records declare, before the module knows of it.
	VerifyDeclaration func(*Global) error

	mu       sync.RWMutex
	entities []Entity // by number; 0 stands for nil
	numbers  EntityMap[uint32]

	filled  EntityMap[bool]  // host: the nodes whose fields have been sent
	fetches [1 << 8]uint8    // host: how often each [MetadataKind] has been asked for
	fetched EntityMap[*Body] // plugin: the bodies as the host sent them
	sent    snapshot         // plugin
}

// A Remote is a plugin's way to ask the host for what it has not sent. Fetch
// returns once the answer has been through [Link.Decode].
type Remote interface{ Fetch(entity uint32) *Decoded }

// NewLink returns the host's end of a link to m.
func NewLink(m *Module) *Link { return &Link{mod: m, entities: []Entity{nil}} }

// NewMirror returns a plugin's end of a link, with a module that is empty until records arrive.
func NewMirror(remote Remote) *Link {
	l := NewLink(NewModule())
	l.remote, l.mod.link = remote, l
	return l
}

// Module returns the module at this end.
func (l *Link) Module() *Module { return l.mod }

// Freeze says whether function passes are running in a mirror, which then refuses what only a module pass may do.
func (l *Link) Freeze(frozen bool) { l.mod.frozen.Store(frozen) }

// add gives e the next number.
func (l *Link) add(e Entity) uint32 {
	number := uint32(len(l.entities))
	l.entities = alloc.Append(l.entities, e)
	l.numbers.Set(e, number)
	return number
}

func (l *Link) fetch(e Entity) *Decoded {
	l.mu.RLock()
	number := l.numbers.Get(e)
	l.mu.RUnlock()
	return l.remote.Fetch(number)
}

func (l *Link) fetchBody(g *Global) {
	if l.mod.frozen.Load() {
		panic("ir: a function pass cannot read the body of another function; use a module pass")
	}
	for _, d := range l.fetch(g).Bodies {
		if d.Global.body == remoteBody {
			d.Global.body = d.Body
			l.fetched.Set(d.Global, d.Body)
		}
	}
}

// Records is a run of records. Each is a tag, a count of words, a count of bytes,
// and then those words; its bytes are the next ones of Text. A reader ignores
// what it does not know at the end of a record, and unknown records that define no entity.
type Records struct {
	Words []uint32
	Text  []byte
}

// A recordTag says what a record is. docs/protocol.md gives the fields of each.
type recordTag uint32

// These records define the next entity.
const (
	recordType recordTag = iota + 1
	recordConstant
	recordAttrSet
	recordAttrList
	recordString
	recordValue
	recordNode        // a uniqued node and its fields
	recordNodeStub    // a node whose fields come later, if at all
	recordGlobal      // a global whose properties come later
	recordAddress     // the address of a global
	recordDeclaration // a function from Module.Declare, found by name
)

// These records say more about entities.
const (
	recordStubFields recordTag = iota + 64 // of a node stub
	recordModule                           // the header; the globals follow
	recordProperties                       // of the module's next global
	recordBody                             // of a function
)

// overlayBit marks the number of an entity that a plugin's reply defines.
const overlayBit = 1 << 31

// A Definition is a function and a body for it.
type Definition struct {
	Global *Global
	Body   *Body
}
