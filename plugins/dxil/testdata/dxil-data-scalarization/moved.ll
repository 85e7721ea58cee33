; Here three lanes take the room of four, and i1 lanes are bits. Offsets, sizes and alignments follow the data.
target datalayout = "e-i64:64-n8:16:32:64-S128"

@table = global [3 x <3 x i32>] [<3 x i32> <i32 1, i32 2, i32 3>, <3 x i32> <i32 4, i32 5, i32 6>, <3 x i32> <i32 7, i32 8, i32 9>]
@cursor = internal global ptr getelementptr (i8, ptr @table, i64 16)
@third = internal alias i32, ptr getelementptr (i8, ptr @table, i64 32)
@mixed = internal global { i8, [2 x <2 x i32>], <8 x i1> } { i8 1, [2 x <2 x i32>] [<2 x i32> <i32 10, i32 11>, <2 x i32> <i32 12, i32 13>], <8 x i1> zeroinitializer }
@plain = internal global [8 x i32] [i32 20, i32 21, i32 22, i32 23, i32 24, i32 25, i32 26, i32 27]
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(ptr align 4 dereferenceable(4) %p) {
  %v = load i32, ptr %p, align 4
  call i32 (ptr, ...) @printf(ptr @format, i32 %v)
  ret void
}

define void @offsets(i64 %i, i32 %j) {
  %scaled = shl i64 %i, 4
  %bytes = or disjoint i64 %scaled, 8
  %z = getelementptr inbounds i8, ptr @table, i64 %bytes
  call void @show(ptr %z)
  %stored = load ptr, ptr @cursor
  %next = getelementptr inbounds i8, ptr %stored, i64 20
  call void @show(ptr %next)
  call void @show(ptr @third)
  %step = getelementptr inbounds <2 x i32>, ptr @mixed, i32 %j
  %field = getelementptr inbounds i8, ptr %step, i64 12
  call void @show(ptr %field)
  %unmoved = getelementptr inbounds <3 x i32>, ptr @plain, i64 %i, i32 1
  call void @show(ptr %unmoved)
  ret void
}

define void @byValue(ptr byval([2 x <3 x i32>]) align 16 %pair) {
  %y = getelementptr i8, ptr %pair, i64 20
  call void @show(ptr %y)
  ret void
}

define void @copies(i64 %rows) {
  %local = alloca [3 x <3 x i32>], align 16
  %length = shl i64 %rows, 4
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 %local, ptr align 16 @table, i64 %length, i1 false)
  call void @byValue(ptr byval([2 x <3 x i32>]) align 16 %local)
  call void @llvm.memcpy.p0.p0.i64(ptr align 16 dereferenceable(32) %local, ptr @plain, i64 32, i1 false)
  call void @byValue(ptr byval([2 x <3 x i32>]) align 16 %local)
  ret void
}

define void @threeAsFour() {
  %wide = load <4 x i32>, ptr @table, align 16
  %turned = shufflevector <4 x i32> %wide, <4 x i32> poison, <4 x i32> <i32 2, i32 1, i32 0, i32 0>
  store <4 x i32> %turned, ptr @table, align 16
  call void @show(ptr @table)
  call void @show(ptr getelementptr (i8, ptr @table, i64 16))
  ret void
}

define void @bits(i8 %mask) {
  store i8 %mask, ptr getelementptr (i8, ptr @mixed, i64 24), align 8
  %lanes = load <8 x i1>, ptr getelementptr (i8, ptr @mixed, i64 24), align 8
  %lane = extractelement <8 x i1> %lanes, i32 2
  %wide = zext i1 %lane to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %wide)
  ret void
}

define void @counted() {
entry:
  br label %row
row:
  %offset = phi i64 [ 0, %entry ], [ %offset.next, %row.end ]
  %start = getelementptr i8, ptr @table, i64 %offset
  br label %lane
lane:
  %k = phi i32 [ 0, %row ], [ %k.next, %lane ]
  %cell = getelementptr i32, ptr %start, i32 %k
  call void @show(ptr %cell)
  %k.next = add i32 %k, 1
  %done = icmp eq i32 %k.next, 3
  br i1 %done, label %row.end, label %lane
row.end:
  %offset.next = add i64 %offset, 16
  %more = icmp ult i64 %offset.next, 48
  br i1 %more, label %row, label %exit
exit:
  ret void
}

define i32 @main() {
  call void @counted()
  call void @offsets(i64 1, i32 1)
  call void @copies(i64 2)
  call void @threeAsFour()
  call void @bits(i8 4)
  ret i32 0
}
