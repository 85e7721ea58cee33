; The records and fields that the samples of the text format leave out.
target datalayout = "e-p3:32:32-i64:64"
$c = comdat any
@g = global i32 1, comdat($c), section "x", partition "pp", code_model "large", no_sanitize_address, !foo !50
@h = global i32 1
@a = alias i32, ptr @g
@i = ifunc void(), ptr @r, !foo !50
@p = global ptr ptrauth (ptr @g, i32 1, i64 2, ptr @h, ptr @g)
@q = global ptr getelementptr inbounds inrange(-4, 8) ([4 x i32], ptr @g, i64 0, i64 1)
@v = global <4 x i32> splat (i32 7)
@w = global i128 -5
@x = global x86_fp80 0xK4000C000000000000001
define ptr @r() memory(read, argmem: write) { ret ptr null }
declare void @d(i32 range(i32 -1, 5), ptr initializes((0,4),(8,12)) captures(address), i128 range(i128 -1, 5))
define void @f(i32 %x) !dbg !5 {
  %al = alloca i32, addrspace(3)
  #dbg_value(i32 %x, !9, !DIExpression(), !8)
  #dbg_value(!DIArgList(i32 %x, i32 3), !9, !DIExpression(), !8)
  #dbg_declare(ptr addrspace(3) %al, !9, !DIExpression(), !8)
  %y = add i32 %x, 1, !dbg !8
  call void @r() ["foo"(i32 %y, metadata !"a")], !dbg !8
  call void @llvm.foo(metadata i32 %y, metadata !50)
  switch i32 %x, label %b [i32 5, label %b]
b:
  ret void
}
declare void @llvm.foo(metadata, metadata)
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!n = !{!10,!11,!12,!13,!14,!15,!16,!17,!18,!19,!20,!21,!22,!23,!24,!25,!26,!27,!28,!29,!30,!31,!32,!33,!34,!35,!36}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, sourceLanguageVersion: 77, file: !1, runtimeVersion: 55, dwoId: 66, emissionKind: FullDebug, nameTableKind: None, sysroot: "s", sdk: "k", rangesBaseAddress: true)
!1 = !DIFile(filename: "a", directory: "b")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!5 = distinct !DISubprogram(name: "f", unit: !0, file: !1, line: 101, scopeLine: 102, virtualIndex: 103, thisAdjustment: -4, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition, keyInstructions: true, type: !36)
!8 = !DILocation(line: 101, column: 102, scope: !5, atomGroup: 103, atomRank: 4)
!9 = !DILocalVariable(name: "x", scope: !5, line: 101, arg: 1, align: 64, flags: DIFlagArtificial)
!10 = !DIBasicType(name: "i", size: 32, align: 64, dataSize: 17, encoding: DW_ATE_signed, num_extra_inhabitants: 9, flags: DIFlagBigEndian)
!11 = !DIFixedPointType(name: "fx", size: 32, align: 64, encoding: DW_ATE_signed_fixed, kind: Rational, numerator: -3, denominator: 1000)
!12 = !DIFixedPointType(name: "fx", size: 32, align: 64, encoding: DW_ATE_unsigned_fixed, kind: Binary, factor: -4)
!13 = !DIStringType(name: "s", stringLength: !9, stringLengthExpression: !DIExpression(), size: 32, align: 64, encoding: DW_ATE_ASCII)
!14 = !DIDerivedType(tag: DW_TAG_pointer_type, name: "p", file: !1, line: 101, baseType: !10, size: 64, align: 128, offset: 8, dwarfAddressSpace: 7)
!15 = !DIDerivedType(tag: DW_TAG_LLVM_ptrauth_type, baseType: !14, ptrAuthKey: 2, ptrAuthIsAddressDiscriminated: true, ptrAuthExtraDiscriminator: 1, ptrAuthIsaPointer: true, ptrAuthAuthenticatesNullValues: false)
!16 = !DISubrangeType(name: "sr", file: !1, line: 101, size: 32, align: 64, baseType: !10, lowerBound: i64 1, upperBound: i64 2, stride: i64 3, bias: i64 4)
!17 = !DICompositeType(tag: DW_TAG_enumeration_type, name: "e", file: !1, line: 101, size: 32, align: 64, num_extra_inhabitants: 9, runtimeLang: DW_LANG_C99, identifier: "id", specification: !10, enumKind: DW_APPLE_ENUM_KIND_Open)
!18 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, bitStride: i64 3, rank: 2)
!19 = !DIEnumerator(name: "a", value: -3)
!20 = !DIEnumerator(name: "a", value: 300, isUnsigned: true)
!21 = !DILabel(scope: !5, name: "l", file: !1, line: 101, column: 102, isArtificial: true, coroSuspendIdx: 103)
!22 = !DILabel(scope: !5, name: "l", file: !1, line: 101)
!23 = !DIObjCProperty(name: "a", file: !1, line: 101, setter: "b", getter: "s", attributes: 102, type: !10)
!24 = !DIImportedEntity(tag: DW_TAG_imported_module, name: "a", scope: !0, entity: !25, file: !1, line: 101)
!25 = !DIModule(scope: !0, name: "a", configMacros: "b", includePath: "s", apinotes: "k", file: !1, line: 101, isDecl: true)
!26 = !DICommonBlock(scope: !5, declaration: !27, name: "a", file: !1, line: 101)
!27 = !DIGlobalVariable(name: "a", linkageName: "b", scope: !0, file: !1, line: 101, type: !10, isLocal: false, isDefinition: true, align: 64)
!28 = !DINamespace(name: "a", scope: !0, exportSymbols: true)
!29 = !DITemplateValueParameter(name: "a", type: !10, defaulted: true, value: i32 1)
!30 = !DIMacro(type: DW_MACINFO_define, line: 101, name: "a", value: "b")
!31 = !DIMacroFile(line: 101, file: !1, nodes: !{!30})
!32 = !GenericDINode(tag: 3, header: "a", operands: {!1})
!33 = !DIFile(filename: "a", directory: "b", source: "")
!34 = !DILexicalBlockFile(scope: !5, file: !1, discriminator: 101)
!35 = !DISubrange(count: 3)
!36 = !DISubroutineType(flags: DIFlagPrototyped, cc: DW_CC_normal, types: !{})
!50 = !{}

; Kinds of attachment that first appear in another order than they have together.
@wide = global [2 x fp128] [fp128 0xL00000000000000014000000000000000, fp128 0xL00000000000000000000000000000000], !late !50
@labels = global [2 x ptr] [ptr blockaddress(@jumps, %second), ptr blockaddress(@jumps, %first)]
@pointers = global <2 x ptr> splat (ptr @h)

define ptr @takes_address() {
  ret ptr getelementptr (i8, ptr blockaddress(@jumps, %first), i64 1), !early !50, !late !50
}

define <vscale x 2 x ptr> @jumps(ptr %to, <vscale x 2 x i32> %v) {
  indirectbr ptr %to, [label %first, label %second]

later:
  %sum = add <vscale x 2 x i32> %forward, splat (i32 -3)
  fence syncscope("agent") acquire
  ret <vscale x 2 x ptr> splat (ptr @h)

first:
  %forward = freeze <vscale x 2 x i32> %v
  br label %later

second:
  %big = alloca i8, align 4294967296
  %"näme" = call fast double @llvm.sqrt.f64(double 2.0)
  unreachable
}
