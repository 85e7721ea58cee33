; An iterator ends the loop, and a second variable is checked.
define void @enumerate(ptr noundef %data, i64 noundef %n, i64 noundef %len) {
entry:
  %end = getelementptr inbounds i32, ptr %data, i64 %n
  br label %loop
loop:
  %p = phi ptr [ %data, %entry ], [ %p.next, %latch ]
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %inside = icmp ult i64 %i, %len
  br i1 %inside, label %latch, label %exit
latch:
  store i32 0, ptr %p
  %i.next = add i64 %i, 1
  %p.next = getelementptr inbounds i8, ptr %p, i64 4
  %done = icmp eq ptr %p.next, %end
  br i1 %done, label %exit, label %loop
exit:
  ret void
}
