package asm

import "github.com/passhost/passhost/sdk/ir"

// addressedBlocks lists the blocks of one function that blockaddress constants name.
type addressedBlocks struct {
	tokens map[symbol]uint32
	uses   []localName
	marked int // how many of the uses have been matched with their blocks
}

func (a *addressedBlocks) hasUnmarked() bool { return a != nil && a.marked < len(a.uses) }

// blockReference reads "@function, %block". The function is nil if there is no such definition.
func (p *parser) blockReference() (*ir.Global, localName) {
	pos := p.pos
	fn := p.global()
	p.expect(',')
	if p.tok != tokLocal && p.tok != tokLocalID {
		p.expected("the name of a block")
	}
	if fn != nil && !fn.HasBody() {
		p.unresolved(pos, "'%s' is not a function definition", p.spellingAt(pos))
		fn = nil
	}
	return fn, p.optionalLocalName()
}

func (p *parser) blockAddress(t *ir.Type) *ir.Constant {
	p.next()
	p.expect('(')
	fn, name := p.blockReference()
	p.expect(')')
	if fn == nil {
		return ir.Poison(t)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	blocks := p.addressed[fn]
	if blocks == nil {
		blocks = &addressedBlocks{tokens: map[symbol]uint32{}}
		p.addressed[fn] = blocks
	}
	if blocks.tokens[name.symbol] == 0 {
		blocks.tokens[name.symbol] = uint32(len(blocks.tokens) + 1)
	}
	blocks.uses = append(blocks.uses, name)
	return ir.BlockAddress(fn, blocks.tokens[name.symbol])
}

// markAddressedBlocks gives tokens to the blocks of the current function whose addresses are known to be taken.
func (p *parser) markAddressedBlocks() {
	var undefined []int
	p.mu.Lock()
	if blocks := p.addressed[p.fn.Global]; blocks != nil {
		for _, use := range blocks.uses {
			if b, ok := (*p.locals.at(use.symbol)).(*ir.Block); ok {
				b.SetToken(blocks.tokens[use.symbol])
			} else {
				undefined = append(undefined, use.pos)
			}
		}
		blocks.marked = len(blocks.uses)
	}
	p.mu.Unlock()
	for _, pos := range undefined {
		p.unresolved(pos, "use of undefined block '%s'", p.spellingAt(pos))
	}
}
