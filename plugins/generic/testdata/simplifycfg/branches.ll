declare void @effect(i32)

; Each folded branch decides the next.
define i32 @cascade() {
entry:
  br i1 true, label %a, label %b
a:
  br label %join
b:
  call void @effect(i32 0)
  br label %join
join:
  %k = phi i32 [ 1, %a ], [ 2, %b ]
  switch i32 %k, label %other [
    i32 1, label %exit
    i32 2, label %exit
  ]
other:
  br label %other
exit:
  %r = phi i32 [ %k, %join ], [ %k, %join ]
  ret i32 %r
}

define void @same_both_ways(i32 %x) {
entry:
  %c = icmp eq i32 %x, 0
  br i1 %c, label %a, label %b
a:
  br label %exit
b:
  br label %exit
exit:
  ret void
}

; One empty arm must stay, to tell the phi which way was taken.
define i32 @phi_needs_a_block(i1 %c) {
entry:
  br i1 %c, label %a, label %b
a:
  br label %join
b:
  br label %join
join:
  %r = phi i32 [ 1, %a ], [ 2, %b ]
  ret i32 %r
}

define i32 @phi_of_phi(i32 %k) {
entry:
  switch i32 %k, label %join [
    i32 0, label %a
    i32 1, label %b
  ]
a:
  call void @effect(i32 0)
  br label %inner
b:
  call void @effect(i32 1)
  br label %inner
inner:
  %v = phi i32 [ 1, %a ], [ 2, %b ]
  br label %join
join:
  %r = phi i32 [ 0, %entry ], [ %v, %inner ]
  ret i32 %r
}
