package cc

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
)

// A plan is what the driver would do.
type plan struct {
	release  string // the major version of clang, or "" for another program
	jobs     []job
	verbose  bool   // -v was given
	messages string // what the driver prints before it runs the jobs
}

// askDriver returns the plan for the call. It has no jobs if the driver would run none, or refuses the command.
func (c *call) askDriver() (*plan, error) {
	if c.hasFlag("-###", "-fdriver-only", "-cc1") {
		return &plan{}, nil
	}
	var listing strings.Builder
	cmd := exec.CommandContext(c.ctx, c.compiler, slices.Concat([]string{"-###"}, colorFlags(), c.args)...)
	cmd.Stderr = &listing
	cmd.Env = append(os.Environ(), "TMPDIR="+c.scratch, "TMP="+c.scratch) // for the files that jobs hand on
	err := cmd.Run()
	if _, refused := errors.AsType[*exec.ExitError](err); err != nil && !refused {
		return nil, err
	}
	p := parsePlan(listing.String())
	switch {
	case p.release == "" && listing.Len() > 0 && !strings.Contains(listing.String(), "clang"):
		return nil, fmt.Errorf("%s does not seem to be clang, which passhost cc needs", c.compiler)
	case err != nil:
		return &plan{}, nil
	case c.hasFlag("-MJ", "-gen-cdb-fragment-path"): // the driver writes these itself, but not under -###
		return p, c.run(slices.Concat([]string{c.compiler, "-fdriver-only"}, c.args), nil, io.Discard)
	}
	return p, nil
}

// hasFlag reports whether an argument, or a word in a response file, starts with one of the prefixes.
// It is for the few flags that leave no trace in the jobs.
func (c *call) hasFlag(prefixes ...string) bool {
	words := slices.Clone(c.args)
	for _, arg := range c.args {
		if path, ok := strings.CutPrefix(arg, "@"); ok {
			text, _ := os.ReadFile(path) // the driver reports a missing one
			words = append(words, strings.Fields(string(text))...)
		}
	}
	return slices.ContainsFunc(words, func(word string) bool { return hasAnyPrefix(strings.TrimLeft(word, `"'`), prefixes) })
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// colorFlags makes up for the driver's not seeing the terminal. The user's own flags come later, and win.
func colorFlags() []string {
	term := os.Getenv("TERM")
	if isatty.IsTerminal(os.Stderr.Fd()) && term != "" && term != "dumb" && os.Getenv("NO_COLOR") == "" {
		return []string{"-fcolor-diagnostics"}
	}
	return nil
}

// bannerLines start the lines that -### prints after the version, as -v does.
var bannerLines = []string{
	"Target: ", "Thread model: ", "InstalledDir: ", "Build config: ", "Configuration file: ",
	"System configuration file directory: ", "User configuration file directory: ",
}

// parsePlan reads what -### prints: a banner, the driver's diagnostics, and a line for each job.
func parsePlan(listing string) *plan {
	p := &plan{}
	versionLine := regexp.MustCompile(`^[\w ()-]*clang version (\d+)`)
	var all, diagnostics strings.Builder
	for listing != "" {
		if strings.HasPrefix(listing, ` "`) {
			var j job
			j, listing = parseJob(listing)
			p.jobs = append(p.jobs, j.withoutDryRun())
			p.verbose = p.verbose || j.isClang() && j.has("-v")
			continue
		}
		var line string
		line, listing, _ = strings.Cut(listing, "\n")
		if strings.TrimSpace(line) == "(in-process)" {
			continue
		}
		all.WriteString(line + "\n")
		if version := versionLine.FindStringSubmatch(line); version != nil {
			p.release = version[1]
		} else if !hasAnyPrefix(line, bannerLines) {
			diagnostics.WriteString(line + "\n")
		}
	}
	if p.messages = diagnostics.String(); p.verbose {
		p.messages = all.String()
	}
	return p
}

// parseJob reads quoted words up to the end of a line. In a word, a backslash
// quotes the next character, and a line break stands for itself.
func parseJob(text string) (j job, rest string) {
	for strings.HasPrefix(text, ` "`) {
		var word strings.Builder
		i := len(` "`)
		for ; i < len(text) && text[i] != '"'; i++ {
			if text[i] == '\\' && i+1 < len(text) {
				i++
			}
			word.WriteByte(text[i])
		}
		j, text = append(j, word.String()), text[min(i+1, len(text)):]
	}
	_, rest, _ = strings.Cut(text, "\n")
	return j, rest
}
