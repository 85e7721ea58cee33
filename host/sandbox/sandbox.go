// Package sandbox runs a program that is not trusted, without its cooperation
// and without root. The program can compute, and use its standard streams. It
// cannot open files, reach the network, start or signal processes, or outlive
// its parent.
//
// A process can only confine itself, so [Policy.Confine] makes a command start
// this program again. That copy, the shim, restricts itself with Landlock,
// seccomp and resource limits, and then becomes the command.
//
//	cmd := exec.Command("opt", "-passes=instcombine")
//	if err := (sandbox.Policy{Memory: 4 << 30}).Confine(cmd); err != nil {
//		return err
//	}
//	return cmd.Run()
package sandbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
)

// shimName is the name under which a program is started to be the shim.
const shimName = "passhost-sandbox"

// ErrUnavailable is wrapped by the error of a system that cannot confine programs.
var ErrUnavailable = errors.New("the sandbox is unavailable")

// A Policy says what a program may do besides reading its own file and the system's libraries.
type Policy struct {
	// Read lists the files and folders that it may read.
	Read []string
	// Write lists those that it may also change.
	Write []string
	// SocketDir is a folder in which it may listen on Unix sockets.
	SocketDir string
	// Memory is the most bytes that it may allocate, or 0 for no limit.
	Memory int64
}

// hasShim records that this program calls [Shim].
var hasShim bool

// Shim must be called first in main by a program that confines others. It
// returns at once, except in a copy that a confined command has started.
func Shim() {
	hasShim = true
	if len(os.Args) < 4 || os.Args[0] != shimName {
		return
	}
	var policy Policy
	err := json.Unmarshal([]byte(os.Args[1]), &policy)
	if err == nil {
		err = policy.exec(os.Args[2], os.Args[3:])
	}
	fmt.Fprintf(os.Stderr, "sandbox: %v\n", err)
	os.Exit(126) // as a shell does for a command that it cannot run
}

// Confine changes cmd, which has not started, to run under the policy. It gets
// only the variables in cmd.Env, even if that is nil, and of the open files only
// its three standard streams. The caller limits its time and output.
func (p Policy) Confine(cmd *exec.Cmd) error {
	if err := cmp.Or(cmd.Err, Available()); err != nil {
		return err
	}
	if !hasShim {
		return fmt.Errorf("%w: the program's main function calls neither host.ServeBundled nor sandbox.Shim", ErrUnavailable)
	}
	policy, err := json.Marshal(p)
	if err != nil {
		return err
	}
	cmd.Args = slices.Concat([]string{shimName, string(policy), cmd.Path}, cmd.Args)
	cmd.Path = "/proc/self/exe"
	if cmd.Env == nil {
		cmd.Env = []string{}
	}
	return nil
}
