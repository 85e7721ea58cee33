package dxil

import (
	"slices"

	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// Past these limits a pointer is lost, and its object is refused.
const (
	maxTerms     = 32  // in one chain of getelementptrs
	maxSpreads   = 4   // in one position
	maxPositions = 256 // of one pointer
)

// An address is a pointer seen as the start of its chain of getelementptrs, plus what they add.
// Only the sum has a meaning: optimizers reorder the steps, through addresses that select nothing.
type address struct {
	root    ir.Value
	old     linear
	retyped linear   // what the same chain adds once its source types have no vectors
	selects *ir.Type // the type that it was last indexed as, or nil
	lost    bool     // the sums are not known
}

// A position is a place in an object that moves. The zero position is any other memory.
type position struct {
	elem    *ir.Type // the object is an array of these; which one is pointed into does not matter
	alone   bool     // or just one
	bytes   int64
	spreads [maxSpreads]term // the run-time part, without its indices
	lost    bool
}

func (p position) offset() linear {
	count := 0
	for count < maxSpreads && p.spreads[count].stride != 0 {
		count++
	}
	return linear{p.bytes, p.spreads[:count]}
}

func (p position) advance(a *address) position {
	if p.elem == nil || p.lost {
		return p
	}
	size, sum := sizeOf(p.elem), p.offset().plus(a.old)
	next := position{elem: p.elem, alone: p.alone, bytes: sum.bytes - floorDiv(sum.bytes, size)*size}
	spreads := slices.DeleteFunc(sum.terms, func(t term) bool { return t.stride%size == 0 })
	if a.lost || len(spreads) > maxSpreads {
		return position{elem: p.elem, lost: true}
	}
	for i, t := range spreads {
		next.spreads[i] = term{stride: t.stride, bounds: t.bounds}
	}
	return next
}

// A target is a position, and the first object that was found to have it, for messages.
type target struct {
	position
	object ir.Value
}

// A node is a root pointer, the result of a function, or the pointers stored in an object.
type node struct {
	targets []target
	edges   []edge
	fed     bool // some edge leads here
	spread  int  // how many of the targets have gone along the edges
}

type edge struct {
	via *address
	to  *node
}

// moved returns a target in an object that moves, if there is one.
func (n *node) moved() (target, bool) {
	for _, t := range n.targets {
		if t.elem != nil {
			return t, true
		}
	}
	return target{}, false
}

type role uint8

const (
	valueOf role = iota
	resultOf
	contentsOf
)

type nodeKey struct {
	role role
	of   ir.Value
}

// pointers is a whole-module analysis of where each pointer may point. It follows them
// through phis, selects, casts, direct calls, and objects that are only loaded and stored.
type pointers struct {
	*layouts
	functions map[*ir.Global]*ir.Function
	addresses map[ir.Value]*address
	exposed   map[ir.Value]bool // roots that are used in other ways than plain access or a direct call
	nodes     map[nodeKey]*node
	keys      []nodeKey // in order of creation
}

func analyzePointers(m *ir.Module, l *layouts, functions map[*ir.Global]*ir.Function) *pointers {
	p := &pointers{l, functions, map[ir.Value]*address{}, map[ir.Value]bool{}, map[nodeKey]*node{}, nil}
	p.eachUse(m, p.noteExposure, func(_ *ir.Global, c *ir.Constant) { p.exposed[p.addressOf(c).root] = true })
	p.eachUse(m, func(in *ir.Instruction, i int) { p.connect(in.Operand(i), p.destination(in, i)) },
		func(g *ir.Global, c *ir.Constant) { p.connect(c, p.initializedBy(g)) })
	p.solve()
	return p
}

// eachUse visits the pointers that are operands of instructions, and those that are inside constants. For
// one that is a member of the initializer of g, or its aliasee, it gives g. A base of a constant chain is no use.
func (p *pointers) eachUse(m *ir.Module, operand func(in *ir.Instruction, i int), inConstant func(g *ir.Global, c *ir.Constant)) {
	var seen ir.EntityMap[bool]
	var inside func(g *ir.Global, c *ir.Constant)
	inside = func(g *ir.Global, c *ir.Constant) {
		if c.Kind() == ir.ExprConst {
			if seen.Get(c) {
				return
			}
			seen.Set(c, true)
			g = nil
		}
		for i, part := range c.Operands() {
			if part.Type().IsPointer() && (c.Op() != ir.GetElementPtr || i > 0 || c.Type().IsVector()) {
				inConstant(g, part)
			}
			inside(g, part)
		}
	}
	for _, g := range m.Globals() {
		if g.Init != nil {
			if g.Init.Type().IsPointer() {
				inConstant(g, g.Init)
			}
			inside(g, g.Init)
		}
		if !g.HasBody() {
			continue
		}
		for in := range p.functions[g].Instructions() {
			for i, v := range in.Operands() {
				if v.Type().IsPointer() {
					operand(in, i)
				}
				if c, ok := v.(*ir.Constant); ok {
					inside(nil, c)
				}
			}
		}
	}
}

func (p *pointers) noteExposure(in *ir.Instruction, i int) {
	root := p.addressOf(in.Operand(i)).root
	switch op := in.Op(); {
	case op == ir.GetElementPtr && in.Type().IsPointer(), transform.IsLifetimeMarker(in):
	case op.IsCall() && i == 0 && in.CalledFunction() != nil:
	case (op == ir.Load || op == ir.Store) && isAddressOperand(in, i) && !mayHidePointer(in.AccessType()):
	default:
		p.exposed[root] = true
	}
}

func isAddressOperand(in *ir.Instruction, i int) bool {
	if in.Op() == ir.Store {
		return i == 1
	}
	return i == 0 && in.AccessType() != nil
}

// mayHidePointer reports whether a value of type t could carry a pointer that the analysis would not see.
func mayHidePointer(t *ir.Type) bool {
	return !t.IsPointer() && storeSizeOf(t) >= storeSizeOf(t.Module().Pointer(0)) && !t.Scalar().IsFloat()
}

// forwards reports whether the result of in is operand i, if it is any pointer.
func forwards(in *ir.Instruction, i int) bool {
	switch in.Op() {
	case ir.Phi, ir.Select, ir.AddrSpaceCast, ir.BitCast, ir.Freeze:
		return in.Type().IsPointer()
	case ir.Call:
		name := in.IntrinsicName()
		return i == 1 && (name == "llvm.threadlocal.address" || name == "llvm.launder.invariant.group" || name == "llvm.strip.invariant.group")
	}
	return false
}

// destination returns the node that operand i of in flows to, or nil if the analysis does not follow it.
func (p *pointers) destination(in *ir.Instruction, i int) *node {
	switch op := in.Op(); {
	case forwards(in, i):
		return p.node(valueOf, in)
	case op == ir.Ret && !p.exposed[in.Function().Addr()]:
		return p.node(resultOf, in.Function().Addr())
	case op == ir.Store && i == 0:
		return p.contents(p.addressOf(in.Pointer()).root)
	case op.IsCall():
		if callee := p.functions[in.CalledFunction()]; callee != nil && i > 0 && i <= len(callee.Args()) {
			return p.node(valueOf, callee.Args()[i-1])
		}
	}
	return nil
}

// initializedBy returns the node that the pointers in the initializer or aliasee of g flow to, or nil.
func (p *pointers) initializedBy(g *ir.Global) *node {
	switch {
	case g == nil:
		return nil
	case g.Kind() == ir.GlobalAlias:
		return p.node(valueOf, g.Addr())
	}
	return p.contents(g.Addr())
}

// contents returns the node of the pointers stored in root, if that is an object whose every access is in sight.
func (p *pointers) contents(root ir.Value) *node {
	if objectType(root) == nil || p.exposed[root] {
		return nil
	}
	return p.node(contentsOf, root)
}

// objectType returns the type of a global variable or an alloca, and nil for any other pointer.
func objectType(root ir.Value) *ir.Type {
	if g := ir.AsGlobal(root); g != nil && g.Kind() == ir.GlobalVariable {
		return g.ValueType
	}
	if alloca := ir.AsOp(root, ir.Alloca); alloca != nil {
		return alloca.SourceType()
	}
	return nil
}

func (p *pointers) node(r role, of ir.Value) *node {
	key := nodeKey{r, of}
	n := p.nodes[key]
	if n == nil {
		n = &node{}
		p.nodes[key], p.keys = n, append(p.keys, key)
	}
	return n
}

func (p *pointers) nodeOf(pointer ir.Value) *node { return p.node(valueOf, p.addressOf(pointer).root) }

// connect lets a pointer flow to a node, unless that is nil. Null and poison point nowhere.
func (p *pointers) connect(pointer ir.Value, to *node) {
	if c, ok := pointer.(*ir.Constant); ok && (c.IsZero() || c.IsUndefOrPoison()) {
		return
	}
	if from := p.nodeOf(pointer); to != nil {
		link(from, p.addressOf(pointer), to)
	}
}

func link(from *node, via *address, to *node) {
	from.edges, to.fed = append(from.edges, edge{via, to}), true
}

// connectSource links the node of a root to the node that its value is taken from, if there is one.
func (p *pointers) connectSource(root ir.Value, n *node) {
	var source *node
	switch root := root.(type) {
	case *ir.Constant:
		if root.Op() == ir.AddrSpaceCast {
			p.connect(root.Operands()[0], n)
		}
	case *ir.Instruction:
		if root.Op() == ir.Load {
			source = p.contents(p.addressOf(root.Pointer()).root)
		} else if root.Op().IsCall() && p.functions[root.CalledFunction()] != nil {
			source = p.node(resultOf, root.Callee())
		}
	}
	if source != nil {
		link(source, &address{}, n)
	}
}

// firstTarget returns what a node points to, apart from all that flows to it.
func (p *pointers) firstTarget(key nodeKey) (target, bool) {
	if t := objectType(key.of); key.role == valueOf && t != nil && p.moves(t) {
		elem, _ := elementsOf(t)
		if g := ir.AsGlobal(key.of); g != nil && g.IsDeclaration() && endsOpen(elem) {
			return target{position{elem: elem, lost: true}, key.of}, true // what follows it is not another of its type
		}
		if sizeOf(elem) == 0 {
			return target{}, true
		}
		alone := elem == t
		if alloca := ir.AsOp(key.of, ir.Alloca); alloca != nil {
			count, _ := literal(alloca.Operand(0))
			alone = alone && count == 1
		}
		return target{position{elem: elem, alone: alone}, key.of}, true
	}
	if arg, ok := key.of.(*ir.Argument); ok && p.exposed[arg.Function().Addr()] {
		return target{}, true
	}
	g := ir.AsGlobal(key.of)
	return target{}, !p.nodes[key].fed || key.role == contentsOf && g != nil && g.IsDeclaration()
}

func (p *pointers) solve() {
	for i := 0; i < len(p.keys); i++ { // this adds keys
		if key := p.keys[i]; key.role == valueOf {
			p.connectSource(key.of, p.nodes[key])
		}
	}
	var work []*node
	add := func(n *node, t target) {
		if len(n.targets) >= maxPositions {
			t.position = position{elem: t.elem, lost: t.elem != nil}
		}
		if !slices.ContainsFunc(n.targets, func(known target) bool { return known.position == t.position || known.lost }) {
			n.targets, work = append(n.targets, t), append(work, n)
		}
	}
	for _, key := range p.keys {
		if t, ok := p.firstTarget(key); ok {
			add(p.nodes[key], t)
		}
	}
	for len(work) > 0 {
		n := work[0]
		t := n.targets[n.spread]
		work, n.spread = work[1:], n.spread+1
		for _, e := range n.edges {
			add(e.to, target{t.advance(e.via), t.object})
		}
	}
}

func (p *pointers) addressOf(pointer ir.Value) *address {
	var chain []ir.Value // the getelementptrs that have no address yet, outermost first
	for v := pointer; p.addresses[v] == nil; {
		p.addresses[v] = &address{root: v, selects: objectType(v)} // at once: in unreachable code one may be its own base
		if g, ok := asGEP(v); ok && v.Type().IsPointer() {
			chain, v = append(chain, v), g.operands[0]
		}
	}
	for _, v := range slices.Backward(chain) {
		g, _ := asGEP(v)
		*p.addresses[v] = p.after(*p.addresses[g.operands[0]], g)
	}
	return p.addresses[pointer]
}

// after returns the address that g makes of its base.
func (p *pointers) after(base address, g gep) address {
	old, retyped, ok := p.stepOf(g, base.selects)
	if !ok || base.lost || len(base.old.terms)+len(old.terms) > maxTerms {
		return address{root: base.root, lost: true}
	}
	a := address{base.root, base.old.plus(old), base.retyped.plus(retyped), g.resultType(), false}
	if old.bytes == 0 && len(old.terms) == 0 {
		a.selects = base.selects // the start of an array is also that of its first element, so this says nothing
	}
	return a
}

// stepOf returns what g adds to a pointer to the type from, which may be nil: now, and once it is retyped.
func (p *pointers) stepOf(g gep, from *ir.Type) (old, retyped linear, ok bool) {
	readFirst := splitIndex
	if from != nil && from.IsFixedVector() && from.Elem() == g.source && !isPacked(from) {
		readFirst = func(sum *linear, lane ir.Value, stride int64) {
			wholeIndex(sum, lane, stride)
			if t := &sum.terms[0]; t.bounds.lo >= 0 && t.bounds.hi*stride < sizeOf(from) {
				t.bounds = t.bounds.within(from.Len())
			}
		}
	}
	if p.moves(g.source) {
		readFirst = wholeIndex
	}
	old, ok = offsetOf(g, readFirst)
	retyped, _ = offsetOf(gep{p.types.of(g.source), g.operands, g.flags}, readFirst)
	return old, retyped, ok
}
