@vector = global <2 x i32> zeroinitializer
@nested = global { [2 x [2 x i32]] } zeroinitializer
@address = global ptr getelementptr (<2 x i32>, ptr @vector, i32 1)

define i32 @f(ptr %p, <2 x i32> %v, i32 %i) !dbg !3 {
  %local = alloca [2 x [2 x i32]]
  %sum = add <2 x i32> %v, %v, !dbg !4
  %size = call <2 x i32> @llvm.ctpop(<2 x i32> %sum)
  store <2 x i32> %size, ptr %p
  %lane = extractelement <2 x i32> %v, i32 %i
  ret i32 %lane
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_HLSL, file: !2)
!2 = !DIFile(filename: "a.hlsl", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 1, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, column: 3, scope: !3)
