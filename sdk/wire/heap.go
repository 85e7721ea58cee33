package wire

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	leastYoung = 80 << 20  // how far the heap grows before its first collection
	mostYoung  = 256 << 20 // which still fits under a limit of 2 GB on address space, most of which Go reserves
	largeInput = 1 << 19   // from here on, huge pages save more than asking for them costs
)

// TuneHeap suits the heap to a short-lived process in which nearly all that is
// allocated stays live. It spares it the many collections of a small heap and, if
// it is known to have a large input, many of its page faults. GOGC overrides it.
func TuneHeap(inputBytes ...int64) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const smallestGoal = 4 << 20 // at 100 percent
	var total, largest int64
	for _, size := range inputBytes {
		total, largest = total+size, max(largest, size)
	}
	// Reading and writing take about four bytes for each of an input, and a collection would free next to none.
	youngHeap := int(min(max(leastYoung, 32<<20+4*largest), mostYoung))
	if total >= largeInput {
		debug.SetGCPercent(-1)
		useHugePages(int(min(14<<20+total*5/2, int64(youngHeap)))) // about the least that a run fills
	}
	debug.SetGCPercent(100 * youngHeap / smallestGoal)
	laterPace := 300
	if len(inputBytes) > 1 { // each leaves its module behind as garbage
		laterPace = 100
	}
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, laterPace)
}
