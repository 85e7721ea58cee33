; The uses of one vector share an array, an insert leaves it as it was, and no index reaches outside it.
define <3 x i32> @shared(<3 x i32> %v, i64 %i, i8 %j) {
  %changed = insertelement <3 x i32> %v, i32 7, i64 %i
  %lane = extractelement <3 x i32> %v, i8 %j
  %result = insertelement <3 x i32> %changed, i32 %lane, i32 0
  ret <3 x i32> %result
}

define i1 @loop(i32 %i) {
entry:
  br label %loop
loop:
  %v = phi <2 x i1> [ zeroinitializer, %entry ], [ %next, %loop ]
  %next = insertelement <2 x i1> %v, i1 true, i32 %i
  %done = extractelement <2 x i1> %next, i32 %i
  br i1 %done, label %exit, label %loop
exit:
  ret i1 %done
}
