source_filename = "instructions.ll"

declare i32 @personality(...)

declare i32 @variadic(i32, ...)

declare void @nothing()

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(read)
declare i64 @llvm.read_register.i64(metadata) #0

define i32 @values(i32 %x, float %0, ptr %p, <2 x i32> %v, { i8, [2 x i8] } %agg) {
  %2 = add nuw nsw i32 %x, 1
  %"a b" = lshr exact i32 %2, 1
  %or = or disjoint i32 %x, 2
  %neg = fneg fast float %0
  %mul = fmul nnan contract float %0, 2.000000e+00
  %cmp = icmp samesign ult i32 %x, 3
  %fcmp = fcmp ninf uno float %0, %0
  %pick = select i1 %cmp, i32 1, i32 %x
  %wide = zext nneg i32 %x to i64
  %narrow = trunc nuw i32 %x to i8
  %one = alloca i32, align 4
  %many = alloca inalloca i8, i64 1, align 4
  %at = getelementptr nusw nuw [2 x i8], ptr %p, i64 0, i32 %x
  %same = getelementptr i8, ptr %p
  %load = load atomic volatile i32, ptr %p syncscope("agent") acquire, align 4, !range !0, !noundef !1, !custom !1
  store volatile i32 %x, ptr %p, align 4
  fence syncscope("singlethread") seq_cst
  %pair = cmpxchg weak volatile ptr %p, i32 0, i32 1 acq_rel monotonic, align 4
  %old = atomicrmw volatile uinc_wrap ptr %p, i32 1 release, align 4
  %lane = extractelement <2 x i32> %v, i8 0
  %with = insertelement <2 x i32> %v, i32 1, i64 1
  %ones = shufflevector <2 x i32> %v, <2 x i32> poison, <2 x i32> <i32 1, i32 1>
  %holes = shufflevector <2 x i32> %v, <2 x i32> %v, <3 x i32> <i32 poison, i32 3, i32 poison>
  %none = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> poison
  %member = extractvalue { i8, [2 x i8] } %agg, 1, 0
  %changed = insertvalue { i8, [2 x i8] } %agg, i8 1, 0
  %frozen = freeze i32 %x
  %next = va_arg ptr %p, double
  %register = call i64 @llvm.read_register.i64(metadata !2)
  %3 = notail call coldcc noundef i32 (i32, ...) @variadic(i32 zeroext 1, ptr %p) [ "deopt"(i32 1, ptr %p), "empty"() ]
  ret i32 %3
}

define i32 @forward(i32 %x, ...) {
  %r = musttail call i32 (i32, ...) @variadic(i32 %x, ...)
  ret i32 %r
}

define void @control(i8 %x) {
entry:
  switch i8 %x, label %0 [
    i8 1, label %0
    i8 2, label %a.label.that.is.long.enough.to.pass.the.comment.column
  ]

0:                                                ; preds = %0, %entry, %entry
  %1 = phi i8 [ 0, %entry ], [ 0, %entry ], [ %1, %0 ]
  br i1 true, label %0, label %"9"

a.label.that.is.long.enough.to.pass.the.comment.column: ; preds = %entry
  callbr void asm "", "!i"()
          to label %"9" [label %exit]

"9":                                              ; preds = %a.label.that.is.long.enough.to.pass.the.comment.column, %0
  switch i8 0, label %exit [
  ]

exit:                                             ; preds = %"9", %a.label.that.is.long.enough.to.pass.the.comment.column
  ret void

dead:                                             ; No predecessors!
  unreachable
}

define void @landing() personality ptr @personality {
  invoke void @nothing()
          to label %done unwind label %pad

done:                                             ; preds = %0
  ret void

pad:                                              ; preds = %0
  %e = landingpad { ptr, i32 }
          cleanup
          catch ptr null
          filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %e
}

define void @funclets() personality ptr @personality {
  invoke void @nothing()
          to label %done unwind label %dispatch

dispatch:                                         ; preds = %0
  %switch = catchswitch within none [label %handler] unwind label %cleanup

handler:                                          ; preds = %dispatch
  %catch = catchpad within %switch [ptr null, i32 64]
  catchret from %catch to label %done

cleanup:                                          ; preds = %dispatch
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller

done:                                             ; preds = %handler, %0
  ret void
}

attributes #0 = { nocallback nofree nosync nounwind willreturn memory(read) }

!0 = !{i32 0, i32 5}
!1 = !{}
!2 = !{!"sp"}
