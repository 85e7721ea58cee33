//go:build unix

package process

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// sessions are the plugins that the test binary can act as.
var sessions = map[string]func(wire.Stream, hclog.Logger) error{
	"echo": func(stream wire.Stream, _ hclog.Logger) error {
		for {
			envelope, err := stream.Recv()
			if err != nil {
				return err
			}
			if err := stream.Send(envelope); err != nil {
				return err
			}
		}
	},
	"panic": func(wire.Stream, hclog.Logger) error { panic("lost \x1b[2J") },
	"fail":  func(wire.Stream, hclog.Logger) error { return errors.New("no such pass") },
	"hang": func(wire.Stream, hclog.Logger) error {
		time.Sleep(time.Minute)
		return nil
	},
	"inherit": func(_ wire.Stream, logger hclog.Logger) error {
		stdin, err := io.ReadAll(os.Stdin)
		logger.Warn("inherited", "stdin", len(stdin), "secret", os.Getenv("SECRET"), "given", os.Getenv("GIVEN"))
		logger.Debug("detail")
		return err
	},
	"flood": func(wire.Stream, hclog.Logger) error {
		fmt.Fprintln(os.Stderr, `{"@message":1}`)
		fmt.Println(strings.Repeat("x", 1<<20))
		fmt.Print(strings.Repeat(strings.Repeat("y", 1000)+"\n", 10_000))
		return nil
	},
}

func TestMain(m *testing.M) {
	switch role := os.Getenv("ROLE"); role {
	case "":
		m.Run()
	case "host":
		p, err := Start(context.Background(), self("hang"))
		if err != nil {
			panic(err)
		}
		fmt.Println(p.child.ID())
		time.Sleep(time.Minute)
	default:
		wire.Serve(sessions[role])
	}
}

func self(role string) Spec {
	return Spec{Name: role, Path: os.Args[0], Env: []string{"ROLE=" + role, "GIVEN=yes"}}
}

func shell(script string) Spec {
	return Spec{Name: "script", Path: "/bin/sh", Args: []string{"-c", script}}
}

func start(tb testing.TB, spec Spec) *Process {
	tb.Helper()
	p, err := Start(tb.Context(), spec)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(p.Close)
	return p
}

// privateTempDir points TMPDIR at a folder that must be empty when the test ends.
func privateTempDir(t *testing.T) {
	t.Helper()
	dir, err := os.MkdirTemp("/tmp", "process") //nolint:usetesting // t.TempDir can be too long for a socket.
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", dir)
	t.Cleanup(func() {
		if err := os.Remove(dir); err != nil {
			t.Errorf("something was left behind: %v", err)
		}
	})
}

// logOf runs a plugin to its end and returns the host's log.
func logOf(t *testing.T, role string, level hclog.Level) string {
	t.Helper()
	var log bytes.Buffer
	spec := self(role)
	spec.Logger = hclog.New(&hclog.LoggerOptions{Output: &log, Level: level, DisableTime: true})
	p := start(t, spec)
	if _, err := p.Stream().Recv(); !errors.Is(err, io.EOF) {
		t.Fatalf("Recv: %v, want EOF", err)
	}
	if exit := p.Wait(); exit.Status != "exit status 0" {
		t.Fatal(exit)
	}
	return log.String()
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v, want one with %q", err, part)
		}
	}
}

