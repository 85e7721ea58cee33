@table = constant { i8, [2 x i32] } { i8 1, [2 x i32] [i32 2, i32 3] }
@replaceable = weak constant i32 4
@optional = extern_weak global i32

declare void @use(...)

define void @folds(ptr %p, i64 %n) {
  %same = getelementptr { i8, i32 }, ptr %p, i64 0, i32 0
  call void (...) @use(ptr %same)
  %entry = getelementptr i8, ptr @table, i64 8
  %loaded = load i32, ptr %entry
  call void (...) @use(i32 %loaded)
  %exists = icmp ne ptr @table, null
  call void (...) @use(i1 %exists)
  %pointer = inttoptr i64 %n to ptr
  %integer = ptrtoint ptr %pointer to i64
  call void (...) @use(i64 %integer)
  ret void
}

; No constant expression is made, and no pointer takes the provenance of another.
define void @stays(ptr %p, ptr %q) {
  %field = getelementptr i8, ptr @table, i64 4
  call void (...) @use(ptr %field)
  %weak = load i32, ptr @replaceable
  call void (...) @use(i32 %weak)
  %volatile = load volatile i8, ptr @table
  call void (...) @use(i8 %volatile)
  %exists = icmp ne ptr @optional, null
  call void (...) @use(i1 %exists)
  %integer = ptrtoint ptr %p to i64
  %pointer = inttoptr i64 %integer to ptr
  call void (...) @use(ptr %pointer)
  %equal = icmp eq ptr %p, %q
  %either = select i1 %equal, ptr %p, ptr %q
  call void (...) @use(ptr %either)
  ret void
}
