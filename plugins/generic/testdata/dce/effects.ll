declare i32 @pure(i32) nounwind willreturn memory(read)
declare i32 @may_loop() nounwind memory(none)
declare i32 @may_throw() willreturn memory(none)
declare i32 @writes() nounwind willreturn

define void @goes(ptr %p, i32 %x) {
  %slot = alloca i32
  %a = load i32, ptr %slot
  %b = sdiv i32 %a, %x
  %c = call i32 @pure(i32 %b)
  %d = call i32 @llvm.smax.i32(i32 %c, i32 0)
  %e = load atomic i32, ptr %p unordered, align 4
  %stack = call ptr @llvm.stacksave.p0()
  call void @llvm.assume(i1 true)
  ret void
}

define void @stays(ptr %p, i1 %c) {
  %a = load volatile i32, ptr %p
  %b = load atomic i32, ptr %p acquire, align 4
  %loop = call i32 @may_loop()
  %throw = call i32 @may_throw()
  %write = call i32 @writes()
  %bundle = call i32 @pure(i32 0) [ "unknown"(ptr %p) ]
  %next = va_arg ptr %p, i32
  call void @llvm.assume(i1 %c)
  call void @llvm.assume(i1 true) [ "nonnull"(ptr %p) ]
  ret void
}
