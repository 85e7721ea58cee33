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

define void @g(ptr %p, <2 x ptr> %lanes, <2 x i1> %mask) !dbg !7 {
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true)
  call void @llvm.memset.p0.i64(ptr nonnull %p, i8 0, i64 %size, i32 4, i1 false)
  %v = tail call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %lanes, i32 0, <2 x i1> %mask, <2 x i32> poison)
  call void @llvm.masked.store.v2i32.p0(<2 x i32> %v, ptr %p, i32 16, <2 x i1> %mask), !tbaa !11
  %mode = call i32 @llvm.flt.rounds()
  store i32 %mode, ptr %p, !DIAssignID !9
  call void @llvm.dbg.assign(metadata i32 0, metadata !8, metadata !DIExpression(), metadata !9, metadata ptr %p, metadata !DIExpression()), !dbg !DILocation(scope: !7)
  call void @llvm.dbg.label(metadata !10), !dbg !DILocation(scope: !7)
  ret void
}

declare i64 @llvm.objectsize.i64.p0(ptr, i1)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i32, i1)
declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)
declare void @llvm.masked.store.v2i32.p0(<2 x i32>, ptr, i32, <2 x i1>)
declare i32 @llvm.flt.rounds()
declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)
declare void @llvm.dbg.label(metadata)

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(file: !2, language: DW_LANG_C11)
!2 = !DIFile(filename: "a.c", directory: "")
!4 = distinct !DISubprogram(name: "f", unit: !1)
!5 = !DILocalVariable(name: "x", scope: !4)
!6 = !{!"char", !{!"root"}}
!7 = distinct !DISubprogram(name: "g", unit: !1)
!8 = !DILocalVariable(name: "y", scope: !7)
!9 = distinct !DIAssignID()
!10 = !DILabel(scope: !7, name: "l", file: !2, line: 1)
!11 = !{!"const int", !6, i64 1}
