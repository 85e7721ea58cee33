package upgrade

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/passhost/passhost/sdk/ir"
)

// changed returns the replacement for an intrinsic whose calls need more than another callee.
func changed(name string, signature *ir.Type) *Replacement {
	m, params := signature.Module(), len(signature.Params())
	if op := records[name]; op != 0 && signature.Result().IsVoid() {
		return &Replacement{record: op}
	}
	switch result := signature.Result(); {
	case result.IsIdentified() || result.IsPacked():
		return literalResult(name, signature)
	case name == "llvm.stackprotectorcheck" && signature.Result().IsVoid():
		return &Replacement{rewrite: erase}
	case named(name, "llvm.ctlz", "llvm.cttz") && params == 1:
		return appendArgs(name, signature, m.Bool(false))
	case named(name, "llvm.objectsize") && (params == 2 || params == 3):
		return appendArgs(name, signature, slices.Repeat([]ir.Value{m.Bool(false)}, 4-params)...)
	case name == "llvm.coro.end" && params == 2:
		return appendArgs(name, ir.FunctionOf(m.Void(), signature.Params(), false), ir.Zero(m.Primitive(ir.TokenType)))
	case named(name, "llvm.lifetime.start", "llvm.lifetime.end") && params == 2:
		return lifetime(name, signature)
	case named(name, "llvm.masked.load", "llvm.masked.gather") && params == 4:
		return dropParam(name, signature, 1, maskedAccess(0))
	case named(name, "llvm.masked.store", "llvm.masked.scatter") && params == 4:
		return dropParam(name, signature, 2, maskedAccess(1))
	case named(name, "llvm.memcpy", "llvm.memmove", "llvm.memset") && params == 5:
		return dropParam(name, signature, 3, memoryTransfer)
	case named(name, "llvm.vector.splice", "llvm.experimental.vector.splice") && ir.LookupIntrinsic(name) == nil:
		if replaceWith("llvm.vector.splice.left", signature) != nil {
			return &Replacement{rewrite: splice}
		}
	}
	return nil
}

type rewrite = func(call *ir.Instruction, callee *ir.Global) (*ir.Global, error)

func erase(call *ir.Instruction, _ *ir.Global) (*ir.Global, error) {
	call.Erase()
	return nil, nil
}

// retarget makes call a plain call of callee. Like LLVM, it keeps only the name and the debug location.
func retarget(call *ir.Instruction, callee *ir.Global, args ...ir.Value) *ir.Instruction {
	fresh := ir.Before(call).Call(callee, args...).Named(call.Name())
	if !fresh.Type().IsVoid() {
		call.ReplaceAllUsesWith(fresh)
	}
	call.Erase()
	return fresh
}

// appendArgs replaces an intrinsic that has gained parameters.
func appendArgs(name string, signature *ir.Type, added ...ir.Value) *Replacement {
	params := slices.Clone(signature.Params())
	for _, v := range added {
		params = append(params, v.Type())
	}
	r := replaceWith(name, ir.FunctionOf(signature.Result(), params, false))
	if r != nil {
		r.rewrite = func(call *ir.Instruction, callee *ir.Global) (*ir.Global, error) {
			if call.Type() != callee.ValueType.Result() && call.HasUses() {
				return nil, errors.New("the intrinsic no longer has a result")
			}
			retarget(call, callee, slices.Concat(call.Args(), added)...)
			return callee, nil
		}
	}
	return r
}

// literalResult replaces an intrinsic that is declared to return a named or packed struct where it has a plain one.
func literalResult(name string, signature *ir.Type) *Replacement {
	declared := signature.Result()
	literal := signature.Module().Struct(declared.Fields(), false)
	r := replaceWith(name, ir.FunctionOf(literal, signature.Params(), signature.IsVariadic()))
	if r == nil || r.intrinsic.Accepts(signature) {
		return nil
	}
	r.rewrite = func(call *ir.Instruction, callee *ir.Global) (*ir.Global, error) {
		b := ir.Before(call)
		fresh := b.Call(callee, call.Args()...)
		fresh.SetAttrs(call.Attrs())
		var result ir.Value = ir.Poison(declared)
		for i := range uint32(declared.Len()) {
			result = b.InsertValue(result, b.ExtractValue(fresh, i), i)
		}
		call.ReplaceAllUsesWith(result)
		call.Erase()
		return callee, nil
	}
	return r
}

// dropParam replaces an intrinsic that has lost parameter i.
func dropParam(name string, signature *ir.Type, i int, how rewrite) *Replacement {
	r := replaceWith(name, ir.FunctionOf(signature.Result(), without(signature.Params(), i), false))
	if r != nil {
		r.rewrite = how
	}
	return r
}

func without[T any](list []T, i int) []T { return slices.Concat(list[:i], list[i+1:]) }

