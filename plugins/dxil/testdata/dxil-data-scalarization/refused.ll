; Each of these objects would change its layout under code that cannot be made to follow.
@escapes = global [2 x <3 x float>] zeroinitializer
@stored = global [2 x <3 x float>] zeroinitializer
@measured = global [2 x <3 x float>] zeroinitializer
@walked = global [2 x <3 x float>] zeroinitializer
@padding = global [2 x <3 x float>] zeroinitializer
@straddled = global [2 x <3 x float>] zeroinitializer
@either = global [2 x <3 x float>] zeroinitializer
@cleared = global [2 x <3 x float>] zeroinitializer
@tunnel = global [2 x <3 x float>] zeroinitializer
@bits = global <4 x i1> zeroinitializer
@flexible = external global {i32, [0 x <3 x float>]}
@number = global i64 ptrtoint (ptr @measured to i64)

declare void @use(ptr)

define float @f(ptr %other, i64 %i, i1 %c) {
  call void @use(ptr @escapes)
  store ptr @stored, ptr %other
  %any = getelementptr float, ptr @walked, i64 %i
  store float 1.0, ptr %any
  %gap = load float, ptr getelementptr (i8, ptr @padding, i64 12)
  store i128 0, ptr getelementptr (i8, ptr @straddled, i64 8)
  %p = select i1 %c, ptr @either, ptr %other
  %second = getelementptr <3 x float>, ptr %p, i64 1
  store float 1.0, ptr %second
  call void @llvm.memset.p0.i64(ptr @cleared, i8 0, i64 %i, i1 false)
  call void @llvm.memset.p0.i64(ptr @bits, i8 5, i64 1, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr @tunnel, ptr %other, i64 16, i1 false)
  call void @llvm.memcpy.p0.p0.i64(ptr %other, ptr @tunnel, i64 16, i1 false)
  store float 1.0, ptr getelementptr (i8, ptr @flexible, i64 32)
  ret float %gap
}
