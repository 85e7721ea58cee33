; The spellings of earlier releases, and intrinsics that are undeclared or unmangled.
%list = type { %list*, %other addrspace(1)*, %list (i8)* }
%other = type { %list }

declare void @reads(i8* nocapture readonly) argmemonly readonly
declare void @llvm.lifetime.start.p0(i64, ptr)
declare i8 @llvm.ctlz.i8(i8)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr, i32, <2 x i1>, <2 x i32>)
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1)
declare <2 x i32> @llvm.experimental.vector.reverse.v2i32(<2 x i32>)
declare <2 x i32> @llvm.vector.splice.v2i32(<2 x i32>, <2 x i32>, i32)
declare void @llvm.dbg.value(metadata, metadata, metadata)

define i8 @f(%other* %p, i8 %x, <2 x i1> %mask) !dbg !4 {
  %a = alloca %other
  call void @llvm.lifetime.start.p0(i64 24, ptr %a)
  call void @llvm.lifetime.start.p0(i64 24, ptr %p)
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %a, i8* %p, i64 24, i1 false)
  %v = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %p, i32 8, <2 x i1> %mask, <2 x i32> poison)
  %r = call <2 x i32> @llvm.experimental.vector.reverse.v2i32(<2 x i32> %v)
  %s = call <2 x i32> @llvm.vector.splice.v2i32(<2 x i32> %v, <2 x i32> %r, i32 -1)
  %zeros = call i8 @llvm.ctlz.i8(i8 %x)
  %max = call i8 @llvm.umax(i8 %zeros, i8 1)
  %wide = call <2 x i32> @llvm.umax(<2 x i32> %s, <2 x i32> %r)
  call void @llvm.assume(i1 true)
  store i8 %max, i8* %p, !tbaa !6
  call void @llvm.dbg.value(metadata i8 %zeros, metadata !5, metadata !DIExpression()), !dbg !DILocation(scope: !4)
  call void @llvm.dbg.value(metadata !DIArgList(i8 %max, i8 1), metadata !5, metadata !DIExpression(DW_OP_LLVM_arg, 0)), !dbg !DILocation(scope: !4)
  ret i8 %max
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(file: !2, language: DW_LANG_C11)
!2 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "f", unit: !1)
!5 = !DILocalVariable(name: "x", scope: !4)
!6 = !{!"char", !{!"root"}}
