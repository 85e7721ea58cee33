declare i32 @may_throw()

; Repeated edges each get a block; the edge to the pad gets none.
define i32 @f() personality ptr null {
entry:
  %k = invoke i32 @may_throw() to label %test unwind label %pad
test:
  %result = phi i32 [ %k, %entry ]
  switch i32 %result, label %exit [
    i32 0, label %exit
  ]
pad:
  %caught = landingpad { ptr, i32 } cleanup
  ret i32 0
exit:
  %r = phi i32 [ 1, %test ], [ 1, %test ]
  ret i32 %r
}
