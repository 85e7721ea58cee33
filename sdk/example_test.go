package sdk_test

import (
	"fmt"
	"log"

	"github.com/passhost/passhost/sdk"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/passtest"
)

// show prints what a pass makes of a module.
func show(source string, pass sdk.AnyPass) {
	result, err := passtest.Run(source, pass)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result)
}

func ExampleFunctionPass() {
	double := &sdk.FunctionPass{
		Name:  "double",
		Doc:   "replace x + x with x * 2",
		Needs: sdk.Needs{Opcodes: []ir.Opcode{ir.Add}},
		Run: func(pass *sdk.Pass, f *ir.Function) error {
			for in := range f.Instructions() {
				if in.Op() == ir.Add && in.Operand(0) == in.Operand(1) {
					product := ir.Before(in).Binary(ir.Mul, in.Operand(0), ir.ConstInt(in.Type(), 2))
					pass.Passed(in, "Doubled", "replaced a sum with a product")
					in.ReplaceAllUsesWith(product.Named("product"))
					in.Erase()
				}
			}
			return nil
		},
	}
	show(`define i32 @f(i32 %x) {
		%sum = add i32 %x, %x
		ret i32 %sum
	}`, double)
	// Output:
	// define i32 @f(i32 %x) {
	//   %product = mul i32 %x, 2
	//   ret i32 %product
	// }
	//
	// ; passed @f: Doubled: replaced a sum with a product
}

// A function pass may declare the functions that it calls.
func ExampleFunctionPass_declare() {
	trace := &sdk.FunctionPass{
		Name: "trace-stores",
		Run: func(_ *sdk.Pass, f *ir.Function) error {
			m := f.Module()
			hook := m.Declare("on_store", ir.FunctionOf(m.Void(), []*ir.Type{m.Pointer(0)}, false), nil)
			for in := range f.Instructions() {
				if in.Op() == ir.Store && in.Pointer().Type() == m.Pointer(0) {
					ir.Before(in).Call(hook, in.Pointer())
				}
			}
			return nil
		},
	}
	show(`define void @f(ptr %p) {
		store i8 0, ptr %p, align 1
		ret void
	}`, trace)
	// Output:
	// define void @f(ptr %p) {
	//   call void @on_store(ptr %p)
	//   store i8 0, ptr %p, align 1
	//   ret void
	// }
	//
	// declare void @on_store(ptr)
}

func ExampleModulePass() {
	stamp := &sdk.ModulePass{
		Name: "stamp",
		Doc:  "record the target in the program",
		Run: func(_ *sdk.Pass, m *ir.Module) error {
			text := m.Bytes(m.Triple)
			g := m.AddGlobal(ir.GlobalVariable, "built_for", text.Type(), 0)
			g.Init, g.IsConstant, g.Linkage = text, true, ir.WeakODRLinkage
			return nil
		},
	}
	show(`target triple = "wasm32"`, stamp)
	// Output:
	// target triple = "wasm32"
	//
	// @built_for = weak_odr constant [6 x i8] c"wasm32"
}

// Users write -passes='check-arguments<max=1>'.
func ExampleOption() {
	limit := &sdk.Option[int]{Name: "max", Doc: "the most arguments that pass without a warning", Default: 6}
	check := &sdk.FunctionPass{
		Name:    "check-arguments",
		Options: sdk.Options{limit},
		Run: func(pass *sdk.Pass, f *ir.Function) error {
			if n := len(f.Args()); n > limit.Get(pass) {
				pass.Warnf(nil, "%d arguments are too many", n)
			}
			return nil
		},
	}
	show(`; options: max=1
	define void @f(i32 %x, i32 %y) { ret void }`, check)
	// Output:
	// define void @f(i32 %x, i32 %y) {
	//   ret void
	// }
	//
	// ; warning @f: 2 arguments are too many
}