func wantGone(t *testing.T, pid string) {
	t.Helper()
	id, err := strconv.Atoi(strings.TrimSpace(pid))
	if err != nil {
		t.Fatal(err)
	}
	for range 1000 {
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
		if isZombie := bytes.Contains(stat, []byte(") Z ")); isZombie || syscall.Kill(id, 0) != nil {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("process %d is still there", id)
}

func TestLargeMessageRoundTrip(t *testing.T) {
	privateTempDir(t)
	stream := start(t, self("echo")).Stream()
	const size = 8 << 20
	sent := &pb.Envelope{}
	// An unknown field of that many bytes: tag 1000, then the length as a varint.
	sent.ProtoReflect().SetUnknown(append([]byte{0xC2, 0x3E, 0x80, 0x80, 0x80, 0x04}, make([]byte, size)...))
	if err := stream.Send(sent); err != nil {
		t.Fatal(err)
	}
	got, err := stream.Recv()
	if err != nil {
		t.Fatal(err)
	}
	if n := len(got.ProtoReflect().GetUnknown()); n < size {
		t.Errorf("%d bytes came back, want at least %d", n, size)
	}
}

func TestUnusableTempDir(t *testing.T) {
	long := filepath.Join(t.TempDir(), strings.Repeat("d", 120))
	if err := os.Mkdir(long, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{long, "/no/such/folder", "."} {
		t.Setenv("TMPDIR", dir)
		start(t, self("echo"))
	}
}

func TestPanicShowsStack(t *testing.T) {
	p, err := Start(t.Context(), self("panic"))
	if err == nil {
		_, err = p.Stream().Recv()
	}
	if _, ok := errors.AsType[*ExitError](err); !ok {
		t.Fatalf("error %v, want an ExitError", err)
	}
	wantError(t, err, "exit status 2", `panic: lost \1B[2J`, "process_test.go")
}

func TestSessionError(t *testing.T) {
	_, err := start(t, self("fail")).Stream().Recv()
	wantError(t, err, "no such pass")
}

func TestInheritsNothing(t *testing.T) {
	t.Setenv("SECRET", "hunter2")
	want := "[WARN]  inherit: inherited: given=yes secret=\"\" stdin=0\n"
	if log := logOf(t, "inherit", hclog.Warn); log != want {
		t.Errorf("log is %q, want %q", log, want)
	}
}

func TestFloodIsCapped(t *testing.T) {
	log := logOf(t, "flood", hclog.Info)
	if len(log) > maxLogged || strings.Count(log, "too much output") != 1 {
		t.Errorf("log has %d bytes and ends %q", len(log), log[max(0, len(log)-80):])
	}
}

func TestStartFailures(t *testing.T) {
	other := filepath.Join(t.TempDir(), "s")
	listener, err := net.Listen("unix", other)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	privateTempDir(t)

	for name, test := range map[string]struct {
		spec Spec
		want string
	}{
		"missing":        {Spec{Path: "sh"}, "no such file"},
		"dies":           {shell("echo no config >&2; exit 3"), "(exit status 3):\nno config"},
		"other program":  {shell("echo hello; sleep 60"), `not a passhost plugin: it printed "hello"`},
		"other protocol": {shell("echo '1|7|unix|x|grpc'; sleep 60"), `speaks protocol "7"`},
		"other socket":   {shell("echo '1|1|unix|" + other + "|grpc'; sleep 60"), "not a socket in its own folder"},
		"link to socket": {
			shell(`s=$PLUGIN_UNIX_SOCKET_DIR/s; ln -s ` + other + ` $s; echo "1|1|unix|$s|grpc"; sleep 60`),
			"not a socket in its own folder",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Start(t.Context(), test.spec)
			wantError(t, err, test.want)
		})
	}
}

func TestCancelDuringStart(t *testing.T) {
	privateTempDir(t)
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Start(ctx, shell("sleep 60")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error %v, want the context's", err)
	}
}

func TestAbortAllCleansUpAtOnce(t *testing.T) {
	privateTempDir(t)
	t.Cleanup(func() { aborted, abort = context.WithCancel(context.Background()) })
	failed := make(chan error)
	go func() {
		_, err := Start(t.Context(), shell("sleep 60"))
		failed <- err
	}()
	hasFolder := func() bool {
		entries, _ := os.ReadDir(os.TempDir())
		return len(entries) > 0
	}
	for !hasFolder() {
		time.Sleep(time.Millisecond)
	}
	if AbortAll(); hasFolder() {
		t.Error("the socket folder is still there")
	}
	if <-failed == nil {
		t.Error("Start succeeded")
	}
}

func TestCloseKillsStoppedPluginAndItsChildren(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	spec := shell(`sleep 60 & echo $! >"$1"; ROLE=hang exec "$0"`)
	spec.Args = append(spec.Args, os.Args[0], pidFile)
	p := start(t, spec)
	if err := p.child.cmd.Process.Signal(syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	p.Close()
	_, err := p.Stream().Recv()
	wantError(t, err, "signal: killed")
	pid, err := os.ReadFile(pidFile)
	if err != nil {
		t.Fatal(err)
	}
	wantGone(t, string(pid))
}

func TestNothingOutlivesKilledHost(t *testing.T) {
	privateTempDir(t)
	host := exec.CommandContext(t.Context(), os.Args[0])
	host.Env = append(os.Environ(), "ROLE=host")
	stdout, err := host.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := host.Start(); err != nil {
		t.Fatal(err)
	}
	pid, err := bufio.NewReader(stdout).ReadString('\n')
	if err := errors.Join(err, host.Process.Kill()); err != nil {
		t.Fatal(err)
	}
	wantError(t, host.Wait(), "signal: killed")
	wantGone(t, pid)
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		p := start(b, self("echo"))
		if err := p.Stream().Send(&pb.Envelope{}); err != nil {
			b.Fatal(err)
		}
		if _, err := p.Stream().Recv(); err != nil {
			b.Fatal(err)
		}
		p.Close()
	}
}
