define i32 @two_of_everything(i1 %a, i1 %b, i1 %c) {
entry:
  br i1 %a, label %header, label %other
other:
  br i1 %b, label %header, label %exit
header:
  %i = phi i32 [ 0, %entry ], [ 1, %other ], [ 2, %header ], [ %i, %latch ]
  br i1 %b, label %header, label %latch, !llvm.loop !0
latch:
  br i1 %c, label %header, label %exit, !llvm.loop !0
exit:
  %result = phi i32 [ -1, %other ], [ %i, %latch ]
  ret i32 %result
}

define void @indirect(ptr %target, i1 %again) {
entry:
  indirectbr ptr %target, [label %header, label %exit]
header:
  br i1 %again, label %header, label %exit
exit:
  ret void
}

!0 = distinct !{!0}
