package sdk

import (
	"fmt"
	"io"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire"
	"github.com/passhost/passhost/sdk/wire/pb"
)

// A Pass is one run of a pass: its options, its target, and the way to report what it did.
type Pass struct {
	// Log reaches the user when -log-level allows.
	Log hclog.Logger
	// Target is the machine that the code is for.
	Target Target

	step     *pb.Step
	index    uint32      // of the step in its request
	function anyFunction // the one being worked on, if this is not a module pass
	costs    *costAsker  // nil unless the pass declares UsesCosts
	counters []*pb.Counter
	notes    []*pb.Note
	elapsed  time.Duration // inside the pass, if the host wants to know
}

// A Target is the machine that a module is compiled for.
type Target struct {
	Triple   string
	CPU      string // from -mcpu
	Features string // from -mattr
}

// Count adds one to a counter that -stats shows. Its name is a phrase such as "Number of loads removed".
func (p *Pass) Count(name string) { p.CountN(name, 1) }

// CountN adds n to a counter.
func (p *Pass) CountN(name string, n int) {
	if n == 0 {
		return
	}
	for _, counter := range p.counters {
		if counter.Name == name {
			counter.Value += int64(n)
			return
		}
	}
	p.counters = append(p.counters, &pb.Counter{Step: p.index, Name: name, Value: int64(n)})
}

// A Site is what a remark is about: an instruction or a block of either level of IR,
// an argument, a global or its address. A nil Site means the current function.
type Site interface{ String() string }

// Passed remarks on a change that the pass made. The name is a fixed word for
// tools to select by, such as "Constrained".
//
// Nothing is formatted unless the user asked for it.
func (p *Pass) Passed(at Site, name, format string, args ...any) {
	if p.step.GetWantPassed() {
		p.note(pb.Note_PASSED, at, name, fmt.Sprintf(format, args...))
	}
}

// Missed remarks on a change that the pass did not make, and gives the reason. It is otherwise like Passed.
func (p *Pass) Missed(at Site, name, format string, args ...any) {
	if p.step.GetWantMissed() {
		p.note(pb.Note_MISSED, at, name, fmt.Sprintf(format, args...))
	}
}

// Warnf shows the user a warning, located as a remark is.
func (p *Pass) Warnf(at Site, format string, args ...any) {
	p.note(pb.Note_WARNING, at, "", fmt.Sprintf(format, args...))
}

// Errorf reports a fault in the input, located as a remark is. The pass may go
// on to find more; the run then fails, and writes no output.
func (p *Pass) Errorf(at Site, format string, args ...any) {
	p.note(pb.Note_ERROR, at, "", fmt.Sprintf(format, args...))
}

// Output returns where a printing pass writes. The host shows the text on its standard error, in function order.
func (p *Pass) Output() io.Writer { return passOutput{p} }

type passOutput struct{ *Pass }

func (o passOutput) Write(text []byte) (int, error) {
	if n := len(o.notes); n == 0 || o.notes[n-1].Kind != pb.Note_OUTPUT {
		o.notes = append(o.notes, &pb.Note{Kind: pb.Note_OUTPUT, Step: o.index})
	}
	last := o.notes[len(o.notes)-1]
	last.Text = append(last.Text, text...)
	return len(text), nil
}

func (p *Pass) note(kind pb.Note_Kind, at Site, name, text string) {
	note := &pb.Note{Kind: kind, Step: p.index, Name: name, Text: []byte(text)}
	if f, ok := p.function.(*ir.Function); ok && at == nil {
		at = f.Global
	}
	owner, loc := locate(at)
	if p.function != nil {
		note.Function = []byte(p.function.Name())
	} else if owner != nil && owner.IsFunction() {
		note.Function = []byte(owner.Name())
	}
	wire.Locate(note, loc)
	note.LocationNode = locateMachine(at)
	p.notes = append(p.notes, note)
}

// locate returns the global that at belongs to, and the debug-info node that best gives its source line.
func locate(at Site) (owner *ir.Global, loc *ir.Metadata) {
	switch at := at.(type) {
	case *ir.Instruction:
		owner, loc = at.Function().Global, at.Loc()
	case *ir.Block:
		owner = at.Function().Global
		for in := range at.Instructions() {
			if loc = in.Loc(); loc.Num("line") != 0 {
				break
			}
		}
	case *ir.Argument:
		owner = at.Function().Global
	case *ir.Function:
		owner = at.Global
	case *ir.Global:
		owner = at
	case *ir.Constant:
		owner = at.Global()
	}
	if loc == nil && owner != nil {
		if loc = owner.Metadata("dbg"); loc.Kind() == ir.DIGlobalVariableExpression {
			loc = loc.Ref("var")
		}
	}
	return owner, loc
}
