package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"

	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/host/scaffold"
)

func newPlugin(_ context.Context, args []string) error {
	f := &flags{
		FlagSet: flag.NewFlagSet("passhost", flag.ContinueOnError),
		usage:   "Usage: passhost new [flags] NAME\n\nWrites the folder NAME, with a plugin that has a pass and a test.",
	}
	f.SetOutput(io.Discard)
	checkout := f.String("sdk", "", "the `folder` of passhost's checkout, if it is not found")
	names, err := f.parse(args)
	if err != nil {
		return err
	} else if len(names) != 1 {
		return errors.New("give the plugin's name, as in: passhost new acme")
	}
	name := names[0]
	if err := checkNewName(name); err != nil {
		return err
	}
	if *checkout == "" {
		if *checkout, err = scaffold.FindCheckout(); err != nil {
			return err
		}
	}
	if err := scaffold.Write(name, name, *checkout); err != nil {
		return err
	}
	_, err = fmt.Printf("Wrote plugin %s. Next:\n  cd %[1]s && go test && go build\n"+
		"  passhost -load-pass-plugin=./%[2]s%[1]s -passes=%[1]s -S testdata/fold.ll\n", name, registry.ProgramPrefix)
	return err
}

// checkNewName checks a name for both the plugin and its first pass.
func checkNewName(name string) error {
	if !registry.IsName(name) {
		return fmt.Errorf("%q cannot name a plugin: %s", name, registry.NameRule)
	}
	taken := registry.IsReserved(name)
	for _, plugin := range bundled {
		taken = taken || name == plugin.Name
		for _, pass := range plugin.Service().Manifest.GetPasses() {
			taken = taken || name == pass.GetName() || slices.Contains(pass.GetAliases(), name)
		}
	}
	if taken {
		return fmt.Errorf("passhost already uses the name %s: choose another", name)
	}
	return nil
}
