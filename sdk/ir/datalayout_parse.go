package ir

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// ParseDataLayout reads the string of a `target datalayout`. What it leaves
// unsaid, which for "" is everything, has LLVM's default.
func ParseDataLayout(text string) (*DataLayout, error) {
	p := layoutParser{DataLayout: defaultLayout(text)}
	if text == "" {
		return p.DataLayout, nil
	}
	for spec := range strings.SplitSeq(text, "-") {
		if spec == "" {
			return nil, errors.New("data layout has an empty specification")
		}
		if p.parseSpec(spec); p.err != nil {
			return nil, fmt.Errorf("data layout specification %q: %w", spec, p.err)
		}
	}
	// "ni" may precede the "p" that it qualifies, so it is applied last.
	for _, space := range p.nonIntegral {
		spec := p.pointer(space)
		spec.nonIntegral = true
		p.pointers[space] = spec
	}
	return p.DataLayout, nil
}

func defaultLayout(text string) *DataLayout {
	return &DataLayout{
		text:      text,
		ints:      []scalarSpec{{8, alignPair{1, 1}}, {16, alignPair{2, 2}}, {32, alignPair{4, 4}}, {64, alignPair{4, 8}}},
		floats:    []scalarSpec{{16, alignPair{2, 2}}, {32, alignPair{4, 4}}, {64, alignPair{8, 8}}, {128, alignPair{16, 16}}},
		vectors:   []scalarSpec{{64, alignPair{8, 8}}, {128, alignPair{16, 16}}},
		pointers:  map[uint32]pointerSpec{0: {bits: 64, indexBits: 64, align: alignPair{8, 8}}},
		aggregate: alignPair{1, 8},
	}
}

// layoutParser keeps the first error, so that each specification reads as a list of its fields.
type layoutParser struct {
	*DataLayout
	nonIntegral []uint32
	err         error
}

func (p *layoutParser) require(ok bool, message string) {
	if !ok && p.err == nil {
		p.err = errors.New(message)
	}
}

func (p *layoutParser) parseSpec(spec string) {
	rest := spec[1:]
	switch spec[0] {
	case 's': // Obsolete, and ignored by LLVM too.
	case 'e', 'E':
		p.require(rest == "", "expected just 'e' or 'E'")
		p.bigEndian = spec[0] == 'E'
	case 'i':
		p.parseScalar(&p.ints, spec)
	case 'f':
		p.parseScalar(&p.floats, spec)
	case 'v':
		p.parseScalar(&p.vectors, spec)
	case 'a':
		fields := p.fields(rest, 2, 3, "a:<abi>[:<pref>]")
		p.require(strings.Trim(fields[0], "0") == "", "size must be zero")
		p.aggregate = p.alignPair(fields[1:], true)
	case 'p':
		p.parsePointer(rest)
	case 'n':
		p.parseList(rest)
	case 'S':
		p.stackAlign = p.alignment(rest, false)
	case 'F':
		p.require(rest != "" && (rest[0] == 'i' || rest[0] == 'n'), "expected the form Fi<abi> or Fn<abi>")
		p.alignment(rest[min(1, len(rest)):], false)
	case 'P':
		p.programSpace = p.addrSpace(rest)
	case 'A':
		p.allocaSpace = p.addrSpace(rest)
	case 'G':
		p.globalsSpace = p.addrSpace(rest)
	case 'm':
		p.require(len(rest) == 2 && rest[0] == ':' && strings.ContainsAny(rest[1:], "elomxwa"), "unknown mangling mode")
	default:
		p.require(false, "unknown specifier")
	}
}

// parseList reads the native widths, "n8:16", or the non-integral address spaces, "ni:1:2".
func (p *layoutParser) parseList(rest string) {
	if spaces, ok := strings.CutPrefix(rest, "i:"); ok {
		for field := range strings.SplitSeq(spaces, ":") {
			space := p.addrSpace(field)
			p.require(space != 0, "address space 0 cannot be non-integral")
			p.nonIntegral = append(p.nonIntegral, space)
		}
		return
	}
	for field := range strings.SplitSeq(rest, ":") {
		p.native = append(p.native, p.size(field))
	}
}

