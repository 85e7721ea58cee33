package verify

import (
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

func isString(n *ir.Metadata) bool { return n.Kind() == ir.MDString }

func isInteger(n *ir.Metadata) bool { return isLiteralInt(n.Constant()) }

func all(nodes []*ir.Metadata, test func(*ir.Metadata) bool) bool {
	for _, n := range nodes {
		if !test(n) {
			return false
		}
	}
	return true
}

func (c *checker) attached(a ir.Attachment) {
	c.require(a.Kind != "" && a.Node.IsNode(), "an attachment needs a kind and a node")
}

func (c *checker) attachments(in *ir.Instruction, attachments []ir.Attachment) {
	c.require(!in.Op().IsDebug(), "a debug record cannot have attachments")
	for _, a := range attachments {
		c.attached(a)
		if !canAttach(in, a.Kind) {
			c.fail("!%s does not apply to this instruction", a.Kind)
		}
		if !c.validAttachment(in, a.Kind, a.Node) {
			c.fail("the !%s attachment is malformed, or does not fit this instruction", a.Kind)
		}
	}
}

func canAttach(in *ir.Instruction, kind string) bool {
	op, t := in.Op(), in.Type()
	switch kind {
	case "dbg":
		return false // it is the instruction's location, not an attachment
	case "tbaa":
		return isAccess(op) || op == ir.Call || op == ir.VAArg
	case "range":
		return op == ir.Load || op == ir.Call || op == ir.Invoke
	case "nonnull", "align":
		return op == ir.Load && t.IsPointer()
	case "dereferenceable", "dereferenceable_or_null":
		return (op == ir.Load || op == ir.IntToPtr) && t.IsPointer()
	case "nofree":
		return op == ir.IntToPtr && t.IsPointer()
	case "invariant.group":
		return op == ir.Load || op == ir.Store
	case "noalias.addrspace":
		return isAccess(op) || op == ir.Call
	case "mmra":
		return isAccess(op) || op == ir.Fence || op.IsCall()
	case "fpmath":
		return isFloats(t)
	case "memprof", "callsite", "callee_type", "alloc_token":
		return op.IsCall()
	}
	return true
}

func (c *checker) validAttachment(in *ir.Instruction, kind string, n *ir.Metadata) bool {
	operands := n.Operands()
	switch kind {
	case "tbaa":
		return validAccessTag(operands)
	case "prof":
		return validProfile(in, operands)
	case "range":
		return validRanges(operands, in.Type().Scalar(), false)
	case "noalias.addrspace":
		return validRanges(operands, c.mod.Int(32), false)
	case "nonnull", "nofree":
		return len(operands) == 0
	case "dereferenceable", "dereferenceable_or_null":
		return len(operands) == 1 && isIntOfWidth(operands[0].Constant(), 64)
	case "align":
		return len(operands) == 1 && isIntOfWidth(operands[0].Constant(), 64) &&
			isPowerOfTwo(literal(operands[0].Constant())) && literal(operands[0].Constant()) <= maxAlign
	case "fpmath":
		accuracy := constantOf(n.Operand(0).Constant(), ir.FloatConst)
		return len(operands) == 1 && accuracy != nil && accuracy.Type().Kind() == ir.FloatType && isPositiveFloat(accuracy.Bits())
	case "alias.scope", "noalias":
		return c.isScopeList(n)
	case "llvm.access.group":
		return isAccessGroup(n) || all(operands, isAccessGroup)
	case "annotation":
		return len(operands) > 0 && all(operands, isAnnotation)
	case "mmra":
		return isMemoryModelTag(n) || all(operands, isMemoryModelTag)
	case "callsite":
		return isCallStack(n)
	case "memprof":
		return len(operands) > 0 && all(operands, isAllocationProfile)
	}
	return true
}

func isPositiveFloat(bits apint.Int) bool {
	const infinity = 0x7f800000
	return !bits.IsZero() && bits.Uint64() < infinity
}

// validAccessTag checks the outline of a type-based alias tag: a base type, an access type, an offset, and what may follow.
func validAccessTag(tag []*ir.Metadata) bool {
	if len(tag) > 0 && isString(tag[0]) {
		return true // a bare type, which LLVM's readers turn into a tag
	}
	if len(tag) < 3 || !tag[0].IsNode() || !tag[1].IsNode() || !all(tag[2:], isInteger) {
		return false
	}
	fields := 3
	if access := tag[1].Operands(); len(access) >= 3 && access[0].IsNode() {
		fields++ // the newer format gives the size too
	}
	return len(tag) == fields || len(tag) == fields+1 && literal(tag[fields].Constant()) <= 1
}

func validProfile(in *ir.Instruction, operands []*ir.Metadata) bool {
	if len(operands) == 0 || !isString(operands[0]) {
		return false
	}
	if operands[0].Text() != "branch_weights" {
		return true
	}
	weights := operands[1:]
	if len(weights) > 0 && isString(weights[0]) {
		weights = weights[1:] // their origin
	}
	var fits bool
	switch in.Op() {
	case ir.Br, ir.Switch, ir.IndirectBr, ir.CallBr:
		fits = len(weights) == in.NumSuccs()
	case ir.Invoke:
		fits = len(weights) == 1 || len(weights) == 2
	case ir.Select:
		fits = len(weights) == 2
	case ir.Call:
		fits = len(weights) == 1
	}
	return fits && all(weights, isInteger)
}

// validRanges reports whether bounds are pairs of t that make ranges in order, which neither overlap nor touch.
func validRanges(bounds []*ir.Metadata, t *ir.Type, mayBeFull bool) bool {
	isBound := func(n *ir.Metadata) bool { return isInteger(n) && n.Constant().Type() == t }
	if len(bounds) == 0 || len(bounds)%2 != 0 || !all(bounds, isBound) {
		return false
	}
	at := func(i int) apint.Int { return bounds[i].Constant().Bits() }
	reaches := func(i, j int) bool { return at(j).Sub(at(i)).ULE(at(i + 1).Sub(at(i))) }
	apart := func(i, j int) bool { return !reaches(i, j) && !reaches(j, i) }
	for i := 0; i < len(bounds); i += 2 {
		if at(i) == at(i+1) && (!mayBeFull || !at(i).IsAllOnes()) {
			return false
		}
		if i > 0 && (at(i).SLE(at(i-2)) || !apart(i, i-2)) {
			return false
		}
	}
	return len(bounds) == 2 || apart(0, len(bounds)-2)
}

// isScopeList checks a list of alias scopes. Inlining makes long ones that many instructions share, so it remembers them.
func (c *checker) isScopeList(list *ir.Metadata) bool {
	if !c.scopeLists.Get(list) && all(list.Operands(), isAliasScope) {
		c.scopeLists.Set(list, true)
	}
	return c.scopeLists.Get(list)
}

func isAliasScope(scope *ir.Metadata) bool {
	return isScopeNode(scope, 2) && isScopeNode(scope.Operand(1), 1)
}

// isScopeNode reports whether n has count operands, of which the first identifies it, and then perhaps a name.
func isScopeNode(n *ir.Metadata, count int) bool {
	operands := n.Operands()
	if len(operands) != count && (len(operands) != count+1 || !isString(operands[count])) {
		return false
	}
	return operands[0] == n || isString(operands[0])
}

func isAccessGroup(n *ir.Metadata) bool { return n.IsDistinct() && len(n.Operands()) == 0 }

func isAnnotation(n *ir.Metadata) bool {
	return isString(n) || n.Kind() == ir.MDTuple && all(n.Operands(), isString)
}

func isMemoryModelTag(n *ir.Metadata) bool {
	return len(n.Operands()) == 2 && all(n.Operands(), isString)
}

func isCallStack(n *ir.Metadata) bool { return len(n.Operands()) > 0 && all(n.Operands(), isInteger) }

func isAllocationProfile(n *ir.Metadata) bool {
	isSizes := func(n *ir.Metadata) bool { return len(n.Operands()) == 2 && all(n.Operands(), isInteger) }
	return isCallStack(n.Operand(0)) && isString(n.Operand(1)) && all(n.Operands()[2:], isSizes)
}

func (c *checker) globalAttachments(g *ir.Global) {
	for i, a := range g.Attachments {
		c.attached(a)
		if !c.validOnGlobal(g, a.Kind, a.Node) {
			c.fail("the !%s attachment is malformed, or does not fit this global", a.Kind)
		}
		if g.IsFunction() && (a.Kind == "prof" || a.Kind == "kcfi_type") &&
			slices.ContainsFunc(g.Attachments[:i], func(earlier ir.Attachment) bool { return earlier.Kind == a.Kind }) {
			c.fail("a function can have only one !%s attachment", a.Kind)
		}
	}
}

func (c *checker) validOnGlobal(g *ir.Global, kind string, n *ir.Metadata) bool {
	operands := n.Operands()
	switch {
	case g.Kind() == ir.GlobalAlias:
		return false
	case kind == "associated":
		target := n.Operand(0).Constant()
		return len(operands) == 1 && target != nil && target.Type().IsPointer() && baseObject(target) != g
	case kind == "absolute_symbol":
		t := c.mod.Layout().IntPtrType(g.Addr().Type())
		if first := n.Operand(0); !c.knowsLayout() && isInteger(first) {
			t = first.Constant().Type()
		}
		return validRanges(operands, t, true)
	case kind == "prof" && g.IsFunction():
		name := n.Operand(0).Text()
		isCount := (name == "function_entry_count" || name == "synthetic_function_entry_count") && n.Operand(1).Constant() != nil
		return g.HasBody() && (isCount || name == "unknown")
	case kind == "kcfi_type" && g.IsFunction():
		return len(operands) == 1 && isIntOfWidth(operands[0].Constant(), 32)
	}
	return true
}
