package scev_test

import (
	"fmt"
	"log"

	"github.com/passhost/passhost/sdk/analysis"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/scev"
)

const strided = `
define void @f(i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %offset = shl i32 %i, 2
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}`

func ExampleAnalysis_Recurrence() {
	m, err := asm.Parse("strided.ll", []byte(strided), asm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Global("f").Open()
	defer f.Close()

	nest := analysis.Loops(f)
	evolution := scev.New(f, nest)
	for in := range f.Instructions() {
		if in.Op() == ir.Shl {
			offset := evolution.Of(in)
			r := evolution.Recurrence(offset, nest.LoopOf(in.Block()))
			fmt.Println(offset.String(), "starts at", r.Start, "and steps by", r.Step)
		}
	}
	// Output: (4 * %i) starts at 0 and steps by 4
}
