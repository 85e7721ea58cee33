package ir_test

import (
	"fmt"
	"log"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
)

func ExampleBuilder() {
	m := ir.NewModule()
	i32 := m.Int(32)
	f := m.AddGlobal(ir.GlobalFunction, "abs", ir.FunctionOf(i32, []*ir.Type{i32}, false), 0).Define()
	defer f.Discard()

	x := f.Args()[0]
	x.SetName("x")
	b := ir.AtEnd(f.AddBlock("entry"))
	negative := b.Cmp(ir.SLT, x, ir.Zero(i32)).Named("negative")
	b.Ret(b.Select(negative, b.Neg(x).Named("negated"), x).Named("result"))
	fmt.Print(f)
	// Output:
	// define i32 @abs(i32 %x) {
	// entry:
	//   %negative = icmp slt i32 %x, 0
	//   %negated = sub i32 0, %x
	//   %result = select i1 %negative, i32 %negated, i32 %x
	//   ret i32 %result
	// }
}

func ExampleFunction_Dominators() {
	m, err := asm.Parse("example.ll", []byte(`define void @f(i1 %c) {
		entry: br i1 %c, label %then, label %join
		then:  br label %join
		join:  ret void
	}`), asm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Global("f").Open()
	defer f.Discard()
	for b := range f.Blocks() {
		fmt.Println(b.Name(), "dominates join:", f.Dominators().Dominates(b, f.LastBlock()))
	}
	// Output:
	// entry dominates join: true
	// then dominates join: false
	// join dominates join: true
}
