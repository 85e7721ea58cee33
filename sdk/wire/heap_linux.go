package wire

import (
	"runtime/debug"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/passhost/passhost/sdk/wire/parallel"
)

const (
	hugePage = 2 << 20
	// slowFault is over ten times as long as it takes to clear a huge page.
	slowFault = 1500 * time.Microsecond
)

// useHugePages backs the next size bytes of the heap with huge pages, where the kernel gives them on request. Faulting
// in small ones is a quarter of a run.
func useHugePages(size int) {
	for _, resource := range []int{unix.RLIMIT_DATA, unix.RLIMIT_AS} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) != nil || limit.Cur != unix.RLIM_INFINITY {
			return // a guess must not use up what the job needs
		}
	}
	if start, end := reserveHeap(size); parallel.Cores() > 1 {
		go faultInHugePages(start, end)
	} else {
		faultInHugePages(start, end) // or else the heap would get there first
	}
}

// faultInHugePages stops at the first page that is slow to come. A virtual machine that has handed back its free huge
// pages takes six times as long to regain one as to fault in as many bytes of small pages, which it keeps.
func faultInHugePages(start, end uintptr) {
	for page := (start + hugePage - 1) &^ (hugePage - 1); page+hugePage <= end; page += hugePage {
		advise(page, hugePage, unix.MADV_HUGEPAGE)
		asked := time.Now()
		if advise(page, 1, unix.MADV_POPULATE_WRITE); time.Since(asked) > slowFault {
			return
		}
	}
}

// reserveHeap returns the addresses that the next size bytes of the heap will have. Go maps them only for an
// allocation, and knows that they are still zero only if it has released them.
func reserveHeap(size int) (start, end uintptr) {
	start = uintptr(unsafe.Pointer(unsafe.SliceData(make([]byte, size))))
	debug.FreeOSMemory()
	return start, start + uintptr(size)
}

// advise gives the kernel a hint, which it may refuse.
func advise(address, length, advice uintptr) {
	_, _, _ = unix.Syscall(unix.SYS_MADVISE, address, length, advice)
}
