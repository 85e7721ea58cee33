%r = type {i32, i1}
define i32 @f(i32 %a) {
  %x = call %r @llvm.sadd.with.overflow.i32(i32 %a, i32 1)
  %y = extractvalue %r %x, 0
  ret i32 %y
}
declare %r @llvm.sadd.with.overflow.i32(i32, i32)
