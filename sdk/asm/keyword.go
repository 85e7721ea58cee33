package asm

import "github.com/passhost/passhost/sdk/ir"

// A keyword is all that a word can mean where instructions and types are read. The grammar has many optional parts,
// and asking each of the IR's tables in turn whether a word is theirs would cost more than the rest of parsing.
type keyword struct {
	text       string
	op         ir.Opcode
	flags      ir.Flags
	attr       ir.AttrKind // AttrString if it names none
	typ        ir.TypeKind // of a type without parameters
	callConv   ir.CallConv
	isCallConv bool
}

var notAWord keyword

var primitiveTypes = map[string]ir.TypeKind{
	"void": ir.VoidType, "label": ir.LabelType, "metadata": ir.MetadataType, "token": ir.TokenType,
	"x86_amx": ir.AMXType, "half": ir.HalfType, "bfloat": ir.BFloatType, "float": ir.FloatType,
	"double": ir.DoubleType, "x86_fp80": ir.FP80Type, "fp128": ir.FP128Type, "ppc_fp128": ir.PPCFP128Type,
}

// A keywordCache remembers the words that a parser has met. The array spares it from hashing them a second time.
type keywordCache struct {
	recent [1024]*keyword // by the lexer's hash
	all    map[string]*keyword
}

// keyword returns the meanings of the current token, which has none unless it is a word.
func (p *parser) keyword() *keyword {
	if p.tok != tokWord {
		return &notAWord
	}
	slot := &p.keywords.recent[p.num%uint64(len(p.keywords.recent))]
	if *slot == nil || (*slot).text != p.text {
		*slot = p.keywords.lookup(p.text)
	}
	return *slot
}

func (c *keywordCache) lookup(word string) *keyword {
	if k := c.all[word]; k != nil {
		return k
	}
	k := &keyword{text: word, typ: primitiveTypes[word]}
	k.op, _ = ir.LookupOpcode(word)
	k.flags, _ = ir.LookupFlags(word)
	k.attr, _ = ir.LookupAttr(word)
	k.callConv, k.isCallConv = ir.LookupCallConv(word)
	c.all[word] = k
	return k
}

// flags reads as many of the allowed flags as there are.
func (p *parser) flags(allowed ir.Flags) (flags ir.Flags) {
	for allowed != 0 {
		flag := p.keyword().flags
		if flag == 0 || flag&^allowed != 0 {
			break
		}
		flags |= flag
		p.next()
	}
	return flags
}

const maxCallConv = 1023

// callConv reads an optional calling convention.
func (p *parser) callConv() ir.CallConv {
	k := p.keyword()
	switch {
	case k.isCallConv:
		pos := p.pos
		if p.next(); !p.accept('(') {
			return k.callConv
		}
		cc, ok := ir.LookupCallConv(k.text + "(" + p.spelling() + ")")
		if !ok {
			p.failAt(pos, "unknown calling convention %s(%s)", k.text, p.spelling())
		}
		p.next()
		p.expect(')')
		return cc
	case len(k.text) >= 2 && k.text[:2] == "cc":
		p.seek(p.pos + len("cc")) // the number may follow without a space
		return ir.CallConv(p.unsigned(maxCallConv))
	}
	return 0
}
