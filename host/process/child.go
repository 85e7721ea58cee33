package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/wire"
)

// child is the operating system's process behind a plugin, and go-plugin's
// runner.Runner. go-plugin sees only the first line of its output.
type child struct {
	spec      Spec
	cmd       *exec.Cmd
	cancel    context.CancelFunc // kills it soon, or keeps it from starting
	socketDir string

	output       *output
	announcement *io.PipeReader

	printed atomic.Int64
	breach  atomic.Pointer[error] // the first reason that the host had to stop it

	done chan struct{} // closed once exit is set
	exit *ExitError
}

func newChild(ctx context.Context, spec Spec) *child {
	ctx, cancel := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, withoutLookup(spec.Path), spec.Args...)
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
	return &child{spec: spec, cmd: cmd, cancel: cancel, done: make(chan struct{})}
}

// kill sends the signal itself: cancel leaves that to a goroutine, which a host that is exiting may never run.
func (c *child) kill() {
	if c.running() {
		_ = killGroup(c.cmd.Process)
	}
	c.cancel()
}

// stop kills the child for a reason, which it returns.
func (c *child) stop(breach error) error {
	c.breach.CompareAndSwap(nil, &breach)
	c.cancel()
	return breach
}

// interrupt is like stop, but first gives the child a moment to print its stack.
func (c *child) interrupt(breach error) {
	if c.breach.CompareAndSwap(nil, &breach) && c.cmd.Process.Signal(syscall.SIGQUIT) == nil {
		select {
		case <-c.done:
		case <-time.After(exitGrace):
		}
	}
	c.cancel()
}

// A meter counts what the child prints on one stream.
type meter struct {
	io.Writer
	child *child
}

func (m meter) Write(data []byte) (int, error) {
	if limits := m.child.spec.Limits; limits.Output > 0 && m.child.printed.Add(int64(len(data))) > limits.Output {
		_ = m.child.stop(limits.tooMuch("printed"))
	}
	return m.Writer.Write(data)
}

// prepare completes the command, given what go-plugin wants passed to the plugin.
func (c *child) prepare(handshakeEnv []string, socketDir string) error {
	c.socketDir = socketDir
	logLevel := wire.LogLevelVariable + "=" + c.spec.Logger.GetLevel().String()
	c.cmd.Env = slices.Concat(c.spec.Env, handshakeEnv, []string{logLevel})
	c.cmd.SysProcAttr = processAttributes()

	reader, writer := io.Pipe()
	c.announcement = reader
	c.output = newOutput(c.spec.Logger.Named(c.spec.Name), writer)
	c.cmd.Stdout, c.cmd.Stderr = meter{&c.output.stdout, c}, meter{&c.output.stderr, c}
	// A process that the plugin started may hold its pipes open.
	c.cmd.WaitDelay = exitGrace / 4

	if c.spec.Sandbox == nil {
		return nil
	}
	policy := *c.spec.Sandbox
	policy.SocketDir = socketDir
	return policy.Confine(c.cmd)
}

func (c *child) Start(context.Context) error {
	started := make(chan error)
	go func() {
		// The parent-death signal comes when the thread that forked ends, so
		// this one is kept until the child is gone.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		err := c.cmd.Start()
		started <- err
		if err == nil {
			c.reap()
		}
	}()
	return <-started
}

func (c *child) reap() {
	_ = c.cmd.Wait() // ProcessState says the same.
	_ = killGroup(c.cmd.Process)
	c.exit = &ExitError{Status: c.cmd.ProcessState.String(), Stderr: c.output.close()}
	if breach := c.breach.Load(); breach != nil {
		c.exit.Breach = *breach
	} else if policy := c.spec.Sandbox; policy != nil && policy.Memory > 0 && ranOutOfMemory(c.exit.Stderr) {
		c.exit.Breach = fmt.Errorf("it needed more than %d MiB of memory (-plugin-memory sets the limit)", policy.Memory>>20)
	}
	close(c.done)
}

// ranOutOfMemory knows the last words of Go's runtime when the kernel refuses it memory.
func ranOutOfMemory(stderr string) bool {
	// The collector does not check that it got the memory for its queue, and faults on using it.
	inCollector := strings.Contains(stderr, "SIGSEGV: ") && strings.Contains(stderr, "runtime.(*spanQueue).")
	noThreadStack := strings.Contains(stderr, "runtime/cgo: pthread_create failed")
	return inCollector || noThreadStack || strings.Contains(stderr, "out of memory") || strings.Contains(stderr, "cannot allocate memory")
}

func (c *child) running() bool {
	select {
	case <-c.done:
		return false
	default:
		return c.cmd.Process != nil
	}
}

// explain returns the child's exit, if that is what lies behind a lost connection.
func (c *child) explain(err error) error {
	select {
	case <-c.done:
		return c.exit
	case <-time.After(exitGrace):
		return fmt.Errorf("the connection was lost: %w", err)
	}
}

// explainHandshake rewords an error from go-plugin's Start, which has killed the child.
func (c *child) explainHandshake(err error) error {
	if errors.Is(err, syscall.ENOEXEC) {
		return notAPlugin("it is no program for this machine")
	} else if c.cmd.Process == nil {
		return err
	}
	select {
	case <-c.done:
	case <-time.After(exitGrace):
		return err
	}
	line := c.output.firstLine
	fields := strings.Split(line, "|")
	switch {
	case line == "" && strings.HasPrefix(err.Error(), "timeout"):
		return notAPlugin("it said nothing for %v", startTimeout)
	case line == "" && c.cmd.ProcessState.Success():
		return notAPlugin("it ended without a handshake")
	case line == "" && c.spec.Sandbox != nil && strings.HasPrefix(c.exit.Stderr, "sandbox: "):
		return errors.New(c.exit.Stderr)
	case line == "":
		return fmt.Errorf("it did not start: %w", c.exit)
	case len(fields) < 4:
		return notAPlugin("it printed %.80q instead of a handshake", line)
	case fields[1] != strconv.Itoa(wire.ProtocolVersion):
		return fmt.Errorf("it speaks protocol %.20q and this passhost speaks protocol %d: rebuild it with this version's SDK",
			fields[1], wire.ProtocolVersion)
	}
	return errors.New("bad handshake: " + terminal.Safe(err.Error()))
}

func notAPlugin(format string, args ...any) error {
	return fmt.Errorf("not a passhost plugin: %s; a plugin is a program that calls sdk.Serve", fmt.Sprintf(format, args...))
}

func (c *child) removeSocketDir() {
	if err := os.RemoveAll(c.socketDir); err != nil {
		c.spec.Logger.Warn("cannot remove a plugin's socket folder", "error", err)
	}
}

func (c *child) PluginToHost(network, address string) (string, string, error) {
	if !isOwnAddress(network, address, c.socketDir) {
		return "", "", fmt.Errorf("it announced the address %.120q, which is not a socket in its own folder", address)
	}
	return network, address, nil
}

func (*child) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func (c *child) Wait(context.Context) error {
	<-c.done
	return nil
}

func (c *child) Kill(context.Context) error {
	c.kill()
	return nil
}

func (c *child) Name() string                  { return c.spec.Name }
func (c *child) ID() string                    { return strconv.Itoa(c.cmd.Process.Pid) }
func (c *child) Stdout() io.ReadCloser         { return c.announcement }
func (*child) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (*child) Diagnose(context.Context) string { return "" }

// withoutLookup keeps os/exec from looking for a bare file name on PATH.
func withoutLookup(path string) string {
	if strings.ContainsAny(path, "/"+string(os.PathSeparator)) {
		return path
	}
	return "." + string(os.PathSeparator) + path
}
