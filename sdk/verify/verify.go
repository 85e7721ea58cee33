// Package verify checks that IR is well formed.
//
// The constructors in package ir check nothing, so that text, bitcode and
// plugins all answer to the one set of rules here: LLVM's verifier's, and those
// that LLVM enforces while parsing. What passes can be printed, and LLVM reads it.
//
// Types, constants, attributes and metadata are immutable, so each is checked
// once per module, however often it is used and verified.
package verify

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/wire/parallel"
)

// An Error is a broken rule, and where it was found. It is the only type of error that this package returns.
type Error struct {
	Message string

	// Global is the global at fault, or the function that holds the fault. It is nil for the module's own metadata.
	Global *ir.Global
	// Position counts the instructions before the one at fault, as [ir.Function.WithDebugRecords]
	// yields them. It is -1 if no instruction is at fault.
	Position int
	// Instruction is the text of the instruction at fault.
	Instruction string
	// Node is the metadata at fault, or nil.
	Node *ir.Metadata
	// NamedMetadata is the name of the list at fault, or of the one that leads to Node.
	NamedMetadata string

	// DebugInfo says that the fault is in debug information, and that the code is sound.
	// LLVM then strips the debug information with a warning, and verifies what is left.
	DebugInfo bool
}

func (e *Error) Error() string {
	text := e.Message
	switch {
	case e.Global != nil && e.Global.Name() != "":
		text += ", in @" + printable(e.Global.Name())
	case e.NamedMetadata != "":
		text += ", in !" + printable(e.NamedMetadata)
	}
	if e.Instruction != "" {
		text += ": " + e.Instruction
	}
	return text
}

// printable escapes what a terminal would act on.
func printable(name string) string {
	quoted := strconv.Quote(name)
	return quoted[1 : len(quoted)-1]
}

// Function checks the body of f, and all that it uses except other globals. It may run on several functions at once.
func Function(f *ir.Function) error {
	return asError(run(f.Module(), func(c *checker) { c.function(f) }))
}

// Declaration checks a function that has no body.
func Declaration(g *ir.Global) error {
	return asError(run(g.Module(), func(c *checker) {
		c.global = g
		c.anyGlobal(g)
	}))
}

// Globals checks all of m but the code in its function bodies.
func Globals(m *ir.Module) error { return asError(run(m, (*checker).module)) }

// Module checks all of m, on every core. It returns the first fault, except that one in debug information comes last.
func Module(m *ir.Module) error {
	definitions := slices.Collect(m.Definitions())
	faults := make([]*Error, 1+len(definitions))
	if faults[0] = run(m, (*checker).module); faults[0] != nil && !faults[0].DebugInfo {
		return faults[0]
	}
	checkBodies(definitions, faults[1:], faults[0] != nil)
	var first *Error
	for _, fault := range faults {
		if fault != nil && (first == nil || first.DebugInfo && !fault.DebugInfo) {
			first = fault
		}
	}
	return asError(first)
}

// checkBodies takes the definitions in order, so what a fault lets it skip can hold no earlier fault.
func checkBodies(definitions []*ir.Global, faults []*Error, debugInfoBroken bool) {
	var skipDebugInfo atomic.Bool
	skipDebugInfo.Store(debugInfoBroken)
	parallel.Share(definitions, parallel.Cores(), func(_ int, mine iter.Seq2[int, *ir.Global]) {
		codeOnly := skipDebugInfo.Load() // read before a definition is taken, when only earlier ones can have set it
		for i, g := range mine {
			if faults[i] = checkBody(g, codeOnly); faults[i] != nil {
				if skipDebugInfo.Store(true); !faults[i].DebugInfo {
					return
				}
			}
			codeOnly = skipDebugInfo.Load()
		}
	})
}

func checkBody(g *ir.Global, codeOnly bool) *Error {
	f := g.Open()
	defer f.Discard()
	return run(g.Module(), func(c *checker) {
		if codeOnly {
			c.code(f)
		} else {
			c.function(f)
		}
	})
}

func asError(fault *Error) error {
	if fault == nil {
		return nil
	}
	return fault
}

// A checker holds one run's place and scratch space. A broken rule ends the run with a panic, which run catches.
type checker struct {
	site
	body

	mod        *ir.Module
	facts      ir.EntityMap[typeFacts]
	seen       ir.EntityMap[bool] // all false between uses
	scopeLists ir.EntityMap[bool] // those found valid

	nodes      []*ir.Metadata // the walk's queue
	owners     map[*ir.Metadata]*ir.Metadata
	path       []*ir.Metadata
	parameters []*ir.Metadata // the variable of each, by position
	blocks     []blockState   // by ID
}

// A site is what a checker is looking at.
type site struct {
	global    *ir.Global
	in        *ir.Instruction
	node      *ir.Metadata
	named     string
	debugInfo bool
}

var checkers = sync.Pool{New: func() any { return new(checker) }}

func run(m *ir.Module, check func(*checker)) (fault *Error) {
	c := checkers.Get().(*checker)
	if c.mod != m {
		*c = checker{mod: m}
	}
	defer func() {
		switch failure := recover().(type) {
		case nil:
			c.site, c.body = site{}, body{}
			checkers.Put(c)
		case *Error:
			fault = failure
		case runtime.Error:
			// A plugin can send shapes that no constructor makes. Go's own bounds and nil checks find them.
			c.debugInfo = false
			fault = c.errorf("malformed IR (%v)", failure)
		default:
			panic(failure)
		}
	}()
	check(c)
	return nil
}

func (c *checker) require(ok bool, message string) {
	if !ok {
		c.fail("%s", message)
	}
}

func (c *checker) fail(format string, args ...any) { panic(c.errorf(format, args...)) }

func (c *checker) errorf(format string, args ...any) *Error {
	fault := &Error{
		Message: fmt.Sprintf(format, args...), Global: c.global, Position: -1,
		Node: c.node, NamedMetadata: c.named, DebugInfo: c.debugInfo,
	}
	if c.in != nil {
		fault.Position = slices.Index(slices.Collect(c.fn.WithDebugRecords()), c.in)
		fault.Instruction = describe(c.in)
	}
	return fault
}

// describe returns the start of an instruction's text, or only its opcode if it is too malformed to print.
func describe(in *ir.Instruction) (text string) {
	const limit = 200
	defer func() {
		if recover() != nil {
			text = in.Op().String()
		}
	}()
	text, _, _ = strings.Cut(strings.TrimSpace(in.String()), "\n")
	if len(text) > limit {
		text = text[:limit] + "..."
	}
	return text
}

// maxAlign is the largest alignment in bytes.
const maxAlign = 1 << 32

func isPowerOfTwo(n uint64) bool { return n != 0 && n&(n-1) == 0 }

func (c *checker) name(name string) {
	if name != "" && strings.IndexByte(name, 0) >= 0 {
		c.fail("a name cannot contain a NUL byte")
	}
}

// knowsLayout reports whether the module's data layout is the one that LLVM
// will use. Where there is none, LLVM takes the target's.
func (c *checker) knowsLayout() bool { return c.mod.DataLayout != "" || c.mod.Triple == "" }
