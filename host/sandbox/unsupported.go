//go:build !linux || !(amd64 || arm64)

package sandbox

import "fmt"

// Available returns nil if this system can confine programs, and otherwise the reason.
func Available() error {
	return fmt.Errorf("%w: it needs Linux on x86-64 or AArch64", ErrUnavailable)
}

func (Policy) exec(string, []string) error { return Available() }
