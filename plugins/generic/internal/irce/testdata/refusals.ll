; options: max-growth=12
declare void @barrier() convergent
declare void @once() noduplicate
declare void @work(i32, i32, i32, i32)

define void @convergent(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @barrier()
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @noduplicate(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @once()
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @token(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %id = call token @llvm.coro.save(ptr %p)
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @too_large(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @work(i32 %i, i32 %i, i32 %i, i32 %i)
  call void @work(i32 %i, i32 %i, i32 %i, i32 %i)
  call void @work(i32 %i, i32 %i, i32 %i, i32 %i)
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @small_code(ptr %p, i32 %len, i32 %n) optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @wraps(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 2
  %more = icmp ult i32 %next, -1
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @moves_away(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, -1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @limit_changes(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %limit = load i32, ptr %p
  %inside = icmp ult i32 %i, %limit
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

define void @short(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !prof !0
exit:
  ret void
}

define void @already_a_copy(ptr %p, i32 %len, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %inside = icmp ult i32 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %exit, !loop_constrainer.loop.clone !{}
exit:
  ret void
}

!0 = !{!"branch_weights", i32 2, i32 1}
