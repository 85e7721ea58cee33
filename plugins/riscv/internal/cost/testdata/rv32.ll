; On RV32, 64-bit values take two registers.
; Each line ends in its throughput, size, latency, and size and latency.

target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
target triple = "riscv32"

define void @pairs(i64 %x, <2 x i64> %v) "target-features"="+m,+v" {
  %sum = add i64 %x, %x ; costs 2 1 1 1
  %less = icmp ult i64 %x, %sum ; costs 2 2 2 2
  %low = trunc i64 %x to i32 ; costs 0 0 0 0
  %extract = extractelement <2 x i64> %v, i32 1 ; costs 5 5 5 5
  %insert = insertelement <2 x i64> %v, i64 %x, i32 0 ; costs 3 3 3 3
  %vector = add <2 x i64> %v, %v ; costs 1 1 1 1
  ret void
}
