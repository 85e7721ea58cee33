; Floating point is folded only where every target gives the same answer.

declare void @use(...)

define void @folds(float %x) {
  %sum = fadd float 1.5, 2.25
  call void (...) @use(float %sum)
  %third = fdiv float 1.0, 3.0
  call void (...) @use(float %third)
  %same = fadd float %x, -0.0
  call void (...) @use(float %same)
  %rounded.once = sitofp i64 9007199791611905 to float
  call void (...) @use(float %rounded.once)
  %truncated = fptosi double -2.75 to i8
  call void (...) @use(i8 %truncated)
  %too.big = fptoui double 256.0 to i8
  call void (...) @use(i8 %too.big)
  %unordered = fcmp une float %x, 0x7FF8000000000000
  call void (...) @use(i1 %unordered)
  %negated = fneg half 0xH3C00
  call void (...) @use(half %negated)
  ret void
}

define void @stays(float %x) {
  %zero.sign = fadd float %x, 0.0
  call void (...) @use(float %zero.sign)
  %times.zero = fmul float %x, 0.0
  call void (...) @use(float %times.zero)
  %minus.self = fsub float %x, %x
  call void (...) @use(float %minus.self)
  %may.be.nan = fcmp oeq float %x, %x
  call void (...) @use(i1 %may.be.nan)
  %nan = fdiv double 0.0, 0.0
  call void (...) @use(double %nan)
  %subnormal = fmul double 0x0010000000000000, 0.5
  call void (...) @use(double %subnormal)
  ret void
}
