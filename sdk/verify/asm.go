package verify

import (
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// A constraint is one item of the list that inline assembly comes with, such as "=*m".
type constraint struct {
	role     byte // '=' output, '~' clobber, '!' label, or 0 for an input
	indirect bool
}

func (k constraint) takesArgument() bool { return k.role == 0 || k.role == '=' && k.indirect }

func (c *checker) constraints(list string) []constraint {
	if list == "" {
		return nil
	}
	var constraints []constraint
	for text := range strings.SplitSeq(list, ",") {
		var k constraint
		if text != "" && strings.IndexByte("=~!", text[0]) >= 0 {
			k.role, text = text[0], text[1:]
		}
		text, k.indirect = strings.CutPrefix(text, "*")
		c.require(strings.TrimLeft(text, "&%") != "", "a constraint of the inline assembly is empty")
		constraints = append(constraints, k)
	}
	return constraints
}

func (c *checker) inlineAsm(asm ir.InlineAsm) {
	signature := asm.Signature
	c.typ(signature)
	c.require(signature.Kind() == ir.FunctionType && !signature.IsVariadic(),
		"inline assembly needs a function type that is not variadic")
	var results, arguments int
	var pastOutputs, pastInputs bool
	for _, k := range c.constraints(asm.Constraints) {
		c.require(k.role == '~' || !pastInputs && (k.role != '=' || !pastOutputs),
			"constraints must be in the order outputs, inputs, clobbers")
		pastOutputs, pastInputs = pastOutputs || k.role != '=', k.role == '~'
		if k.takesArgument() {
			arguments++
		} else if k.role == '=' {
			results++
		}
	}
	result := signature.Result()
	c.require(result.IsVoid() == (results == 0) && result.IsStruct() == (results > 1) && (results < 2 || int(result.Len()) == results),
		"the result of inline assembly must match its output constraints")
	c.require(arguments == len(signature.Params()), "the parameters of inline assembly must match its input constraints")
}

func (c *checker) asmCall(in *ir.Instruction, asm ir.InlineAsm) {
	c.expect("the inline assembly", asm.Signature, in.SourceType())
	c.ordinarySignature(asm.Signature)
	var argument, labels int
	for _, k := range c.constraints(asm.Constraints) {
		if k.role == '!' {
			labels++
		}
		if k.takesArgument() {
			typed := in.Attrs().Param(argument).Has(ir.AttrElementType)
			c.require(typed == k.indirect, "exactly the arguments with indirect constraints must be pointers with elementtype")
			argument++
		}
	}
	if in.Op() == ir.CallBr {
		c.require(labels == in.NumSuccs()-1, "callbr needs one label constraint for each indirect destination")
		c.require(!asm.Unwind, "callbr cannot unwind")
	} else {
		c.require(labels == 0, "only callbr can have label constraints")
	}
}
