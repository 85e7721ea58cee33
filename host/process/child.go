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

// prepare completes the command, given what go-plugin wants passed to the plugin.
func (c *child) prepare(handshakeEnv []string, socketDir string) {
	c.socketDir = socketDir
	logLevel := wire.LogLevelVariable + "=" + c.spec.Logger.GetLevel().String()
	c.cmd.Env = slices.Concat(c.spec.Env, handshakeEnv, []string{logLevel})
	c.cmd.SysProcAttr = processAttributes()

	reader, writer := io.Pipe()
	c.announcement = reader
	c.output = newOutput(c.spec.Logger.Named(c.spec.Name), writer)
	c.cmd.Stdout, c.cmd.Stderr = &c.output.stdout, &c.output.stderr
	// A process that the plugin started may hold its pipes open.
	c.cmd.WaitDelay = exitGrace / 4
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
	close(c.done)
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
	if c.cmd.Process == nil {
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
		return fmt.Errorf("not a passhost plugin: it said nothing for %v", startTimeout)
	case line == "":
		return fmt.Errorf("it did not start: %w", c.exit)
	case len(fields) < 4:
		return fmt.Errorf("not a passhost plugin: it printed %.80q instead of a handshake", line)
	case fields[1] != strconv.Itoa(wire.ProtocolVersion):
		return fmt.Errorf("it speaks protocol %.20q and this passhost speaks protocol %d: rebuild it with this version's SDK",
			fields[1], wire.ProtocolVersion)
	}
	return errors.New("bad handshake: " + terminal.Safe(err.Error()))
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
