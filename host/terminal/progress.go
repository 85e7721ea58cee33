package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"
)

const (
	barWidth  = 24
	eraseLine = "\r\x1b[K"
	// frameTime is the time between two drawings of the bar, and before the first: a short run shows none.
	frameTime = 100 * time.Millisecond
)

// A Progress is a bar on the last line of a terminal. What is written to it appears above the bar.
type Progress struct {
	mu          sync.Mutex
	terminal    io.Writer
	done, total int
	timer       *time.Timer // nil once it is closed
	drawn       bool
	midLine     bool // the last text written did not end its line
}

// NewProgress starts a bar for a number of files. It must be closed.
func NewProgress(terminal io.Writer, total int) *Progress {
	p := &Progress{terminal: terminal, total: total}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(frameTime, p.draw)
	return p
}

// Advance counts one more file as done.
func (p *Progress) Advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
}

func (p *Progress) Write(text []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	if len(text) > 0 {
		p.midLine = text[len(text)-1] != '\n'
	}
	return p.terminal.Write(text)
}

// Close removes the bar.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
	p.timer = nil
	p.erase()
}

func (p *Progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	if p.timer.Reset(frameTime); !p.midLine {
		filled := strings.Repeat("#", barWidth*p.done/p.total)
		fmt.Fprintf(p.terminal, "\r[%-*s] %d/%d files", barWidth, filled, p.done, p.total)
		p.drawn = true
	}
}

func (p *Progress) erase() {
	if p.drawn {
		fmt.Fprint(p.terminal, eraseLine)
		p.drawn = false
	}
}
