source_filename = "constants.ll"

@g = global i8 0
@ints = global { i1, i8, i64, i128 } { i1 true, i8 -1, i64 -9223372036854775808, i128 -170141183460469231731687303715884105728 }
@decimal = global [7 x double] [double 0.000000e+00, double -0.000000e+00, double 1.000000e-01, double 3.000000e-01, double 9.999990e+05, double 1.000000e+100, double 4.940660e-324]
@hexadecimal = global [6 x double] [double 0x3FE6666666666666, double 0x3EB0C6F7A0B5ED8D, double 0x4132D68700000000, double 0x7FF0000000000000, double 0xFFF8000000000001, double 0x8000000000000]
@floats = global [3 x float] [float 5.000000e-01, float 0x3FB99999A0000000, float 0x7FF4000000000000]
@formats = global <{ half, bfloat, x86_fp80, fp128, ppc_fp128 }> <{ half 0xH0001, bfloat 0xR3F80, x86_fp80 0xK3FFF8000000000000001, fp128 0xL00000000000000013FFF000000000000, ppc_fp128 0xM3FF00000000000000000000000000001 }>
@vectors = global { <2 x i32>, <2 x ptr>, <2 x float>, <2 x i8> } { <2 x i32> splat (i32 7), <2 x ptr> <ptr @g, ptr @g>, <2 x float> <float 1.000000e+00, float undef>, <2 x i8> zeroinitializer }
@difference = global i32 trunc (i64 sub nsw (i64 ptrtoint (ptr dso_local_equivalent @f to i64), i64 ptrtoint (ptr @g to i64)) to i32)
@vtable = global ptr getelementptr inbounds nuw inrange(-8, 16) ([4 x ptr], ptr @g, i32 0, i32 1)
@signed = global [2 x ptr] [ptr ptrauth (ptr @g, i32 0), ptr ptrauth (ptr no_cfi @f, i32 1, i64 0, ptr @g)]
@labels = global [2 x ptr] [ptr blockaddress(@f, %named), ptr blockaddress(@f, %1)]

define void @f(ptr %p) {
  store <vscale x 2 x i16> splat (i16 -1), ptr %p, align 4
  store <vscale x 2 x ptr> shufflevector (<vscale x 2 x ptr> insertelement (<vscale x 2 x ptr> poison, ptr @g, i64 0), <vscale x 2 x ptr> poison, <vscale x 2 x i32> zeroinitializer), ptr %p, align 16
  call void asm sideeffect alignstack inteldialect "mov\09$0", "r"(ptr null)
  indirectbr ptr %p, [label %named, label %1]

named:                                            ; preds = %0
  ret void

1:                                                ; preds = %0
  ret void
}
