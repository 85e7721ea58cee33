; Phis go only where the content is live and can differ.

define i32 @diamond(i1 %c) {
entry:
  %x = alloca i32
  %unread = alloca i32
  store i32 0, ptr %x
  store i32 0, ptr %unread
  br i1 %c, label %then, label %join
then:
  store i32 1, ptr %x
  store i32 1, ptr %unread
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}

; The one store does not come before the load.
define i32 @read_before_write(i32 %n) {
entry:
  %last = alloca i32
  br label %loop
loop:
  %v = load i32, ptr %last
  store i32 %n, ptr %last
  %more = icmp ne i32 %v, %n
  br i1 %more, label %loop, label %exit
exit:
  ret i32 %v
}

; A phi has an entry for every edge, repeated or unreachable.
define i32 @edges(i32 %k) {
entry:
  %x = alloca i32
  store i32 1, ptr %x
  switch i32 %k, label %other [
    i32 0, label %join
    i32 1, label %join
  ]
other:
  store i32 2, ptr %x
  br label %join
dead:
  %d = load i32, ptr %x
  store i32 %d, ptr %x
  br label %join
join:
  %v = load i32, ptr %x
  ret i32 %v
}

; Undef may give way to a value only if that is not poison.
define i32 @uninitialized(i1 %c, i32 %maybe, i32 noundef %sure) {
entry:
  %a = alloca i32
  %b = alloca i32
  br i1 %c, label %then, label %join
then:
  store i32 %maybe, ptr %a
  store i32 %sure, ptr %b
  br label %join
join:
  %va = load i32, ptr %a
  %vb = load i32, ptr %b
  %sum = add i32 %va, %vb
  ret i32 %sum
}

; The phi for %p is a pointer, and what it points to stays in memory.
define i32 @pointer_content(i1 %c, ptr %q, ptr %r) {
entry:
  %p = alloca ptr
  store ptr %q, ptr %p
  br i1 %c, label %then, label %join
then:
  store ptr %r, ptr %p
  br label %join
join:
  %address = load ptr, ptr %p
  %v = load i32, ptr %address
  ret i32 %v
}
