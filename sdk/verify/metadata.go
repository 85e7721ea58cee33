package verify

import (
	"math"
	"strings"

	"github.com/passhost/passhost/sdk/ir"
)

// walk checks all the metadata that root leads to. Debug information has cycles
// and very long chains, so it keeps a queue, and marks the nodes only once all have passed.
func (c *checker) walk(root *ir.Metadata) {
	if root != nil && !ir.Verified(root) {
		c.walkNew(root)
	}
}

func (c *checker) walkNew(root *ir.Metadata) {
	outer := c.site
	c.seen.Set(root, true)
	c.nodes = append(c.nodes[:0], root)
	c.queuedNodes(&ir.EntityMap[bool]{})
	for _, n := range c.nodes {
		c.seen.Set(n, false)
		ir.MarkVerified(n)
	}
	c.site = outer
}

// queuedNodes checks the queue, and adds to it all that this leads to, except what is left to others.
func (c *checker) queuedNodes(others *ir.EntityMap[bool]) {
	for i := 0; i < len(c.nodes); i++ {
		c.node, c.debugInfo = c.nodes[i], false
		c.shape(c.node)
		for _, operand := range c.node.Operands() {
			if operand == nil || operand.Kind() == ir.MDString || ir.Verified(operand) {
				continue
			}
			if !others.Get(operand) && !c.seen.Get(operand) {
				c.seen.Set(operand, true)
				c.nodes = append(c.nodes, operand)
			}
		}
	}
	c.debugInfo = true
	for _, c.node = range c.nodes {
		if c.node.Kind() > ir.MDTuple {
			c.debugNode(c.node)
		}
	}
}

// shape checks that n can be written down.
func (c *checker) shape(n *ir.Metadata) {
	switch kind := n.Kind(); kind {
	case ir.MDString, ir.MDTuple:
	case ir.MDValue:
		c.constant(n.Constant())
		c.require(n.Constant().Kind() != ir.InlineAsmConst, "inline assembly can only be called")
	case ir.DIExpression:
		c.require(len(n.Operands()) == 0, "a DIExpression cannot refer to metadata")
	default:
		c.require(kind.String() != "", "unknown kind of metadata")
		c.fields(n, kind.Schema())
		if kind == ir.DICompileUnit || kind == ir.DIAssignID || kind == ir.DISubprogram && isDefinition(n) {
			c.require(n.IsDistinct(), "this node must be distinct")
		}
	}
}

func (c *checker) fields(n *ir.Metadata, schema *ir.Schema) {
	refs, nums := n.Operands(), n.Numbers()
	if len(nums) != schema.Nums || len(refs) < schema.Refs || len(refs) > schema.Refs && n.Kind() != ir.GenericDINode {
		c.fail("a %s cannot have %d references and %d numbers", n.Kind(), len(refs), len(nums))
	}
	for i := range schema.Fields {
		if field := &schema.Fields[i]; !validField(field, refs, nums) {
			c.fail("the field '%s' of a %s cannot have this value", field.Name, n.Kind())
		}
	}
}

func validField(field *ir.Field, refs []*ir.Metadata, nums []uint64) bool {
	switch field.Form {
	case ir.FieldInt:
		number := int64(nums[field.Slot])
		return math.MinInt32 <= number && number <= math.MaxInt32
	case ir.FieldUint, ir.FieldBool, ir.FieldEnum, ir.FieldFlags:
		number := nums[field.Slot]
		return number <= field.Max || number == field.Default || field.IsAlias()
	case ir.FieldNodeList:
		return true
	}
	switch ref := refs[field.Slot]; {
	case ref == nil:
		return !field.NonNull || field.Form == ir.FieldString
	case field.Form == ir.FieldString:
		return isString(ref)
	case field.Form == ir.FieldWideInt:
		return isInteger(ref)
	}
	return true
}

// moduleMetadata walks the metadata that is outside function bodies.
func (c *checker) moduleMetadata() {
	c.debugInfo = true
	for _, named := range c.mod.NamedMetadata {
		c.named = named.Name
		isUnits := named.Name == "llvm.dbg.cu"
		c.require(isUnits || !strings.HasPrefix(named.Name, "llvm.dbg."), "unknown list of debug information")
		for _, c.node = range named.Nodes {
			c.require(!isUnits || c.node.Kind() == ir.DICompileUnit, "this list is for compile units")
			c.walk(c.node)
		}
	}
	c.named, c.node = "", nil
	var described ir.EntityMap[bool]
	for _, c.global = range c.mod.Globals() {
		count := 0
		for _, a := range c.global.Attachments {
			if !c.global.HasBody() { // a definition's are walked with its body, in parallel
				c.walk(a.Node)
			}
			if a.Kind != "dbg" {
				continue
			}
			count++
			c.description(c.global, a.Node)
			if c.global.HasBody() {
				c.require(count == 1 && !described.Get(a.Node),
					"function definitions and their DISubprograms must be one to one")
				described.Set(a.Node, true)
			}
		}
	}
}

// description checks the !dbg attachment of a global.
func (c *checker) description(g *ir.Global, n *ir.Metadata) {
	switch {
	case g.Kind() == ir.GlobalVariable:
		c.require(n.Kind() == ir.DIGlobalVariableExpression, "the !dbg of a variable must be a DIGlobalVariableExpression")
	case g.HasBody():
		c.require(n.Kind() == ir.DISubprogram && n.IsDistinct(),
			"the !dbg of a function definition must be a distinct DISubprogram")
	default:
		c.require(!n.IsDistinct(), "the !dbg of a function declaration cannot be distinct")
	}
}
