; Each check runs only when %armed, so the original never looks at a poison limit otherwise.

; %limit, %n and undef are frozen before the new branch; the division stays where it is.
define void @limits(i1 noundef %armed, i32 %limit, i32 %n, i32 %parts) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %armed, label %first, label %latch
first:
  %a = icmp slt i32 %i, %limit
  br i1 %a, label %second, label %exit
second:
  %b = icmp slt i32 %i, undef
  br i1 %b, label %third, label %exit
third:
  %share = udiv i32 600, %parts
  %c = icmp slt i32 %i, %share
  br i1 %c, label %latch, label %exit
latch:
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %exit
exit:
  ret void
}

; %small is below 100 or poison. Frozen it may be anything, so the count must still be capped at 199.
define void @range_of_poison(i1 noundef %armed, i32 range(i32 1, 100) %small) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br i1 %armed, label %check, label %latch
check:
  %inside = icmp ult i32 %i, %small
  br i1 %inside, label %latch, label %exit
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 200
  br i1 %more, label %loop, label %exit
exit:
  ret void
}
