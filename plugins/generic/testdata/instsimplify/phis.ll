; The phi is seen to be %x only after the add below it is.
define i32 @invariant(i32 %x, i1 %c) {
entry:
  br label %loop
loop:
  %v = phi i32 [ %x, %entry ], [ %next, %loop ]
  %next = add i32 %v, 0
  br i1 %c, label %loop, label %exit
exit:
  %difference = sub i32 %next, %x
  ret i32 %difference
}

; %previous lags one iteration behind %i.
define i32 @lagging(i1 %c) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %previous = phi i32 [ poison, %entry ], [ %i, %loop ]
  %next = add i32 %i, 1
  br i1 %c, label %loop, label %exit
exit:
  ret i32 %previous
dead:
  %self = add i32 %self, 0
  ret i32 %self
}
