; The copy gets its own noalias scope and landing pad, and its records describe its own values.
declare void @may_throw(ptr)
declare i32 @personality(...)

define i32 @f(ptr %p, i32 noundef %len) personality ptr @personality !dbg !6 {
entry:
  invoke void @may_throw(ptr null) to label %loop unwind label %pad
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
    #dbg_value(i32 %i, !7, !DIExpression(), !8)
  %inside = icmp ult i32 %i, %len, !dbg !8
  br i1 %inside, label %body, label %exit, !dbg !8
body:
  call void @llvm.experimental.noalias.scope.decl(metadata !2)
  store i32 %i, ptr %p, !alias.scope !2
  invoke void @may_throw(ptr %p) to label %latch unwind label %pad, !noalias !2
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 100
  br i1 %more, label %loop, label %exit, !dbg !8
pad:
  %at = phi i32 [ -1, %entry ], [ %i, %body ]
  %exception = landingpad { ptr, i32 } cleanup
  store i32 %at, ptr %p
  resume { ptr, i32 } %exception
exit:
    #dbg_value(i32 %i, !7, !DIExpression(), !8)
    #dbg_value(i1 %inside, !7, !DIExpression(), !8)
  ret i32 %i
}

!llvm.module.flags = !{!3}
!llvm.dbg.cu = !{!4}
!0 = distinct !{!0, !"domain"}
!1 = distinct !{!1, !0, !"scope"}
!2 = !{!1}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DICompileUnit(language: DW_LANG_C11, file: !5, emissionKind: FullDebug)
!5 = !DIFile(filename: "f.c", directory: "")
!6 = distinct !DISubprogram(name: "f", file: !5, unit: !4, spFlags: DISPFlagDefinition)
!7 = !DILocalVariable(name: "i", scope: !6)
!8 = !DILocation(line: 3, column: 5, scope: !6)
