; Debug records, and nodes with their fields in any order and in older spellings.
define void @f(i32 %x, ptr %p) !dbg !4 {
    #dbg_value(i32 %later, !7, !DIExpression(), !9)
    #dbg_value(!DIArgList(i32 %x, i32 7), !7, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !9)
    #dbg_value(!{}, !7, !DIExpression(), !DILocation(scope: !4, line: 3))
    #dbg_label(!11, !9)
  %later = add i32 %x, 1, !dbg !10
  store i32 %x, ptr %p, !DIAssignID !12
    #dbg_assign(i32 %x, !7, !DIExpression(), !12, ptr %p, !DIExpression(DW_OP_deref), !9)
  ret void
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(file: !2, language: DW_LANG_C11, emissionKind: FullDebug, enums: !{!13}, retainedTypes: !{!14})
!2 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "00112233445566778899aabbccddeeff")
!4 = distinct !DISubprogram(name: "f", unit: !1, file: !2, isLocal: true, isOptimized: true, flags: DIFlagPrototyped | 64, type: !5)
!5 = !DISubroutineType(types: !{null, !8})
!7 = !DILocalVariable(name: "x", scope: !4, type: !8)
!8 = !DIBasicType(name: "int", size: 32, encoding: 5)
!9 = !DILocation(line: 1, column: 2, scope: !4)
!10 = !DILocation(column: 2, line: 1, scope: !4)
!11 = !DILabel(scope: !4, name: "l", file: !2, line: 2)
!12 = distinct !DIAssignID()
!13 = !DICompositeType(tag: DW_TAG_enumeration_type, elements: !{!DIEnumerator(name: "a", value: -1),
  !DIEnumerator(name: "b", value: 340282366920938463463374607431768211455, isUnsigned: true)})
!14 = !DICompositeType(tag: DW_TAG_array_type, baseType: !8, elements: !{!DISubrange(count: 4, lowerBound: -1)})
