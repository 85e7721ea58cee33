package pipeline

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	space       = " \t\r\n"
	punctuation = ",()<>"
)

// Parse reads a pipeline. Blank text is the empty pipeline. A fault is an [*Error].
func Parse(text string) (Pipeline, error) {
	p := parser{text: text}
	if p.skipSpace(); p.atEnd() {
		return nil, nil
	}
	steps, err := p.steps(0)
	if err != nil {
		return nil, err
	}
	if !p.atEnd() {
		return nil, p.expected("','")
	}
	return steps, nil
}

type parser struct {
	text   string
	offset int
}

func (p *parser) steps(depth int) (Pipeline, error) {
	var steps Pipeline
	for {
		step, err := p.step(depth)
		if err != nil {
			return nil, err
		}
		steps = append(steps, step)
		if !p.accept(',') {
			return steps, nil
		}
	}
}

func (p *parser) step(depth int) (step Step, err error) {
	p.skipSpace()
	start := p.offset
	for !p.atEnd() && strings.IndexByte(space+punctuation, p.text[p.offset]) < 0 {
		p.offset++
	}
	if p.offset == start {
		return Step{}, p.expected("the name of a pass")
	}
	step = Step{Name: p.text[start:p.offset], Column: start + 1}
	if p.accept('<') {
		if step.Params, err = p.params(); err != nil {
			return Step{}, err
		}
	}
	if p.accept('(') {
		step.Children, err = p.children(depth + 1)
	}
	return step, err
}

// params reads up to the '>' that matches the '<' just read.
func (p *parser) params() (string, error) {
	start := p.offset
	for open := 1; !p.atEnd(); p.offset++ {
		switch p.text[p.offset] {
		case '<':
			open++
		case '>':
			open--
		}
		if open == 0 {
			p.offset++
			return p.text[start : p.offset-1], nil
		}
	}
	return "", p.errorAt(start-1, "this '<' is never closed")
}

// children reads up to the ')' that matches the '(' just read.
func (p *parser) children(depth int) (Pipeline, error) {
	open := p.offset - 1
	if depth > MaxDepth {
		return nil, p.errorAt(open, fmt.Sprintf("steps are nested more than %d deep", MaxDepth))
	}
	if p.accept(')') {
		return Pipeline{}, nil
	}
	steps, err := p.steps(depth)
	switch {
	case err != nil:
		return nil, err
	case p.accept(')'):
		return steps, nil
	case p.atEnd():
		return nil, p.errorAt(open, "this '(' is never closed")
	}
	return nil, p.expected("',' or ')'")
}

func (p *parser) atEnd() bool { return p.offset == len(p.text) }

func (p *parser) skipSpace() {
	p.offset = len(p.text) - len(strings.TrimLeft(p.text[p.offset:], space))
}

// accept skips white space, and then c if it comes next.
func (p *parser) accept(c byte) bool {
	if p.skipSpace(); p.atEnd() || p.text[p.offset] != c {
		return false
	}
	p.offset++
	return true
}

func (p *parser) expected(what string) error {
	if p.atEnd() {
		return p.errorAt(p.offset, "expected "+what+" at the end of the pipeline")
	}
	found, _ := utf8.DecodeRuneInString(p.text[p.offset:])
	return p.errorAt(p.offset, fmt.Sprintf("expected %s, found %q", what, found))
}

func (p *parser) errorAt(offset int, message string) error {
	return &Error{Text: p.text, Column: offset + 1, Message: message}
}
