package wire

//go:generate go run -C internal/gen .

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/passhost/passhost/sdk/wire/pb"
)

// ProtocolVersion is the version that go-plugin negotiates. It changes only
// when passhost.proto changes other than by addition.
const ProtocolVersion = 1

// LogLevelVariable names the environment variable by which the host tells a
// plugin the lowest level of log message that it wants.
const LogLevelVariable = "PLUGIN_LOG_LEVEL"

// MaxMessageSize is the size in bytes of the largest Envelope that either side accepts.
const MaxMessageSize = 1 << 30

const (
	bufferSize = 64 << 10
	// windowSize lets several batches be in flight. Fixing it also turns off
	// gRPC's bandwidth probes, which a local socket has no use for.
	windowSize = 16 << 20
	// sessionTimeout is how long a plugin waits for a host that may have died.
	sessionTimeout = time.Minute
)

// Handshake is how go-plugin tells a passhost plugin from other programs.
var Handshake = plugin.HandshakeConfig{
	ProtocolVersion:  ProtocolVersion,
	MagicCookieKey:   "PLUGIN_HOST",
	MagicCookieValue: "passhost",
}

// Stream is one end of a session. One goroutine may send while another
// receives, but no two may do the same at once. Send keeps nothing of the envelope.
type Stream interface {
	Send(*pb.Envelope) error
	Recv() (*pb.Envelope, error)
}

// Open opens the session of the plugin at the other end of conn. Closing the
// gRPC connection that it returns ends the session.
func Open(conn net.Conn, options ...grpc.CallOption) (Stream, *grpc.ClientConn, error) {
	// gRPC redials a lost connection, but a session does not survive one.
	unused := make(chan net.Conn, 1)
	unused <- conn
	close(unused)
	dial := func(context.Context, string) (net.Conn, error) {
		if conn, ok := <-unused; ok {
			return conn, nil
		}
		return nil, net.ErrClosed
	}
	client, err := grpc.NewClient("passthrough:///plugin",
		grpc.WithContextDialer(dial),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDisableRetry(),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(MaxMessageSize), grpc.MaxCallSendMsgSize(MaxMessageSize)),
		grpc.WithReadBufferSize(bufferSize),
		grpc.WithWriteBufferSize(bufferSize),
		grpc.WithStaticStreamWindowSize(windowSize),
		grpc.WithStaticConnWindowSize(windowSize),
	)
	if err != nil {
		return nil, nil, err
	}
	stream, err := pb.NewPluginClient(client).Session(context.Background(), options...)
	if err != nil {
		return nil, nil, errors.Join(err, client.Close())
	}
	return stream, client, nil
}

// Serve makes this process a plugin: it waits for the host, calls session with
// the stream and a logger whose messages reach the host's log, and returns
// once the host has been told session's result. If the host goes away first,
// the process exits.
func Serve(session func(Stream, hclog.Logger) error) {
	if os.Getenv(Handshake.MagicCookieKey) != Handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "This is a plugin, which passhost starts. To see what it offers, run:\n  passhost plugins -load-pass-plugin=%s\n", os.Args[0])
		os.Exit(1)
	}
	TuneHeap()
	go explainHang()
	level := hclog.LevelFromString(os.Getenv(LogLevelVariable))
	s := &server{
		session: session,
		logger:  hclog.New(&hclog.LoggerOptions{Level: level, Output: os.Stderr, JSONFormat: true, DisableTime: true}),
		stdout:  os.Stdout,
		stderr:  os.Stderr,
		waiting: time.AfterFunc(sessionTimeout, exitOrphaned),
	}
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig:  Handshake,
		VersionedPlugins: map[int]plugin.PluginSet{ProtocolVersion: {"passhost": s}},
		Logger:           s.logger,
		GRPCServer:       newGRPCServer,
	})
}

func newGRPCServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.ForceServerCodecV2(Codec{}),
		grpc.MaxRecvMsgSize(MaxMessageSize),
		grpc.MaxSendMsgSize(MaxMessageSize),
		grpc.ReadBufferSize(bufferSize),
		grpc.WriteBufferSize(bufferSize),
		grpc.StaticStreamWindowSize(windowSize),
		grpc.StaticConnWindowSize(windowSize),
	)...)
}

// exitOrphaned ends a plugin whose host is gone. On Linux the kernel does that too.
func exitOrphaned() { os.Exit(1) }

// server is both go-plugin's plugin and the gRPC service that it registers.
type server struct {
	plugin.NetRPCUnsupportedPlugin
	pb.UnimplementedPluginServer

	session        func(Stream, hclog.Logger) error
	logger         hclog.Logger
	stdout, stderr *os.File
	waiting        *time.Timer // runs until the session opens
	grpc           *grpc.Server
}

func (s *server) GRPCServer(_ *plugin.GRPCBroker, g *grpc.Server) error {
	s.grpc = g
	pb.RegisterPluginServer(g, s)
	return nil
}

func (*server) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return pb.NewPluginClient(conn), nil
}

func (s *server) Session(stream pb.Plugin_SessionServer) error {
	if !s.waiting.Stop() {
		return errors.New("a plugin serves one session only")
	}
	// go-plugin reroutes these through gRPC, which loses a dying plugin's last words.
	os.Stdout, os.Stderr = s.stdout, s.stderr

	stopWatching := context.AfterFunc(stream.Context(), exitOrphaned)
	err := s.session(stream, s.logger)
	stopWatching()
	go s.grpc.GracefulStop()
	return err
}
