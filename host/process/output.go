package process

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/host/terminal"
)

const (
	maxLineLength = 4 << 10 // the rest of a line is dropped
	maxLogged     = 4 << 20 // bytes that one process may add to the log
	lineOverhead  = 64      // what the log's own prefix adds to a line
	maxTailLines  = 60
	maxTailWidth  = 300
)

// output reads everything that a plugin prints, in bounded memory. The first
// line of stdout is go-plugin's handshake; all else goes to the log.
type output struct {
	stdout, stderr lineWriter

	logger hclog.Logger
	logged atomic.Int64

	handshake *io.PipeWriter // nil once the first line is sent
	firstLine string

	tail    []string // the last lines of stderr, or the first of a crash report
	crashed bool
}

func newOutput(logger hclog.Logger, handshake *io.PipeWriter) *output {
	o := &output{logger: logger, handshake: handshake}
	o.stdout.emit, o.stderr.emit = o.stdoutLine, o.stderrLine
	return o
}

// close is called when both streams have ended, and returns the tail of stderr.
func (o *output) close() string {
	o.stdout.flush()
	o.stderr.flush()
	if o.handshake != nil {
		_ = o.handshake.Close()
	}
	return terminal.Safe(strings.TrimSpace(strings.Join(o.tail, "\n")))
}

func (o *output) stdoutLine(line []byte) {
	if o.handshake == nil {
		o.log(line, logEntry{level: hclog.Info, message: string(line)})
		return
	}
	o.firstLine = string(line)
	_, _ = fmt.Fprintln(o.handshake, o.firstLine) // go-plugin reads to the end.
	_ = o.handshake.Close()
	o.handshake = nil
}

func (o *output) stderrLine(line []byte) {
	entry, ok := parseLogEntry(line)
	if !ok {
		entry = logEntry{level: hclog.Info, message: string(line)}
		o.remember(entry.message[:min(len(line), maxTailWidth)])
	}
	o.log(line, entry)
}

// remember adds a line to the tail. A Go crash report starts with the cause
// and the guilty goroutine, so there the first lines are the ones to keep.
func (o *output) remember(line string) {
	if !o.crashed && startsCrashReport(line) {
		o.crashed = true
		o.tail = o.tail[max(0, len(o.tail)-5):]
	}
	switch {
	case len(o.tail) < maxTailLines:
		o.tail = append(o.tail, line)
	case !o.crashed:
		o.tail = append(o.tail[1:], line)
	}
}

func startsCrashReport(line string) bool {
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	return starts("panic: ") || starts("fatal error: ") || starts("SIGSEGV: ") || starts("runtime/cgo: ")
}

func (o *output) log(line []byte, entry logEntry) {
	if entry.level < o.logger.GetLevel() {
		return
	}
	size := int64(len(line) + lineOverhead)
	switch total := o.logged.Add(size); {
	case total <= maxLogged:
		o.logger.Log(entry.level, terminal.Safe(entry.message), entry.fields...)
	case total-size <= maxLogged:
		o.logger.Warn("too much output; the rest is dropped")
	}
}

type logEntry struct {
	level   hclog.Level
	message string
	fields  []any // keys and values by turns, as hclog takes them
}

// parseLogEntry reads a line in hclog's JSON format.
func parseLogEntry(line []byte) (logEntry, bool) {
	var object map[string]any
	if !bytes.HasPrefix(line, []byte("{")) || json.Unmarshal(line, &object) != nil {
		return logEntry{}, false
	}
	level, _ := object["@level"].(string)
	message, hasMessage := object["@message"].(string)
	entry := logEntry{level: hclog.LevelFromString(level), message: message}
	if !hasMessage || entry.level < hclog.Trace || entry.level > hclog.Error {
		return logEntry{}, false
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !strings.HasPrefix(key, "@") {
			entry.fields = append(entry.fields, terminal.Safe(key), terminal.Safe(fmt.Sprint(object[key])))
		}
	}
	return entry, true
}

// lineWriter cuts a stream into lines of at most maxLineLength bytes.
type lineWriter struct {
	emit func(line []byte)
	line []byte
}

func (w *lineWriter) Write(data []byte) (int, error) {
	for piece := range bytes.Lines(data) {
		text, complete := bytes.CutSuffix(piece, []byte("\n"))
		w.line = append(w.line, text[:min(len(text), maxLineLength-len(w.line))]...)
		if complete {
			w.emit(bytes.TrimSuffix(w.line, []byte("\r")))
			w.line = w.line[:0]
		}
	}
	return len(data), nil
}

// flush emits a last line that has no newline.
func (w *lineWriter) flush() {
	if len(w.line) > 0 {
		w.emit(w.line)
	}
}
