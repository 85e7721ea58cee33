define i32 @fib(i32 %n) memory(none) {
entry:
  %small = icmp ult i32 %n, 2
  br i1 %small, label %done, label %recurse

recurse:
  %n1 = sub i32 %n, 1
  %n2 = sub i32 %n, 2
  %a = call i32 @fib(i32 %n1) memory(none)
  %b = call i32 @fib(i32 %n2) memory(none)
  %sum = add i32 %a, %b
  ret i32 %sum

done:
  ret i32 %n
}

define i32 @main() {
  %unused = call i32 @fib(i32 10)
  ret i32 0
}
