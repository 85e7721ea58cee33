package ir

import (
	"slices"
	"sync/atomic"
)

// Metadata is a string, a constant, a tuple or a debug-info node. A nil *Metadata is LLVM's null.
//
// A node keeps its fields in two slices, which the [Schema] of its kind
// describes. In a plugin they stay in the host until a pass first reads them.
type Metadata struct {
	entity
	kind     MetadataKind
	distinct bool
	remote   atomic.Bool // the fields have not been fetched
	mod      *Module
	refs     []*Metadata
	nums     []uint64
	leaf     *metadataLeaf
}

// A metadataLeaf is the content of an [MDString] or an [MDValue].
type metadataLeaf struct {
	text     string
	constant *Constant
}

func (m *Module) internLeaf(kind MetadataKind, h hash, leaf metadataLeaf) *Metadata {
	return m.metadata.intern(h, func(n *Metadata) bool { return n.kind == kind && *n.leaf == leaf }, func() *Metadata {
		both := &struct {
			Metadata
			content metadataLeaf
		}{content: leaf}
		n := &both.Metadata
		n.serial, n.kind, n.mod, n.leaf = m.nextSerial(), kind, m, &both.content
		return n
	})
}

// MDString returns !"text".
func (m *Module) MDString(text string) *Metadata {
	return m.internLeaf(MDString, hash(0).text(text), metadataLeaf{text: text})
}

// Metadata returns c as a metadata operand.
func (c *Constant) Metadata() *Metadata {
	return c.typ.mod.internLeaf(MDValue, hash(0).word(uint64(c.serial)), metadataLeaf{constant: c})
}

// Tuple returns the uniqued node !{operands...}.
func (m *Module) Tuple(operands ...*Metadata) *Metadata { return m.Node(MDTuple, operands, nil) }

// Node returns the uniqued node with the given fields.
func (m *Module) Node(kind MetadataKind, refs []*Metadata, nums []uint64) *Metadata {
	same := func(n *Metadata) bool { return n.holds(kind, refs, nums) }
	return m.metadata.intern(hashNode(kind, refs, nums), same, func() *Metadata { return m.newNode(kind, refs, nums) })
}

// DistinctNode returns a new node that equals no other.
func (m *Module) DistinctNode(kind MetadataKind, refs []*Metadata, nums []uint64) *Metadata {
	n := m.newNode(kind, refs, nums)
	n.distinct = true
	return n
}

// SelfNode returns a new distinct tuple of itself and then operands: the shape of a loop ID or an alias scope.
func (m *Module) SelfNode(operands ...*Metadata) *Metadata {
	n := m.DistinctNode(MDTuple, nil, nil)
	n.refs = append([]*Metadata{n}, operands...)
	return n
}

func (m *Module) newNode(kind MetadataKind, refs []*Metadata, nums []uint64) *Metadata {
	var n *Metadata
	if len(refs) == len(location{}.refs) && len(nums) == len(location{}.nums) {
		whole := new(location)
		copy(whole.refs[:], refs)
		copy(whole.nums[:], nums)
		n, whole.node.refs, whole.node.nums = &whole.node, whole.refs[:], whole.nums[:]
	} else {
		n = &Metadata{refs: slices.Clone(refs), nums: slices.Clone(nums)}
	}
	n.serial, n.kind, n.mod = m.nextSerial(), kind, m
	return n
}

// A location holds the commonest node, a DILocation, and its fields in one allocation.
type location struct {
	node Metadata
	refs [2]*Metadata
	nums [5]uint64
}

func hashNode(kind MetadataKind, refs []*Metadata, nums []uint64) hash {
	h := hash(kind)
	for _, ref := range refs {
		var serial uint32
		if ref != nil {
			serial = ref.serial
		}
		h = h.word(uint64(serial))
	}
	for _, num := range nums {
		h = h.word(num)
	}
	return h
}

func (n *Metadata) holds(kind MetadataKind, refs []*Metadata, nums []uint64) bool {
	return n.kind == kind && slices.Equal(n.refs, refs) && slices.Equal(n.nums, nums)
}

// fetch makes sure that the fields of n are in this process.
func (n *Metadata) fetch() {
	if n.remote.Load() {
		n.mod.link.fetch(n)
	}
}

// Kind returns the kind of n, and 0 for nil.
func (n *Metadata) Kind() MetadataKind {
	if n == nil {
		return 0
	}
	return n.kind
}

// Type returns the type metadata.
func (n *Metadata) Type() *Type { return n.mod.primitives[MetadataType] }

// IsNode reports whether n is a tuple or a debug-info node.
func (n *Metadata) IsNode() bool { return n != nil && n.leaf == nil }

// IsDistinct reports whether n is a node that is never merged with an equal one.
func (n *Metadata) IsDistinct() bool { return n != nil && n.distinct }

// Text returns the content of an [MDString], and "" for anything else.
func (n *Metadata) Text() string {
	if n == nil || n.leaf == nil {
		return ""
	}
	return n.leaf.text
}

// Constant returns the content of an [MDValue], and nil for anything else.
func (n *Metadata) Constant() *Constant {
	if n == nil || n.leaf == nil {
		return nil
	}
	return n.leaf.constant
}

// Operands returns the operands of a tuple, or the fields of a debug-info node that refer to metadata.
func (n *Metadata) Operands() []*Metadata {
	if n == nil {
		return nil
	}
	n.fetch()
	return n.refs
}

// Operand returns operand i, or nil if there is none.
func (n *Metadata) Operand(i int) *Metadata {
	if operands := n.Operands(); i < len(operands) {
		return operands[i]
	}
	return nil
}

// Numbers returns the numeric fields of a debug-info node, or the elements of a DIExpression.
func (n *Metadata) Numbers() []uint64 {
	if n == nil {
		return nil
	}
	n.fetch()
	return n.nums
}

func (n *Metadata) field(name string) *Field {
	if !n.IsNode() {
		return nil
	}
	field, _ := n.kind.Schema().Field(name)
	return field
}

// Ref returns the named field of a debug-info node, such as "scope", or nil if it has none.
func (n *Metadata) Ref(name string) *Metadata {
	if field := n.field(name); field != nil && field.IsRef() {
		return n.Operand(field.Slot)
	}
	return nil
}

// Num returns the named numeric field of a debug-info node, such as "line", or 0 if it has none.
func (n *Metadata) Num(name string) uint64 {
	if field := n.field(name); field != nil && !field.IsRef() {
		return n.Numbers()[field.Slot]
	}
	return 0
}

// An Attachment is metadata on an instruction or a global, such as !tbaa !3.
type Attachment struct {
	Kind string // without the "!"
	Node *Metadata
}

func findAttachment(attachments []Attachment, kind string) *Metadata {
	for _, a := range attachments {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// NamedMetadata is a module's list of nodes under a name, such as !llvm.module.flags.
type NamedMetadata struct {
	Name  string
	Nodes []*Metadata
}
