package match_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/passhost/passhost/sdk/apint"
	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/ir"
	"github.com/passhost/passhost/sdk/match"
)

func open(source string) *ir.Function {
	m, err := asm.Parse("example.ll", []byte(source), asm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return m.Global("f").Open()
}

func Example() {
	f := open(`
		define i32 @f(i32 %x) {
		  %y = mul i32 8, %x
		  ret i32 %y
		}`)
	defer f.Discard()

	var x ir.Value
	var factor apint.Int
	product := match.Op(ir.Mul, match.Any(&x), match.Int(&factor))
	for in := range f.Instructions() {
		if product(in) && factor.IsPowerOfTwo() {
			shift := ir.Before(in).Binary(ir.Shl, x, ir.ConstInt(x.Type(), int64(factor.TrailingZeros())))
			in.ReplaceAllUsesWith(shift.Named("shifted"))
			in.Erase()
		}
	}
	fmt.Println(f.Entry().First())
	// Output: %shifted = shl i32 %x, 3
}

func ExampleSame() {
	f := open(`
		define i32 @f(i32 %a, i32 %b) {
		  %less = icmp sgt i32 %b, %a
		  %min = select i1 %less, i32 %a, i32 %b
		  ret i32 %min
		}`)
	defer f.Discard()

	var x, y ir.Value
	minimum := match.Op(ir.Select, match.Cmp(ir.SLT, match.Any(&x), match.Any(&y)), match.Same(&x), match.Same(&y))
	for in := range f.Instructions() {
		if minimum(in) {
			fmt.Printf("%s is the lesser of %s and %s\n", in.Name(), ir.NameOf(x), ir.NameOf(y))
		}
	}
	// Output: min is the lesser of a and b
}

func TestPatterns(t *testing.T) {
	f := open(`
		define void @f(i8 %a, <2 x i8> %v, float %r) {
		  %not = xor i8 -1, %a
		  %notv = xor <2 x i8> %v, splat (i8 -1)
		  %half = xor <2 x i8> %v, <i8 -1, i8 0>
		  %neg = sub nsw i8 0, %a
		  %same = sub nuw nsw i8 %a, 0
		  %inc = add i8 %not, 1
		  %twice = add i8 %neg, %neg
		  %max = call i8 @llvm.smax.i8(i8 %a, i8 0)
		  %lt = icmp ult i8 %a, 1
		  %gt = icmp ugt i8 1, %a
		  %flt = fcmp ult float %r, %r
		  ret void
		}
		declare i8 @llvm.smax.i8(i8, i8)`)
	defer f.Discard()

	var x ir.Value
	var inner *ir.Instruction
	anything := match.Anything
	for i, test := range []struct {
		pattern match.Pattern
		want    string
	}{
		{match.Not(anything), "not notv"},
		{match.Neg(anything), "neg"},
		{match.OneOf(match.Neg(anything), match.Op(ir.Add, match.One, anything)), "neg inc"},
		{match.Op(ir.Add, match.Any(&x), match.Same(&x)), "twice"},
		{match.Op(ir.Add, anything), ""},
		{match.Op(ir.Sub, match.Any[*ir.Argument](nil), match.Any[*ir.Constant](nil)), "same"},
		{match.Op(ir.Sub, anything, anything).With(ir.NSW | ir.NUW), "same"},
		{match.Op(ir.Add, match.OneOf(match.Not(anything), match.Neg(anything)).OneUse().As(&inner), anything), "inc"},
		{match.Intrinsic("llvm.smax", anything, match.Zero), "max"},
		{match.Intrinsic("llvm.smin", anything, anything), ""},
		{match.Cmp(ir.ULT, anything, match.One), "lt gt"},
		{match.Cmp(ir.ULT, anything, anything), "lt gt"},
	} {
		var names []string
		for in := range f.Instructions() {
			if test.pattern(in) {
				names = append(names, in.Name())
			}
		}
		if got := strings.Join(names, " "); got != test.want {
			t.Errorf("pattern %d matches %q, want %q", i, got, test.want)
		}
	}
	if inner.Name() != "not" {
		t.Errorf("As stored %v", inner)
	}
}
