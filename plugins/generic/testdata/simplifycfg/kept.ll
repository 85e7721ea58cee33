@targets = constant [2 x ptr] [ptr blockaddress(@address_taken, %empty), ptr blockaddress(@address_taken, %dead)]

declare i1 @more()
declare i32 @personality(...)

define void @address_taken() {
entry:
  br label %empty
empty:
  br label %exit
dead:
  %c = call i1 @more()
  br label %exit
exit:
  ret void
}

define void @pads() personality ptr @personality {
entry:
  %c = invoke i1 @more() to label %normal unwind label %pad
normal:
  br label %exit
pad:
  %caught = landingpad { ptr, i32 } cleanup
  br label %exit
exit:
  ret void
}

; The metadata of an empty latch moves to the new one.
define void @latch() {
entry:
  br label %loop
loop:
  %c = call i1 @more()
  br i1 %c, label %latch, label %exit
latch:
  br label %loop, !llvm.loop !0
exit:
  ret void
}

; Without %outer.latch, the two loops would share a branch and so their metadata.
define void @nest() {
entry:
  br label %outer
outer:
  %first = call i1 @more()
  br label %inner
inner:
  %c = call i1 @more()
  br i1 %c, label %inner, label %outer.latch, !llvm.loop !1
outer.latch:
  br label %outer
}

!0 = distinct !{!0, !2}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.mustprogress"}
