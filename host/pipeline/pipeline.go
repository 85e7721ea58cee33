// Package pipeline reads and prints opt's pipeline syntax:
//
//	pipeline = step {"," step}
//	step     = name ["<" parameters ">"] ["(" [pipeline] ")"]
//
// as in "a,function(b,c<option=1;no-flag>)". Unlike opt, it allows white space
// between steps, so that a pipeline in a file can span lines. It knows no
// names: the pass manager gives them meaning.
package pipeline

import (
	"fmt"
	"strings"
)

// MaxDepth is how deeply steps may be nested.
const MaxDepth = 100

// Pipeline is a sequence of steps.
type Pipeline []Step

// Step is a pass, or an adaptor such as function(...) with the steps inside it.
type Step struct {
	Name     string
	Params   string   // the text between the outermost < and >, as written
	Children Pipeline // nil if there are no parentheses
	Column   int      // of the name in the pipeline's text, in bytes from 1
}

// String returns text that parses to the same steps.
func (p Pipeline) String() string {
	steps := make([]string, len(p))
	for i, step := range p {
		steps[i] = step.String()
	}
	return strings.Join(steps, ",")
}

func (s Step) String() string {
	text := s.Name
	if s.Params != "" {
		text += "<" + s.Params + ">"
	}
	if s.Children != nil {
		text += "(" + s.Children.String() + ")"
	}
	return text
}

// Error is a fault at one place in a pipeline's text.
type Error struct {
	Text    string // the whole pipeline
	Column  int    // as in Step
	Message string
}

// Error returns the message, then the pipeline around the fault with a caret under it.
func (e *Error) Error() string {
	const context = 60 // characters shown on each side
	offset := min(max(e.Column-1, 0), len(e.Text))
	before, after := []rune(e.Text[:offset]), []rune(e.Text[offset:])
	before, after = before[max(0, len(before)-context):], after[:min(len(after), context)]
	excerpt := strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, string(before)+string(after))
	return fmt.Sprintf("%s\n  %s\n  %*s^", e.Message, excerpt, len(before), "")
}
