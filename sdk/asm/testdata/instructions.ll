; Each form of instruction, with numbers that skip, alignments left out and values used before they are defined.
declare i32 @printf(ptr, ...)
declare i32 @personality(...)
declare void @callee(i32)

define i32 @flow(i32, i1 %c, i32 %7) {
  br i1 %c, label %"a loop", label %exit
"a loop":
  %i = phi i32 [ %0, %8 ], [ %next, %"a loop" ], !note !{}
  %next = add nsw nuw i32 %i, 1
  icmp samesign ult i32 %next, %7
  switch i32 %next, label %"a loop" [ i32 trunc (i64 1 to i32), label %exit
                                      i32 2, label %20 ]
20: /* a block
       comment } */
  unreachable
exit:
  ret i32 %0
  uselistorder i32 %0, { 1, 0 }
}

define void @memory(ptr %p, i64 %n) {
  %a = alloca { i8, double }
  %b = alloca i16, i64 %n, align 32, !note !{}
  %v = load volatile <4 x float>, ptr %p
  store atomic i32 1, ptr %p syncscope("agent") release, align 4
  %g = getelementptr inbounds { i8, double }, ptr %a, i64 0, i32 1, !note !{}
  %gv = getelementptr nuw i8, ptr %a, <2 x i64> <i64 0, i64 1>
  %x = cmpxchg weak ptr %p, i64 0, i64 %n acq_rel monotonic
  %ok = extractvalue { i64, i1 } %x, 1
  %y = insertvalue { i64, i1 } %x, i64 3, 0, !note !{}
  %r = atomicrmw volatile fmaximum ptr %p, float 1.5 seq_cst
  fence syncscope("singlethread") acquire
  %arg = va_arg ptr %p, i8
  ret void
}

define <vscale x 2 x double> @values(<4 x float> %v, <vscale x 2 x float> %s, i8 %i) {
  %n = fneg fast <4 x float> %v
  %e = extractelement <4 x float> %n, i8 %i
  %w = insertelement <4 x float> poison, float %e, i32 0
  %m = shufflevector <4 x float> %w, <4 x float> undef, <2 x i32> <i32 5, i32 poison>
  %c = fcmp nnan ninf une <2 x float> %m, zeroinitializer
  %t = select nsz <2 x i1> %c, <2 x float> %m, <2 x float> splat (float 2.0)
  %z = zext nneg i8 %i to i32
  %f = freeze i32 %z
  %d = fpext contract <vscale x 2 x float> %s to <vscale x 2 x double>
  ret <vscale x 2 x double> %d
}

define i32 @calls(ptr %format, ...) personality ptr @personality {
  notail call fastcc void %format(i32 signext 1) nounwind [ "deopt"(ptr %format, i32 1), "empty"() ]
  %sum = call i32 asm sideeffect inteldialect "nop", "=r,r"(i32 1)
  callbr void asm "", "!i"() to label %try [label %done]
try:
  invoke void @callee(i32 %sum) [ "tag"(i32 %sum) ] to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr null filter [0 x ptr] zeroinitializer
  resume { ptr, i32 } %caught
done:
  %n = musttail call i32 (ptr, ...) @printf(ptr %format, ...)
  ret i32 %n
}

define void @funclets() personality ptr @personality {
  invoke void @callee(i32 0) to label %done unwind label %dispatch
handler:
  %catch = catchpad within %switch [ptr null, i32 64]
  call void @callee(i32 1) [ "funclet"(token %catch) ]
  catchret from %catch to label %done
dispatch:
  %switch = catchswitch within none [label %handler] unwind label %cleanup
cleanup:
  %clean = cleanuppad within none []
  cleanupret from %clean unwind to caller
done:
  ret void
}