// lifetime drops the size of a lifetime marker, or the marker itself if it is not on an alloca.
func lifetime(name string, signature *ir.Type) *Replacement {
	r := dropParam(name, signature, 0, nil)
	if r == nil {
		return nil
	}
	r.rewrite = func(call *ir.Instruction, _ *ir.Global) (*ir.Global, error) {
		alloca := underlyingAlloca(call.Arg(1))
		if alloca == nil {
			return erase(call, nil)
		}
		callee := signature.Module().DeclareIntrinsic(r.intrinsic.Name, alloca.Type())
		retarget(call, callee, alloca)
		return callee, nil
	}
	// LLVM 22 leaves behind an unused declaration that is overloaded on the type of the size. So does this, to make
	// the two results compare equal.
	r.overloads = signature.Params()[:1]
	r.leftover = ir.FunctionOf(signature.Result(), r.overloads, false)
	return r
}

// underlyingAlloca returns the alloca that pointer is a mere cast of, or nil.
func underlyingAlloca(pointer ir.Value) *ir.Instruction {
	const maxCasts = 64 // unreachable code may go round in circles
	for range maxCasts {
		in, ok := pointer.(*ir.Instruction)
		switch {
		case ok && in.Op() == ir.Alloca:
			return in
		case !ok || !keepsAddress(in):
			return nil
		}
		pointer = in.Operand(0)
	}
	return nil
}

func keepsAddress(in *ir.Instruction) bool {
	if in.Op() != ir.GetElementPtr {
		return in.Op() == ir.BitCast || in.Op() == ir.AddrSpaceCast
	}
	return !slices.ContainsFunc(in.Operands()[1:], func(index ir.Value) bool {
		value, ok := ir.AsInt(index)
		return !ok || !value.IsZero()
	})
}

// alignment returns the attribute for what used to be an argument, or none if that is zero.
func alignment(arg ir.Value) ([]ir.Attr, error) {
	value, ok := ir.AsInt(arg)
	switch align := value.Uint64(); {
	case !ok || bits.OnesCount64(align) > 1:
		return nil, errors.New("the alignment must be a constant power of two")
	case align == 0:
		return nil, nil
	default:
		return []ir.Attr{{Kind: ir.AttrAlign, Int: align}}, nil
	}
}

// maskedAccess moves the alignment of a masked access to an attribute of the pointer, which it follows.
func maskedAccess(pointer int) rewrite {
	return func(call *ir.Instruction, callee *ir.Global) (*ir.Global, error) {
		m, data := callee.Module(), call.Type()
		if data.IsVoid() {
			data = call.Arg(0).Type()
		}
		align, err := alignment(call.Arg(pointer + 1))
		if err != nil {
			return nil, err
		}
		if align == nil {
			align = []ir.Attr{{Kind: ir.AttrAlign, Int: m.Layout().ABIAlign(data.Scalar())}}
		}
		params := make([]*ir.AttrSet, pointer+1)
		params[pointer] = m.AttrSet(align...)

		call.SetBundles()
		call.SetOperands(append([]ir.Value{callee.Addr()}, without(call.Args(), pointer+1)...)...)
		call.SetSourceType(callee.ValueType)
		call.SetAttrs(m.AttrList(nil, nil, params...))
		call.SetFlags(call.Flags() &^ ir.FastMath)
		return callee, nil
	}
}

// memoryTransfer moves the alignment of a memcpy, memmove or memset to attributes of its pointers.
func memoryTransfer(call *ir.Instruction, callee *ir.Global) (*ir.Global, error) {
	align, err := alignment(call.Arg(3))
	if err != nil {
		return nil, err
	}
	m, attrs, args := callee.Module(), call.Attrs(), without(call.Args(), 3)
	params := []*ir.AttrSet{attrs.Param(0), attrs.Param(1), attrs.Param(2), attrs.Param(4)}
	for i, arg := range args {
		if arg.Type().IsPointer() {
			params[i] = m.AttrSet(append(params[i].Without(ir.AttrAlign), align...)...)
		}
	}
	retarget(call, callee, args...).SetAttrs(m.AttrList(attrs.Function(), attrs.Result(), params...))
	return callee, nil
}

// splice chooses a direction by the sign of the offset.
func splice(call *ir.Instruction, _ *ir.Global) (*ir.Global, error) {
	offset, ok := ir.AsInt(call.Arg(2))
	if !ok {
		return nil, errors.New("the offset of a splice must be a constant")
	}
	name := "llvm.vector.splice.left"
	if offset.IsNegative() {
		name = "llvm.vector.splice.right"
	}
	callee := call.Type().Module().DeclareIntrinsic(name, call.Type())
	retarget(call, callee, call.Arg(0), call.Arg(1), ir.ConstBits(call.Arg(2).Type(), offset.Abs())).SetName("")
	return callee, nil
}
