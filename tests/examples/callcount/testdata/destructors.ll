; The module's own destructor stays, and a naked function gets no counter.
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @finish, ptr null }]

define void @finish() {
  ret void
}

define void @trap() naked {
  call void asm sideeffect "nop", ""()
  unreachable
}
