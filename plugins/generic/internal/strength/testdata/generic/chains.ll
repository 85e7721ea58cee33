; A replacement may be an operand that is itself replaced, before or after.
define i32 @forward(i32 %x) {
  %a = udiv i32 %x, 4
  %b = mul i32 1, %a
  %c = sdiv i32 %b, 1
  ret i32 %c
}

define i32 @backward(i32 %x) {
  br label %first
second:
  %c = udiv i32 %b, 2
  ret i32 %c
first:
  %a = mul i32 %x, 0
  %b = mul i32 %a, 1
  br label %second
}

define i32 @unreachable() {
  ret i32 0
cycle:
  %a = mul i32 %b, 1
  %b = mul i32 %a, 1
  %self = udiv i32 %self, 2
  ret i32 %b
}
