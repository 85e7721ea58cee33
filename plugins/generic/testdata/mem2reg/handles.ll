; A phi cannot merge DirectX handles, so only %once is promoted.
define void @f(i1 %c, ptr %p, ptr %q) {
entry:
  %once = alloca target("dx.RawBuffer", i8, 0, 0)
  %either = alloca target("dx.RawBuffer", i8, 0, 0)
  %first = load target("dx.RawBuffer", i8, 0, 0), ptr %p
  store target("dx.RawBuffer", i8, 0, 0) %first, ptr %once
  store target("dx.RawBuffer", i8, 0, 0) %first, ptr %either
  br i1 %c, label %other, label %join
other:
  %second = load target("dx.RawBuffer", i8, 0, 0), ptr %q
  store target("dx.RawBuffer", i8, 0, 0) %second, ptr %either
  br label %join
join:
  %x = load target("dx.RawBuffer", i8, 0, 0), ptr %once
  %y = load target("dx.RawBuffer", i8, 0, 0), ptr %either
  store target("dx.RawBuffer", i8, 0, 0) %x, ptr %q
  store target("dx.RawBuffer", i8, 0, 0) %y, ptr %p
  ret void
}
