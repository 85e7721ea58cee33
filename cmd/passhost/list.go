package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/passhost/passhost/host/registry"
	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/wire/pb"
)

func printConfig(ctx context.Context, args []string) error {
	f := newFlags("Usage: passhost config [flags]\n\nPrints the settings in force, and where each value came from.")
	if err := f.parseAlone(args); err != nil {
		return err
	}
	h, cfg, err := f.newHost(ctx, nil)
	if err != nil {
		return err
	}
	defer h.Close()
	return cmp.Or(cfg.Print(os.Stdout), h.CheckConfig())
}

func listPasses(ctx context.Context, args []string) error {
	f := newFlags("Usage: passhost passes [flags]\n\nLists the passes, with their plugins and options.")
	if err := f.parseAlone(args); err != nil {
		return err
	}
	h, _, err := f.newHost(ctx, nil)
	if err != nil {
		return err
	}
	defer h.Close()

	var list strings.Builder
	list.WriteString("verify (host)\n    check the module here; the input and all that plugins return are always checked\n")
	list.WriteString("llvm<PIPELINE> (host)\n    hand the module to LLVM's opt, to run its own passes\n")
	list.WriteString("dot-cfg (host)\n    write each function's control-flow graph to PREFIX.NAME.dot; dot-cfg-only leaves out the code\n" +
		"    <prefix=PATH>  the start of each file's path (default none)\n    <function=NAME>  only functions whose name contains this\n")
	for pass := range h.Plugins().Passes() {
		describePass(&list, pass)
	}
	_, err = fmt.Print(terminal.Safe(list.String()))
	return err
}

func describePass(list *strings.Builder, pass registry.Pass) {
	facts := []string{"plugin " + pass.Plugin.Name(), strings.ToLower(pass.GetKind().String()) + " pass"}
	if pass.GetRequired() {
		facts = append(facts, "required")
	}
	for _, alias := range pass.GetAliases() {
		facts = append(facts, "also "+alias)
	}
	fmt.Fprintf(list, "%s (%s)\n    %s\n", pass.GetName(), strings.Join(facts, ", "), strings.ReplaceAll(pass.GetDoc(), "\n", "\n    "))
	for _, option := range pass.GetOptions() {
		fmt.Fprintf(list, "    <%s>  %s (default %s)\n", optionSyntax(option), option.GetDoc(), option.GetDefault())
	}
}

func optionSyntax(option *pb.Option) string {
	switch {
	case option.GetType() == pb.Option_BOOL:
		return "[no-]" + option.GetName()
	case len(option.GetChoices()) > 0:
		return option.GetName() + "=" + strings.Join(option.GetChoices(), "|")
	}
	return option.GetName() + "=" + option.GetType().String()
}
