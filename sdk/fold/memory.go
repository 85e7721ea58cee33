package fold

import (
	"slices"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/ir"
)

// GEP folds a getelementptr, whose operands are the pointer and the indices.
func GEP(source *ir.Type, operands []ir.Value) ir.Value {
	t := ir.GEPResultType(operands)
	if slices.ContainsFunc(operands, isPoison) {
		return ir.Poison(t)
	}
	if t != operands[0].Type() {
		return nil
	}
	if offset, ok := ir.GEPOffset(source, operands); ok && offset.IsZero() {
		return operands[0]
	}
	return nil
}

// load folds a load of one whole member of a constant global.
func load(in *ir.Instruction) ir.Value {
	if !in.IsSimple() {
		return nil
	}
	g, offset := globalAndOffset(in.Pointer())
	if g == nil || g.Kind() != ir.GlobalVariable || !g.IsConstant || g.Init == nil || g.ExternallyInitialized ||
		g.Linkage.IsInterposable() || g.Linkage == ir.AppendingLinkage || offset.IsNegative() || !offset.IsUint64() {
		return nil
	}
	if !g.Linkage.IsLocal() && !g.DSOLocal && g.Module().Flag("SemanticInterposition") != nil {
		return nil
	}
	if c := memberAt(g.Init, offset.Uint64(), in.Type()); c != nil && !c.ContainsExpr() {
		return c
	}
	return nil
}

// globalAndOffset returns the global that a pointer is a constant offset from, or nil.
func globalAndOffset(pointer ir.Value) (*ir.Global, apint.Int) {
	t := pointer.Type()
	total := apint.Zero(t.Module().Layout().IndexWidth(t.AddrSpace()))
	for range maxChain {
		var offset apint.Int
		var ok bool
		if gep := ir.AsOp(pointer, ir.GetElementPtr); gep != nil {
			offset, ok = ir.GEPOffset(gep.SourceType(), gep.Operands())
			pointer = gep.Pointer()
		} else if c, isConstant := pointer.(*ir.Constant); isConstant && c.Op() == ir.GetElementPtr {
			offset, ok = ir.GEPOffset(c.Expr().Source, c.Operands())
			pointer = c.Operands()[0]
		} else {
			return ir.AsGlobal(pointer), total
		}
		if !ok {
			break
		}
		total = total.Add(offset)
	}
	return nil, total
}

// memberAt returns the part of c that starts at offset and has type t, or nil.
func memberAt(c *ir.Constant, offset uint64, t *ir.Type) *ir.Constant {
	layout := t.Module().Layout()
	for c != nil && (offset != 0 || c.Type() != t) {
		switch whole := c.Type(); {
		case whole.IsStruct() && whole.Len() > 0:
			offsets := layout.FieldOffsets(whole)
			next, _ := slices.BinarySearch(offsets, offset+1)
			c, offset = c.Element(uint64(next-1)), offset-offsets[next-1]
		case whole.IsArray() && layout.ElementStride(whole).Min > 0:
			stride := layout.ElementStride(whole).Min
			c, offset = c.Element(offset/stride), offset%stride
		default:
			return nil
		}
	}
	return c
}
