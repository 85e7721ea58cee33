; A phi's location is what the stores that reach it have in common. It has none if one of them has none.
define void @f(i1 %c) !dbg !3 {
entry:
  %line = alloca i32
  %scope = alloca i32
  %inlined = alloca i32
  %none = alloca i32
  store i32 0, ptr %none
  br i1 %c, label %then, label %else
then:
  store i32 1, ptr %line, !dbg !DILocation(line: 2, column: 3, scope: !4)
  store i32 1, ptr %scope, !dbg !DILocation(line: 3, column: 3, scope: !4)
  store i32 1, ptr %inlined, !dbg !DILocation(line: 20, scope: !5, inlinedAt: !DILocation(line: 4, column: 1, scope: !3))
  store i32 1, ptr %none, !dbg !DILocation(line: 5, scope: !3)
  br label %join
else:
  store i32 2, ptr %line, !dbg !DILocation(line: 2, column: 9, scope: !4)
  store i32 2, ptr %scope, !dbg !DILocation(line: 7, column: 3, scope: !3)
  store i32 2, ptr %inlined, !dbg !DILocation(line: 4, column: 8, scope: !3)
  br label %join
join:
  %a = load i32, ptr %line
  %b = load i32, ptr %scope
  %d = load i32, ptr %inlined
  %e = load i32, ptr %none
  call void @use(i32 %a, i32 %b, i32 %d, i32 %e)
  ret void
}

declare void @use(i32, i32, i32, i32)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !1)
!1 = !DIFile(filename: "a.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, unit: !0, spFlags: DISPFlagDefinition)
!4 = distinct !DILexicalBlock(scope: !3, file: !1)
!5 = distinct !DISubprogram(name: "g", file: !1, unit: !0, spFlags: DISPFlagDefinition)
