; Scalar code, with and without the extensions that have instructions for it.
; Each line ends in its throughput, size, latency, and size and latency.

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64"

@global = external global i8

declare void @print(ptr, ...)

define void @base(i64 %x, float %f, ptr %p) "target-features"="+m,+d" {
  %min = call i64 @llvm.smin(i64 %x, i64 1) ; costs 2 2 2 2
  %count = call i64 @llvm.ctpop(i64 %x) ; costs 4 4 4 4
  %rotate = call i64 @llvm.fshl(i64 %x, i64 %x, i64 %x) ; costs 5 5 5 5
  %floor = call float @llvm.floor(float %f) ; costs 8 8 8 8
  %fma = call float @llvm.fmuladd(float %f, float %f, float %f) ; costs 1 1 1 1
  %wide = add i128 poison, poison ; costs 2 1 1 1
  %quotient = sdiv i64 %x, 7 ; costs 1 4 4 4
  %sum = fadd float %f, %f ; costs 2 1 3 1
  %remainder = frem float %f, %f ; costs 4 4 4 4
  %sine = call float @llvm.sin(float %f) ; costs 10 1 10 10
  %power = call float @llvm.powi(float %f, i32 -5) ; costs 8 7 13 7
  %checked = call {i64, i1} @llvm.smul.with.overflow(i64 %x, i64 %x) ; costs 8 6 6 6
  %clamped = call i64 @llvm.sadd.sat(i64 %x, i64 %x) ; costs 7 7 7 7
  %byte = load i8, ptr %p ; costs 1 1 4 1
  %extending.load = zext i8 %byte to i32 ; costs 0 0 0 0
  %narrow = trunc i64 %x to i32 ; costs 0 0 0 0
  %extend = sext i32 %narrow to i64 ; costs 1 1 1 1
  %near = getelementptr i8, ptr %p, i64 2047 ; costs 0 0 0 0
  %far = getelementptr i8, ptr %p, i64 2048 ; costs 1 1 1 1
  %indexed = getelementptr i8, ptr %p, i64 %x ; costs 1 1 1 1
  %static = getelementptr i8, ptr @global, i64 4 ; costs 1 1 1 1
  %struct = load {i64, i64}, ptr %p ; costs 4 4 4 4
  %slot = alloca i64 ; costs 0 0 0 0
  call void @llvm.lifetime.start(ptr %slot) ; costs 0 0 0 0
  call void @llvm.memcpy(ptr %p, ptr %slot, i64 8, i1 false) ; costs 4 4 4 4
  call void (ptr, ...) @print(ptr %p, i64 %x, i64 %x) ; costs 2 2 2 2
  br label %next ; costs 0 1 1 1
next:
  %phi = phi i64 [ %x, %0 ] ; costs 0 0 0 0
  ret void
}

define void @extended(i64 %x, float %f) "target-features"="+m,+d,+zbb,+zfa" {
  %min = call i64 @llvm.smin(i64 %x, i64 1) ; costs 1 1 1 1
  %count = call i64 @llvm.ctpop(i64 %x) ; costs 1 1 1 1
  %rotate = call i64 @llvm.fshl(i64 %x, i64 %x, i64 %x) ; costs 1 1 1 1
  %floor = call float @llvm.floor(float %f) ; costs 1 1 1 1
  %fma = call float @llvm.fmuladd(float %f, float %f, float %f) ; costs 1 1 1 1
  ret void
}

define void @soft.float(i64 %x, float %f) "target-features"="+m,+d,-f" {
  %min = call i64 @llvm.smin(i64 %x, i64 1) ; costs 2 2 2 2
  %count = call i64 @llvm.ctpop(i64 %x) ; costs 4 4 4 4
  %rotate = call i64 @llvm.fshl(i64 %x, i64 %x, i64 %x) ; costs 5 5 5 5
  %floor = call float @llvm.floor(float %f) ; costs 10 1 10 10
  %fma = call float @llvm.fmuladd(float %f, float %f, float %f) ; costs 1 1 1 1
  ret void
}

define void @fused.select(i64 %x, i64 %y) "target-cpu"="sifive-u74" {
  %less = icmp slt i64 %x, %y ; costs 0 1 1 1
  %least = select i1 %less, i64 %x, i64 %y ; costs 1 1 1 1
  ret void
}

define void @tuned.otherwise(i64 %x, i64 %y) "target-cpu"="sifive-u74" "tune-cpu"="rocket" {
  %less = icmp slt i64 %x, %y ; costs 1 1 1 1
  %least = select i1 %less, i64 %x, i64 %y ; costs 1 1 1 1
  ret void
}
