define void @inclusive(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 1
  %test = icmp sle i32 %next, %n
  br i1 %test, label %loop, label %exit
exit:
  ret void
}

define void @swapped_on_first_edge(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %next = add i32 %i, -2
  %test = icmp uge i32 %n, %next
  br i1 %test, label %exit, label %loop
exit:
  ret void
}

define void @equality_by_three(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add i32 %i, 3
  %test = icmp eq i32 %next, %n
  br i1 %test, label %exit, label %loop
exit:
  ret void
}

define void @nsw_needs_no_room(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i32 %i, 3
  %test = icmp slt i32 %next, %n
  br i1 %test, label %loop, label %exit
exit:
  ret void
}

define void @narrow(i64 %start, i64 %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  %narrow = trunc i64 %next to i8
  %test = icmp ult i8 %narrow, 200
  br i1 %test, label %loop, label %exit
exit:
  ret void
}

define void @wraps(i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 9, %entry ], [ %next, %loop ]
  %next = add i32 %i, -2
  %test = icmp ugt i32 %next, 0
  br i1 %test, label %loop, label %exit
exit:
  ret void
}
