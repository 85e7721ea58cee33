; Arrays of numbers are packed, unless something else is among them.
@i8 = constant [3 x i8] [i8 1, i8 -1, i8 0]
@i16 = constant [3 x i16] [i16 -32768, i16 65535, i16 0]
@i32 = constant [3 x i32] [i32 0, i32 1048576, i32 -1]
@i64 = constant [4 x i64] [i64 -9223372036854775808, i64 18446744073709551615, i64 1099511627776, i64 1152921504606846976]
@half = constant [2 x half] [half 1.0, half 0xH7E01]
@bfloat = constant [2 x bfloat] [bfloat 0xR3F80, bfloat -0.0]
@float = constant [3 x float] [float 0.5, float 0x3FB99999A0000000, float 0x7FF4000000000000]
@double = constant [2 x double] [double -0.0, double 0.0]
@zeros = constant [2 x i32] [i32 0, i32 0]
@rows = constant [2 x [2 x i16]] [[2 x i16] [i16 1, i16 2], [2 x i16] [i16 0, i16 0]]
@spelled = constant [3 x i32] [i32 1, i32 u0x10, i32 zeroinitializer]
@holes = constant [3 x i32] [i32 1, i32 undef, i32 3]
@address = constant [2 x i64] [i64 1, i64 ptrtoint (ptr @i8 to i64)]
@odd = constant [2 x i24] [i24 1, i24 -1]

define [2 x i32] @pair() {
  ret [2 x i32] [i32 1, i32 2]
}
