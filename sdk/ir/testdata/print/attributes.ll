source_filename = "attributes.ll"

; Function Attrs: memory(read, argmem: none, errnomem: write, target_mem1: none)
declare void @memory() #0

; Function Attrs: memory(none) uwtable
declare void @none() #1

declare void @strings() #2

; Function Attrs: allockind("alloc,zeroed") allocsize(0,1) alignstack(4) uwtable(sync) vscale_range(1,0)
declare noalias align 16 dereferenceable_or_null(8) ptr @allocate(i64, i64 allocalign) #3

; Function Attrs: allocsize(0) memory(argmem: readwrite, inaccessiblemem: write)
declare ptr @one_size(i64) #4

declare void @captures(ptr captures(none), ptr captures(ret: address), ptr captures(address, ret: none), ptr captures(address_is_null, read_provenance, ret: address, provenance))

; Function Attrs: memory(none) uwtable
declare range(i8 -1, 3) i8 @values(ptr byref(i32) initializes((0, 4), (8, 9)), float nofpclass(nan pinf nzero), float nofpclass(all), i8 signext "k"="v") #1

; Function Attrs: cold
define void @calls() #5 {
  call void @none() #6
  call void @none() #5
  ret void
}

attributes #0 = { memory(read, argmem: none, errnomem: write, target_mem1: none) }
attributes #1 = { memory(none) uwtable }
attributes #2 = { "a"="\22" "b" }
attributes #3 = { allockind("alloc,zeroed") allocsize(0,1) alignstack=4 uwtable(sync) vscale_range(1,0) }
attributes #4 = { allocsize(0) memory(argmem: readwrite, inaccessiblemem: write) }
attributes #5 = { cold }
attributes #6 = { nounwind }
