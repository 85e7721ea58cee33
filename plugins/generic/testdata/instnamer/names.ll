define i32 @f(i32 %0, i32 %1, i32 %i) {
  %3 = add i32 %0, %1
  store i32 %3, ptr null
  br label %4
4:
  %kept = mul i32 %3, %i
  %5 = sub i32 %kept, 1
  ret i32 %5
}
