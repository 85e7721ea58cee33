; Size decides under optsize and minsize, and counts what it takes to load a constant.
define void @small(i32 noundef %x) optsize {
  %product = mul i32 %x, 7
  %large.constant = mul i32 %x, 65536
  %power = udiv i32 %x, 8
  %reciprocal = udiv i32 %x, 10
  ret void
}

define void @smallest(i32 noundef %x) minsize {
  %product = mul i32 %x, 7
  ret void
}
