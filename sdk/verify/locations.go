package verify

import "github.com/passhost/passhost/sdk/ir"

// The slots of the references that nearly every instruction leads to. Looking them up by name would show in a profile.
const (
	locationScope     = 0
	locationInlinedAt = 1
	variableScope     = 0
)

// record checks that a debug record can be written down.
func (c *checker) record(in *ir.Instruction) {
	c.hasMetadata = true
	c.noResult(in)
	operands, first := in.Operands(), in.FirstLocation()
	want := first + 1
	if in.Op() == ir.DbgLabel {
		want = first
	}
	if !in.Has(ir.ArgList) || len(operands) < first {
		c.arity(in.Op(), operands, want)
	}
	const assignAddress = 4
	for i, operand := range operands {
		n, isMetadata := operand.(*ir.Metadata)
		if i < first && i != assignAddress {
			c.require(n.IsNode(), "this operand of a debug record must be a node")
		} else if i >= first && in.Has(ir.ArgList) {
			c.require(!isMetadata || n.Kind() == ir.MDValue, "a DIArgList can only hold values")
		}
	}
}

// functionMetadata walks the metadata of a function whose code is sound, and checks its debug information.
func (c *checker) functionMetadata() {
	for _, a := range c.fn.Attachments {
		c.walk(a.Node)
	}
	const keptOwners = 1 << 10 // clearing a map takes time in proportion to the most it has held
	if c.owners == nil || len(c.owners) > keptOwners {
		c.owners = map[*ir.Metadata]*ir.Metadata{}
	}
	clear(c.owners)
	c.parameters = c.parameters[:0]
	c.debugInfo = true
	c.subprogramNode = c.fn.Metadata("dbg")
	for in := range c.fn.WithDebugRecords() {
		c.in = in
		if in.Op().Is(ir.TraitDebug | ir.TraitCall | ir.TraitPad) {
			for _, operand := range in.Operands() {
				if n, ok := operand.(*ir.Metadata); ok {
					c.walk(n)
				}
			}
		}
		if in.Loc() != nil {
			c.location(in.Loc())
		} else if c.subprogramNode != nil && in.Op().IsCall() {
			c.require(!couldBeInlined(in), "a call between functions with debug information needs a !dbg location")
		}
		for _, a := range in.Attachments() {
			c.walk(a.Node)
			c.debugAttachment(in, a)
		}
		if in.Op().IsDebug() {
			c.recordMetadata(in)
		}
	}
}

// couldBeInlined knows a definition by its distinct subprogram, since a reader may not have come to its body yet.
func couldBeInlined(call *ir.Instruction) bool {
	g := call.CalledFunction()
	return g != nil && !g.Linkage.IsInterposable() && g.Metadata("dbg").IsDistinct()
}

func (c *checker) location(loc *ir.Metadata) {
	c.walk(loc)
	c.require(loc.Kind() == ir.DILocation, "a !dbg location must be a DILocation")
	if c.subprogramNode == nil {
		return
	}
	outer := outward(loc)
	if outer != c.lastScope {
		c.require(c.owner(outer) == c.subprogramNode, "the !dbg location is in the subprogram of another function")
		c.lastScope = outer
	}
}

// outward returns the next node on the way from a location or a scope to the subprogram of the function that holds it.
func outward(n *ir.Metadata) *ir.Metadata {
	if n.Kind() != ir.DILocation {
		return n.Ref("scope")
	}
	if inlinedAt := n.Operand(locationInlinedAt); inlinedAt != nil {
		return inlinedAt
	}
	return n.Operand(locationScope)
}

// owner returns the subprogram that going outward from n ends at, or nil if it goes round in a circle.
func (c *checker) owner(n *ir.Metadata) *ir.Metadata {
	c.path = c.path[:0]
	for n != nil && n.Kind() != ir.DISubprogram {
		if owner, known := c.owners[n]; known {
			n = owner
			break
		}
		c.owners[n] = nil
		c.path = append(c.path, n)
		n = outward(n)
	}
	for _, passed := range c.path {
		c.owners[passed] = n
	}
	return n
}

func (c *checker) debugAttachment(in *ir.Instruction, a ir.Attachment) {
	switch a.Kind {
	case "llvm.loop":
		for i, operand := range a.Node.Operands() {
			if i > 0 && operand.Kind() == ir.DILocation {
				c.location(operand)
			}
		}
	case "DIAssignID":
		c.require(a.Node.Kind() == ir.DIAssignID, "the !DIAssignID attachment must be a DIAssignID")
		c.require(in.Op() == ir.Alloca || in.Op() == ir.Store || in.Intrinsic() != nil,
			"only an alloca or an assignment can have !DIAssignID")
	}
}

func (c *checker) recordMetadata(in *ir.Instruction) {
	c.require(in.Loc() != nil, "a debug record needs a location")
	variable := in.Variable()
	if in.Op() == ir.DbgLabel {
		c.require(variable.Kind() == ir.DILabel, "#dbg_label takes a DILabel")
	} else {
		c.require(variable.Kind() == ir.DILocalVariable, "the variable of a debug record must be a DILocalVariable")
		c.require(in.Expression().Kind() == ir.DIExpression, "the expression of a debug record must be a DIExpression")
		c.fragment(variable, in.Expression())
		for _, v := range in.Locations() {
			c.recordValue(v)
		}
		c.entryValue(in)
		if c.subprogramNode != nil && in.Loc().Operand(locationInlinedAt) == nil {
			c.parameter(variable)
		}
	}
	if in.Op() == ir.DbgAssign {
		id, expression := in.Operand(2).(*ir.Metadata), in.Operand(3).(*ir.Metadata)
		c.require(id.Kind() == ir.DIAssignID && expression.Kind() == ir.DIExpression,
			"#dbg_assign takes a DIAssignID, and a DIExpression for its address")
		c.recordValue(in.Operand(4))
	}
	if declared, at := variable.Operand(variableScope), in.Loc().Operand(locationScope); declared != at {
		c.require(c.owner(declared) == c.owner(at), "a debug record's variable and location must be in one subprogram")
	}
}

// entryValue checks a record that refers to what a register held on entry, which is otherwise for machine code.
func (c *checker) entryValue(in *ir.Instruction) {
	const opEntryValue = 0x1003
	if elements := in.Expression().Numbers(); len(elements) == 0 || elements[0] != opEntryValue {
		return
	}
	for _, v := range in.Locations() {
		arg, isArg := v.(*ir.Argument)
		_, isInstruction := v.(*ir.Instruction)
		c.require(!isInstruction && (!isArg || arg.Attrs().Has(ir.AttrSwiftAsync)),
			"only a swiftasync argument has an entry value")
	}
}

// parameter checks that no other variable of the function claims to be the same parameter.
func (c *checker) parameter(variable *ir.Metadata) {
	number := int(variable.Num("arg"))
	if number == 0 {
		return
	}
	if number > len(c.parameters) {
		c.parameters = append(c.parameters, make([]*ir.Metadata, number-len(c.parameters))...)
	}
	earlier := c.parameters[number-1]
	c.require(earlier == nil || earlier == variable, "two variables describe one parameter")
	c.parameters[number-1] = variable
}

func (c *checker) recordValue(v ir.Value) {
	if n, ok := v.(*ir.Metadata); ok {
		c.require(n.Kind() == ir.MDValue || n.IsNode() && len(n.Operands()) == 0,
			"a debug record's location must be a value or !{}")
	}
}