func (p *layoutParser) parseScalar(specs *[]scalarSpec, spec string) {
	fields := p.fields(spec[1:], 2, 3, spec[:1]+"<size>:<abi>[:<pref>]")
	scalar := scalarSpec{uint64(p.size(fields[0])), p.alignPair(fields[1:], false)}
	p.require(spec[0] != 'i' || scalar.bits != 8 || scalar.align.abi == 1, "i8 must be 8-bit aligned")
	if i, found := findScalarSpec(*specs, scalar.bits); found {
		(*specs)[i] = scalar
	} else {
		*specs = slices.Insert(*specs, i, scalar)
	}
}

func findScalarSpec(specs []scalarSpec, width uint64) (int, bool) {
	return slices.BinarySearchFunc(specs, width, func(s scalarSpec, width uint64) int { return cmp.Compare(s.bits, width) })
}

func (p *layoutParser) parsePointer(rest string) {
	fields := p.fields(rest, 3, 5, "p[<flags>][<n>][(<name>)]:<size>:<abi>[:<pref>[:<idx>]]")
	head, name, named := strings.Cut(fields[0], "(")
	number := strings.TrimLeft(head, "ue")
	space := p.addrSpace(cmp.Or(number, "0"))
	spec := pointerSpec{
		bits:        p.size(fields[1]),
		align:       p.alignPair(fields[2:], false),
		nonIntegral: number != head,
	}
	p.require(space != 0 || !spec.nonIntegral, "address space 0 cannot be unstable or have external state")
	spec.indexBits = spec.bits
	if len(fields) == 5 {
		spec.indexBits = p.size(fields[4])
		p.require(spec.indexBits <= spec.bits, "index size cannot be larger than the pointer size")
	}
	if named {
		var closed bool
		spec.name, closed = strings.CutSuffix(name, ")")
		p.require(closed && spec.name != "", "expected an address space name in parentheses")
		_, taken := p.NamedAddrSpace(spec.name)
		p.require(!taken, "the address space name is already in use")
	}
	p.pointers[space] = spec
}

// fields splits a specification at its colons; the result has at least least entries.
func (p *layoutParser) fields(text string, least, most int, form string) []string {
	fields := strings.Split(text, ":")
	if len(fields) < least || len(fields) > most {
		p.require(false, "expected the form "+form)
		return make([]string, least)
	}
	return fields
}

func (p *layoutParser) addrSpace(text string) uint32 {
	n, err := strconv.ParseUint(text, 10, 24)
	p.require(err == nil, "address space must be a 24-bit integer")
	return uint32(n)
}

func (p *layoutParser) size(text string) int {
	n, err := strconv.ParseUint(text, 10, 24)
	p.require(err == nil && n != 0, "size must be a non-zero 24-bit integer")
	return int(n)
}

// alignment reads an alignment in bits and returns it in bytes.
func (p *layoutParser) alignment(text string, zeroOK bool) uint64 {
	n, err := strconv.ParseUint(text, 10, 16)
	p.require(err == nil, "alignment must be a 16-bit integer")
	if n == 0 && zeroOK {
		return 1
	}
	p.require(n >= 8 && bits.OnesCount64(n) == 1, "alignment must be a power of two times the byte width")
	return n / 8
}

// alignPair reads an ABI alignment and, if a second field follows, the preferred one.
func (p *layoutParser) alignPair(fields []string, zeroOK bool) alignPair {
	pair := alignPair{abi: p.alignment(fields[0], zeroOK)}
	pair.preferred = pair.abi
	if len(fields) > 1 {
		pair.preferred = p.alignment(fields[1], false)
		p.require(pair.preferred >= pair.abi, "preferred alignment cannot be less than the ABI alignment")
	}
	return pair
}
