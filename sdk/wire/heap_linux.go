package wire

import (
	"runtime"
	"syscall"
)

// useHugePages has the next size bytes of the heap backed by huge pages, where the kernel gives them on request.
// Faulting in small ones is a quarter of a run. The block is never touched, so it takes no memory until it is reused.
func useHugePages(size int) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil || limit.Cur < 4*uint64(size) {
		return // the block would count against it
	}
	if syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
