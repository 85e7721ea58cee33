package main

import (
	"maps"
	"slices"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
)

// routines holds the stem of the runtime's routine for each operation that Tiny lacks.
var routines = map[ir.Opcode]string{ir.UDiv: "__udiv", ir.SDiv: "__div", ir.URem: "__umod", ir.SRem: "__mod"}

// legalize turns each division into a call, at the next width that the runtime has:
//
//	%q = udiv i32 %x, %y   =>   %q = call i32 @__udivsi3(i32 %x, i32 %y)
var legalize = &sdk.FunctionPass{
	Name:     "tiny-legalize",
	Doc:      "replace integer division with calls to the runtime",
	Required: true,
	Needs:    sdk.Needs{Opcodes: slices.Sorted(maps.Keys(routines))},
	Run: func(pass *sdk.Pass, f *ir.Function) error {
		for in := range f.Instructions() {
			if _, divides := routines[in.Op()]; !divides {
				continue
			}
			if t := in.Type(); t.IsVector() || t.Width() > 64 {
				pass.Errorf(in, "Tiny cannot divide values of type %v", t)
				continue
			}
			replaceWithCall(in)
			pass.Count("Number of divisions replaced with calls")
		}
		return nil
	},
}

func replaceWithCall(in *ir.Instruction) {
	b := ir.Before(in)
	m := b.Module()
	word, suffix := m.Int(32), "si3"
	if in.Type().Width() > 32 {
		word, suffix = m.Int(64), "di3"
	}
	routine := m.Declare(routines[in.Op()]+suffix, ir.FunctionOf(word, []*ir.Type{word, word}, false), nil)

	signed := in.Op() == ir.SDiv || in.Op() == ir.SRem
	call := b.Call(routine, b.Resize(in.Operand(0), word, signed), b.Resize(in.Operand(1), word, signed))
	in.ReplaceAllUsesWith(b.Resize(call.Named(in.Name()), in.Type(), signed))
	in.Erase()
}
