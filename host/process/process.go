// Package process starts and stops plugin processes, and trusts them with
// nothing: a plugin gets neither the host's stdin nor its environment, its
// output is capped, and neither it nor its socket outlives the host.
//
// go-plugin launches the plugin and negotiates the protocol version. Its own
// runner, log reader and shutdown assume a well-behaved plugin, so this
// package supplies those.
package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/passhost/passhost/host/sandbox"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

const (
	startTimeout = 20 * time.Second
	// exitGrace is how long a plugin that has hung up gets to finish dying.
	exitGrace = time.Second
)

var (
	// starting is read-locked by each Start that has a socket folder on disk.
	starting       sync.RWMutex
	aborted, abort = context.WithCancel(context.Background())
)

// AbortAll fails every Start, now and later, and returns once their socket
// folders are gone. It is for a signal handler that is about to exit; plugins
// that have started need no cleaning up.
func AbortAll() {
	abort()
	starting.Lock()
	defer starting.Unlock()
}

// Spec says how to start a plugin.
type Spec struct {
	Name   string       // names the plugin in logs
	Path   string       // the program, which is not looked for on PATH
	Args   []string     // its arguments, without the program's name
	Env    []string     // KEY=value; all that it gets besides the handshake's variables
	Logger hclog.Logger // receives what it logs and prints; nil discards that

	Sandbox *sandbox.Policy // nil to run it unconfined
	Limits  Limits
}

// Process is a running plugin with an open session.
type Process struct {
	child  *child
	stream wire.Stream
	conn   io.Closer
	guard  *guard
}

// Start starts a plugin and opens its session. The plugin is killed when ctx
// is done. Errors do not name the plugin; that is left to the caller. If the
// plugin died, the error wraps an [*ExitError].
func Start(ctx context.Context, spec Spec) (*Process, error) {
	if spec.Logger == nil {
		spec.Logger = hclog.NewNullLogger()
	}
	c := newChild(ctx, spec)
	p, err := open(c)
	if err != nil {
		c.kill()
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		return nil, err
	}
	spec.Logger.Debug("plugin started", "plugin", spec.Name, "path", spec.Path, "pid", c.ID())
	return p, nil
}

func open(c *child) (*Process, error) {
	conn, err := connect(c)
	if err != nil {
		return nil, err
	}
	// Open waits for the plugin's first bytes, which its death also ends.
	timeout := time.AfterFunc(startTimeout, c.kill)
	defer timeout.Stop()
	guard := newGuard(c)
	var options []grpc.CallOption
	if limit := c.spec.Limits.Output; limit > 0 {
		options = append(options, grpc.MaxCallRecvMsgSize(int(min(limit, wire.MaxMessageSize))))
	}
	stream, client, err := wire.Open(conn, append(options, grpc.ForceCodecV2(guard))...)
	if err != nil {
		return nil, c.explain(err)
	}
	return &Process{child: c, stream: stream, conn: client, guard: guard}, nil
}

// connect launches the child and dials the socket that it announces. Once
// connected, the socket needs no name, so nothing stays on disk to clean up.
func connect(c *child) (net.Conn, error) {
	starting.RLock()
	defer starting.RUnlock()
	if err := aborted.Err(); err != nil {
		return nil, err
	}
	defer context.AfterFunc(aborted, c.cancel)()
	root, release := holdSocketRoot()
	defer release()
	defer c.removeSocketDir()

	client := plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake,
		VersionedPlugins: map[int]plugin.PluginSet{wire.ProtocolVersion: {}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true,
		StartTimeout:     startTimeout,
		Logger:           hclog.NewNullLogger(),
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: root},
		RunnerFunc: func(_ hclog.Logger, handshake *exec.Cmd, socketDir string) (runner.Runner, error) {
			return c, c.prepare(handshake.Env, socketDir)
		},
	})
	address, err := client.Start()
	if err != nil {
		return nil, c.explainHandshake(err)
	}
	// client.Client would also open go-plugin's broker and stdio streams: two
	// more ways for a plugin to reach the host, and neither is needed.
	conn, err := net.DialTimeout(address.Network(), address.String(), startTimeout)
	if err != nil {
		return nil, c.explain(err)
	}
	return conn, nil
}

// Stream returns the host's end of the session. When the plugin dies, Send and
// Recv return an [*ExitError]. Recv returns [io.EOF] if the plugin ended the
// session without an error.
func (p *Process) Stream() wire.Stream { return stream{p} }

// Close kills the plugin and any processes it started, without waiting: a
// plugin holds nothing that needs saving. It may be called more than once, and
// from any goroutine; a Send or Recv in progress fails.
func (p *Process) Close() {
	p.child.kill()
	go p.conn.Close()
}

// Wait waits until the plugin has ended and all its output is logged, and returns how it ended.
func (p *Process) Wait() *ExitError {
	<-p.child.done
	return p.child.exit
}

// stream replaces gRPC's errors with what happened to the plugin.
type stream struct{ *Process }

func (s stream) Send(envelope *pb.Envelope) error {
	defer s.guard.sending(envelope)()
	err := s.stream.Send(envelope)
	if errors.Is(err, io.EOF) {
		return s.child.explain(errors.New("the session has ended"))
	}
	return err
}

func (s stream) Recv() (*pb.Envelope, error) {
	envelope, err := s.stream.Recv()
	if err == nil || errors.Is(err, io.EOF) {
		return envelope, err
	}
	failure := status.Convert(err)
	err = errors.New(terminal.Safe(fmt.Sprintf("%.1000s", failure.Message())))
	code := failure.Code()
	if code == codes.ResourceExhausted && s.guard.Output > 0 {
		_ = s.child.stop(s.guard.tooMuch("sent"))
	}
	if code == codes.Unavailable || code == codes.Canceled || s.child.breach.Load() != nil {
		return nil, s.child.explain(err)
	}
	return nil, err
}

// ExitError says how a plugin process ended.
type ExitError struct {
	Breach error  // the limit or rule that it was stopped for, if any
	Status string // such as "exit status 2" or "signal: killed"
	Stderr string // its crash report, or else its last lines; safe to show on a terminal
}

func (e *ExitError) Error() string {
	cause := fmt.Sprintf("the process ended (%s)", e.Status)
	if e.Breach != nil {
		cause = e.Breach.Error()
	}
	if e.Stderr == "" {
		return cause
	}
	return cause + ":\n" + e.Stderr
}

// Summary gives the cause in part of a line.
func (e *ExitError) Summary() string {
	if e.Breach != nil {
		return e.Breach.Error()
	}
	if e.Stderr == "" {
		return e.Status
	}
	var cause string
	for cause = range strings.SplitSeq(e.Stderr, "\n") {
		if startsCrashReport(cause) {
			break
		}
	}
	return fmt.Sprintf("%s: %.200s", e.Status, cause)
}
