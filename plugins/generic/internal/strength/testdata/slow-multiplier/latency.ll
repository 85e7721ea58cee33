; options: max-terms=3
define void @products(i32 noundef %x, i32 %maybe.undef) {
  %power = mul nuw nsw i32 %x, 8
  %negated = mul i32 %x, -8
  %two.terms = mul i32 %x, 7
  %frozen = mul i32 %maybe.undef, 7
  %three.terms = mul i32 %x, 21
  %four.terms = mul i32 %x, 85
  ret void
}

define void @quotients(i32 noundef %x, i128 %wide) {
  %power = sdiv i32 %x, 8
  %unsigned = udiv i32 %x, 10
  %remainder = srem i32 %x, 3
  %too.wide = udiv i128 %wide, 10
  ret void
}
