; Debug records outlive the instructions that they mention.

define void @f(i32 %a, i32 %b, ptr %p, i64 %i) !dbg !3 {
  %sum = add i32 %a, 4
  %product = mul i32 %sum, %b
    #dbg_value(i32 %product, !6, !DIExpression(), !4)
  %narrow = trunc i32 %a to i16
    #dbg_value(i16 %narrow, !6, !DIExpression(DW_OP_LLVM_fragment, 0, 16), !4)
  %field = getelementptr { i32, i32 }, ptr %p, i64 %i, i32 1
    #dbg_value(ptr %field, !6, !DIExpression(DW_OP_deref), !4)
  %before = getelementptr i32, ptr %p, i64 -1
    #dbg_declare(ptr %before, !6, !DIExpression(), !4)
  %loaded = load i32, ptr %p
    #dbg_value(i32 %loaded, !6, !DIExpression(), !4)
  ret void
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
