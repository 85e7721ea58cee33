package ir_test

import (
	"testing"

	"github.com/passhost/passhost/sdk/ir"
)

func TestEffects(t *testing.T) {
	m := ir.NewModule()
	i32 := m.Int(32)
	f := m.AddGlobal(ir.GlobalFunction, "f", ir.FunctionOf(m.Void(), []*ir.Type{i32, m.Pointer(0)}, false), 0).Define()
	defer f.Discard()
	b, x, p := ir.AtEnd(f.AddBlock("")), f.Args()[0], f.Args()[1]
	unknown := m.Declare("unknown", ir.FunctionOf(i32, nil, false), nil)
	strict := b.Intrinsic("llvm.smax", x, x)
	strict.SetAttrs(m.AttrList(nil, m.AttrSet(ir.Attr{Kind: ir.AttrNoUndef})))
	bundled := b.Intrinsic("llvm.smax", x, x)
	bundled.SetBundles(ir.Bundle{Tag: "deopt"})

	type effects struct{ reads, writes, throws, side, speculatable bool }
	for in, want := range map[*ir.Instruction]effects{
		b.Binary(ir.SDiv, x, ir.ConstInt(i32, 3)):  {speculatable: true},
		b.Binary(ir.SDiv, x, ir.ConstInt(i32, -1)): {},
		b.Binary(ir.URem, x, x):                    {},
		b.Load(i32, p, 4):                          {reads: true},
		b.Load(i32, p, 4).With(ir.Volatile):        {reads: true, writes: true, side: true},
		b.Store(x, p, 4):                           {writes: true, side: true},
		b.Call(unknown):                            {reads: true, writes: true, throws: true, side: true},
		b.Intrinsic("llvm.smax", x, x):             {speculatable: true},
		strict:                                     {},
		bundled:                                    {reads: true},
	} {
		got := effects{in.MayReadMemory(), in.MayWriteMemory(), in.MayThrow(), in.HasSideEffects(), in.IsSpeculatable()}
		if got != want {
			t.Errorf("%v: got %+v, want %+v", in, got, want)
		}
	}
}
