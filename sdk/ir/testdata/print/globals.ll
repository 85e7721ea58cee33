source_filename = "a \22quoted\22 \\ name.c"
target datalayout = "e-P1-A5"
target triple = "unknown-unknown-unknown"

module asm "first"
module asm "\09last"

%0 = type { %inner, %"needs quotes" }
%inner = type <{ i8, %deep }>
%deep = type {}
%"needs quotes" = type { [2 x <4 x half>], ptr addrspace(3) }
%opaque = type opaque
%only.in.attribute = type { i64 }
%only.in.metadata = type { i1 }

$f = comdat nodeduplicate

$own = comdat any

$shared = comdat largest

@0 = private unnamed_addr constant [4 x i8] c"a\\\FF\00", align 1
@"1st" = external global %0
@"a$b" = extern_weak hidden global %opaque
@own = linkonce_odr dso_local thread_local(initialexec) local_unnamed_addr addrspace(2) externally_initialized global i32 1, section "s", partition "p", code_model "large", no_sanitize_address, comdat, align 8, !type !0, !custom !1 #0
@tls = weak dllexport thread_local global i8 0, comdat($shared)

@1 = internal alias i8, ptr @0
@offset = protected alias i8, getelementptr inbounds (i8, ptr @0, i64 1), partition "q"

@chosen = ifunc void (), ptr addrspace(1) @2

define internal ptr addrspace(1) @2() addrspace(1) {
  %slot = alloca i8, align 1, addrspace(5)
  call addrspace(0) void null()
  ret ptr addrspace(1) null
}

; Function Attrs: nounwind
define weak_odr tailcc noundef i32 @f(i32 %0, ptr byval(%only.in.attribute) %p, ...) unnamed_addr addrspace(1) #1 section "t" comdat align 16 gc "shadow-stack" prefix i32 1 prologue i8 2 personality ptr addrspace(1) @2 !custom !1 {
  ret i32 %0
}

declare !custom !0 cc200 void @numbered_convention(target("spirv.Image", void, 1, 2), <vscale x 2 x i1>) addrspace(1)

attributes #0 = { "key"="value" }
attributes #1 = { nounwind }

!named\20list = !{!1, !2}

!0 = !{i64 0, !"id"}
!1 = !{%only.in.metadata poison, null, !"text\0A"}
!2 = distinct !{!2, !3}
!3 = !{}
