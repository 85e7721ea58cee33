package registry

import (
	"context"
	"fmt"
	"sync"

	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Plugin is a program that offers passes, running or not.
type Plugin struct {
	Manifest *pb.Manifest

	ctx  context.Context
	spec process.Spec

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

// Start starts the plugin in the background, unless it is running.
func (p *Plugin) Start() { p.instance() }

func (p *Plugin) instance() *instance {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		p.running = &instance{ready: make(chan struct{})}
		go p.running.launch(p.ctx, p.spec)
	}
	return p.running
}

func (i *instance) launch(ctx context.Context, spec process.Spec) {
	defer close(i.ready)
	if i.process, i.err = process.Start(ctx, spec); i.err == nil {
		i.client, i.err = wire.Connect(i.process.Stream())
	}
	if i.err != nil {
		i.err = fmt.Errorf("cannot start plugin %s: %w", spec.Name, i.err)
	}
}

// Client returns the session with the plugin, which it starts if need be.
func (p *Plugin) Client() (*wire.Client, error) {
	i := p.instance()
	<-i.ready
	return i.client, i.err
}

// Stop kills the plugin if it is running. The next Client starts it again.
func (p *Plugin) Stop() {
	p.mu.Lock()
	i := p.running
	p.running = nil
	p.mu.Unlock()
	if i == nil {
		return
	}
	if <-i.ready; i.process != nil {
		i.process.Close()
	}
}
