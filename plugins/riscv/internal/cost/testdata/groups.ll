; The same operations on vector units of different sizes and abilities.
; Each line ends in its throughput, size, latency, and size and latency.

target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64"

define void @none() "target-features"="+m,+d" {
  %fixed = add <16 x i32> poison, poison ; costs 16 1 1 1
  %scalable = add <vscale x 4 x i32> poison, poison ; costs Invalid 1 1 1
  %split = add <vscale x 16 x i64> poison, poison ; costs Invalid 1 1 1
  %half = fadd <8 x half> poison, poison ; costs 16 1 3 1
  %count = call <8 x i32> @llvm.ctpop(<8 x i32> poison) ; costs 32 32 32 32
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> poison) ; costs Invalid Invalid Invalid Invalid
  ret void
}

define void @v() "target-features"="+v" {
  %fixed = add <16 x i32> poison, poison ; costs 4 1 1 1
  %scalable = add <vscale x 4 x i32> poison, poison ; costs 2 1 1 1
  %split = add <vscale x 16 x i64> poison, poison ; costs 16 1 1 1
  %half = fadd <8 x half> poison, poison ; costs 16 1 3 1
  %count = call <8 x i32> @llvm.ctpop(<8 x i32> poison) ; costs 20 20 20 20
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> poison) ; costs 5 3 5 6
  ret void
}

define void @long() "target-features"="+v,+zvl512b,+zvfh,+zvbb" {
  %fixed = add <16 x i32> poison, poison ; costs 1 1 1 1
  %scalable = add <vscale x 4 x i32> poison, poison ; costs 2 1 1 1
  %split = add <vscale x 16 x i64> poison, poison ; costs 16 1 1 1
  %half = fadd <8 x half> poison, poison ; costs 2 1 3 1
  %count = call <8 x i32> @llvm.ctpop(<8 x i32> poison) ; costs 1 1 1 1
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> poison) ; costs 7 3 7 6
  ret void
}

define void @long.by.vscale() "target-features"="+v,+zvfhmin" vscale_range(4,16) {
  %fixed = add <16 x i32> poison, poison ; costs 2 1 1 1
  %scalable = add <vscale x 4 x i32> poison, poison ; costs 2 1 1 1
  %split = add <vscale x 16 x i64> poison, poison ; costs 16 1 1 1
  %half = fadd <8 x half> poison, poison ; costs 5 1 3 1
  %count = call <8 x i32> @llvm.ctpop(<8 x i32> poison) ; costs 20 20 20 20
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> poison) ; costs 6 3 6 6
  ret void
}

define void @embedded() "target-features"="+zve32x,+zvl128b" {
  %fixed = add <16 x i32> poison, poison ; costs 4 1 1 1
  %scalable = add <vscale x 4 x i32> poison, poison ; costs 2 1 1 1
  %split = add <vscale x 16 x i64> poison, poison ; costs Invalid 1 1 1
  %half = fadd <8 x half> poison, poison ; costs 16 1 3 1
  %count = call <8 x i32> @llvm.ctpop(<8 x i32> poison) ; costs 20 20 20 20
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> poison) ; costs 5 3 5 6
  ret void
}

define void @half.datapath() "target-cpu"="sifive-x280" {
  %fixed = add <16 x i32> poison, poison ; costs 2 1 1 1
  %scalable = add <vscale x 4 x i32> poison, poison ; costs 4 1 1 1
  %split = add <vscale x 16 x i64> poison, poison ; costs 32 1 1 1
  %half = fadd <8 x half> poison, poison ; costs 2 1 3 1
  %count = call <8 x i32> @llvm.ctpop(<8 x i32> poison) ; costs 20 20 20 20
  %sum = call i32 @llvm.vector.reduce.add(<vscale x 4 x i32> poison) ; costs 7 3 7 12
  ret void
}
