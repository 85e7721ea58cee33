; Under DXIL's layout only types change. Properties survive, uses follow, and resources keep their types.
target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-v48:16:16-v96:32:32-v192:64:64"

%Light = type <{ float, [2 x <3 x float>] }>
$rows = comdat any

@rows = linkonce_odr hidden thread_local(initialexec) addrspace(3) global [5 x <2 x i32>] [<2 x i32> zeroinitializer, <2 x i32> undef, <2 x i32> poison, <2 x i32> splat (i32 9), <2 x i32> <i32 1, i32 poison>], section "data", comdat, align 32, !note !0
@implied = external global <4 x float>
@light = internal global %Light zeroinitializer
@buffer = internal global target("dx.RawBuffer", %Light, 1, 0) poison
@last = global ptr getelementptr (%Light, ptr @light, i32 0, i32 1, i32 1)
@alias = alias %Light, ptr @light

declare void @use(ptr)

define <2 x float> @f(ptr %p, i32 %i) {
  %local = alloca [2 x <2 x float>], align 8
  call void @use(ptr @light)
  %row = getelementptr inbounds nuw <3 x float>, ptr %p, i32 %i
  %v = load volatile <2 x float>, ptr %row, align 8, !note !0
  store atomic <2 x float> %v, ptr %local release, align 8
  %both = load [2 x <2 x float>], ptr %local, align 8
  %second = extractvalue [2 x <2 x float>] %both, 1
  ret <2 x float> %second
}

!0 = !{}
