; A variable gets a record at each store and phi. %half holds only part of its variable, whose value is then unknown.

define i32 @f(i1 %c) !dbg !3 {
entry:
  %x = alloca i32
  %half = alloca i32
  %tracked = alloca i32, !DIAssignID !9
    #dbg_declare(ptr %x, !6, !DIExpression(), !4)
    #dbg_declare(ptr %half, !7, !DIExpression(), !4)
    #dbg_assign(i1 poison, !8, !DIExpression(), !9, ptr %tracked, !DIExpression(), !4)
  store i32 0, ptr %x
  store i32 5, ptr %half
  store i32 6, ptr %tracked, !DIAssignID !10
    #dbg_assign(i32 6, !8, !DIExpression(), !10, ptr %tracked, !DIExpression(), !4)
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %x
  store i32 7, ptr %tracked
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, line: 1, type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !0)
!4 = !DILocation(line: 2, column: 3, scope: !3)
!5 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!6 = !DILocalVariable(name: "x", scope: !3, type: !5)
!7 = !DILocalVariable(name: "wide", scope: !3, type: !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed))
!8 = !DILocalVariable(name: "tracked", scope: !3, type: !5)
!9 = distinct !DIAssignID()
!10 = distinct !DIAssignID()
