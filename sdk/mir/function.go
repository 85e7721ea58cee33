// Package mir is LLVM's machine IR, as llc writes it with -stop-before and reads it with -start-after.
//
// It knows no target. Opcodes and registers are their names, and what they mean
// is for the target's plugin to say. So it can hold any target's code, before or
// after register allocation, and write it back without loss.
//
// The host keeps each function as text, which is also what a plugin is sent. A
// [Function] is that text parsed: plain data for a pass to edit as it likes.
package mir

import (
	"iter"
	"slices"
	"strings"
)

// A Function is one machine function.
type Function struct {
	// Blocks are in layout order: control that falls off the end of one enters the next.
	Blocks []*Block
	// Attributes holds the string attributes of the IR function, such as "target-features".
	Attributes map[string]string

	name       string
	head, tail string // the YAML around the body, which passes do not model
	calls      map[position]*Instruction
	size       int // of the text that it was read from
	storage    *storage
}

// A Block is a machine basic block.
type Block struct {
	Number int
	Name   string // that of its IR block, if it is written as bb.1.name
	// Attributes are as written, such as "%ir-block.3", "landing-pad" or "align 4".
	Attributes []string
	// Successors is nil if the text leaves them out, for LLVM to infer from the instructions.
	Successors   []Successor
	LiveIns      []LiveIn
	Instructions []*Instruction
}

// A Successor is an edge out of a block.
type Successor struct {
	Block       *Block
	Probability string // as written, such as "0x40000000"; may be empty
}

// A LiveIn is a physical register that holds a value on entry to a block.
type LiveIn struct {
	Reg      Register
	LaneMask string // as written; empty for the whole register
}

// Name returns the name of the function.
func (f *Function) Name() string { return f.name }

// Property returns a scalar from the function's YAML as it is written, or "" if there is none.
//
//	f.Property("tracksRegLiveness")
//	f.Property("frameInfo", "maxAlignment")
func (f *Function) Property(path ...string) string {
	return strings.TrimSpace(firstLine(f.section(path...)))
}

// section returns the YAML text under a key, such as "stack", or "" if there is none.
func (f *Function) section(path ...string) string {
	text := f.head + f.tail
	for _, key := range path {
		_, _, text = findKey(text, key)
	}
	return text
}

// HasVariableSizedFrame reports whether the function allocates stack space as it runs.
func (f *Function) HasVariableSizedFrame() bool {
	return strings.Contains(f.section("stack"), "variable-sized")
}

// Instructions yields every instruction with its block. Those in a bundle come after the bundle's own.
func (f *Function) Instructions() iter.Seq2[*Block, *Instruction] {
	return func(yield func(*Block, *Instruction) bool) {
		for _, b := range f.Blocks {
			for _, outer := range b.Instructions {
				for in := range outer.WithBundled() {
					if !yield(b, in) {
						return
					}
				}
			}
		}
	}
}

// Has reports whether the block has an attribute, with or without a value.
func (b *Block) Has(attribute string) bool {
	return slices.ContainsFunc(b.Attributes, func(written string) bool {
		name, _, _ := strings.Cut(written, " ")
		return name == attribute
	})
}

// HasHiddenEntry reports whether control can enter b other than from the end of a
// predecessor: by unwinding, through its address, or from inline assembly.
func (b *Block) HasHiddenEntry() bool {
	return slices.ContainsFunc([]string{
		"landing-pad", "ehfunclet-entry", "ehscope-entry", "inlineasm-br-indirect-target",
		"machine-block-address-taken", "ir-block-address-taken",
	}, b.Has)
}

// AddLiveIn makes all of a register live into b.
func (b *Block) AddLiveIn(reg Register) {
	if i := slices.IndexFunc(b.LiveIns, func(live LiveIn) bool { return live.Reg == reg }); i >= 0 {
		b.LiveIns[i].LaneMask = ""
	} else {
		b.LiveIns = append(b.LiveIns, LiveIn{Reg: reg})
	}
}
