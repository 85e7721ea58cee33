; A division costs 4 and a multiplication 1, so only the shortest sequences pay.
define void @scalars(i32 %x, i32 %y) {
  %quotient = udiv i32 %x, 8
  %remainder = urem i32 %x, 8
  %exact = sdiv exact i32 %x, -8
  %tie = mul nsw i32 %x, 8
  %signed = sdiv i32 %x, 8
  %variable = udiv i32 %x, %y
  %trap = udiv i32 %x, 0
  ret void
}

define void @vectors(<2 x i16> %v, <vscale x 2 x i64> %s) {
  %lanes = udiv <2 x i16> %v, <i16 2, i16 16>
  %mixed = udiv <2 x i16> %v, <i16 2, i16 3>
  %scalable = urem <vscale x 2 x i64> %s, splat (i64 32)
  ret void
}
