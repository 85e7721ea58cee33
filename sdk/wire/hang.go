package wire

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// explainHang waits for the signal that the host sends to a plugin whose time is up, and exits
// with the stacks of its open requests. Go's own report would bury them among gRPC's goroutines.
func explainHang() {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGQUIT)
	<-quit
	stacks := make([]byte, 4<<20)
	fmt.Fprintln(os.Stderr, "\nfatal error: stopped while at work")
	for stack := range bytes.SplitSeq(stacks[:runtime.Stack(stacks, true)], []byte("\n\n")) {
		if bytes.Contains(stack, []byte("\ncreated by github.com/passhost/passhost/sdk/wire.(*Conn).receive")) {
			fmt.Fprintf(os.Stderr, "%s\n\n", stack)
		}
	}
	os.Exit(2)
}
