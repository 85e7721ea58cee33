package mir

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A SyntaxError is a fault in the text of a function.
type SyntaxError struct {
	Offset  int // in bytes
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// A parser reads one function. It gives up by panicking with a *SyntaxError.
type parser struct {
	*storage
	fn     *Function
	line   string
	offset int // of the line

	numbered map[int]*Block
	pending  map[int]forwardUse // for each block that is used and not yet defined
	block    *Block
	bundle   *Instruction // the one whose braces are open
}

// A forwardUse is a piece of a line that names a block.
type forwardUse struct {
	line, text string
	offset     int
}

// failf reports a fault at a piece of the current line.
func (p *parser) failf(at, format string, args ...any) {
	panic(&SyntaxError{p.offset + max(0, strings.Index(p.line, at)), fmt.Sprintf(format, args...)})
}

// ParseFunction reads and checks the YAML document of one function, without its "---" and "...".
// An error is a [*SyntaxError].
func ParseFunction(text string) (f *Function, err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *SyntaxError:
			f, err = nil, failure
		default:
			panic(failure)
		}
	}()
	const bytesPerBlock = 400 // roughly
	s := storages.Get().(*storage)
	p := parser{storage: s, fn: &Function{head: text, size: len(text), storage: s}, numbered: make(map[int]*Block, len(text)/bytesPerBlock), pending: map[int]forwardUse{}}
	if start, end, value := findKey(text, "body"); start >= 0 {
		if again, _, _ := findKey(text[end:], "body"); again >= 0 {
			p.offset = end + again
			p.failf("", "the function has two bodies")
		}
		p.body(text, start, end, value)
	}
	p.name(text)
	p.fn.findCalls()
	return p.fn, nil
}

func (p *parser) name(text string) {
	start, _, value := findKey(text, "name")
	p.offset, p.line = max(start, 0), ""
	p.fn.name = strings.TrimSpace(value)
	if strings.ContainsAny(value, `'"#`) && yaml.Unmarshal([]byte(value), &p.fn.name) != nil || start < 0 {
		p.failf("", "a machine function needs a name")
	}
}

// body reads the block scalar whose entry is text[start:end].
func (p *parser) body(text string, start, end int, value string) {
	style, code, _ := strings.Cut(value, "\n")
	p.offset = start
	if style = strings.TrimSpace(style); !strings.HasPrefix(style, "|") {
		if style != "" && style != "''" || strings.TrimSpace(code) != "" {
			p.failf("", "the body must be a YAML block, after 'body: |'")
		}
		return
	}
	p.offset += len(firstLine(text[start:])) + 1
	p.fn.head, p.fn.tail = text[:start], text[end:]
	for p.line = range strings.Lines(code) {
		if p.line[0] != '#' {
			p.statement()
		}
		p.offset += len(p.line)
	}
	p.offset, p.line = p.offset-len(p.line), ""
	p.endBlock()

	if len(p.pending) > 0 {
		number := slices.MinFunc(slices.Sorted(maps.Keys(p.pending)), func(a, b int) int { return p.pending[a].offset - p.pending[b].offset })
		use := p.pending[number]
		p.line, p.offset = use.line, use.offset
		p.failf(use.text, "there is no block %%bb.%d", number)
	}
}

func (p *parser) statement() {
	text, _, _ := cut(strings.TrimSpace(p.line), ';')
	switch {
	case text == "":
	case indexOutside(text, endOfText) < 0:
		p.failf(text, "the brackets or quotes do not match")
	case strings.HasPrefix(text, "bb."):
		p.blockHeader(text)
	case p.block == nil:
		p.failf(text, "expected a block, such as 'bb.0:'")
	case strings.HasPrefix(text, "successors:"):
		p.successorList(strings.TrimSpace(text[len("successors:"):]))
	case strings.HasPrefix(text, "liveins:"):
		p.liveInList(strings.TrimSpace(text[len("liveins:"):]))
	case text == "}":
		if p.bundle == nil {
			p.failf(text, "'}' closes no bundle")
		}
		p.bundle = nil
	default:
		p.addInstruction(text)
	}
}

