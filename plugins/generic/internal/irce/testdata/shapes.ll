declare void @fail(i64) cold noreturn
declare void @note(i32) cold

; What -O2 makes of "i < len": an equality. A failing check ends the loop, so no pre-loop is needed.
define i64 @equality(ptr %p, i64 noundef %len, i64 noundef %n) {
entry:
  %none = icmp eq i64 %n, 0
  br i1 %none, label %exit, label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %outside = icmp eq i64 %i, %len
  br i1 %outside, label %failed, label %body
body:
  %at = getelementptr i8, ptr %p, i64 %i
  store i8 0, ptr %at
  %next = add nuw i64 %i, 1
  %done = icmp eq i64 %next, %n
  br i1 %done, label %exit, label %loop, !llvm.loop !0
failed:
  call void @fail(i64 %i)
  unreachable
exit:
  %last = phi i64 [ 0, %entry ], [ %i, %body ]
  ret i64 %last
}

; The check fails, passes and fails again, and the loop goes on.
define void @three_parts(i32 noundef %len) {
entry:
  br label %loop
loop:
  %i = phi i32 [ -10, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %outside
outside:
  call void @note(i32 %i)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, 100
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; An invariant check needs only a test before the loop.
define void @invariant(i1 noundef %ok, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %n, %entry ], [ %next, %latch ]
  br i1 %ok, label %latch, label %failed
latch:
  %next = add i64 %i, -1
  %done = icmp eq i64 %next, 0
  br i1 %done, label %exit, label %loop
failed:
  call void @fail(i64 0)
  unreachable
exit:
  ret void
}

; The guards prove the check, so nothing is copied, even under optsize.
define void @proved(i64 %len, i64 %n) optsize {
entry:
  %some = icmp ne i64 %n, 0
  %fits = icmp ule i64 %n, %len
  %nonempty = icmp ne i64 %len, 0
  call void @llvm.assume(i1 %fits)
  %both = and i1 %some, %nonempty
  br i1 %both, label %loop, label %exit
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i64 %i, %len
  br i1 %inside, label %latch, label %failed
latch:
  %next = add i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %exit
failed:
  call void @fail(i64 0)
  unreachable
exit:
  ret void
}

; Both halves are hot, so LLVM may still vectorize the copy.
define void @halves(ptr %p) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %low = icmp ult i32 %i, 512
  br i1 %low, label %write, label %latch
write:
  store i32 %i, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 1024
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @fails_at_once(i8 %small) {
entry:
  %len = zext i8 %small to i64
  br label %loop
loop:
  %i = phi i64 [ 1000, %entry ], [ %next, %latch ]
  %inside = icmp ult i64 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i64 %i, -1
  %more = icmp ne i64 %next, 0
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

!0 = distinct !{!0, !1, !2}
!1 = !{!"llvm.loop.mustprogress"}
!2 = !{!"llvm.loop.unroll.count", i32 4}

; The negation of a conjunction is seen through, whichever way round it is written.
define void @negated_conjunction(ptr %p, i32 noundef %len, i32 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %in = icmp slt i32 %i, %len
  %flag = load volatile i1, ptr %p
  %both = and i1 %in, %flag
  %fails = xor i1 true, %both
  br i1 %fails, label %exit, label %latch
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
