package dxil

import (
	"slices"

	"github.com/passhost/passhost/sdk/fold"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/transform"
)

// maxParts bounds the accesses that one load, store or copy is split into.
const maxParts = 4096

// splitAccesses splits the loads and stores that wanted accepts, and then their parts in turn.
func splitAccesses(f *ir.Function, wanted func(*ir.Instruction) bool) {
	var glue []ir.Value
	var visit func(in *ir.Instruction)
	visit = func(in *ir.Instruction) {
		if !canSplit(in) || !wanted(in) {
			return
		}
		parts, value := splitAccess(in)
		for _, part := range parts {
			visit(part)
		}
		glue = append(glue, value)
	}
	for in := range f.Instructions() {
		visit(in)
	}
	if len(glue) == 0 {
		return
	}
	// The aggregates that were put together or taken apart are now mostly of no use.
	for in := range f.Instructions() {
		if in.Op() != ir.ExtractValue {
			continue
		}
		if member := fold.ExtractValue(in.Operand(0), in.Indices()); member != nil && member != in {
			in.ReplaceAllUsesWith(member)
			glue = append(glue, in)
		}
	}
	transform.EraseDead(glue...)
}

// canSplit reports whether in is a load or store that does the same member by member.
func canSplit(in *ir.Instruction) bool {
	if in.Op() != ir.Load && in.Op() != ir.Store || in.Ordering() != ir.NotAtomic {
		return false
	}
	t := in.AccessType()
	return (t.IsAggregate() || t.IsFixedVector() && !isPacked(t)) && scalarsIn(t, maxParts) <= maxParts
}

// scalarsIn counts the scalars in t, and stops once there are more than limit.
func scalarsIn(t *ir.Type, limit uint64) (count uint64) {
	if t.IsScalable() {
		return limit + 1
	}
	for i := uint64(0); i < t.Len() && count <= limit; i++ {
		count += scalarsIn(t.Member(i), limit-count)
	}
	return max(count, 1)
}

// splitAccess replaces a load or store with one of each member or lane. It returns them, and the value that they move.
func splitAccess(in *ir.Instruction) (parts []*ir.Instruction, value ir.Value) {
	b, t, base := ir.Before(in), in.AccessType(), in.Pointer()
	return accessMembers(in, func(i uint64) (ir.Value, int64) {
		offset := int64(i) * sizeOf(t.Member(i))
		if t.IsStruct() {
			offset = fieldOffset(t, int(i))
		}
		return displace(b, base, linear{bytes: offset}, 0), offset
	})
}

// accessMembers is like splitAccess, with the address of each member and its distance from the first given.
func accessMembers(in *ir.Instruction, address func(i uint64) (ir.Value, int64)) (parts []*ir.Instruction, value ir.Value) {
	b, t := ir.Before(in), in.AccessType()
	value = ir.Poison(t)
	if in.Op() == ir.Store {
		value = in.Operand(0)
	}
	for i := range t.Len() {
		pointer, offset := address(i)
		part := in.Clone() // with its flags and metadata
		part.SetOperand(part.NumOperands()-1, pointer)
		part.SetAlign(ir.AlignAt(alignOf(in), offset))
		if in.Op() == ir.Store {
			part.SetOperand(0, extractMember(b, value, i))
			b.Insert(part)
		} else {
			part.SetType(t.Member(i))
			value = insertMember(b, value, b.Insert(part), i)
		}
		parts = append(parts, part)
	}
	if in.Op() == ir.Load {
		in.ReplaceAllUsesWith(value)
	}
	in.Erase()
	return parts, value
}

func extractMember(b *ir.Builder, whole ir.Value, i uint64) ir.Value {
	if c, ok := whole.(*ir.Constant); ok {
		return memberOf(c, i)
	}
	if whole.Type().IsVector() {
		return b.ExtractElement(whole, literalIndex(b, i))
	}
	return b.ExtractValue(whole, uint32(i))
}

func insertMember(b *ir.Builder, whole, member ir.Value, i uint64) ir.Value {
	if whole.Type().IsVector() {
		return b.InsertElement(whole, member, literalIndex(b, i))
	}
	return b.InsertValue(whole, member, uint32(i))
}

// alignOf returns the alignment of an access, written or implied.
func alignOf(access *ir.Instruction) uint64 {
	if access.Align() != 0 {
		return access.Align()
	}
	return access.AccessType().Module().Layout().ABIAlign(access.AccessType())
}

// usesMember reports whether anything may depend on member or lane i of what a load gives.
func usesMember(load *ir.Instruction, i int) bool {
	for use := range load.Uses() {
		switch user := use.User(); user.Op() {
		case ir.ShuffleVector:
			if slices.Contains(user.Mask(), use.Index()*int(load.Type().Len())+i) {
				return true
			}
		case ir.ExtractElement:
			if lane, ok := literal(user.Operand(1)); !ok || lane == int64(i) || lane < 0 {
				return true
			}
		default:
			return true
		}
	}
	return false
}
