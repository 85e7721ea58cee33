package ir

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/passhost/passhost/sdk/wire/alloc"
)

// A packer turns a Function into a Body. It keeps its buffers between functions.
type packer struct {
	fn     *Function
	words  []uint32
	text   []byte
	refs   []Entity
	index  EntityMap[uint32] // position in refs, plus one; all zero between functions
	values []uint32          // position by ID, plus one
	blocks []uint32
	err    error
}

// packers are apart from arenas: an index is as large as the module, and all its functions may be open at once.
var packers freeList[packer]

// Pack returns the body as it now stands, and leaves f open. It fails if an operand is missing from the function.
func (f *Function) Pack() (body *Body, err error) {
	if f.UniqueNames(); !f.changed {
		return f.packed, nil
	}
	err = f.lendBody(func(lent *Body) {
		body = &Body{Refs: slices.Clone(lent.Refs), Words: slices.Clone(lent.Words), Text: strings.Clone(lent.Text)}
		body.summarize(f)
	})
	return body, err
}

// lendBody packs f into buffers that are reused once use returns.
func (f *Function) lendBody(use func(*Body)) error {
	f.UniqueNames()
	p := packers.get()
	defer p.release()
	if p.function(f); p.err == nil {
		use(&Body{Refs: p.refs, Words: p.words, Text: unsafe.String(unsafe.SliceData(p.text), len(p.text))})
	}
	return p.err
}

func (p *packer) release() {
	for _, e := range p.refs {
		p.index.Set(e, 0)
	}
	clear(p.refs)
	p.fn, p.err, p.words, p.text, p.refs = nil, nil, p.words[:0], p.text[:0], p.refs[:0]
	packers.put(p)
}

func (p *packer) function(f *Function) {
	p.fn = f
	p.header()
	for _, arg := range f.args {
		p.typ(arg.typ)
		p.string(arg.name)
	}
	for b := f.first; b != nil; b = b.next {
		p.string(b.name)
		p.words = append(p.words, b.token, 0)
		count := len(p.words) - 1
		for in := b.first; in != nil; in = in.next {
			p.instruction(in)
			p.words[count]++
		}
	}
}

// header numbers the values and blocks, and writes the counts.
func (p *packer) header() {
	f := p.fn
	p.values, p.blocks = zeroed(p.values, f.NumValueIDs()), zeroed(p.blocks, f.NumBlockIDs())
	var values, blocks, operands uint32
	for range f.args {
		p.values[values] = values + 1
		values++
	}
	for b := f.first; b != nil; b = b.next {
		blocks++
		p.blocks[b.id] = blocks
		for in := b.first; in != nil; in = in.next {
			values++
			p.values[in.id] = values
			operands += uint32(len(in.operands))
		}
	}
	args := uint32(len(f.args))
	const usualWords = 4 // of an instruction, besides its operands
	p.words = slices.Grow(p.words, int(usualWords*(values+blocks)+operands))
	p.words = append(p.words, args, blocks, values-args, operands)
}

// zeroed returns n zeros, in buf's storage if they fit.
func zeroed[T any](buf []T, n int) []T {
	buf = slices.Grow(buf[:0], n)[:n]
	clear(buf)
	return buf
}

func (p *packer) word(w uint32) { p.words = append(p.words, w) }

func (p *packer) string(s string) {
	p.word(uint32(len(s)))
	p.text = append(alloc.Grow(p.text, len(s)), s...)
}

// ref returns the position of e, whose header is h, in the body's Refs.
func (p *packer) ref(e Entity, h *entity) uint32 {
	position := p.index.at(h.serial)
	if *position == 0 {
		p.refs = alloc.Append(p.refs, e)
		*position = uint32(len(p.refs))
	}
	return *position - 1
}

func (p *packer) typ(t *Type) { p.word(p.ref(t, &t.entity)) }

func (p *packer) node(n *Metadata) { p.word(p.ref(n, &n.entity)) }

func (p *packer) instruction(in *Instruction) {
	first := len(p.words)
	head := uint32(in.op) | uint32(min(len(in.operands), manyOperands))<<16
	p.word(0)
	if len(in.operands) >= manyOperands {
		p.word(uint32(len(in.operands)))
	}
	p.typ(in.typ)
	if in.name != "" {
		head |= partName
		p.string(in.name)
	}
	if in.flags != 0 {
		head |= partFlags
		p.word(uint32(in.flags))
	}
	if in.mode != 0 {
		head |= partMode
		p.word(uint32(in.mode))
	}
	if in.op.IsDebug() && len(in.operands) > 0 {
		if empty, ok := in.operands[len(in.operands)-1].(*Metadata); ok {
			p.ref(empty, &empty.entity) // a location is written, and so numbered, first
		}
	}
	for _, v := range in.operands {
		p.word(p.operand(in, v))
	}
	if in.source != nil {
		head |= partSource
		p.typ(in.source)
	}
	if in.attrs != nil {
		head |= partAttrs
		p.word(p.ref(in.attrs, &in.attrs.entity))
	}
	if in.extra != nil {
		head |= partExtra
		p.extra(in.extra)
	}
	if in.loc != nil {
		head |= partLoc
		p.node(in.loc)
	}
	if len(in.attachments) > 0 {
		head |= partAttachments
		p.word(uint32(len(in.attachments)))
		for _, a := range in.attachments {
			p.string(a.Kind)
			p.node(a.Node)
		}
	}
	p.words[first] = head
}

func (p *packer) extra(x *extra) {
	p.string(x.scope)
	p.word(uint32(len(x.indices)))
	p.words = append(p.words, x.indices...)
	p.word(uint32(len(x.bundles)))
	for _, bundle := range x.bundles {
		p.string(bundle.tag)
		p.word(uint32(bundle.size))
	}
}

func (p *packer) operand(user *Instruction, v Value) uint32 {
	switch v := v.(type) {
	case *Instruction:
		if v.fn == p.fn && p.values[v.id] != 0 {
			return (p.values[v.id]-1)<<tagBits | tagValue //nolint:staticcheck // The tag is zero, and spelled out like the others.
		}
		if user.op.IsDebug() {
			return p.operand(user, Poison(v.typ))
		}
	case *Constant:
		return p.ref(v, &v.entity)<<tagBits | tagConstant
	case *Block:
		if v.fn == p.fn && p.blocks[v.id] != 0 {
			return (p.blocks[v.id]-1)<<tagBits | tagBlock
		}
	case *Argument:
		if v.fn == p.fn {
			return uint32(v.id)<<tagBits | tagValue //nolint:staticcheck // The tag is zero, and spelled out like the others.
		}
	case *Metadata:
		return p.ref(v, &v.entity)<<tagBits | tagMetadata
	}
	if p.err == nil {
		p.err = fmt.Errorf("%s in @%s uses %s that is not in the function", describe(user), p.fn.name, describe(v))
	}
	return 0
}

// describe names a value for an error, without printing it: its operands may be gone.
func describe(v Value) string {
	what := "a value"
	switch v := v.(type) {
	case nil:
		return what
	case *Instruction:
		what = "an instruction '" + v.op.String() + "'"
	case *Block:
		what = "a block"
	}
	if name := NameOf(v); name != "" {
		what += " (%" + name + ")"
	}
	return what
}