func (p *parser) addInstruction(text string) {
	text, opens := strings.CutSuffix(text, "{")
	in := p.instruction(strings.TrimSpace(text))
	switch {
	case p.bundle == nil:
		if p.code.add(in); opens {
			p.bundle = in
		}
	case opens:
		p.failf("{", "bundles cannot be nested")
	default:
		p.bundle.Bundled = append(p.bundle.Bundled, in)
	}
}

func (p *parser) endBlock() {
	if p.bundle != nil {
		p.failf("", "expected '}' to close the bundle")
	}
	if p.block != nil {
		p.block.Instructions = p.code.close()
	}
}

// numberedBlock returns the block and the name in "bb.N" or "bb.N.name".
func (p *parser) numberedBlock(text string) (b *Block, name string, known bool) {
	digits, name, _ := strings.Cut(text[len("bb."):], ".")
	number, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		p.failf(text, "expected a number after 'bb.'")
	}
	if b, known = p.numbered[int(number)]; !known {
		b = p.blocks.one(Block{Number: int(number)})
		p.numbered[b.Number] = b
	}
	return b, name, known
}

func (p *parser) blockUse(text string) *Block {
	if !strings.HasPrefix(text, "%bb.") {
		p.failf(text, "expected a block, such as %%bb.1")
	}
	b, _, known := p.numberedBlock(text[1:])
	if !known {
		p.pending[b.Number] = forwardUse{p.line, text, p.offset}
	}
	return b
}

func (p *parser) blockHeader(text string) {
	p.endBlock()
	header, ok := strings.CutSuffix(text, ":")
	label, attributes := cutAt(header, " (")
	list, hasList := cutCall(strings.TrimSpace(attributes), "")
	if !ok || !hasList && strings.TrimSpace(attributes) != "" {
		p.failf(text, "expected a block's header, such as 'bb.1.name (align 4):', on a line of its own")
	}
	b, name, known := p.numberedBlock(label)
	if _, awaited := p.pending[b.Number]; known && !awaited {
		p.failf(text, "bb.%d is defined twice", b.Number)
	}
	delete(p.pending, b.Number)
	b.Name, b.Attributes = name, p.list(list)
	p.block, p.fn.Blocks = b, append(p.fn.Blocks, b)
}

// list returns the parts of a comma-separated list.
func (p *parser) list(text string) []string {
	for item := range items(text) {
		p.strings.add(item)
	}
	return p.strings.close()
}

func (p *parser) successorList(list string) {
	for item := range items(list) {
		label, weight := cutAt(item, "(")
		probability, _ := cutCall(weight, "")
		p.successors.add(Successor{p.blockUse(strings.TrimSpace(label)), probability})
	}
	if p.block.Successors = p.successors.extend(p.block.Successors); p.block.Successors == nil {
		p.block.Successors = []Successor{}
	}
}

func (p *parser) liveInList(list string) {
	for item := range items(list) {
		reg, mask, _ := strings.Cut(item, ":")
		if !strings.HasPrefix(reg, "$") || !isName(strings.TrimSpace(reg[1:])) {
			p.failf(item, "expected a physical register, such as $x10")
		}
		p.liveIns.add(LiveIn{Register(strings.TrimSpace(reg)), strings.TrimSpace(mask)})
	}
	p.block.LiveIns = p.liveIns.extend(p.block.LiveIns)
}

// isName reports whether text can be an opcode or the name of a register or mask.
func isName(text string) bool { return isWord(text, "_") }

// isIdentifier reports whether text can name a virtual register, a subregister or a register class.
func isIdentifier(text string) bool { return isWord(text, "_-.$") }

// isWord reports whether text is one or more letters, digits and other given bytes.
func isWord(text, others string) bool {
	for _, c := range []byte(text) {
		if letter := c | 0x20; (letter < 'a' || letter > 'z') && (c < '0' || c > '9') && strings.IndexByte(others, c) < 0 {
			return false
		}
	}
	return text != ""
}
