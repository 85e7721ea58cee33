define void @nest(i32 %n, i32 %stride) {
entry:
  br label %outer
outer:
  %row = phi i32 [ 0, %entry ], [ %row.next, %row.end ]
  %base = mul i32 %row, %stride
  br label %inner
inner:
  %i = phi i32 [ 0, %outer ], [ %i.next, %inner ]
  %previous = phi i32 [ -1, %outer ], [ %i, %inner ]
  %twice = shl i32 %i, 1
  %odd = or i32 %twice, 1
  %index = add i32 %odd, %base
  %wide = sext i32 %i to i64
  %i.next = add i32 %i, 1
  %more = icmp slt i32 %i.next, %n
  br i1 %more, label %inner, label %row.end
row.end:
  %row.next = add i32 %row, 1
  %done = icmp eq i32 %row.next, 10
  br i1 %done, label %exit, label %outer
exit:
  ret void
}
