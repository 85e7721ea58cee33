declare void @use(...)

define void @vectors(<2 x i32> %v, i32 %x) {
  %sum = add <2 x i32> <i32 1, i32 poison>, <i32 2, i32 3>
  call void (...) @use(<2 x i32> %sum)
  %less = icmp slt <2 x i32> <i32 1, i32 5>, splat (i32 3)
  call void (...) @use(<2 x i1> %less)
  %wide = sext <2 x i8> <i8 -1, i8 1> to <2 x i32>
  call void (...) @use(<2 x i32> %wide)
  %reversed = shufflevector <2 x i32> <i32 1, i32 2>, <2 x i32> %v, <2 x i32> <i32 1, i32 0>
  call void (...) @use(<2 x i32> %reversed)
  %second = shufflevector <2 x i32> zeroinitializer, <2 x i32> %v, <2 x i32> <i32 2, i32 3>
  call void (...) @use(<2 x i32> %second)
  %with.x = insertelement <2 x i32> %v, i32 %x, i32 0
  %with.7 = insertelement <2 x i32> %with.x, i32 7, i32 1
  %lane = extractelement <2 x i32> %with.7, i64 0
  call void (...) @use(i32 %lane)
  %outside = extractelement <2 x i32> %v, i32 2
  call void (...) @use(i32 %outside)
  ret void
}

define void @structs({ i8, [2 x i32] } %s, i32 %x) {
  %with.x = insertvalue { i8, [2 x i32] } %s, i32 %x, 1, 0
  %member = extractvalue { i8, [2 x i32] } %with.x, 1, 0
  call void (...) @use(i32 %member)
  %partly.new = extractvalue { i8, [2 x i32] } %with.x, 1
  call void (...) @use([2 x i32] %partly.new)
  %built = insertvalue { i8, [2 x i32] } zeroinitializer, i32 7, 1, 1
  call void (...) @use({ i8, [2 x i32] } %built)
  ret void
}
