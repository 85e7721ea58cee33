; Poison may become anything, and undef anything but poison.

declare void @use(...)

define void @folds(i1 %c, i32 %x, i32 noundef %sure) {
  %over.poison = select i1 %c, i32 %x, i32 poison
  call void (...) @use(i32 %over.poison)
  %over.undef = select i1 %c, i32 %sure, i32 undef
  call void (...) @use(i32 %over.undef)
  %shifted.out = shl i32 %x, 32
  call void (...) @use(i32 %shifted.out)
  %masked = and i32 %x, undef
  call void (...) @use(i32 %masked)
  %extended = zext i8 undef to i32
  call void (...) @use(i32 %extended)
  %frozen = freeze i32 %sure
  call void (...) @use(i32 %frozen)
  ret void
}

define void @stays(i1 %c, i32 %x) {
  %over.undef = select i1 %c, i32 %x, i32 undef
  call void (...) @use(i32 %over.undef)
  %frozen = freeze i32 %x
  call void (...) @use(i32 %frozen)
  %frozen.lane = freeze <2 x i32> <i32 1, i32 undef>
  call void (...) @use(<2 x i32> %frozen.lane)
  ret void
}
