; Chains from a flattened object fold into one index. Other addresses are converted where they stand.
%Tile = type { i8, [2 x [2 x i16]] }

@grid = internal global [3 x [2 x i32]] [[2 x i32] [i32 1, i32 2], [2 x i32] zeroinitializer, [2 x i32] undef]
@text = constant [2 x [2 x i8]] [[2 x i8] c"ab", [2 x i8] c"cd"]
@tiles = global [2 x %Tile] zeroinitializer
@corner = global ptr getelementptr (i8, ptr getelementptr ([3 x [2 x i32]], ptr @grid, i32 0, i32 2), i32 4)

define void @f(ptr %p, i32 %i, i8 %back) {
  %local = alloca [2 x [4 x float]]
  %row = getelementptr inbounds [2 x [4 x float]], ptr %local, i32 0, i32 %i
  %earlier = getelementptr inbounds [4 x float], ptr %row, i8 %back
  %cell = getelementptr inbounds i8, ptr %earlier, i32 8
  store float 1.0, ptr %cell
  %byte = getelementptr i8, ptr @grid, i32 %i
  store i8 1, ptr %byte
  %member = getelementptr inbounds [2 x %Tile], ptr @tiles, i32 0, i32 %i, i32 1, i32 %i, i32 1
  store i16 1, ptr %member
  %foreign = getelementptr [2 x [3 x i32]], ptr %p, i32 %i, i32 1
  store [2 x [1 x i32]] [[1 x i32] [i32 5], [1 x i32] [i32 6]], ptr %foreign
  ret void
}
