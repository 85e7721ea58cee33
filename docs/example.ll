; Sums the first n elements of an array, and checks each index against the length:
;
;   long sum(long *data, size_t len, size_t n) {
;     long total = 0;
;     for (size_t i = 0; i < n; i++) {
;       if (i >= len) out_of_bounds(i);
;       total += data[i] * 8;
;     }
;     return total;
;   }

target triple = "riscv64-unknown-linux-gnu"

declare void @out_of_bounds(i64) cold noreturn

define i64 @sum(ptr %data, i64 noundef %len, i64 noundef %n) "target-features"="+m" {
entry:
  %total = alloca i64
  store i64 0, ptr %total
  %any = icmp ne i64 %n, 0
  br i1 %any, label %loop, label %done

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %body ]
  %inside = icmp ult i64 %i, %len
  br i1 %inside, label %body, label %fail

body:
  %address = getelementptr inbounds i64, ptr %data, i64 %i
  %element = load i64, ptr %address
  %scaled = mul i64 %element, 8
  %before = load i64, ptr %total
  %after = add i64 %before, %scaled
  store i64 %after, ptr %total
  %next = add nuw i64 %i, 1
  %more = icmp ult i64 %next, %n
  br i1 %more, label %loop, label %done

fail:
  call void @out_of_bounds(i64 %i)
  unreachable

done:
  %result = load i64, ptr %total
  ret i64 %result
}
