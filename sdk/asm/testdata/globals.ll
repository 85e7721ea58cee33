; Everything at the top level, used before it is defined where that is allowed.
source_filename = "globals.c"
target datalayout = "e-P1-G2-A5-p5:32:32"
module asm "first"
module asm "second\0Athird"
%number = type i32
%pair = type { %number, ptr addrspace(2) }

@table = constant [2 x %pair] [%pair { i32 -1, ptr addrspace(2) @"odd name\22" }, %pair zeroinitializer], comdat($group), align 16
@"odd name\22" = internal thread_local(initialexec) unnamed_addr addrspace(2) global i8 255, section ".data", partition "p", !note !0
@7 = private constant [4 x i8] c"a\\\0A\00", code_model "large", no_sanitize_address #0
@"" = extern_weak hidden externally_initialized global %0
@refs = global { ptr, ptr } { ptr @7, ptr @8 }
@packed = global <{ i1, <2 x i16> }> <{ i1 true, <2 x i16> splat (i16 u0xFF) }>
@wide = global [3 x i128] [i128 -170141183460469231731687303715884105728, i128 18446744073709551616, i128 s0x0F]
@floats = global { half, bfloat, float, float, float, double, x86_fp80, fp128, ppc_fp128 } {
  half 5.9604644775390625e-8, bfloat 0xR3FC0, float 0x7FF4000000000000, float -0.0, float 0x36A0000000000000, double +1.0e400,
  x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }
@exprs = global { i32, ptr, i64, ptr, i8 } {
  i32 trunc (i64 sub (i64 ptrtoint (ptr @table to i64), i64 ptrtoint (ptr @refs to i64)) to i32),
  ptr getelementptr inbounds nuw inrange(-8, 8) ([2 x %pair], ptr @table, i64 0, i64 1),
  i64 add (i64 1, i64 2), ptr ptrauth (ptr @table, i32 2, i64 7), i8 poison }
@labels = global [2 x ptr addrspace(1)] [ptr addrspace(1) blockaddress(@jump, %there), ptr addrspace(1) blockaddress(@jump, %5)]
@alias = weak_odr alias i8, getelementptr (i8, ptr addrspace(2) @"odd name\22", i64 1)
@chosen = ifunc void (), ptr addrspace(1) @resolver

define ptr addrspace(1) @resolver() { ret ptr addrspace(1) blockaddress(@later, %late) }

define void @jump(ptr addrspace(1) %p) comdat($group) align 8 gc "shadow-stack" prefix i32 1 prologue i8 2 {
  indirectbr ptr addrspace(1) %p, [label %there, label %5]
there:
  ret void
5:
  ret void
}

define ptr addrspace(1) @earlier() {
  br label %early
early:
  ret ptr addrspace(1) dso_local_equivalent @jump
}

define ptr addrspace(1) @later() {
  br label %late
late:
  ret ptr addrspace(1) blockaddress(@earlier, %early)
}

declare !note !0 dso_local cc 42 noundef range(i8 -3, 7) i8 @attributes(
  ptr align(8) dereferenceable(4) captures(address, ret: provenance) initializes((0, 4), (8, 12)) "key"="value",
  ptr byval(%pair), float nofpclass(nan pinf), target("some.type", i32, 3), %number, ...
) addrspace("G") allocsize(4) vscale_range(2) uwtable(sync) memory(read, argmem: readwrite) #1 #9

%0 = type opaque
$group = comdat largest
attributes #0 = { "a"="b" }
attributes #1 = { alignstack=16 allockind("alloc,zeroed") }
!named = !{!0, !4000000000}
!named = !{!2}
!0 = !{!"text", null, i32 1, !{!4000000000}, ptr @table}
!4000000000 = !{!2}
!2 = distinct !{!2, !0}
^0 = module: (path: "a(.o", hash: (0, 0, 0, 0, 0))
