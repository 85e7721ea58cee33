; options: load-store
define void @f(ptr %p, ptr %q) {
  %v = load <3 x i32>, ptr %p, align 16, !invariant.load !0
  store <3 x i32> %v, ptr %q, align 4
  store volatile <3 x i32> %v, ptr %q, align 4
  store <4 x i1> zeroinitializer, ptr %q, align 1
  ret void
}

!0 = !{}
