; Each family of vector operations.
; Each line ends in its throughput, size, latency, and size and latency.

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64"

define void @lanewise(<8 x i32> %v, <8 x float> %f, <8 x i1> %m) "target-features"="+m,+v" {
  %splat = udiv <8 x i32> %v, splat (i32 32) ; costs 2 4 4 4
  %pooled = udiv <8 x i32> %v, <i32 1, i32 2, i32 4, i32 8, i32 16, i32 32, i32 64, i32 128> ; costs 6 4 4 4
  %no.scalar.form = shl <8 x i32> splat (i32 1), %v ; costs 6 1 1 1
  %by.lane = frem <8 x float> %f, %f ; costs 62 4 4 4
  %ordered = fcmp olt <8 x float> %f, %f ; costs 2 1 1 1
  %unordered = fcmp ueq <8 x float> %f, %f ; costs 5 1 1 1
  %merge = select <8 x i1> %m, <8 x i32> %v, <8 x i32> zeroinitializer ; costs 2 1 1 1
  %logical = select <8 x i1> %m, <8 x i1> %ordered, <8 x i1> zeroinitializer ; costs 1 1 1 1
  %widen = sext <8 x i32> %v to <8 x i64> ; costs 4 1 4 4
  %narrow = trunc <8 x i32> %v to <8 x i8> ; costs 2 2 2 2
  %from.mask = zext <8 x i1> %m to <8 x i32> ; costs 4 2 4 4
  %to.int = fptosi <8 x float> %f to <8 x i8> ; costs 2 2 2 2
  %to.float = uitofp <8 x i8> %narrow to <8 x double> ; costs 6 2 6 6
  %split = sext <64 x i8> poison to <64 x i64> ; costs 35 7 35 35
  %floor = call <8 x float> @llvm.floor(<8 x float> %f) ; costs 9 9 9 9
  %swap = call <8 x i32> @llvm.bswap(<8 x i32> %v) ; costs 12 12 12 12
  %predicated = call <8 x i32> @llvm.vp.mul(<8 x i32> %v, <8 x i32> %v, <8 x i1> %m, i32 5) ; costs 2 1 1 1
  %in.order = call float @llvm.vector.reduce.fadd(float 0.0, <8 x float> %f) ; costs 10 3 10 6
  %any.order = call reassoc float @llvm.vector.reduce.fadd(float 0.0, <8 x float> %f) ; costs 5 3 5 6
  %product = call i32 @llvm.vector.reduce.mul(<8 x i32> %v) ; costs 31 16 28 22
  %all = call i1 @llvm.vector.reduce.and(<8 x i1> %m) ; costs 3 3 3 3
  ret void
}

define void @memory(ptr %p, <8 x ptr> %ps, <8 x i1> %m) "target-features"="+m,+v" {
  %address = getelementptr i32, ptr %p, i64 1 ; costs 1 1 1 1
  %v = load <8 x i32>, ptr %address ; costs 2 1 4 2
  store <8 x i32> splat (i32 1), ptr %p ; costs 3 2 3 3
  %masked = call <8 x i32> @llvm.masked.load(ptr align 4 %p, <8 x i1> %m, <8 x i32> %v) ; costs 2 62 62 62
  %gather = call <8 x i32> @llvm.masked.gather(<8 x ptr> align 4 %ps, <8 x i1> %m, <8 x i32> %v) ; costs 8 77 77 77
  %unaligned = call <8 x i32> @llvm.masked.gather(<8 x ptr> align 1 %ps, <8 x i1> %m, <8 x i32> %v) ; costs 69 77 77 77
  call void @llvm.masked.compressstore(<8 x i32> %v, ptr align 4 %p, <8 x i1> %m) ; costs 7 77 77 77
  ret void
}

define void @lanes(<4 x i32> %v, <4 x i32> %w, i32 %i) "target-features"="+m,+v" {
  %first = extractelement <4 x i32> %v, i32 0 ; costs 1 1 1 1
  %third = extractelement <4 x i32> %v, i32 2 ; costs 2 2 2 2
  %any = insertelement <4 x i32> %v, i32 %i, i32 %i ; costs 3 3 3 3
  %on.stack = extractelement <64 x i32> poison, i32 %i ; costs 18 4 18 18
  %identity = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 4, i32 5, i32 6, i32 7> ; costs 0 0 0 0
  %broadcast = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 2, i32 2, i32 2, i32 2> ; costs 1 1 1 1
  %reverse = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 3, i32 2, i32 1, i32 0> ; costs 3 3 3 3
  %interleave = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 2, i32 1, i32 3> ; costs 2 2 2 2
  %rotate = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 1, i32 2, i32 3, i32 0> ; costs 5 5 5 5
  %blend = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 5, i32 2, i32 7> ; costs 3 3 3 3
  %splice = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 1, i32 2, i32 3, i32 4> ; costs 2 2 2 2
  %gather = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 2, i32 0, i32 3, i32 1> ; costs 2 2 2 2
  %both = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 7, i32 2, i32 4, i32 1> ; costs 11 11 11 11
  %upper = shufflevector <4 x i32> %v, <4 x i32> %w, <2 x i32> <i32 2, i32 3> ; costs 1 1 1 1
  %concat = shufflevector <4 x i32> %v, <4 x i32> %w, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7> ; costs 2 1 2 2
  %replicate = shufflevector <4 x i32> %v, <4 x i32> %w, <8 x i32> <i32 0, i32 0, i32 1, i32 1, i32 2, i32 2, i32 3, i32 3> ; costs 22 22 22 22
  ret void
}

define void @unknown.vlen(<8 x i64> %v) "target-features"="+m,+v" {
  %last.register = extractelement <8 x i64> %v, i32 6 ; costs 2 2 2 2
  %swap.pairs = shufflevector <8 x i64> %v, <8 x i64> poison, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 7, i32 6, i32 5, i32 4> ; costs 22 4 22 10
  ret void
}

define void @exact.vlen(<8 x i64> %v) "target-features"="+m,+v" vscale_range(2,2) {
  %last.register = extractelement <8 x i64> %v, i32 6 ; costs 1 1 1 1
  %swap.pairs = shufflevector <8 x i64> %v, <8 x i64> poison, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 7, i32 6, i32 5, i32 4> ; costs 12 12 12 12
  ret void
}
