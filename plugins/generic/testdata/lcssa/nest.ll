; %x leaves two loops, by two exits that meet again.
define i32 @f(i1 %a, i1 %b, i1 %c, ptr %p) {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %x = load i32, ptr %p
  br i1 %a, label %early, label %latch
latch:
  br i1 %b, label %inner, label %outer.latch
outer.latch:
  br i1 %c, label %outer, label %join
early:
  br label %join
join:
  ret i32 %x
}
