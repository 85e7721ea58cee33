//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

// harmlessCalls act on the process itself or on what it has open, or on paths that Landlock guards.
var harmlessCalls = []uint32{
	// Memory.
	unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MINCORE, unix.SYS_MSYNC,
	unix.SYS_MEMBARRIER,
	// Threads and time.
	unix.SYS_FUTEX, unix.SYS_SET_ROBUST_LIST, unix.SYS_SET_TID_ADDRESS, unix.SYS_RSEQ, unix.SYS_SCHED_YIELD,
	unix.SYS_SCHED_GETAFFINITY, unix.SYS_GETCPU, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_NANOSLEEP,
	unix.SYS_CLOCK_NANOSLEEP, unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES, unix.SYS_GETTIMEOFDAY, unix.SYS_SETITIMER,
	unix.SYS_TIMER_CREATE, unix.SYS_TIMER_SETTIME, unix.SYS_TIMER_DELETE, unix.SYS_TIMERFD_CREATE, unix.SYS_TIMERFD_SETTIME,
	// Receiving signals.
	unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_RT_SIGSUSPEND,
	unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
	// Facts about itself.
	unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETUID, unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID,
	unix.SYS_GETRLIMIT, unix.SYS_GETRUSAGE, unix.SYS_TIMES, unix.SYS_SYSINFO, unix.SYS_UNAME, unix.SYS_GETRANDOM,
	unix.SYS_GETCWD, unix.SYS_UMASK,
	// Open files.
	unix.SYS_READ, unix.SYS_READV, unix.SYS_PREAD64, unix.SYS_WRITE, unix.SYS_WRITEV, unix.SYS_PWRITE64, unix.SYS_LSEEK,
	unix.SYS_CLOSE, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2, unix.SYS_EVENTFD2, unix.SYS_FSTAT, unix.SYS_FSTATFS,
	unix.SYS_FTRUNCATE, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_GETDENTS64,
	unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT, unix.SYS_EPOLL_PWAIT2,
	// Paths.
	unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_READLINKAT,
	unix.SYS_MKDIRAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2,
	// Serving on a socket. There is no connect.
	unix.SYS_BIND, unix.SYS_LISTEN, unix.SYS_ACCEPT, unix.SYS_ACCEPT4, unix.SYS_SHUTDOWN, unix.SYS_GETSOCKNAME,
	unix.SYS_GETPEERNAME, unix.SYS_GETSOCKOPT, unix.SYS_SETSOCKOPT, unix.SYS_SENDTO, unix.SYS_SENDMSG,
	unix.SYS_RECVFROM, unix.SYS_RECVMSG,
}

// An execKey goes in the three arguments that execve does not use. Only the shim knows
// it, so the program cannot call execve, by which it could outlive its parent.
type execKey [3]uint32

// allowedCalls returns the rules for this process, whose ID the program will keep.
func allowedCalls(key execKey) (rules []rule) {
	for _, call := range slices.Concat(harmlessCalls, harmlessOldCalls) {
		rules = append(rules, allow(call))
	}
	self := uint32(os.Getpid())
	// A stream sends only to its peer; a datagram could go to any address.
	unixStream := []condition{is(0, unix.AF_UNIX), {1, ^uint32(unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK), unix.SOCK_STREAM}}
	rules = append(rules,
		allow(unix.SYS_EXECVE, is(3, key[0]), is(4, key[1]), is(5, key[2])),
		allow(unix.SYS_CLONE, condition{0, unix.CLONE_THREAD, unix.CLONE_THREAD}),
		allow(unix.SYS_KILL, is(0, self)),
		allow(unix.SYS_TGKILL, is(0, self)),
		allow(unix.SYS_TKILL, is(0, self)),
		allow(unix.SYS_PRLIMIT64, is(0, 0)),
		allow(unix.SYS_SOCKET, unixStream...),
		allow(unix.SYS_SOCKETPAIR, unixStream...),
		// The memory limit counts neither stacks nor shared pages.
		allow(unix.SYS_MMAP, lacks(3, unix.MAP_GROWSDOWN|unix.MAP_SHARED)),
		allow(unix.SYS_MMAP, lacks(3, unix.MAP_GROWSDOWN|unix.MAP_ANONYMOUS)),
	)
	return slices.Concat(rules,
		allowOpen(unix.SYS_OPENAT, 2),
		oldOpenRules(),
		// Not F_SETOWN or F_SETLEASE, by which a file sends signals, nor locks.
		allowEach(unix.SYS_FCNTL, 1, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC),
		allowEach(unix.SYS_IOCTL, 1, unix.TCGETS, unix.TIOCINQ, ioctlNonBlocking, ioctlCloseOnExec),
		allowEach(unix.SYS_PRCTL, 0, unix.PR_GET_NAME, unix.PR_SET_NAME, unix.PR_SET_VMA),
	)
}

// FIONBIO and FIOCLEX, which package unix lacks.
const (
	ioctlNonBlocking = 0x5421
	ioctlCloseOnExec = 0x5451
)

// allowEach allows a call when an argument has one of the values.
func allowEach(call, argument uint32, values ...uint32) (rules []rule) {
	for _, value := range values {
		rules = append(rules, allow(call, is(argument, value)))
	}
	return rules
}

// allowOpen lets a file be truncated only as it is opened for writing. Before Linux 6.2, Landlock checks nothing else.
func allowOpen(call, flags uint32) []rule {
	return []rule{
		allow(call, lacks(flags, unix.O_TRUNC)),
		allow(call, condition{flags, unix.O_ACCMODE, unix.O_WRONLY}),
		allow(call, condition{flags, unix.O_ACCMODE, unix.O_RDWR}),
	}
}
