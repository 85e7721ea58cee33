; The back edge now comes from the new block.
define i32 @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %here = icmp ult i32 %next, 9
  br i1 %here, label %loop, label %exit
exit:
  %r = phi i32 [ %next, %loop ]
  ret i32 %r
}
