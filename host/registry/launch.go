package registry

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/passhost/passhost/host/process"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// launch starts a process for i. known is the manifest that the host has been going by, if any.
func (p *Plugin) launch(i *instance, known *pb.Manifest) {
	defer close(i.ready)
	err := p.checkPin()
	if err == nil {
		i.process, err = process.Start(p.ctx, p.spec)
	}
	if err == nil {
		i.client, err = wire.Connect(i.process.Stream())
	}
	if err == nil && !p.bundled {
		err = p.accept(i.client.Manifest, known)
	}
	if err != nil {
		i.err = &LoadError{p.Path(), inOneLine(err)}
	}
}

func (p *Plugin) checkPin() error {
	if p.pin == "" {
		return nil
	}
	file, err := os.Open(p.Path())
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); !strings.EqualFold(sum, p.pin) {
		return fmt.Errorf("its SHA-256 is %s, not the pinned %.64s: reinstall it or, if you meant to change it, update the pin", sum, p.pin)
	}
	return nil
}

// accept checks what a third party's process says that it offers.
func (p *Plugin) accept(manifest, known *pb.Manifest) error {
	if known != nil && proto.Equal(manifest, known) {
		return nil
	}
	if err := checkManifest(manifest); err != nil {
		return fmt.Errorf("its manifest is invalid: %w", err)
	}
	p.cache.write(manifest)
	if known != nil {
		return errors.New("what it offers has changed since it was last started: run passhost again")
	}
	return nil
}

// inOneLine replaces a crash report with its cause.
func inOneLine(err error) error {
	if exit, ok := errors.AsType[*process.ExitError](err); ok {
		return fmt.Errorf("it died at start (%s); -log-level=info shows all that it printed", exit.Summary())
	}
	first, _, _ := strings.Cut(err.Error(), "\n")
	return fmt.Errorf("%.400s", first)
}
