// Package remark shows the user what passes have to say: remarks, warnings,
// errors, printed text and counters, in the forms that opt uses. All of it comes
// from plugins, so none of it reaches a terminal unescaped.
package remark

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/passhost/passhost/host/terminal"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Reporter receives the notes and counters of passes. It is safe for concurrent use. The zero Reporter shows nothing.
type Reporter struct {
	// Stderr receives warnings, errors, printed text and the selected remarks.
	Stderr io.Writer
	// Passed and Missed select, by name, the passes whose remarks are shown.
	Passed, Missed *regexp.Regexp
	// YAML, if set, receives every remark in LLVM's YAML format.
	YAML io.Writer

	mu       sync.Mutex
	counters map[Counter]int64
	err      error
}

// Wants reports which remarks of a pass anyone will see.
func (r *Reporter) Wants(pass string) (passed, missed bool) {
	return r.YAML != nil || selects(r.Passed, pass), r.YAML != nil || selects(r.Missed, pass)
}

func selects(pattern *regexp.Regexp, pass string) bool {
	return pattern != nil && pattern.MatchString(pass)
}

// Note reports one note of a pass that ran on the named file.
func (r *Reporter) Note(file, pass string, note *pb.Note) {
	switch note.GetKind() {
	case pb.Note_OUTPUT:
		r.Show(string(note.GetText()))
	case pb.Note_WARNING:
		r.Show(diagnostic(file, "warning", pass, note))
	case pb.Note_ERROR:
		r.Show(diagnostic(file, "error", pass, note))
	case pb.Note_PASSED:
		r.remark(r.Passed, "Passed", pass, note)
	case pb.Note_MISSED:
		r.remark(r.Missed, "Missed", pass, note)
	}
}

// Warnf shows a warning of the host's own about the named file.
func (r *Reporter) Warnf(file, format string, args ...any) {
	r.Show(fmt.Sprintf("%s: warning: %s\n", file, fmt.Sprintf(format, args...)))
}

// Err returns the first failure to write.
func (r *Reporter) Err() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err
}

// Show shows text as it is, but for characters that would act on a terminal.
func (r *Reporter) Show(text string) { r.write(r.Stderr, terminal.Safe(text)) }

func (r *Reporter) write(w io.Writer, text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w != nil && r.err == nil {
		_, r.err = io.WriteString(w, text)
	}
}

func (r *Reporter) remark(pattern *regexp.Regexp, tag, pass string, note *pb.Note) {
	if selects(pattern, pass) {
		r.Show(fmt.Sprintf("remark: %s: %s\n", Location(note, "<unknown>:0:0"), message(note)))
	}
	if r.YAML != nil {
		r.write(r.YAML, document(tag, pass, note))
	}
}

func diagnostic(file, severity, pass string, note *pb.Note) string {
	return fmt.Sprintf("%s: %s: %s: %s\n", Location(note, file), severity, pass, message(note))
}

// Location returns the source position of a note, or otherwise if it has none.
func Location(note *pb.Note, otherwise string) string {
	if len(note.GetFile()) == 0 {
		return otherwise
	}
	return fmt.Sprintf("%s:%d:%d", note.GetFile(), note.GetLine(), note.GetColumn())
}

func message(note *pb.Note) string {
	text := strings.TrimRight(string(note.GetText()), "\n")
	if function := note.GetFunction(); len(function) > 0 {
		return fmt.Sprintf("%s (in @%s)", text, function)
	}
	return text
}
