declare <2 x float> @opaque(<2 x float>)

define <2 x float> @loop(<2 x float> %start, i32 %power, ptr %p) {
entry:
  br label %loop
dead:
  %own = fadd <2 x float> %own, %next
  br label %loop
loop:
  %v = phi <2 x float> [ %start, %entry ], [ %next, %loop ], [ %own, %dead ]
  %swapped = shufflevector <2 x float> %v, <2 x float> poison, <2 x i32> <i32 1, i32 0>
  %raised = call fast <2 x float> @llvm.powi(<2 x float> %swapped, i32 %power)
  %called = call <2 x float> @opaque(<2 x float> %raised)
  %next = call <2 x float> @llvm.dx.frac(<2 x float> %called)
  store <2 x float> %next, ptr %p
  %small = fcmp olt <2 x float> %next, <float 0.5, float 0.25>
  %bits = bitcast <2 x i1> %small to i2
  %again = icmp ne i2 %bits, 0
  br i1 %again, label %loop, label %exit
exit:
  ret <2 x float> %next
}

define { <2 x i8>, <2 x i1> } @results(<2 x i8> %v, ptr %p, i32 %i) {
  %both = call { <2 x i8>, <2 x i1> } @llvm.sadd.with.overflow(<2 x i8> %v, <2 x i8> splat (i8 1))
  %sum = extractvalue { <2 x i8>, <2 x i1> } %both, 0
  %addresses = getelementptr inbounds i32, ptr %p, <2 x i8> %sum
  %chosen = extractelement <2 x ptr> %addresses, i32 %i
  store i32 0, ptr %chosen
  ret { <2 x i8>, <2 x i1> } %both
}

define <2 x i32> @onlyGlue(<2 x i32> %v, <vscale x 2 x i32> %scalable) {
  %twice = add <vscale x 2 x i32> %scalable, %scalable
  %lane = extractelement <vscale x 2 x i32> %twice, i32 0
  %changed = insertelement <2 x i32> %v, i32 %lane, i32 1
  ret <2 x i32> %changed
}
