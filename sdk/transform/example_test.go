package transform_test

import (
	"fmt"
	"log"

	"github.com/passhost/passhost/sdk/asm"
	"github.com/passhost/passhost/sdk/transform"
)

func ExampleEraseDead() {
	m, err := asm.Parse("example.ll", []byte(`define i32 @f(i32 %x) {
		%sum = add i32 %x, 1
		%unused = mul i32 %sum, 3
		ret i32 %x
	}`), asm.Options{})
	if err != nil {
		log.Fatal(err)
	}
	f := m.Global("f").Open()
	defer f.Discard()
	unused := f.Entry().Terminator().Prev()
	fmt.Println(transform.EraseDead(unused), "erased")
	fmt.Print(f)
	// Output:
	// 2 erased
	// define i32 @f(i32 %x) {
	//   ret i32 %x
	// }
}
