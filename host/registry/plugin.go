package registry

import (
	"context"
	"sync"

	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/host/sandbox"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Plugin is a program that offers passes, running or not.
type Plugin struct {
	Manifest *pb.Manifest
	// LoadFlags are the flags that make another run of passhost load the plugin. A bundled one needs none.
	LoadFlags []string

	ctx     context.Context
	spec    process.Spec
	bundled bool
	pin     string // the SHA-256 that the program must have, if any
	cache   cacheFile

	turns sync.RWMutex

	mu      sync.Mutex
	running *instance
}

// An instance is one process of a plugin. Its fields are set once ready is closed.
type instance struct {
	ready   chan struct{}
	process *process.Process
	client  *wire.Client
	err     error
}

// Name returns the name of the plugin.
func (p *Plugin) Name() string { return p.Manifest.GetName() }

// Path returns the path of its program.
func (p *Plugin) Path() string { return p.spec.Path }

// Bundled reports whether it is linked into the host's own program.
func (p *Plugin) Bundled() bool { return p.bundled }

// Sandbox returns what it is confined to, or nil if it is not confined.
func (p *Plugin) Sandbox() *sandbox.Policy { return p.spec.Sandbox }

// Start starts the plugin in the background, unless it is running.
func (p *Plugin) Start() { p.instance() }

func (p *Plugin) instance() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		p.running = &instance{ready: make(chan struct{})}
		go p.launch(p.running, p.Manifest)
	}
	return p.running
}

// Client returns the session with the plugin, which it starts if need be.
func (p *Plugin) Client() (*wire.Client, error) {
	i := p.instance()
	<-i.ready
	return i.client, i.err
}

// Use waits until the plugin may be given work: beside other modules' or, to
// find out whose work makes it die, alone. It returns the function that ends the turn.
func (p *Plugin) Use(alone bool) (done func()) {
	if alone {
		p.turns.Lock()
		return p.turns.Unlock
	}
	p.turns.RLock()
	return p.turns.RUnlock
}

// Abandon kills the process behind a session that has failed. The next Client starts another.
func (p *Plugin) Abandon(client *wire.Client) {
	p.stopIf(func(i *instance) bool { return i.client == client })
}

// Stop kills the plugin if it is running.
func (p *Plugin) Stop() { p.stopIf(func(*instance) bool { return true }) }

func (p *Plugin) stopIf(selected func(*instance) bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	i := p.running
	if i == nil {
		return
	}
	if <-i.ready; selected(i) {
		if p.running = nil; i.process != nil {
			i.process.Close()
		}
	}
}
