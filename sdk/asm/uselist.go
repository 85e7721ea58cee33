package asm

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// The order of a value's uses has no meaning, so the directives that set it are checked and then dropped.

func (p *parser) moduleUseListOrder() {
	if p.acceptWord("uselistorder_bb") {
		fn, block := p.blockReference()
		if block.name == "" {
			p.failAt(block.pos, "uselistorder_bb needs a named block")
		}
		if fn != nil {
			p.orderedBlocks[fn] = append(p.orderedBlocks[fn], block)
		}
	} else {
		p.next()
		p.typedConstant()
	}
	p.permutation()
	p.expectEnd()
}

// checkOrderedBlocks finds the blocks of the current function that uselistorder_bb directives name.
func (p *parser) checkOrderedBlocks() {
	for _, name := range p.orderedBlocks[p.fn.Global] {
		if _, ok := (*p.locals.at(name.symbol)).(*ir.Block); !ok {
			p.unresolved(name.pos, "use of undefined block '%s'", p.spellingAt(name.pos))
		}
	}
}

// useListOrder reads a directive at the end of a function.
func (p *parser) useListOrder() {
	p.next()
	t := p.typ()
	pos := p.pos
	if (p.tok == tokLocal || p.tok == tokLocalID) && *p.locals.at(p.symbol()) == nil {
		p.fail("use of undefined value '%s'", p.spelling())
	}
	v, count := p.value(t), p.permutation()
	if in, ok := v.(*ir.Instruction); ok && !p.incomplete && len(slices.Collect(in.Uses())) < count {
		p.failAt(pos, "'%s' has fewer than %d uses", p.spellingAt(pos), count)
	}
}

// permutation reads ", {indices}" and returns how many there are.
func (p *parser) permutation() int {
	p.expect(',')
	pos := p.pos
	p.expect('{')
	var indices []uint32
	p.list('}', func() { indices = append(indices, p.uint32()) })
	valid := !slices.IsSorted(indices)
	slices.Sort(indices)
	for i, index := range indices {
		valid = valid && int(index) == i
	}
	if !valid {
		p.failAt(pos, "expected the numbers from 0 up, each once, in a changed order")
	}
	return len(indices)
}
