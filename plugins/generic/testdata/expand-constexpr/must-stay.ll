@g = global [4 x i32] zeroinitializer

declare i32 @personality(...)
declare void @may_throw()

; Clauses and the immediate operands of assembly stay; a register operand does not.
define void @constants() personality ptr @personality {
entry:
  call void asm sideeffect "", "i,r"(ptr getelementptr (i8, ptr @g, i64 4), ptr getelementptr (i8, ptr @g, i64 8))
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } catch ptr getelementptr (i8, ptr @g, i64 4)
  br label %done
done:
  ret void
}

; A block with a catchswitch has no room for an expansion.
define ptr @after_catchswitch() personality ptr @personality {
entry:
  invoke void @may_throw() to label %done unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handler] unwind to caller
handler:
  %p = phi ptr [ getelementptr inbounds (i8, ptr @g, i64 4), %dispatch ]
  %pad = catchpad within %switch []
  catchret from %pad to label %done
done:
  %r = phi ptr [ null, %entry ], [ %p, %handler ]
  ret ptr %r
}

define <vscale x 2 x i64> @required() noinline optnone {
  ret <vscale x 2 x i64> splat (i64 ptrtoint (ptr @g to i64))
}

; LLVM reads this splat as a shufflevector expression.
define <vscale x 2 x ptr> @scalable_addresses() {
  ret <vscale x 2 x ptr> splat (ptr @g)
}
