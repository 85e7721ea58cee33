package mir

import (
	"fmt"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// The callSites and calledGlobals of a function name each call by its position,
// so they alone of the unmodelled parts must follow when instructions come and go.

type position struct{ block, offset int }

// callEntry matches one item of those lists, with its continuation lines.
var callEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^( *- \{ *bb: *)(\d+), *offset: *(\d+)(.*\n(?:    .*\n)*)`)
})

func positionIn(match []string) position {
	block, _ := strconv.Atoi(match[2])
	offset, _ := strconv.Atoi(match[3])
	return position{block, offset}
}

func (f *Function) positions() iter.Seq2[position, *Instruction] {
	return func(yield func(position, *Instruction) bool) {
		var current *Block
		offset := 0
		for b, in := range f.Instructions() {
			if offset++; b != current {
				current, offset = b, 0
			}
			if !yield(position{b.Number, offset}, in) {
				return
			}
		}
	}
}

func (f *Function) findCalls() {
	if !strings.Contains(f.head, " bb:") && !strings.Contains(f.tail, " bb:") {
		return
	}
	f.calls = map[position]*Instruction{}
	for _, match := range callEntry().FindAllStringSubmatch(f.head+f.tail, -1) {
		f.calls[positionIn(match)] = nil
	}
	for at, in := range f.positions() {
		if _, named := f.calls[at]; named {
			f.calls[at] = in
		}
	}
}

// moveCalls updates the positions in yaml, and drops the entries of calls that are gone.
func (f *Function) moveCalls(yaml string) string {
	if len(f.calls) == 0 || yaml == "" {
		return yaml
	}
	now := map[*Instruction]position{}
	for at, in := range f.positions() {
		now[in] = at
	}
	return callEntry().ReplaceAllStringFunc(yaml, func(entry string) string {
		match := callEntry().FindStringSubmatch(entry)
		call := f.calls[positionIn(match)]
		if at, kept := now[call]; kept && at != positionIn(match) {
			return fmt.Sprintf("%s%d, offset: %d%s", match[1], at.block, at.offset, match[4])
		} else if !kept && call != nil {
			return ""
		}
		return entry
	})
}
