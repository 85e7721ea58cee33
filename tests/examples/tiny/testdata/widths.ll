define i8 @narrow(i8 %x, i8 %y) {
  %r = srem i8 %x, %y
  ret i8 %r
}

define i64 @wide(i64 %x, i64 %y) {
  %q = sdiv i64 %x, %y
  ret i64 %q
}

define i128 @too_wide(i128 %x, i128 %y) {
  %q = udiv i128 %x, %y
  ret i128 %q
}
