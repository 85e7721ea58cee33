target triple = "tiny-none-elf"

define i32 @scale(i32 %x, i32 %y) {
  %tenfold = mul i32 %x, 10
  %quotient = udiv i32 %tenfold, %y
  ret i32 %quotient
}
