; Resources and signatures keep their vectors.
@buffer = global target("dx.RawBuffer", <2 x float>, 1, 0) poison

define <2 x float> @f(<2 x float> %v) {
  %handle = load target("dx.RawBuffer", <2 x float>, 1, 0), ptr @buffer
  %p = call ptr @llvm.dx.resource.getpointer(target("dx.RawBuffer", <2 x float>, 1, 0) %handle, i32 0)
  %old = load <2 x float>, ptr %p
  %dot = call float @llvm.dx.fdot(<2 x float> %old, <2 x float> %v)
  %new = insertelement <2 x float> %v, float %dot, i32 0
  ret <2 x float> %new
}
