; Which users keep an alloca in memory.

declare void @use(ptr)

define i32 @stays(ptr %out) {
  %passed = alloca i32
  %stored = alloca i32
  %volatile = alloca i32
  %punned = alloca i32
  call void @use(ptr %passed)
  store ptr %stored, ptr %out
  store volatile i32 1, ptr %volatile
  store float 1.0, ptr %punned
  %v = load i32, ptr %punned
  ret i32 %v
}

define i32 @hints(ptr %p) {
  %x = alloca i32
  call void @llvm.lifetime.start.p0(ptr %x)
  call void @llvm.assume(i1 true) [ "align"(ptr %x, i64 4), "nonnull"(ptr %p) ]
  store i32 7, ptr %x
  %v = load i32, ptr %x
  call void @llvm.lifetime.end.p0(ptr %x)
  ret i32 %v
}

define i32 @address_in_another_alloca() {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %address = load ptr, ptr %p
  store i32 7, ptr %address
  %v = load i32, ptr %x
  ret i32 %v
}
