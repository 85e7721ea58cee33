; options: load-store;min-bits=32
define <5 x i16> @f(ptr %p, <5 x i16> %w, <2 x i16> %small) {
  %v = load <5 x i16>, ptr %p, align 8
  %twice = add <2 x i16> %small, %small
  %lane = extractelement <2 x i16> %twice, i32 1
  %changed = insertelement <5 x i16> %v, i16 %lane, i32 3
  %least = call <5 x i16> @llvm.umin(<5 x i16> %changed, <5 x i16> %w)
  ret <5 x i16> %least
}
