package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// harmlessOldCalls are the forms of harmlessCalls that newer architectures left out.
var harmlessOldCalls = []uint32{
	unix.SYS_ARCH_PRCTL, unix.SYS_TIME, unix.SYS_PAUSE, unix.SYS_ALARM, unix.SYS_DUP2, unix.SYS_PIPE, unix.SYS_EVENTFD,
	unix.SYS_POLL, unix.SYS_SELECT, unix.SYS_EPOLL_CREATE, unix.SYS_EPOLL_WAIT, unix.SYS_GETDENTS,
	unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_READLINK, unix.SYS_MKDIR, unix.SYS_RMDIR, unix.SYS_UNLINK, unix.SYS_RENAME,
}

func oldOpenRules() []rule { return allowOpen(unix.SYS_OPEN, 1) }
