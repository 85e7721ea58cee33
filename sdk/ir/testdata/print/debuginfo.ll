source_filename = "debuginfo.ll"

@g = global i32 0, !dbg !0

define void @f(i32 %x) !dbg !29 {
  %p = alloca i32, align 4, !DIAssignID !34
    #dbg_assign(i32 poison, !35, !DIExpression(), !34, ptr %p, !DIExpression(DW_OP_deref), !36)
    #dbg_value(!37, !38, !DIExpression(), !36)
    #dbg_value(!DIArgList(i32 %x, i32 1), !38, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_stack_value), !36)
    #dbg_declare(ptr %p, !39, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !36)
    #dbg_label(!40, !36)
  ret void, !dbg !41
}

!llvm.dbg.cu = !{!2}
!llvm.module.flags = !{!12}
!kinds = !{!13, !17, !18, !19, !20, !21, !22, !23, !24, !25, !26, !27, !28, !32, !33}

!0 = !DIGlobalVariableExpression(var: !1, expr: !DIExpression())
!1 = distinct !DIGlobalVariable(name: "g", scope: !2, type: !11, isLocal: false, isDefinition: true)
!2 = distinct !DICompileUnit(language: DW_LANG_C11, file: !3, producer: "p", isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug, imports: !4, macros: !7, splitDebugInlining: false, nameTableKind: None)
!3 = !DIFile(filename: "a.c", directory: "", checksumkind: CSK_MD5, checksum: "00000000000000000000000000000000", source: "")
!4 = !{!5}
!5 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !2, entity: !6)
!6 = !DINamespace(name: "n", scope: null, exportSymbols: true)
!7 = !{!8}
!8 = !DIMacroFile(file: !3, nodes: !9)
!9 = !{!10}
!10 = !DIMacro(type: DW_MACINFO_define, line: 1, name: "M", value: "1")
!11 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!12 = !{i32 2, !"Debug Info Version", i32 3}
!13 = !DICompositeType(tag: DW_TAG_array_type, baseType: !11, size: 64, elements: !14, rank: 0)
!14 = !{!15, !16}
!15 = !DISubrange(count: -1, lowerBound: 0)
!16 = !DIGenericSubrange(count: 2, lowerBound: -1, stride: !DIExpression(DW_OP_constu, 4))
!17 = !DIEnumerator(name: "big", value: 18446744073709551615, isUnsigned: true)
!18 = !DIEnumerator(name: "", value: -1)
!19 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, dwarfAddressSpace: 0)
!20 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !19, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: false, ptrAuthExtraDiscriminator: 7, ptrAuthIsaPointer: false, ptrAuthAuthenticatesNullValues: false)
!21 = !DIFixedPointType(name: "q", size: 8, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -1, denominator: -1)
!22 = !DISubrangeType(name: "r", size: 8, baseType: null, lowerBound: i64 -7, upperBound: i64 0)
!23 = !DIStringType(name: "s", stringLengthExpression: !DIExpression(DW_OP_push_object_address))
!24 = !GenericDINode(tag: 17185, header: "h", operands: {!11, null})
!25 = !DITemplateValueParameter(name: "v", type: !11, defaulted: true, value: i32 7)
!26 = !DIModule(scope: null, name: "m", configMacros: "-D", isDecl: true)
!27 = !DIObjCProperty(name: "o", setter: "set", getter: "get", attributes: 1, type: !11)
!28 = !DICommonBlock(scope: !29, declaration: null, name: "c")
!29 = distinct !DISubprogram(name: "f", scope: null, file: !3, type: !30, virtualIndex: 0, thisAdjustment: -8, flags: DIFlagPublic | DIFlagPrototyped | 2097152, spFlags: DISPFlagVirtual | DISPFlagDefinition, unit: !2, keyInstructions: true)
!30 = !DISubroutineType(cc: DW_CC_nocall, types: !31)
!31 = !{null, !11}
!32 = !DITemplateTypeParameter(type: null)
!33 = !DISubprogram(name: "d", scope: null, spFlags: 0)
!34 = distinct !DIAssignID()
!35 = !DILocalVariable(name: "x", arg: 1, scope: !29, type: !11)
!36 = !DILocation(line: 1, column: 2, scope: !29)
!37 = !{}
!38 = !DILocalVariable(name: "y", scope: !29, type: !11)
!39 = !DILocalVariable(name: "z", scope: !29, type: !11, align: 64)
!40 = !DILabel(scope: !29, name: "l", file: !3, line: 3, coroSuspendIdx: 0)
!41 = !DILocation(line: 0, scope: !42, isImplicitCode: true, atomGroup: 1, atomRank: 2)
!42 = !DILexicalBlockFile(scope: !43, discriminator: 0)
!43 = !DILexicalBlock(scope: !29, line: 2, column: 3)
