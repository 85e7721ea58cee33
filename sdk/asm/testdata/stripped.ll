; Debug information that is invalid goes, as a whole: this location is in the scope of another function.
declare void @llvm.lifetime.end.p0(i64, ptr)

define void @f() !dbg !4 {
  %a = alloca i8
  br label %loop, !dbg !DILocation(scope: !5)
loop:
  call void @llvm.lifetime.end.p0(i64 1, ptr %a)
  br label %loop, !llvm.loop !6
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(file: !2, language: DW_LANG_C11)
!2 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "f", unit: !1)
!5 = distinct !DISubprogram(name: "g", unit: !1)
!6 = distinct !{!6, !DILocation(scope: !4), !{!"llvm.loop.mustprogress"}}
